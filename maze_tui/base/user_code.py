"""Running a Python file that the user named, with its faults reported in the user's own terms."""

import ctypes
import json
import linecache
import runpy
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from importlib.util import decode_source
from pathlib import Path
from types import FrameType
from typing import Any

from maze_tui.base.errors import InputError

# Code that shows no progress for this many seconds is taken to be in an endless loop.
PATIENCE = 3.0

_last_heartbeat = 0.0


class UserFault(BaseException):
    """Raised into the user's code by ours. No `except Exception` of theirs can swallow it."""


class EndlessLoop(UserFault):
    def __str__(self) -> str:
        return f"no progress for {PATIENCE:g} seconds. Is this an endless loop?"


def heartbeat() -> None:
    """Note that the user's code is getting somewhere."""
    global _last_heartbeat
    _last_heartbeat = time.perf_counter()


def read_source(path: Path) -> str:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    data = path.read_bytes()
    try:
        # PowerShell's > writes UTF-16.
        if (encoding := json.detect_encoding(data)).startswith("utf-8"):
            return decode_source(data)
        return data.decode(encoding).replace("\r\n", "\n")
    except UnicodeError, SyntaxError:
        raise InputError(f"{path}: Python cannot read it. Save it as UTF-8 text.") from None


def load_module(path: Path) -> dict[str, Any]:
    return runpy.run_path(str(path), run_name=path.stem)


@contextmanager
def running(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong inside into one message. The user's prints go to standard error."""
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    thread = ctypes.c_ulong(threading.get_ident())

    def interrupt(_frame: FrameType) -> None:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(EndlessLoop))

    sys.path.insert(0, folder := str(path.resolve().parent))
    try:
        with on_stall(interrupt, PATIENCE), redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit, UserFault) as error:
        raise blamed_on(path, error) from None
    finally:
        sys.path.remove(folder)


@contextmanager
def on_stall(react: Callable[[FrameType], None], patience: float) -> Iterator[None]:
    """Another thread calls `react` when this one has had no heartbeat for so many seconds."""
    thread, done = threading.get_ident(), threading.Event()

    def watch() -> None:
        while not done.wait(0.1) and (frame := sys._current_frames().get(thread)):
            # Large libraries are slow to load without being stuck.
            if any("importlib" in f.f_code.co_filename for f, _ in traceback.walk_stack(frame)):
                heartbeat()
            elif time.perf_counter() - _last_heartbeat > patience and not done.is_set():
                react(frame)
                heartbeat()

    heartbeat()
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def blamed_on(path: Path, error: BaseException) -> InputError:
    """One message, with the user's own line."""
    if isinstance(error, InputError) and str(error).startswith(str(path)):
        return error
    cause = error.msg if isinstance(error, SyntaxError) else str(error)
    if not isinstance(error, InputError | UserFault):
        cause = " ".join([f"{type(error).__name__}: {cause}", *getattr(error, "__notes__", ())])
    return InputError(f"{_place(path, error)}: {cause}")


def _place(path: Path, error: BaseException) -> str:
    """The innermost line of the user's file that was running."""
    if isinstance(error, SyntaxError) and error.lineno:
        return f"{error.filename}, line {error.lineno}"
    # Compiled code leaves no traceback, so its loops say where they are.
    if isinstance(error, EndlessLoop) and error.args:
        return line_in(path, error.args[0])
    return innermost_line(path, traceback.extract_tb(error.__traceback__))


def innermost_line(path: Path, stack: traceback.StackSummary) -> str:
    theirs = [frame for frame in stack if frame.filename == str(path)]
    return line_in(path, theirs[-1].lineno if theirs else None)


def line_in(path: Path, line: int | None) -> str:
    linecache.checkcache(str(path))
    text = linecache.getline(str(path), line or 0).strip()
    return f"{path}, line {line} ({text})" if line else str(path)
