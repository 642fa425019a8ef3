"""The results of a run's episodes, in bounded memory."""

from bisect import bisect_right

import numpy as np

from maze_tui.base.arrays import Records
from maze_tui.engine.position import EPISODE_ROW, SETTLED, SWEPT
from maze_tui.maze.mdp import ARRIVED, TRAPPED

# Past this many rows, only every second, fourth, eighth... episode is kept, and the early ones.
MAX_ROWS = 2**20
EARLY_EPISODES = 2**16


class EpisodeLog:
    """Each row carries its episode's number and the total so far, so gaps lose no totals."""

    def __init__(self) -> None:
        self._rows = np.zeros(0, EPISODE_ROW)
        self._count = 0
        self.stride = 1

    def extend(self, finished: Records) -> None:
        """Add those that are new: a replay goes through episodes that are already here."""
        if self._count and len(finished):
            finished = finished[self._rank(finished, self._rows["episode"][self._count - 1]) :]
        if self.stride > 1:
            finished = self._thinned(finished)
        needed = self._count + len(finished)
        if needed > len(self._rows):
            grown = np.empty(needed + (MAX_ROWS if needed > 4096 else 4096), EPISODE_ROW)
            _as_words(grown)[: self._count] = _as_words(self._rows)[: self._count]
            self._rows = grown
        _as_words(self._rows)[self._count : needed] = _as_words(finished)
        self._count = needed
        while self._count > MAX_ROWS:
            self.stride *= 2
            kept = self._thinned(self._rows[: self._count])
            self._count = len(kept)
            _as_words(self._rows)[: self._count] = _as_words(kept)

    def __reduce__(self) -> tuple[object, ...]:
        # The spare rows would be pickled too.
        rows = self.upto().copy()
        return EpisodeLog, (), {"_rows": rows, "_count": len(rows), "stride": self.stride}

    def upto(self, episode: int | None = None) -> Records:
        rows = self._rows[: self._count]
        return rows if episode is None else rows[: self._rank(rows, episode)]

    def forget_after(self, episode: int) -> None:
        self._count = len(self.upto(episode))

    def _thinned(self, rows: Records) -> Records:
        episode = rows["episode"]
        kept = (episode & (self.stride - 1) == 0) | (episode <= EARLY_EPISODES)
        return _as_words(rows).compress(kept, axis=0).ravel().view(EPISODE_ROW)

    @staticmethod
    def _rank(rows: Records, episode: int) -> int:
        # np.searchsorted would first copy the whole column.
        return bisect_right(rows["episode"], episode)


def _as_words(rows: Records) -> Records:
    """NumPy copies plain integers many times faster than records."""
    return rows.view(np.int64).reshape(-1, EPISODE_ROW.itemsize // 8)


def event_names(events: Records) -> Records:
    """How each episode or sweep ended."""
    names = {ARRIVED: "goal", TRAPPED: "trap", SWEPT: "sweep", SETTLED: "settled"}
    return np.select([events == event for event in names], list(names.values()), "truncated")


def with_named_events(rows: Records) -> Records:
    numbers = [(name, rows.dtype[name]) for name in rows.dtype.names or () if name != "event"]
    named = np.empty(len(rows), [*numbers, ("event", "U9")])
    for name, _ in numbers:
        named[name] = rows[name]
    named["event"] = event_names(rows["event"])
    return named
