"""`my`: all that an algorithm knows."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

import numpy as np

from maze_tui.base.arrays import Floats, Records
from maze_tui.base.jit import F
from maze_tui.maze.grid import Maze

# What `learn` returns as the next action once the episode has terminated.
NO_ACTION = -1

Options = Mapping[str, Any]
Memory = dict[str, Any]


class Agent(Protocol):
    """Besides these, it has the algorithm's own options, memory and knowledge by their names."""

    # ε as far as it has decayed, and the number of the step under way.
    epsilon: float
    step: int
    alpha: float
    gamma: float
    # A row for each state and a column for each action.
    Q: Floats
    # The H that is added to Q when choosing: the user's heuristic, the algorithm's, or zeros.
    guide: Floats
    # The engine's own record, which holds the random numbers.
    position: Records

    def __getattr__(self, name: str) -> Any: ...


def table(maze: Maze) -> Floats:
    """A zero for each state and action."""
    return np.zeros((maze.cells.size, 4))


def shown_as(formula: str) -> Callable[[F], F]:
    """How the debugger writes a call of this function. Its parameters go in braces."""

    def mark(function: F) -> F:
        vars(function)["formula"] = formula
        return function

    return mark
