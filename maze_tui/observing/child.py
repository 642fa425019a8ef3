"""The process in which the user's code runs. `process.py` starts it."""

import builtins
import os
import pickle
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from threading import Lock
from types import FrameType

from maze_tui.base.errors import InputError
from maze_tui.base.user_code import blamed_on, heartbeat, innermost_line, on_stall
from maze_tui.base.windows import WINDOWS
from maze_tui.observing.hints import hint_for

# Longer than for our own formats, since a student's code may do anything between two steps.
PATIENCE = 5.0
ENDLESS = "Look for a loop that never ends."

_sending = Lock()
_give_up: Callable[[InputError], None] | None = None


def main() -> None:
    global _give_up
    function, shown, path, arguments, megabytes = pickle.load(sys.stdin.buffer)
    if not WINDOWS:  # There, the parent has put us in a job that ends with it.
        _start_watchdog()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    # Whatever the code prints, even from C, must stay out of our messages.
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    module, _, name = function.partition(":")
    work = getattr(import_module(module), name)

    def send(message: object) -> None:
        with _sending:
            try:
                pickle.dump(message, channel)
                channel.flush()
            except OSError:  # Nobody is listening any more.
                os._exit(1)
            heartbeat()

    def give_up(error: InputError) -> None:
        with suppress(OSError, ValueError):
            sys.stdout.flush()
        send(InputError(str(error).replace(str(path), str(shown))))
        os._exit(0)

    _give_up = give_up
    _prepare(path, megabytes)
    try:
        work(send, path, *arguments)
    except InputError as error:
        give_up(error)
    os._exit(0)


def _start_watchdog() -> None:
    """Kills our process group once our input closes, as it does however the parent ends.

    It is a process, since a thread would never run while C code held the GIL.
    """
    if os.fork() == 0:
        try:
            os.close(1)  # The parent learns of a crash when the last copy of this closes.
            os.read(0, 1)
        finally:
            os.killpg(0, signal.SIGKILL)


def _prepare(path: Path, megabytes: int | None) -> None:
    # Last, so that a classmate's file named like a library does not replace the library.
    sys.path.append(str(path.parent))
    sys.argv, sys.dont_write_bytecode = [str(path)], True
    with suppress(AttributeError):
        sys.stdout.reconfigure(errors="replace", line_buffering=True)  # type: ignore[union-attr]
    # Pauses are for a person who is watching.
    time.sleep, builtins.input = lambda _: None, lambda *_: ""
    if megabytes and os.name == "posix":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 2**20,) * 2)


@contextmanager
def watched_over(path: Path, advice: Callable[[], str] = str) -> Iterator[None]:
    """Whatever goes wrong inside becomes one message, with the user's own line."""

    def stalled(frame: FrameType) -> None:
        if _give_up and not _sending.locked():
            place = innermost_line(path, traceback.extract_stack(frame))
            waited = f"it took no step for {PATIENCE:g} seconds"
            _give_up(InputError(f"{place}: {waited}. {advice() or ENDLESS}"))

    try:
        with on_stall(stalled, PATIENCE):
            yield
    except KeyboardInterrupt:
        if not _give_up:
            raise
        raise InputError(f"{path}: it raised KeyboardInterrupt.") from None
    except BaseException as error:
        if isinstance(error, MemoryError):
            error.add_note("It needs more memory than is allowed.")
        elif isinstance(error, SystemExit):
            error.add_note("It called exit() before it had returned Q.")
        message = str(blamed_on(path, error))
        if hint := hint_for(error) or advice():
            message = f"{message.removesuffix('.')}. {hint}"
        raise InputError(message) from None
