"""Noticing that the file of the maze, or of the user's algorithm, has changed on disk."""

import time
from contextlib import suppress
from pathlib import Path

from maze_tui.history.run import Run

SECONDS_BETWEEN_LOOKS = 1


class FileWatcher:
    def __init__(self, run: Run) -> None:
        self._times, self._looked_at = _changed_at(run), 0.0

    def news(self, run: Run) -> str | None:
        if time.monotonic() < self._looked_at + SECONDS_BETWEEN_LOOKS:
            return None
        before, self._times, self._looked_at = self._times, _changed_at(run), time.monotonic()
        for path, when in self._times.items():
            if when != before.get(path, when):
                whose = "The maze's file" if path == run.maze.path else path.name
                return f"{whose} has changed. L loads it again."
        return None


def _changed_at(run: Run) -> dict[Path, int]:
    times = {}
    for path in filter(None, (run.maze.path, run.settings.method.path)):
        with suppress(OSError):
            times[path] = path.stat().st_mtime_ns
    return times
