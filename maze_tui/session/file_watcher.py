"""Noticing that the file of the maze, or of the user's algorithm, has changed on disk."""

import time
from contextlib import suppress
from pathlib import Path

from maze_tui.session.frame import RunFrame

SECONDS_BETWEEN_LOOKS = 1


class FileWatcher:
    def __init__(self) -> None:
        self._times: dict[Path, int] = {}
        self._paths: list[Path] = []
        self._looked_at = 0.0

    def forget(self) -> None:
        """For when we have read or written the files ourselves."""
        self._times, self._looked_at = {}, 0.0

    def news(self, run: RunFrame) -> str | None:
        paths, now = [*filter(None, (run.maze.path, run.settings.method.path))], time.perf_counter()
        if paths == self._paths and now < self._looked_at + SECONDS_BETWEEN_LOOKS:
            return None
        before, self._times = self._times, _changed_at(paths)
        self._paths, self._looked_at = paths, now
        for path, when in self._times.items():
            if when != before.get(path, when):
                whose = "The maze's file" if path == run.maze.path else path.name
                return f"{whose} has changed. L loads it again."
        return None


def _changed_at(paths: list[Path]) -> dict[Path, int]:
    times = {}
    for path in paths:
        with suppress(OSError):
            times[path] = path.stat().st_mtime_ns
    return times
