"""One thread that obeys commands in order and, between them, advances a job a slice at a time."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import Empty, Queue
from typing import Any

from maze_tui.base.jobs import Job

# A job yields this when it has nothing to do for the moment.
IDLE = -1.0
IDLE_SECONDS = 0.008
# A job this short is over before the next command, so quick keys act as slow ones would.
AT_ONCE_SECONDS = 0.012
# With nothing to do, `after_work` is still called this often.
TICK_SECONDS = 0.1


class Worker:
    def __init__(
        self, after_work: Callable[[], None], on_error: Callable[[Exception], object]
    ) -> None:
        self.label, self.progress = "", 0.0
        # Set when a command has been obeyed or a job has ended. The owner clears it.
        self.has_news = False
        self._after_work, self._on_error = after_work, on_error
        self._commands: Queue[Callable[[], object]] = Queue()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._job: Job[Any] | None = None
        self._on_done: Callable[[Any], object] | None = None
        self._is_resting = self._is_closed = False

    def open(self) -> None:
        self._thread.start()

    def close(self, wait: bool = False) -> None:
        """Commands that are waiting are obeyed first."""
        self._commands.put(lambda: setattr(self, "_is_closed", True))
        if wait and self._thread.is_alive():
            self._thread.join()

    def post(self, command: Callable[[], object]) -> None:
        """From any thread. Until the worker is opened, the caller's thread does the work."""
        if self._thread.ident is None or threading.current_thread() is self._thread:
            command()
            self.has_news = True
        else:
            self._commands.put(command)

    @property
    def has_commands(self) -> bool:
        return self._commands.unfinished_tasks > 0

    @property
    def has_job(self) -> bool:
        return self._job is not None

    def start[T](
        self, job: Job[T], label: str, on_done: Callable[[T], object] | None = None
    ) -> None:
        """In place of the job under way. One with a label is expected to end by itself."""
        self.cancel()
        self._job, self._on_done, self.label = job, on_done, label
        deadline = time.perf_counter() + AT_ONCE_SECONDS
        while label and self._job is job and time.perf_counter() < deadline:
            self._advance(job)

    def cancel(self) -> None:
        if self._job:
            self._job.close()
        self._job, self.label, self.progress, self._is_resting = None, "", 0.0, False
        self.has_news = True

    def _work(self) -> None:
        while not self._is_closed:
            wait = TICK_SECONDS if not self._job else IDLE_SECONDS if self._is_resting else 0
            try:
                command = self._commands.get(timeout=wait)
            except Empty:
                command = None
            with self._reporting():
                if command:
                    self.has_news = True
                    command()
                elif self._job:
                    self._advance(self._job)
            if self._commands.empty():
                with self._reporting():
                    self._after_work()
            if command:
                self._commands.task_done()
        self.cancel()

    def _advance(self, job: Job[Any]) -> None:
        try:
            share = next(job)
        except StopIteration as done:
            self.cancel()
            if self._on_done:
                self._on_done(done.value)
        except Exception:
            self.cancel()
            raise
        else:
            self.progress, self._is_resting = max(self.progress, min(1.0, share)), share == IDLE

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._on_error(error)
