"""Runs one job at a time in a thread, a slice at a time, so that the screen stays alive."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from maze_tui.base.jobs import Job, T

# A job yields this when it has nothing to do for the moment.
IDLE = -1.0
IDLE_SECONDS = 0.008


class Driver:
    """Between slices the job's objects are at rest, and `held` keeps them so."""

    def __init__(self) -> None:
        self.label, self.progress = "", 0.0
        self._job: Job[Any] | None = None
        self._on_done: Callable[[Any], object] | None = None
        self._ending: tuple[Any, Exception | None] | None = None
        self._lock = threading.RLock()
        # Locks are not fair: without this the worker would take it straight back.
        self._turnstile = threading.Lock()

    @property
    def busy(self) -> bool:
        """True until the job's end has been collected."""
        return self._job is not None

    @property
    def ended(self) -> bool:
        return self._ending is not None

    @property
    def error(self) -> Exception | None:
        return self._ending[1] if self._ending else None

    def is_awaited(self) -> bool:
        """Whether someone is waiting for the slice under way to end."""
        return self._turnstile.locked()

    def start(
        self,
        job: Job[T],
        label: str,
        on_done: Callable[[T], object] | None = None,
        at_once: float = 0.0,
    ) -> None:
        """Replace the current job. The first `at_once` seconds of it are done right here."""
        self.cancel()
        self._job, self._on_done, self.label, self.progress = job, on_done, label, 0.0
        deadline = time.perf_counter() + at_once
        while at_once and not self._ending and time.perf_counter() < deadline:
            self._advance(job)
        if not self._ending:
            threading.Thread(target=self._work, args=(job,), daemon=True).start()

    def cancel(self) -> None:
        """Does not wait for the slice under way, unless called while `held`."""
        self._job = self._ending = None

    def collect(self) -> bool:
        """If the job has ended, pass on its result, or raise its error. Says whether it had."""
        if not self._ending:
            return False
        (result, error), on_done = self._ending, self._on_done
        self.cancel()
        if error:
            raise error
        if on_done:
            on_done(result)
        return True

    @contextmanager
    def held(self) -> Iterator[None]:
        if not self._lock.acquire(blocking=False):
            with self._turnstile:
                self._lock.acquire()
        try:
            yield
        finally:
            self._lock.release()

    def _work(self, job: Job[Any]) -> None:
        while self._job is job and not self._ending:
            with self._turnstile:
                pass
            with self._lock:
                idle = self._job is job and self._advance(job)
            if idle:
                time.sleep(IDLE_SECONDS)
        job.close()

    def _advance(self, job: Job[Any]) -> bool:
        ending: tuple[Any, Exception | None]
        try:
            share = next(job)
        except StopIteration as done:
            ending = done.value, None
        except Exception as error:
            ending = None, error
        else:
            self.progress = max(self.progress, min(1.0, share))
            return share == IDLE
        if self._job is job:
            self._ending = ending
        return False


def unhurried(job: Job[T]) -> Job[T]:
    """With a rest after each slice, which leaves the processor to the screen and the run."""
    try:
        while True:
            next(job)
            yield IDLE
    except StopIteration as done:
        result: T = done.value
        return result
    finally:
        job.close()


def as_job(work: Callable[[], T]) -> Job[T]:
    """Work that cannot be sliced."""
    yield 0.0
    return work()
