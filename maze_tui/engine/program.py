"""The loop joined to one algorithm, and run in the quickest form that is at hand."""

import re
import threading
import time
from collections.abc import Callable, Mapping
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
from maze_tui.engine import loop, probe
from maze_tui.engine.algorithm import Algorithm, CompiledCodeError
from maze_tui.engine.guards import EndlessLoopError, rewritten
from maze_tui.engine.memory import in_quick_form
from maze_tui.engine.tables import ValueTables
from maze_tui.kit.agent import Agent, step_size
from maze_tui.kit.choosing import epsilon_greedy
from maze_tui.kit.eligibility import NEGLIGIBLE, Traces, drop_traces

Hooks = Mapping[str, Callable[..., Any]]
# Each kind of algorithm is known by its main function.
_LOOPS = {"learn": loop.run_steps, "backup": loop.run_backups, "change_q": loop.run_recorded}


class _Compiled(NamedTuple):
    # Called directly, since looking up its arguments' types takes as long as thousands of steps.
    machine_code: Callable[..., None]
    quick_tables: bool


class Program:
    def __init__(self, algorithm: Algorithm, hooks: Hooks, probed: bool) -> None:
        self.algorithm, self.interpreted = algorithm, bound(hooks, probed)
        # Why it cannot be compiled, once that is known.
        self.obstacle = ""
        self._hooks = hooks
        self._compiled: _Compiled | None = None
        self._quick_tables = True
        self._lock = threading.Lock()
        self._seconds_interpreted = 0.0

    @property
    def settled(self) -> bool:
        """Whether it is as quick as it will ever be."""
        return bool(self._compiled or self.obstacle)

    @property
    def _main_hook(self) -> Callable[..., Any]:
        return next(self._hooks[hook] for hook in _LOOPS if hook in self._hooks)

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
        if self.settled or not self.algorithm.hooks:
            return
        if not Kernel.in_background:
            self._compile(my, tables, arguments)
        elif not self.compiling:
            threading.Thread(
                target=self._compile, args=(my, tables, arguments), daemon=True
            ).start()

    def fall_back(self) -> None:
        """To a slower form, for code that fails only when compiled, as at an index of −1."""
        if not self._quick_tables:
            self._note_obstacle(f"{self.algorithm.name}: it fails when compiled")
        self._compiled, self._quick_tables = None, False

    def _compile(self, my: Agent, tables: ValueTables, arguments: tuple[Any, ...]) -> None:
        with self._lock:
            for hook in filter(callable, self._hooks.values()):
                if code := vars(hook).get("recursive"):
                    place = line_in(Path(code.co_filename), code.co_firstlineno)
                    self._note_obstacle(f"{place}: it calls itself")
            while not self.settled:
                agent = in_quick_form(my, tables) if self._quick_tables else my
                kernel = Kernel(
                    self.interpreted,
                    allocates=not self._quick_tables,
                    natives="maze_tui.engine.native",
                    argument_types=_types_in((agent, *arguments)),
                )
                try:
                    self._compiled = _Compiled(
                        kernel.compile_for(agent, *arguments), self._quick_tables
                    )
                except Exception as error:  # numba raises all sorts.
                    if self.algorithm.path is None or isinstance(error, NumbaUnusableError):
                        self.obstacle = cannot_compile(error)
                    elif not self._quick_tables:
                        self._note_obstacle(
                            _obstacle_in(self.algorithm.path, self._main_hook, error)
                        )
                    self._quick_tables = False

    def _note_obstacle(self, cause: str) -> None:
        self.obstacle = f"{cause}. It runs interpreted, about a thousand times slower."


def _obstacle_in(path: Path, learn: Callable[..., Any], error: Exception) -> str:
    text, name = re.sub(r"\x1b\[[\d;]*m", "", str(error)), re.escape(path.name)
    found = re.search(rf'{name}", line (\d+)|{name} \((\d+)\)|on line (\d+)', text)
    if found:
        line = next(int(each) for each in found.groups() if each)
        return f"{line_in(path, line)}: numba cannot compile this"
    # The fault is then where the loop meets the file.
    return (
        f"{line_in(path, learn.__code__.co_firstlineno)}: numba cannot compile this. It may "
        "return None where NO_ACTION belongs, or knowledge may hold more than numbers and arrays"
    )


def program_for(
    algorithm: Algorithm, my: Agent, tables: ValueTables, probed: bool, noisy: bool
) -> Program:
    """Learners share one only if all their types agree, since machine code does not check them."""
    own = tuple(engine_hooks(algorithm, my, noisy).items())
    return _program(algorithm, probed, _types_in((my, in_quick_form(my, tables))), own)


@lru_cache(maxsize=256)
def _program(algorithm: Algorithm, probed: bool, _types: object, own: Any) -> Program:
    hooks = algorithm.hooks
    if probed:
        hooks = rewritten(hooks, _plain_copy, {epsilon_greedy: probe.noting_overrule})
    return Program(algorithm, {**hooks, **dict(own)}, probed)


def _plain_copy(function: Any) -> Any:
    return with_globals(function, {})


def _types_in(value: Any) -> object:
    """What numba compiles anew for."""
    if isinstance(value, np.ndarray):
        order = "C" if value.flags.c_contiguous else "F" if value.flags.f_contiguous else "any"
        return value.dtype, value.ndim, value.flags.writeable, order
    return (type(value), *map(_types_in, value)) if isinstance(value, tuple) else type(value)


def engine_hooks(algorithm: Algorithm, my: Agent, noisy: bool) -> dict[str, Any]:
    """The engine's own additions to an algorithm."""
    hooks: dict[str, Any] = {"NOISY": noisy}
    if my.pair_updates.size and not algorithm.counts_updates:
        has_traces = isinstance(getattr(my, "e", None), Traces)
        hooks["alpha_for"] = _average_along_traces if has_traces else _average
    if isinstance(getattr(my, "e", None), Traces):
        hooks["drop_faint_traces"] = _drop_faint_traces
    if my.given_bonus.flags.writeable:
        hooks["bonus"] = _given_bonus
    return hooks


def bound(hooks: Hooks, probed: bool) -> Callable[..., None]:
    """A copy of the loop that calls these functions."""
    names: dict[str, Any] = {
        "see": _see_nothing,
        "bonus": _no_bonus,
        "start_episode": _do_nothing,
        "drop_faint_traces": _do_nothing,
        "update_h": _keep_h,
        "plan": _do_nothing,
        "alpha_for": _given_alpha,
        **hooks,
    }
    if probed:
        digest = {"policy_digest": with_globals(probe.policy_digest, names)}
        for function in (probe.before_step, probe.after_step):
            names[function.__name__] = with_globals(function, digest)
    flags = {"PROBING": probed, "PLANNING": "plan" in hooks}
    # A saved run has no hooks until its algorithm's file is named.
    main = next((each for hook, each in _LOOPS.items() if hook in hooks), loop.run_steps)
    return with_globals(main, names | flags)


def _see_nothing(my: Agent, S: int, A: int, R: float, landed: int, event: int) -> None:
    pass


def _do_nothing(my: Agent) -> None:
    pass


def _keep_h(my: Agent, S: int) -> None:
    pass


def _given_alpha(my: Agent, S: int, A: int, alpha: float) -> float:
    return alpha


def _average(my: Agent, S: int, A: int, alpha: float) -> float:
    return step_size(my, S, A)


def _average_along_traces(my: Agent, S: int, A: int, alpha: float) -> float:
    share = step_size(my, S, A)
    my.e.latest_count[0] = my.pair_updates[4 * S + A]
    return share


def _no_bonus(my: Agent, S: int, A: int, S2: int) -> float:
    return 0.0


def _given_bonus(my: Agent, S: int, A: int, S2: int) -> float:
    return float(my.given_bonus[S, A])


def _drop_faint_traces(my: Agent) -> None:
    drop_traces(my.e, NEGLIGIBLE)
