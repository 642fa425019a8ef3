"""A job on things of its own, in a thread of its own, that can be watched and stopped."""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from maze_tui.base.jobs import Job, finish

# Takes a function, and has the owner's thread call it.
Dispatch = Callable[[Callable[[], object]], object]
REST_SECONDS = 0.008


class _CancelledError(Exception):
    pass


class BackgroundJob:
    """One at a time. Its result, or its error, reaches the owner's thread through `dispatch`."""

    def __init__(self, dispatch: Dispatch) -> None:
        self.label, self.progress = "", 0.0
        self.error: Exception | None = None
        self._dispatch = dispatch
        self._job: Job[Any] | None = None
        self._thread: threading.Thread | None = None

    @property
    def busy(self) -> bool:
        """True until the owner has had the result."""
        return self._job is not None

    def start[T](
        self, job: Job[T], label: str, on_done: Callable[[T], object], unhurried: bool = False
    ) -> None:
        """An `unhurried` job rests after each slice, which leaves the processor to others."""
        self._job, self.label, self.progress, self.error = job, label, 0.0, None
        arguments = job, on_done, REST_SECONDS if unhurried else 0
        self._thread = threading.Thread(target=self._work, args=arguments, daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        """Does not wait for the slice under way."""
        self._job = None

    def wait(self) -> None:
        if self._thread:
            self._thread.join()

    def _work[T](self, job: Job[T], on_done: Callable[[T], object], rest: float) -> None:
        def note_progress(share: float) -> None:
            if self._job is not job:
                raise _CancelledError
            self.progress = max(self.progress, min(1.0, share))
            if rest:
                time.sleep(rest)

        try:
            ending: Callable[[], object] = partial(on_done, finish(job, note_progress))
        except _CancelledError:
            return
        except Exception as error:
            self.error, ending = error, partial(_raise, error)
        self._dispatch(partial(self._end, job, ending))

    def _end(self, job: Job[Any], ending: Callable[[], object]) -> None:
        if self._job is job:
            self._job = None
            ending()


def _raise(error: Exception) -> None:
    raise error
