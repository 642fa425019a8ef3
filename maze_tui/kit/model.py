"""A model of the world for planning: the last outcome of each pair that has been tried."""

from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints
from maze_tui.base.options import Option
from maze_tui.kit.agent import Agent, shown_as
from maze_tui.kit.pair_lists import Saved, check_pair, restore_listed
from maze_tui.kit.random_streams import own_word
from maze_tui.maze.grid import N_ACTIONS, Maze

PLANNING_STEPS = Option(
    "planning_steps",
    "Planning steps",
    "Updates from the model after each real step.",
    (0, 10_000),
    whole=True,
    default=10,
    symbol="plans",
)
# In place of the next state, for a move that ended the episode.
END = -1


class Model(NamedTuple):
    """Entries are numbered from 1, in the order in which their pairs were first tried."""

    pairs: Ints
    rewards: Floats
    next_states: Ints
    tried_at: Ints
    used: Ints
    # For each pair its entry, or 0.
    place: Ints
    # The entries that lead to one state form a chain: the first for each state, and the one
    # after each entry. Both are empty unless the model was asked to keep predecessors.
    first_into: Ints
    next_into: Ints

    def watched(self) -> tuple[str, ...]:
        return ("pairs", "rewards", "next_states", "tried_at")

    def saved(self) -> Saved:
        return {name: getattr(self, name)[: self.used[0]] for name in self.watched()}

    def restore(self, saved: Saved) -> None:
        if (
            (saved["next_states"] < END) | (saved["next_states"] >= self.place.size // N_ACTIONS)
        ).any():
            raise ValueError("bad model")
        restore_listed(self, saved)
        if self.first_into.size:
            targets = self.next_states[: self.used[0]]
            order = np.argsort(targets, kind="stable")
            order = order[targets[order] != END]
            is_followed = np.append(targets[order][1:] == targets[order][:-1], False)[: len(order)]
            self.first_into[:] = 0
            self.first_into[targets[order[::-1]]] = order[::-1] + 1
            self.next_into[order] = (np.roll(order, -1) + 1) * is_followed


def model(maze: Maze, predecessors: bool = False) -> Model:
    """An empty one. With `predecessors`, it can also list the pairs that lead to a state."""
    size, chained = N_ACTIONS * maze.cells.size, maze.cells.size if predecessors else 0
    pairs, next_states, place = np.zeros((3, size), np.int32)
    rewards, tried_at, used = np.zeros(size), np.zeros(size, np.int64), np.zeros(1, np.int64)
    chains = np.zeros(chained, np.int32), np.zeros(N_ACTIONS * chained, np.int32)
    return Model(pairs, rewards, next_states, tried_at, used, place, *chains)


@shown_as("the model has {state},{action}")
def is_modelled(known: Model, state: int, action: int) -> bool:
    return bool(known.place[check_pair(state, action, known.place.size)])


@shown_as("the model notes that {state}, {action} led to {reward}, {next_state}")
def remember(
    known: Model, state: int, action: int, reward: float, next_state: int, step: int
) -> None:
    """`next_state` may be END, and `step` is when the pair was tried."""
    pair = check_pair(state, action, known.place.size)
    if not END <= next_state < known.place.size >> 2:
        raise IndexError("no such state")
    if not known.place[pair]:
        known.pairs[known.used[0]], known.next_states[known.used[0]] = pair, END
        known.place[pair] = known.used[0] = known.used[0] + 1
    index = known.place[pair] - 1
    if known.first_into.size and known.next_states[index] != next_state:
        _move_to_chain(known, index, next_state)
    known.rewards[index], known.next_states[index], known.tried_at[index] = reward, next_state, step


def _move_to_chain(known: Model, index: int, next_state: int) -> None:
    old = known.next_states[index]
    if old != END:
        entry = known.first_into[old]
        if entry == index + 1:
            known.first_into[old] = known.next_into[index]
        else:
            while known.next_into[entry - 1] != index + 1:
                entry = known.next_into[entry - 1]
            known.next_into[entry - 1] = known.next_into[index]
    if next_state != END:
        known.next_into[index], known.first_into[next_state] = (
            known.first_into[next_state],
            index + 1,
        )


@shown_as("a remembered move, at random")
def recall_any(my: Agent, known: Model) -> tuple[int, int, float, int]:
    """A state, an action, its reward and the next state. Each entry is equally likely."""
    return _entry(known, own_word(my) * int(known.used[0]) >> 32)


@shown_as("the model's outcome of {state},{action}")
def recall(known: Model, state: int, action: int) -> tuple[float, int]:
    """The reward and the next state."""
    index = _index_of(known, state, action)
    return float(known.rewards[index]), int(known.next_states[index])


@shown_as("step at which {state},{action} was last tried")
def last_tried(known: Model, state: int, action: int) -> int:
    return int(known.tried_at[_index_of(known, state, action)])


@shown_as("the first move into {state}")
def first_move_into(known: Model, state: int) -> int:
    """An entry for `move_of` and `next_move_into`, or 0 if there is none."""
    check_pair(state, 0, N_ACTIONS * known.first_into.size)
    return int(known.first_into[state])


@shown_as("the next such move")
def next_move_into(known: Model, entry: int) -> int:
    check_pair(entry - 1, 0, N_ACTIONS * known.next_into.size)
    return int(known.next_into[entry - 1])


@shown_as("that move")
def move_of(known: Model, entry: int) -> tuple[int, int, float, int]:
    check_pair(entry - 1, 0, N_ACTIONS * known.used[0])
    return _entry(known, entry - 1)


def _entry(known: Model, index: int) -> tuple[int, int, float, int]:
    pair = int(known.pairs[index])
    return pair >> 2, pair & 3, float(known.rewards[index]), int(known.next_states[index])


def _index_of(known: Model, state: int, action: int) -> int:
    if not is_modelled(known, state, action):
        raise IndexError("the model does not have this pair")
    return int(known.place[N_ACTIONS * state + action]) - 1
