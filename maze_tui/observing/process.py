"""Starting a process for the user's code, and hearing from it. `child.py` is the other end.

This keeps one file's hang or crash from the others. It is no sandbox.
"""

import os
import pickle
import signal
import subprocess
import sys
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, Full, Queue
from threading import Event, Thread
from typing import IO, Any, NamedTuple

from maze_tui.base.errors import InputError
from maze_tui.base.process import WAIT_SECONDS
from maze_tui.base.windows import WINDOWS, put_in_job

_START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from maze_tui.observing.child import main; main()"
)
_CREATE_NEW_PROCESS_GROUP = 0x200


class Limits(NamedTuple):
    megabytes: int | None = None
    # Whether the code's prints go to our standard error, and not nowhere.
    shows_output: bool = False
    # Where it runs, if not in our own working folder.
    folder: str | None = None


class Child:
    """Calls `function(send, path, *arguments)`, which is named like `module:name`."""

    def __init__(
        self, path: Path, function: str, *arguments: object, limits: Limits | None = None
    ) -> None:
        self._path, limits = path, limits or Limits()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if limits.shows_output else subprocess.DEVNULL,
            cwd=limits.folder,
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ, "MPLBACKEND": "Agg"},
            # Either keeps Ctrl+C from it.
            start_new_session=True,
            creationflags=_CREATE_NEW_PROCESS_GROUP if WINDOWS else 0,
        )
        self._messages: Queue[Any] = Queue(maxsize=4)
        closed, kill = Event(), _killer_of(self._process.pid)
        self.close = weakref.finalize(self, _stop, self._process, kill, closed)
        places = [str(Path(each).resolve()) for each in sys.path if each]
        orders = places, (function, path, path.resolve(), arguments, limits.megabytes)
        ends = self._process.stdin, self._process.stdout, orders, self._messages, closed
        Thread(target=_relay, args=ends, daemon=True).start()

    def receive(self, seconds: float) -> Any:
        message = self._next_message(seconds)
        if isinstance(message, EOFError):
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            code = self._process.returncode
            message = InputError(
                f"{self._path}: it crashed or ended Python, with exit code {code}."
            )
        if isinstance(message, InputError):
            self.close()
            raise message
        return message

    def _next_message(self, seconds: float) -> Any:
        deadline = time.perf_counter() + seconds
        while (left := deadline - time.perf_counter()) > 0:
            if not self.close.alive:  # Another thread has closed it.
                return EOFError()
            with suppress(Empty):
                return self._messages.get(timeout=min(left, WAIT_SECONDS))
        return InputError(f"{self._path}: it did not finish within {seconds:g} seconds.")


def _relay(
    to: IO[bytes], back: IO[bytes], orders: tuple[Any, ...], messages: Queue[Any], closed: Event
) -> None:
    # Its input stays open for as long as we listen: the child's watchdog waits for that to close.
    with suppress(OSError), to, back:
        with suppress(OSError):
            for each in orders:
                pickle.dump(each, to)
            to.flush()
        message = None
        while not (closed.is_set() or isinstance(message, EOFError)):
            try:
                message = pickle.load(back)
            except EOFError, pickle.UnpicklingError:
                message = EOFError()
            while not closed.is_set():
                with suppress(Full):
                    messages.put(message, timeout=0.5)
                    break


def _killer_of(pid: int) -> Callable[[], object]:
    """A function that ends the process, with any that it has started."""
    return put_in_job(pid) if WINDOWS else lambda: os.killpg(pid, signal.SIGKILL)


def _stop(process: subprocess.Popen[bytes], kill: Callable[[], object], closed: Event) -> None:
    closed.set()
    with suppress(OSError):
        kill()
    process.kill()
    process.wait()
