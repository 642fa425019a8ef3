"""A loop joined to one algorithm, and the choice between running it compiled and interpreted."""

import re
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from maze_tui.base.call_graph import with_globals
from maze_tui.base.jit import (
    FIRST_LOAD_SECONDS,
    Kernel,
    NumbaUnusableError,
    cannot_compile,
    warn_interpreted,
)
from maze_tui.base.user_code import line_in
from maze_tui.engine import probe
from maze_tui.engine.algorithm import Algorithm, CompiledCodeError
from maze_tui.engine.binding import Additions, Hooks, bound
from maze_tui.engine.guards import EndlessLoopError, rewritten
from maze_tui.engine.memory import in_quick_form
from maze_tui.engine.tables import ValueTables
from maze_tui.kit.agent import Agent
from maze_tui.kit.choosing import epsilon_greedy
from maze_tui.kit.eligibility import Traces

SLOWER = "It runs interpreted, about a thousand times slower."


class _Compiled(NamedTuple):
    # Called directly, since looking up its arguments' types takes as long as thousands of steps.
    machine_code: Callable[..., None]
    quick_tables: bool


class Program:
    def __init__(self, algorithm: Algorithm, interpreted: Callable[..., None]) -> None:
        self.algorithm, self.interpreted = algorithm, interpreted
        # Why it cannot be compiled, once that is known.
        self.obstacle = ""
        self._compiled: _Compiled | None = None
        self._lock = threading.Lock()
        self._seconds_interpreted, self._has_tried_plain_tables = 0.0, False

    @property
    def settled(self) -> bool:
        """Whether it is as quick as it will ever be."""
        return bool(self._compiled or self.obstacle)

    @property
    def compiling(self) -> bool:
        return self._lock.locked()

    def run(
        self, my: Agent, tables: ValueTables, arguments: tuple[Any, ...], seconds: float
    ) -> None:
        """`seconds` is how long the whole job would take interpreted."""
        if self._seconds_interpreted + seconds >= FIRST_LOAD_SECONDS:
            self.prepare(my, tables, arguments)
        if (compiled := self._compiled) is None:
            began = time.perf_counter()
            self.interpreted(my, *arguments)
            self._seconds_interpreted += time.perf_counter() - began
            # Only now, since code that does not run at all has a better message coming.
            if self.obstacle:
                warn_interpreted(self.obstacle)
            return
        agent = my
        if compiled.quick_tables:
            if tables.quick_form[0] is not my:
                tables.quick_form = my, in_quick_form(my, tables)
            agent = tables.quick_form[1]
        e = agent.e if "e" in agent._fields else None
        with tables.packed(e) if isinstance(e, Traces) and len(e.packed) else nullcontext():
            try:
                compiled.machine_code(agent, *arguments)
            except Exception as error:
                if self.algorithm.path is None or isinstance(error, EndlessLoopError):
                    raise
                raise CompiledCodeError from None

    def prepare(self, my: Agent, tables: ValueTables, arguments: tuple[Any, ...]) -> None:
        """In the app this returns at once, and compiling goes on in the background."""
        if not Kernel.in_background:
            self.compile(my, tables, arguments)
        elif not (self.settled or self.compiling or time.perf_counter() < Kernel.postponed_until):
            threading.Thread(target=self.compile, args=(my, tables, arguments), daemon=True).start()

    def compile(self, my: Agent, tables: ValueTables, arguments: tuple[Any, ...]) -> None:
        with self._lock:
            if self.settled or not self.algorithm.has_code:
                return
            for hook in self.algorithm.hooks.values():
                if code := vars(hook).get("recursive"):
                    place = line_in(Path(code.co_filename), code.co_firstlineno)
                    self.obstacle = f"{place}: it calls itself. {SLOWER}"
                    return
            error = self._compile(in_quick_form(my, tables), arguments, quick_tables=True)
            if error and self.algorithm.path:
                error = self._compile(my, arguments, quick_tables=False)
            if error:
                self.obstacle = _obstacle_in(self.algorithm, error)

    def use_plain_tables(self, my: Agent, arguments: tuple[Any, ...]) -> bool:
        """They give the same bits, and allow an index such as −1. Says whether that is a change."""
        with self._lock:
            return not (self._has_tried_plain_tables or self._compile(my, arguments, False))

    def _compile(self, my: Any, arguments: tuple[Any, ...], quick_tables: bool) -> Exception | None:
        self._has_tried_plain_tables |= not quick_tables
        kernel = Kernel(
            self.interpreted,
            allocates=not quick_tables,
            natives="maze_tui.engine.native",
            argument_types=_types_in((my, *arguments)),
        )
        try:
            self._compiled = _Compiled(kernel.compile_for(my, *arguments), quick_tables)
        except Exception as error:  # numba raises all sorts.
            return error
        return None


def _obstacle_in(algorithm: Algorithm, error: Exception) -> str:
    if (path := algorithm.path) is None or isinstance(error, NumbaUnusableError):
        return cannot_compile(error)
    text, name = re.sub(r"\x1b\[[\d;]*m", "", str(error)), re.escape(path.name)
    found = re.search(rf'{name}", line (\d+)|{name} \((\d+)\)|on line (\d+)', text)
    line = next(int(each) for each in found.groups() if each) if found else None
    cause = "numba cannot compile this"
    if "scipy" in text.lower():
        cause = "numba needs SciPy for @ and np.dot. Install it, or write (w * x).sum()"
    elif not found:  # The fault is then where the loop meets the file.
        line = algorithm.hooks[algorithm.kind.required_hooks[-1]].__code__.co_firstlineno
        cause += ". It may return None where NO_ACTION belongs, or knowledge may hold more than"
        cause += " numbers and arrays"
    return f"{line_in(path, line)}: {cause}. {SLOWER}"


def program_for(
    algorithm: Algorithm,
    loop: Callable[..., None],
    additions: Additions,
    my: Agent,
    tables: ValueTables,
    probed: bool = False,
) -> Program:
    """Learners share one only if all their types agree, since machine code does not check them."""
    return _program(algorithm, loop, additions, probed, _types_in((my, in_quick_form(my, tables))))


@lru_cache(maxsize=256)
def _program(
    algorithm: Algorithm, loop: Callable[..., None], additions: Additions, probed: bool, _: object
) -> Program:
    hooks: Hooks = algorithm.hooks
    if probed:
        noting = {epsilon_greedy: probe.noting_overrule}
        hooks = rewritten(hooks, lambda function: with_globals(function, {}), noting)
    return Program(algorithm, bound(loop, {**hooks, **dict(additions)}, probed))


def _types_in(value: Any) -> object:
    """What numba compiles anew for."""
    if isinstance(value, np.ndarray):
        order = "C" if value.flags.c_contiguous else "F" if value.flags.f_contiguous else "any"
        return value.dtype, value.ndim, value.flags.writeable, order
    return (type(value), *map(_types_in, value)) if isinstance(value, tuple) else type(value)
