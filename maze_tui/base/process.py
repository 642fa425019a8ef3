"""The standard streams and the signals of this process."""

import codecs
import errno
import io
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from maze_tui.base import windows
from maze_tui.base.windows import WINDOWS

STOP_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]
# On Windows no signal interrupts a wait for a lock, so the main thread waits this long at a time.
WAIT_SECONDS = 0.1

# Start-up and drawing make many objects and little garbage. Collecting less often than Python
# does shortens the one by a tenth, and spares the other most pauses.
OBJECTS_BETWEEN_COLLECTIONS = 20_000


@contextmanager
def on_stop_signal(handle: Callable[[int], object]) -> Iterator[None]:
    """Ctrl+C, `kill` and a closed terminal all call `handle`, unless ignored, as under nohup."""
    can_listen = threading.current_thread() is threading.main_thread()
    if WINDOWS:
        windows.listen_for_closing()
    usual = {
        number: signal.signal(number, lambda received, _: handle(received))
        for number in STOP_SIGNALS
        if can_listen and signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def interrupt(_signal: int) -> None:
    raise KeyboardInterrupt


def prepare_streams() -> None:
    """Closed streams lead nowhere, and a letter that an encoding lacks gets a stand-in."""
    codecs.register_error("stand-ins", _stand_ins)
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "r+", encoding="utf-8"))  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="stand-ins")


def is_broken_pipe(error: Exception) -> bool:
    """Windows reports a write to a closed pipe as an invalid argument."""
    is_invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (WINDOWS and is_invalid)


def _stand_ins(error: UnicodeError) -> tuple[str, int]:
    from maze_tui.base.ascii import spelled, stand_in

    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(stand_in, spelled(error.object[error.start : error.end]))), error.end


class _Terminal(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno != errno.EIO:
                raise
            return len(data)


def is_terminal(descriptor: int) -> bool:
    return os.isatty(descriptor) and not (WINDOWS and windows.console_mode(descriptor) is None)


def for_terminal(stream: TextIO) -> TextIO:
    """The same stream, but writing does not fail once its terminal has closed.

    A console of Windows also gets its full colours, and only glyphs that it has.
    """
    if not stream.isatty():
        return stream
    if WINDOWS:
        from maze_tui.base.console import ConsoleStream

        windows.enable_escape_sequences(stream.fileno())
        console = open(stream.fileno(), "wb", closefd=False)  # noqa: SIM115
        return ConsoleStream(console, stream.encoding, stream.errors, line_buffering=True)
    terminal = io.BufferedWriter(_Terminal(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(terminal, stream.encoding, stream.errors, line_buffering=True)
