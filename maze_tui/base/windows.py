"""What Windows has in place of signals, process groups and terminal modes."""

import _thread
import ctypes
import signal
import sys
import time
from collections.abc import Callable
from functools import cache
from typing import Any

WINDOWS = sys.platform == "win32"

CTRL_CLOSE_EVENT = 2
# Windows ends the process sooner than this, about five seconds after its window is closed.
CLOSING_SECONDS = 30

_ENABLE_VIRTUAL_TERMINAL_PROCESSING = 0x4
_JOB_OBJECT_EXTENDED_LIMIT_INFORMATION = 9
_JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE = 0x2000
_PROCESS_SET_QUOTA_AND_TERMINATE = 0x101


def on_console_event(event: int) -> bool:
    """Turns the closing of the window into SIGTERM, and leaves Ctrl+C and Ctrl+Break to Python.

    Windows calls this in a new thread, and ends the process as soon as it returns.
    """
    if event == CTRL_CLOSE_EVENT and callable(signal.getsignal(signal.SIGTERM)):
        _thread.interrupt_main(signal.SIGTERM)
        time.sleep(CLOSING_SECONDS)
    return False


class _JobLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which we set only the flags."""

    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", ctypes.c_uint32),
        ("working_set_sizes", ctypes.c_size_t * 2),
        ("process_limit", ctypes.c_uint32),
        ("affinity", ctypes.c_size_t),
        ("priorities", ctypes.c_uint32 * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory_sizes", ctypes.c_size_t * 4),
    )


@cache
def listen_for_closing() -> Any:
    """Once and for good: removing a handler would wait for a call of it to return."""
    handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint32)(on_console_event)
    _kernel32().SetConsoleCtrlHandler(handler, True)
    return handler  # The cache keeps it from being garbage collected.


def console_mode(descriptor: int) -> int | None:
    """None unless it is a console. `isatty` is also true of NUL."""
    mode = ctypes.c_uint32()
    is_console = _kernel32().GetConsoleMode(_handle(descriptor), ctypes.byref(mode))
    return mode.value if is_console else None


def enable_escape_sequences(descriptor: int) -> None:
    """The old console begins without them, and Rich then takes it to have few colours."""
    mode = (console_mode(descriptor) or 0) | _ENABLE_VIRTUAL_TERMINAL_PROCESSING
    _kernel32().SetConsoleMode(_handle(descriptor), mode)


def put_in_job(pid: int) -> Callable[[], object]:
    """That process and its descendants end when the result is called, or when we end."""
    kernel32, limits = _kernel32(), _JobLimits(flags=_JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
    job = ctypes.c_void_p(kernel32.CreateJobObjectW(None, None))
    kernel32.SetInformationJobObject(
        job, _JOB_OBJECT_EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
    )
    process = ctypes.c_void_p(kernel32.OpenProcess(_PROCESS_SET_QUOTA_AND_TERMINATE, False, pid))
    kernel32.AssignProcessToJobObject(job, process)
    kernel32.CloseHandle(process)
    return lambda: kernel32.CloseHandle(job)


def _handle(descriptor: int) -> ctypes.c_void_p:
    import msvcrt

    return ctypes.c_void_p(msvcrt.get_osfhandle(descriptor))


@cache
def _kernel32() -> Any:
    kernel32 = ctypes.WinDLL("kernel32")
    kernel32.CreateJobObjectW.restype = kernel32.OpenProcess.restype = ctypes.c_void_p
    return kernel32
