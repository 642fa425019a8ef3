"""Finding what each step changed in the loop's Q, at a cost that does not grow with the maze.

The whole table is compared as often as there is time for. Otherwise only the latest few states
are, and whenever the whole table shows that those were too few, more of them are.
"""

from array import array
from itertools import islice
from time import perf_counter
from typing import Any

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.maze.grid import N_ACTIONS
from maze_tui.observing.q_tables import TableReader

# Comparing the whole table may take so long, and then so much of the time.
FREE_SECONDS, SHARE_OF_TIME = 0.1, 0.05
SECONDS_FOR_A_ROW = 5e-7


class ChangeFinder:
    def __init__(self, reader: TableReader, first: Floats) -> None:
        self._reader, self._known = reader, first.copy()
        # Every change so far that has not been taken away.
        self.pairs, self.values = array(np.dtype(np.intp).char), array("d")
        self._latest_states: dict[int, None] = {}
        # How many of those are compared, and whether rows can be read at all.
        self._reach, self._by_rows = 1, False
        self._learns_at_the_end = False
        self._episode_steps, self._whole_seconds = 0, 0.0
        self._next_whole = perf_counter() - FREE_SECONDS / SHARE_OF_TIME

    def after_step(self, table: Any, state: int, ends_episode: bool) -> None:
        latest, count = self._latest_states, self._reach
        latest[state] = latest.pop(state, None)
        self._episode_steps += 1
        if ends_episode:
            if self._learns_at_the_end:
                count = max(count, min(len(latest), self._episode_steps))
            self._episode_steps = 0
        if count * SECONDS_FOR_A_ROW > self._whole_seconds or not self._by_rows:
            self.compare_whole(table)
            self._by_rows = self._by_rows or self._reader.has_rows(table)
            return
        for each in (state,) if count == 1 else islice(reversed(latest), count):
            row, known = self._reader.row(table, each), self._known[each].tolist()
            if row != known:
                self._note_row(each, row, known)
        if perf_counter() > self._next_whole:
            if self.compare_whole(table):
                self._reach *= 1 if ends_episode and not self._learns_at_the_end else 4
                self._learns_at_the_end = True
            self._next_whole += self._whole_seconds / SHARE_OF_TIME

    def _note_row(self, state: int, row: list[float], known: list[float]) -> None:
        for action in range(N_ACTIONS):
            if row[action] != known[action]:
                self._known[state, action] = row[action]
                self.pairs.append(N_ACTIONS * state + action)
                self.values.append(row[action])

    def compare_whole(self, table: Any) -> bool:
        """Says whether anything had changed."""
        began, known = perf_counter(), self._known
        now = (
            table
            if type(table) is np.ndarray and table.shape == known.shape
            else self._reader.whole(table)
        )
        (changed,) = (now != known).ravel().nonzero()
        if changed.size:
            known.put(changed, now.take(changed))
            self.pairs.frombytes(changed.tobytes())
            self.values.frombytes(known.take(changed).tobytes())
        self._whole_seconds = perf_counter() - began
        return bool(changed.size)
