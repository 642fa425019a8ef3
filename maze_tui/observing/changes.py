"""Finding what each step changed in the loop's Q, at a cost that does not grow with the maze.

The whole table is compared as often as there is time for. Otherwise only the latest few states
are, and whenever the whole table shows that those were too few, more of them are.
"""

from itertools import islice
from time import perf_counter
from typing import Any

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.observing.q_tables import TableReader

# Comparing the whole table may take so long, and then so much of the time.
FREE_SECONDS, SHARE_OF_TIME = 0.25, 0.1
SECONDS_FOR_A_ROW = 1e-6


class ChangeFinder:
    def __init__(self, reader: TableReader, first: Floats) -> None:
        self._reader, self._known = reader, first.copy()
        # Every change so far that has not been taken away.
        self.pairs: list[int] = []
        self.values: list[float] = []
        self._latest_states: dict[int, None] = {}
        self._episode_states: set[int] = set()
        self._reach, self._began = 1, perf_counter()
        self._whole_seconds = self._all_whole_seconds = 0.0

    def after_step(self, table: Any, state: int, ends_episode: bool) -> None:
        self._latest_states.pop(state, None)
        self._latest_states[state] = None
        self._episode_states.add(state)
        count = max(self._reach, len(self._episode_states)) if ends_episode else self._reach
        if ends_episode:
            self._episode_states.clear()
        if count * SECONDS_FOR_A_ROW > self._whole_seconds or not self._reader.has_rows(table):
            self.compare_whole(table)
            return
        for each in islice(reversed(self._latest_states), count):
            self._compare_row(table, each)
        if self._all_whole_seconds < FREE_SECONDS + SHARE_OF_TIME * (perf_counter() - self._began):
            self._reach *= 4 if self.compare_whole(table) else 1

    def _compare_row(self, table: Any, state: int) -> None:
        row, known = self._reader.row(table, state), self._known[state].tolist()
        if row != known:
            for action in range(4):
                if row[action] != known[action]:
                    self._known[state, action] = row[action]
                    self.pairs.append(4 * state + action)
                    self.values.append(row[action])

    def compare_whole(self, table: Any) -> bool:
        """Says whether anything had changed."""
        began = perf_counter()
        now = self._reader.whole(table)
        changed = np.flatnonzero(now != self._known)
        self.pairs += changed.tolist()
        self.values += now.ravel()[changed].tolist()
        self._known, self._whole_seconds = now, perf_counter() - began
        self._all_whole_seconds += self._whole_seconds
        return bool(changed.size)
