"""Q and H: plain arrays to Python, and a quicker form of the same memory to compiled code."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from maze_tui.base.arrays import Floats, Ints, aligned_zeros
from maze_tui.kit.eligibility import Traces, slot_count
from maze_tui.maze.grid import N_ACTIONS, Maze


class FlatTable(NamedTuple):
    """A table that compiled code knows to have four columns."""

    values: Floats


class PackedTable(NamedTuple):
    """A table whose traced pairs lie in the first slots. `place` says where each pair is."""

    values: Floats
    place: Ints


class ZeroTable(NamedTuple):
    """The H of a learner that has none."""

    unused: int = 0


class ValueTables:
    def __init__(self, maze: Maze) -> None:
        slots, pairs = slot_count(maze.cells.size), N_ACTIONS * maze.cells.size
        # Memory that is never written to costs nothing, so every learner has room for both.
        self.rows = aligned_zeros(2 * 2 * slots).reshape(2, -1)
        self._slots = slots
        # The latest `my`, and the same in the form that compiled code takes.
        self.quick_form: tuple[Any, Any] = None, None
        self.q, self.h = (row[slots:][:pairs].reshape(-1, N_ACTIONS) for row in self.rows)

    @contextmanager
    def packed(self, e: Traces) -> Iterator[None]:
        """Meanwhile, the values of the traced pairs are in the slots and not in `q` and `h`."""
        self.rows[:, : e.used[0]] = self.rows[:, self._slots + e.pairs[: e.used[0]]]
        try:
            yield
        finally:
            packed = self.rows[: len(e.packed) // self.rows.shape[1]]
            packed[:, self._slots + e.pairs[: e.used[0]]] = packed[:, : e.used[0]]
