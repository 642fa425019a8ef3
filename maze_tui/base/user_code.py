"""Running a Python file that the user named, with its faults reported in the user's own terms."""

import ctypes
import linecache
import runpy
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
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
    _last_heartbeat = time.monotonic()


def load_module(path: Path) -> dict[str, Any]:
    return runpy.run_path(str(path), run_name=path.stem)


@contextmanager
def running(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong inside into one message. The user's prints go to standard error."""
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    done = threading.Event()
    heartbeat()
    threading.Thread(target=_watch, args=(threading.get_ident(), done), daemon=True).start()
    sys.path.insert(0, folder := str(path.resolve().parent))
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit, UserFault) as error:
        raise blamed_on(path, error) from None
    finally:
        done.set()
        sys.path.remove(folder)


def blamed_on(path: Path, error: BaseException) -> InputError:
    """One message, with the user's own line."""
    cause = error.msg if isinstance(error, SyntaxError) else str(error)
    if not isinstance(error, InputError | UserFault):
        cause = " ".join([f"{type(error).__name__}: {cause}", *getattr(error, "__notes__", ())])
    return InputError(f"{_place(path, error)}: {cause}")


def _watch(thread: int, done: threading.Event) -> None:
    while not done.wait(0.1):
        frames = traceback.walk_stack(sys._current_frames().get(thread))
        # Large libraries are slow to load without being stuck.
        if any("importlib" in frame.f_code.co_filename for frame, _ in frames):
            heartbeat()
        elif time.monotonic() - _last_heartbeat > PATIENCE and not done.is_set():
            raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
            raise_in(ctypes.c_ulong(thread), ctypes.py_object(EndlessLoop))
            heartbeat()


def _place(path: Path, error: BaseException) -> str:
    """The innermost line of the user's file that was running."""
    if isinstance(error, SyntaxError) and error.lineno:
        return f"{error.filename}, line {error.lineno}"
    theirs = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    line = theirs[-1].lineno if theirs else None
    # Compiled code leaves no traceback, so its loops say where they are.
    return line_in(path, error.args[0] if isinstance(error, EndlessLoop) and error.args else line)


def line_in(path: Path, line: int | None) -> str:
    linecache.checkcache(str(path))
    text = linecache.getline(str(path), line or 0).strip()
    return f"{path}, line {line} ({text})" if line else str(path)
