"""Saves and exports, which go on in the background whatever the user does meanwhile."""

from collections.abc import Callable

from maze_tui.base.jobs import Job
from maze_tui.session.background_job import BackgroundJob, Dispatch


class FileWrites:
    def __init__(self, dispatch: Dispatch) -> None:
        self._dispatch = dispatch
        self._begun: list[BackgroundJob] = []

    @property
    def under_way(self) -> list[BackgroundJob]:
        return [each for each in self._begun if each.busy]

    def start(self, job: Job[None], label: str, on_done: Callable[[], object]) -> None:
        self._begun = [*self.under_way, write := BackgroundJob(self._dispatch)]
        write.start(job, label, lambda _: on_done())

    def wait(self) -> list[Exception]:
        """Until all have ended. Returns what went wrong and has not been reported."""
        for write in (writes := self.under_way):
            write.wait()
        return [write.error for write in writes if write.error]
