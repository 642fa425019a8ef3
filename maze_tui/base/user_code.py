"""Running a Python file that the user named, with its faults reported in the user's own terms."""

import _thread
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
    done, stuck = threading.Event(), threading.Event()
    heartbeat()
    if threading.current_thread() is threading.main_thread():
        threading.Thread(target=_watch, args=(done, stuck), daemon=True).start()
    sys.path.insert(0, folder := str(path.resolve().parent))
    try:
        with redirect_stdout(sys.stderr):
            yield
    except KeyboardInterrupt as error:
        if not stuck.is_set():
            raise
        cause = f"no progress for {PATIENCE:g} seconds. Is this an endless loop?"
        raise InputError(f"{_place(path, error)}: {cause}") from None
    except (InputError, UserFault) as error:
        raise InputError(f"{_place(path, error)}: {error}") from None
    except (Exception, SystemExit) as error:
        cause = error.msg if isinstance(error, SyntaxError) else str(error)
        cause = " ".join([cause, *getattr(error, "__notes__", ())])
        raise InputError(f"{_place(path, error)}: {type(error).__name__}: {cause}") from None
    finally:
        done.set()
        sys.path.remove(folder)


def _watch(done: threading.Event, stuck: threading.Event) -> None:
    while not done.wait(0.1):
        frame = sys._current_frames()[threading.main_thread().ident or 0]
        importing = any("importlib" in f.f_code.co_filename for f, _ in traceback.walk_stack(frame))
        if importing:  # Large libraries are slow to load without being stuck.
            heartbeat()
        elif time.monotonic() - _last_heartbeat > PATIENCE:
            stuck.set()
            _thread.interrupt_main()
            heartbeat()


def _place(path: Path, error: BaseException) -> str:
    """The innermost line of the user's file that was running."""
    if isinstance(error, SyntaxError) and error.lineno:
        return f"{error.filename}, line {error.lineno}"
    theirs = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    return f"{path}, line {theirs[-1].lineno} ({theirs[-1].line})" if theirs else str(path)
