"""Runs plain Python functions interpreted for small jobs and compiled for large ones."""

import threading
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

from maze_tui.base.compile_cache import checked_cache, fingerprint

P = ParamSpec("P")
R = TypeVar("R")

# About what importing numba and loading its cache costs.
WORTH_COMPILING = 0.3
# Kernels allocate nothing, so reference counting (_nrt) would only slow them down.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}

_unregistered: list[tuple[Callable[..., Any], bool]] = []
_lock = threading.Lock()


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that kernels call on every step."""
    _unregistered.append((function, True))
    return function


def jitable(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that kernels call now and then."""
    _unregistered.append((function, False))
    return function


class Kernel(Generic[P, R]):
    """A loop that gives the same results interpreted and compiled."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.interpreted = function
        # Set while another thread compiles it, so that no caller waits for that.
        self.coming = False
        self._dispatcher: Any = None

    @property
    def ready(self) -> bool:
        return self._dispatcher is not None and bool(self._dispatcher.signatures)

    def suited_to(self, seconds: float) -> Callable[P, R]:
        """The quicker form for a job that would take `seconds` interpreted."""
        worth_it = seconds >= WORTH_COMPILING and not self.coming
        return self.compiled if self.ready or worth_it else self.interpreted

    def compiled(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if self._dispatcher is None:
            with _lock:
                self._dispatcher = self._dispatcher or _compile(self.interpreted)
        dispatcher: Callable[P, R] = self._dispatcher
        if self.ready:
            return dispatcher(*args, **kwargs)
        with _lock, checked_cache(self._dispatcher), suppress(OSError):
            # With the disk too full to keep the result, it is compiled all the same.
            self._dispatcher.compile(tuple(map(self._dispatcher.typeof_pyval, args)))
        return dispatcher(*args, **kwargs)


def _compile(function: Callable[..., Any]) -> Any:
    from numba import njit
    from numba.extending import register_jitable

    while _unregistered:
        helper, inline = _unregistered.pop()
        register_jitable(forceinline=inline, **_OPTIONS)(helper)
    # numba's cache watches only the kernel's own file, so its name has to stand for the rest.
    renamed = FunctionType(function.__code__, function.__globals__)
    renamed.__qualname__ = f"{function.__name__}_{fingerprint(function, _OPTIONS)}"
    try:
        dispatcher = njit(cache=True, nogil=True, **_OPTIONS)(renamed)
    except RuntimeError:  # No folder for the cache is writable.
        dispatcher = njit(nogil=True, **_OPTIONS)(renamed)
    return dispatcher
