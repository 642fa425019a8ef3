"""Runs plain Python functions interpreted for small jobs and compiled for large ones."""

import inspect
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from types import FunctionType
from typing import Any

from maze_tui.base.call_graph import convert_callees, is_library, with_globals
from maze_tui.base.compile_cache import CheckedCache, fingerprint

# About what it costs to import numba and load a function from its cache, and to load another.
FIRST_LOAD_SECONDS, LATER_LOAD_SECONDS = 0.3, 0.02
# Our own code allocates nothing, so reference counting (_nrt) would only slow it down.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

# For a function that only Python can run as written, what compiled code calls in its place.
NATIVE: dict[Callable[..., Any], Any] = {}
NATIVE_WITHOUT_ALLOCATING: dict[Callable[..., Any], Any] = {}

# Each with the dispatcher that writes to it.
_caches: list[tuple[CheckedCache, Any]] = []
_lock = threading.RLock()
_warned: set[str] = set()


def rarely_called[F: Callable[..., Any]](function: F) -> F:
    """Do not inline this function."""
    vars(function)["jit_options"] = {"forceinline": False}
    return function


def checks_bounds[F: Callable[..., Any]](function: F) -> F:
    """For a function that indexes whatever array it is given. A bad index raises."""
    vars(function)["jit_options"] = {"boundscheck": True}
    return function


def lightened[T](structure: T) -> T:
    """The same named tuple. Compiled code gets its arrays as bare addresses and sizes.

    numba passes an array around as seven values or more, which makes code slow to compile. A
    light array can only be indexed with one number that is not negative, and asked for its size.
    """
    return structure


def with_light_structures[T](record: T) -> T:
    """Like `lightened`, but its own arrays of numbers stay as they are."""
    return record


class InterpretedWarning(UserWarning):
    """Code that should be compiled runs interpreted."""


class NumbaUnusableError(Exception):
    """numba cannot be imported or is switched off, so no function can be compiled."""


def cannot_compile(error: Exception) -> str:
    """What to tell the user when numba fails on our own code."""
    cause = str(error) if isinstance(error, NumbaUnusableError) else type(error).__name__
    return f"numba cannot compile maze-tui here ({cause}). It runs interpreted, and far slower."


def warn_interpreted(message: str) -> None:
    """Once. The app says it in its own way."""
    if message not in _warned and not Kernel.in_background:
        _warned.add(message)
        warnings.warn(message, InterpretedWarning, stacklevel=1)


class Kernel[**P, R]:
    """A function that gives the same results interpreted and compiled, as do those it calls."""

    # In the app nothing should wait for the compiler, so work goes on interpreted meanwhile.
    in_background = False
    # No learning loop starts compiling in the background before this `time.perf_counter()`.
    postponed_until = 0.0

    def __init__(
        self,
        function: Callable[P, R],
        allocates: bool = False,
        natives: str = __name__,
        argument_types: object = None,
    ) -> None:
        """`natives` names a module that adds to NATIVE or to numba's types for this function.

        Each value of `argument_types` has a cache of its own. numba cannot read a cache that names
        a class which this process has not made.
        """
        self.interpreted, self._allocates = function, allocates
        self._argument_types = argument_types
        self._compiler_modules = (__name__, "maze_tui.base.light_arrays", natives)
        self._dispatcher: Any = None
        self._seconds_asked, self._asked_for, self._has_failed = 0.0, False, False
        self.seconds_for: Callable[..., float] = lambda *_: 0.0

    @property
    def ready(self) -> bool:
        return self._dispatcher is not None and bool(self._dispatcher.overloads)

    def suited_to(self, seconds: float) -> Callable[P, R]:
        """The quicker form for a job that would take `seconds` interpreted. Small jobs add up."""
        self._seconds_asked += 0 if self.in_background else seconds
        worth_it = is_worth_compiling(max(seconds, self._seconds_asked))
        return self.compiled if self.ready or worth_it else self.interpreted

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        """For a function that algorithms call, with `seconds_for` to say how long it would take."""
        if self.in_background and not (self.ready or self._asked_for):
            self._asked_for = True
            threading.Thread(target=self._try_to_compile, args=args, daemon=True).start()
        slow = self.ready or is_worth_compiling(self.seconds_for(*args))
        return (self.compiled if slow else self.interpreted)(*args, **kwargs)

    def compiled(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if not (self.ready or self._has_failed):
            self._try_to_compile(*args)
        result: R = (self._dispatcher if self.ready else self.interpreted)(*args, **kwargs)
        return result

    def _try_to_compile(self, *args: object) -> None:
        try:
            self.compile_for(*args)
        except Exception as error:  # numba raises all sorts.
            self._has_failed = True
            warn_interpreted(cannot_compile(error))

    def compile_for(self, *args: object) -> Callable[P, R]:
        """Returns the machine code, which takes it on trust that it is given such arguments."""
        with _lock:
            dispatcher = self.dispatcher()
            signature = tuple(map(dispatcher.typeof_pyval, args))
            with suppress(OSError):  # It has compiled, but the disk is too full to keep it.
                dispatcher.compile(signature)
            for each, owner in _caches:
                each.note_files(len(owner.overloads))
            machine_code: Callable[P, R] = dispatcher.get_overload(signature)
            return machine_code

    def dispatcher(self) -> Any:
        try:
            from numba import config, njit
        except ImportError as error:
            raise NumbaUnusableError(error) from None
        if config.DISABLE_JIT:
            raise NumbaUnusableError("NUMBA_DISABLE_JIT is set")
        if self._dispatcher is None:
            files = (inspect.getfile(import_module(name)) for name in self._compiler_modules)
            compiler = [Path(file).read_bytes() for file in files]
            options = OPTIONS | {"_nrt": self._allocates, "nogil": True}
            copy = _calling_compiled(self.interpreted, self._allocates)
            # numba's cache watches one file alone, so the name has to stand for all the rest.
            digest = fingerprint(self.interpreted, self._argument_types, options, compiler)
            copy.__qualname__ = f"{copy.__name__}_{digest}"
            try:
                self._dispatcher = njit(cache=True, **options)(copy)
                checked = CheckedCache(self._dispatcher.stats.cache_path, copy.__qualname__)
                _caches.append((checked, self._dispatcher))
            except RuntimeError:  # No folder for the cache is writable.
                self._dispatcher = njit(**options)(copy)
        return self._dispatcher


def is_worth_compiling(seconds_interpreted: float) -> bool:
    """The app keeps to the higher mark, since there a cold cache would be felt as a stall."""
    is_loaded = bool(_caches) and not Kernel.in_background
    return seconds_interpreted >= (LATER_LOAD_SECONDS if is_loaded else FIRST_LOAD_SECONDS)


def _calling_compiled(function: Callable[..., Any], allocates: bool) -> FunctionType:
    # The user's own code may call these in ways that ours never does.
    is_users = vars(function).get("is_users")
    built_ins = {} if is_users else import_module("maze_tui.base.light_arrays").QUICK_BUILT_INS
    # Loading cached code imports its module, which for the user's file must not be the file.
    module = {"__name__": __name__} if is_users else {}
    copy = with_globals(function, built_ins | function.__globals__ | module)
    if is_users:
        copy.__qualname__ = f"{function.__name__}_{fingerprint(function)}"
    convert_callees(copy, lambda callee: _compiled(callee, allocates))
    return copy


def _compiled(callee: Any, allocates: bool) -> Any:
    if isinstance(callee, Kernel):
        callee = callee.interpreted
    if not isinstance(callee, FunctionType) or is_library(callee):
        return callee
    native = NATIVE if allocates else NATIVE | NATIVE_WITHOUT_ALLOCATING
    return native[callee] if callee in native else _compiled_helper(callee, allocates)


@cache
def _compiled_helper(function: FunctionType, allocates: bool) -> Any:
    from numba import njit, types

    options = OPTIONS | {"_nrt": allocates, "forceinline": True, "no_cpython_wrapper": True}
    options |= vars(function).get("jit_options", {})
    helper = njit(**options)(_calling_compiled(function, allocates))
    # numba would compile it again for each constant that it is called with.
    usual = helper.get_call_template
    helper.get_call_template = lambda kinds, named: usual(tuple(map(types.unliteral, kinds)), named)
    return helper
