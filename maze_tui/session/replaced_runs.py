"""Runs that a restart, another maze or a new future has taken off the screen."""

from typing import NamedTuple

from maze_tui.history.run import Run
from maze_tui.session.launch_options import LaunchOptions

MOST_KEPT = 8
# A run's memory grows with its maze, so fewer large ones are kept.
MOST_CELLS = 2**21


class Replaced(NamedTuple):
    run: Run
    options: LaunchOptions


class ReplacedRuns:
    def __init__(self) -> None:
        self._kept: list[Replaced] = []

    def __bool__(self) -> bool:
        return bool(self._kept)

    @property
    def runs(self) -> list[Run]:
        return [each.run for each in self._kept]

    def keep(self, replaced: Replaced) -> None:
        """Short of room, the least work goes first, so a held key cannot push out a long run."""
        if not (replaced.run.navigator.furthest or replaced.run.timeline.events):
            return
        self._kept.append(replaced)
        while len(self._kept) > MOST_KEPT or self._cells() > MOST_CELLS:
            self._kept.remove(min(self._kept, key=_work_in))

    def swap(self, current: Replaced) -> Replaced:
        """The latest. The current one goes to the far end, so that repeating this visits all."""
        self._kept.insert(0, current)
        return self._kept.pop()

    def _cells(self) -> int:
        return sum(each.run.maze.cells.size for each in self._kept)


def _work_in(replaced: Replaced) -> tuple[bool, int]:
    return bool(replaced.run.timeline.events), replaced.run.navigator.furthest
