"""`my`: all that an algorithm knows."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

import numpy as np

from maze_tui.base.arrays import Floats, Records
from maze_tui.maze.grid import N_ACTIONS, Maze

# What `learn` returns as the next action once the episode has terminated.
NO_ACTION = -1

Options = Mapping[str, Any]
Memory = dict[str, Any]


class Agent(Protocol):
    """Besides these, it has the algorithm's own options, memory and knowledge by their names."""

    # ε and α as far as they have decayed, and the numbers of the step and episode under way.
    epsilon: float
    step: int
    alpha: float
    episode: Any
    gamma: float
    # A row for each state and a column for each action.
    Q: Floats
    # The H that is added to Q when choosing: the user's heuristic, the algorithm's, or zeros.
    guide: Floats
    # The engine's own record, which holds the random numbers.
    position: Records
    # With `--alpha average`, how often each pair has been updated. Otherwise it is empty.
    pair_updates: Floats

    def __getattr__(self, name: str) -> Any: ...


def table(maze: Maze) -> Floats:
    """A zero for each state and action."""
    return np.zeros((maze.cells.size, N_ACTIONS))


def shown_as[F: Callable[..., Any]](formula: str) -> Callable[[F], F]:
    """How the debugger writes a call of this function. Its parameters go in braces."""

    def mark(function: F) -> F:
        vars(function)["formula"] = formula
        return function

    return mark


@shown_as("α")
def step_size(my: Agent, state: int, action: int) -> float:
    """α for an update of this pair. With `--alpha average`, the call counts as one update."""
    return _next_share(my, N_ACTIONS * state + action) if my.pair_updates.size else my.alpha


@shown_as("α")
def step_size_in(my: Agent, second_table: bool, state: int, action: int) -> float:
    """The same for a learner with two tables, whose updates are counted apart."""
    half = my.pair_updates.size // 2
    return _next_share(my, half * second_table + N_ACTIONS * state + action) if half else my.alpha


def _next_share(my: Agent, index: int) -> float:
    if not 0 <= index < my.pair_updates.size:
        raise IndexError("no such state or action")
    my.pair_updates[index] += 1
    return float(1 / my.pair_updates[index])
