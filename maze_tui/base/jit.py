"""Runs plain Python functions interpreted for small jobs and compiled for large ones."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

from maze_tui.base.call_graph import convert_callees, is_library, with_globals
from maze_tui.base.compile_cache import CheckedCache, fingerprint

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

# About what importing numba and loading its cache costs.
WORTH_COMPILING = 0.3
# Our own code allocates nothing, so reference counting (_nrt) would only slow it down.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

# For a function that only Python can run as written, what compiled code calls in its place.
NATIVE: dict[Callable[..., Any], Any] = {}
NATIVE_WITHOUT_ALLOCATING: dict[Callable[..., Any], Any] = {}

_caches: list[CheckedCache] = []
_lock = threading.RLock()


def rarely_called(function: F) -> F:
    """Compiled code calls this function, where it would copy in any other."""
    vars(function)["jit_options"] = {"forceinline": False}
    return function


class Kernel(Generic[P, R]):
    """A function that gives the same results interpreted and compiled, as do those it calls."""

    def __init__(self, function: Callable[P, R], allocates: bool = False) -> None:
        self.interpreted, self.allocates = function, allocates
        self._dispatcher: Any = None
        self._seconds_interpreted = 0.0

    @property
    def ready(self) -> bool:
        return self._dispatcher is not None and bool(self._dispatcher.signatures)

    def suited_to(self, seconds: float) -> Callable[P, R]:
        """The quicker form for a job that would take `seconds` interpreted."""
        return self.compiled if self.ready or seconds >= WORTH_COMPILING else self.interpreted

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        """For work in many small pieces: interpreted until they add up."""
        began = time.perf_counter()
        result = self.suited_to(self._seconds_interpreted)(*args, **kwargs)
        self._seconds_interpreted += time.perf_counter() - began
        return result

    def compiled(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if not self.ready:
            self.compile_for(*args)
        result: R = self._dispatcher(*args, **kwargs)
        return result

    def compile_for(self, *args: object) -> None:
        with _lock:
            dispatcher = self.dispatcher()
            with suppress(OSError):  # It has compiled, but the disk is too full to keep it.
                dispatcher.compile(tuple(map(dispatcher.typeof_pyval, args)))
            for each in _caches:
                each.note_files()

    def dispatcher(self) -> Any:
        from numba import njit

        if self._dispatcher is None:
            options = OPTIONS | {"_nrt": self.allocates, "nogil": True}
            copy = _calling_compiled(self.interpreted, self.allocates)
            # numba's cache watches one file alone, so the name has to stand for all the rest.
            copy.__qualname__ = f"{copy.__name__}_{fingerprint(self.interpreted, options)}"
            try:
                self._dispatcher = njit(cache=True, **options)(copy)
                _caches.append(CheckedCache(self._dispatcher.stats.cache_path, copy.__qualname__))
            except RuntimeError:  # No folder for the cache is writable.
                self._dispatcher = njit(**options)(copy)
        return self._dispatcher


def _calling_compiled(function: Callable[..., Any], allocates: bool) -> FunctionType:
    copy = with_globals(function, {})
    convert_callees(copy, lambda callee: _compiled(callee, allocates))
    return copy


def _compiled(callee: Any, allocates: bool) -> Any:
    if isinstance(callee, Kernel):
        return callee.dispatcher()
    if not isinstance(callee, FunctionType) or is_library(callee):
        return callee
    native = NATIVE if allocates else NATIVE | NATIVE_WITHOUT_ALLOCATING
    return native[callee] if callee in native else _compiled_helper(callee, allocates)


@cache
def _compiled_helper(function: FunctionType, allocates: bool) -> Any:
    from numba import njit

    options = OPTIONS | {"_nrt": allocates, "forceinline": True, "no_cpython_wrapper": True}
    options |= vars(function).get("jit_options", {})
    return njit(**options)(_calling_compiled(function, allocates))
