"""Taking one step interpreted, with each line of the algorithm noting its numbers and writes."""

import ast
import copy
import re
from collections.abc import Callable
from contextvars import ContextVar
from functools import lru_cache
from types import FunctionType
from typing import Any

import numpy as np

from maze_tui.base.call_graph import with_globals
from maze_tui.base.jit import Kernel
from maze_tui.engine import guards
from maze_tui.engine.algorithm import REPORTS, Algorithm
from maze_tui.engine.binding import Additions, Hooks, bound
from maze_tui.engine.formulas import RESULT, Statement, is_update, key_of
from maze_tui.engine.journal import WatchedArray, WatchedTraces, Writes
from maze_tui.engine.memory import watched_parts
from maze_tui.engine.probe import noting_overrule
from maze_tui.engine.records import BellmanSum, Decision, Phase, Term
from maze_tui.kit.agent import Agent, Memory
from maze_tui.kit.choosing import (
    MEMBERS,
    best_actions,
    epsilon_greedy,
    epsilon_greedy_chance,
    largest_among,
)
from maze_tui.kit.eligibility import NEGLIGIBLE, Traces, trace_of
from maze_tui.kit.random_streams import uniform
from maze_tui.kit.sweeps import IN_PLACE, bellman_sum
from maze_tui.maze.bellman import value_of
from maze_tui.maze.grid import ACTIONS, N_ACTIONS, Cell, Maze

# A step with long loops lists this many phases, and then one for all the rest.
MOST_PHASES = 600
# Of these functions, only the lines that change something are told.
_BOOKKEEPING = ("see", "start_episode", "update_h", "action_values", "state_value")
_SIMPLE = ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Return
_NUMBERS = {int, float, bool, np.float64, np.int64, np.bool_}
_recorder: ContextVar[Recorder] = ContextVar("recorder")


class Recorder:
    """The account of one step, or of one call of a hook."""

    def __init__(
        self,
        algorithm: Algorithm,
        loop: Callable[..., None],
        additions: Additions,
        my: Any,
        memory: Memory,
        maze: Maze,
        follows_a_map: bool,
    ) -> None:
        self._follows_a_map = follows_a_map
        self.phases: list[Phase] = []
        self.decisions: list[tuple[Decision, bool]] = []
        self._maze, self._plain = maze, my
        at = self._at = my.position[0]
        self._pair, self._episodes = (int(at["state"]), int(at["action"])), int(at["episodes"])
        self._watched: list[WatchedArray | WatchedTraces] = []
        watched = {name: self._watch(name, each) for name, each in {"Q": my.Q, **memory}.items()}
        self.my = my._replace(**watched)
        self.hooks, self.loop = _instrumented(algorithm, loop, additions)
        self._policy = {**algorithm.hooks, **dict(additions)}["policy"]
        self._open: list[dict[object, Any]] = []
        self._decision: Decision | None = None
        self._sum: BellmanSum | None = None
        self._rest = "and the rest of the step" if algorithm.hooks else "the loop changes Q"
        self.planning = False

    def _watch(self, name: str, value: Any) -> Any:
        if isinstance(value, Traces):
            self._watched.append(WatchedTraces(name, value))
            return value
        if isinstance(value, np.ndarray):
            self._watched.append(array := WatchedArray(name, value))
            return array
        parts = watched_parts(value)
        return value._replace(**{p: self._watch(f"{name}.{p}", getattr(value, p)) for p in parts})

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        token = _recorder.set(self)
        try:
            result = function(self.my, *arguments)
        finally:
            _recorder.reset(token)
        self.add_engine_phase(self._rest)
        return result

    def begin(self) -> None:
        self._open.append({})

    def note(self, key: object, value: Any) -> Any:
        self._open[-1][key] = value if type(value) in _NUMBERS else self._as_number(value)
        return value

    def _as_number(self, value: Any) -> Any:
        """A whole table stands for its value at the pair just taken."""
        if isinstance(value, Traces):
            is_by_state = id(value) == id(getattr(self._plain, "e", None))
            return trace_of(value, *self._pair) if is_by_state else None
        value = value.plain if isinstance(value, WatchedArray) else value
        if isinstance(value, np.ndarray) and value.shape == self._plain.Q.shape:
            return value[self._pair]
        if type(value) is tuple and all(type(each) in _NUMBERS for each in value):
            return value
        if isinstance(value, np.ndarray) and value.ndim == 1 and len(value) <= 4:
            return tuple(value.tolist()) if value.dtype.kind in "biuf" else None
        return value if isinstance(value, int | float | np.number | np.bool_) else None

    def end(self, statement: Statement, result: Any, variables: dict[str, Any]) -> Any:
        values, function = self._open.pop(), statement.function
        is_return = isinstance(statement.node, ast.Return)
        if is_return and function == "act" and self._policy:
            self._note_reported_choice(
                int(variables[statement.parameters[1]]),
                int(result),
                variables[statement.parameters[0]],
            )
        if len(self.phases) >= MOST_PHASES:
            return result
        values[RESULT], writes = self._as_number(result), self._take_writes()
        if function == "bonus":
            told = not self._plain.given_bonus.flags.writeable
        elif is_return:  # The line that called the function has its result.
            told = function == "policy" or (function == "learn" and self._decision is not None)
        else:
            told = function not in _BOOKKEEPING
        if told or writes:
            decision = self._decision if function == "learn" else None
            facts = self._opens_episode, self.planning, self._sum, *self._place(variables, writes)
            self.phases.append(Phase(statement, values, writes, decision, *facts))
            self._sum = None
            self._decision = None if decision else self._decision
        return result

    def _place(
        self, variables: dict[str, Any], writes: tuple[Writes, ...]
    ) -> tuple[Cell | None, str | None]:
        """The cell and action that a line is about, where those are not the step's own."""
        state, action = (
            next((variables[name] for name in names if name in variables), None)
            for names in (("s", "S", "state"), ("a", "A", "action"))
        )
        for each in writes:
            if each.name == "Q" and len(each.places) == 1:
                state, action = divmod(int(each.places[0]), N_ACTIONS)
        if not (isinstance(state, int | np.integer) and 0 <= state < self._maze.cells.size):
            return None, None
        if not (isinstance(action, int | np.integer) and 0 <= action < N_ACTIONS):
            return (None if state == self._pair[0] else self._maze.cell(int(state))), None
        is_own = (state, action) == self._pair
        return (None, None) if is_own else (self._maze.cell(int(state)), ACTIONS[action])

    def add_engine_phase(self, text: str) -> None:
        if writes := self._take_writes():
            self.phases.append(Phase(text, {}, writes, None, self._opens_episode, self.planning))

    def note_choice_after_planning(self) -> None:
        if self._decision and not self._opens_episode:
            self.phases.append(Phase("a′ ← act(s′)", {}, (), self._decision, False))
            self._decision = None

    def sum_outcomes(self, my: Agent, state: int, action: int) -> float:
        total, known, terms = bellman_sum(my, state, action), self._plain, []
        chances = known.chances[action].tolist()
        swept = known.V if known.backups == IN_PLACE else known.V_old
        for direction in sorted(
            np.flatnonzero(chances).tolist(), key=lambda d: (action - d) % N_ACTIONS
        ):
            there, reward = int(known.leads_to[state, direction]), known.pays[state, direction]
            cell = self._maze.cell(there) if there < self._maze.cells.size else None
            value = value_of(there, swept, known.V, state)
            terms.append(Term(chances[direction], float(reward), cell, value))
        self._sum = BellmanSum(self._maze.cell(state), ACTIONS[action], tuple(terms), total)
        return total

    @property
    def _opens_episode(self) -> bool:
        return bool(self._at["episodes"] > self._episodes)

    def _take_writes(self) -> tuple[Writes, ...]:
        return tuple(filter(None, [each.take_writes() for each in self._watched]))

    def choose(self, my: Agent, state: int) -> int:
        plain = self._plain._replace(epsilon=my.epsilon)
        best, action = best_actions(plain, state), noting_overrule(plain, state)
        ties = max(1, best.bit_count())
        chances = [epsilon_greedy_chance(best >> a & 1, ties, my.epsilon) for a in range(N_ACTIONS)]
        self._note_choice(state, action, chances, my.epsilon, best)
        return action

    def _note_reported_choice(self, state: int, action: int, my: Any) -> None:
        if 0 <= action < N_ACTIONS:
            plain = self._plain._make((*my[:4], *self._plain[4:]))
            chances = [float(each) for each in self._policy(plain, state)]
            self._note_choice(state, action, chances, None, largest_among(chances))

    def _note_choice(
        self, state: int, action: int, chances: list[float], epsilon: float | None, best: int
    ) -> None:
        at, plain = self._at, self._plain
        self._decision = Decision(
            self._maze.cell(state),
            ACTIONS[action],
            uniform(~int(at["choice_word"])) if at["choice_word"] < 0 else None,
            epsilon,
            bool(at["explored"]),
            tuple(ACTIONS[each] for each in MEMBERS[best]),
            bool(at["overruled"]),
            tuple(plain.Q[state].tolist()),
            tuple(plain.guide[state].tolist()),
            tuple(chances),
            self._follows_a_map and bool(plain.guide[state].any()),
        )
        self.decisions.append((self._decision, self._opens_episode))

    def decision_on(self, state: int, action: int, opening: bool = False) -> Decision | None:
        """The latest choice that gave this action, if its chances are known."""
        if action < 0:
            return None
        wanted = self._maze.cell(state), ACTIONS[action], opening
        made = (d for d, opens in reversed(self.decisions) if (d.state, d.action, opens) == wanted)
        return next(made, None)


@lru_cache(maxsize=64)
def _instrumented(
    algorithm: Algorithm, loop: Callable[..., None], additions: Additions
) -> tuple[Hooks, Callable[..., None]]:
    def choose(my: Agent, state: int) -> int:
        return _recorder.get().choose(my, state)

    def sum_outcomes(my: Agent, state: int, action: int) -> float:
        return _recorder.get().sum_outcomes(my, state, action)

    def rewrite(function: FunctionType) -> FunctionType:
        tree, lines = guards.definition_of(function), guards.source_lines(function)
        statements: list[Statement] = []
        if tree is None or function.__name__ in ("memory", "knowledge"):
            return with_globals(function, {})
        tree = _Noting(function, lines, statements).visit(tree)
        assert tree is not None
        code = guards.code_of(guards.with_loop_checks(tree) if algorithm.path else tree, function)
        names = {"_recorder": _recorder.get, "_lines": statements}
        seen = function.__globals__.items()
        kernels = {name: _unwatched_call(each) for name, each in seen if isinstance(each, Kernel)}
        return with_globals(function, names | kernels, code)

    vars(choose).update(vars(epsilon_greedy))
    vars(sum_outcomes).update(vars(bellman_sum))
    noting = {epsilon_greedy: choose, bellman_sum: sum_outcomes}
    # The probe asks for reports too, and those calls are no lines of the step.
    reports = {name: algorithm.hooks.get(name) for name in REPORTS}
    hooks = {**guards.rewritten(algorithm.hooks, rewrite, noting), **reports, **dict(additions)}
    return hooks, bound(loop, _with_engine_phases(hooks), probed=True)


def _with_engine_phases(given: Hooks) -> Hooks:
    """What the loop does for the algorithm is told too."""
    hooks = dict(given)

    def average_and_note(my: Agent, state: int, action: int, alpha: float) -> Any:
        share = given["alpha_for"](my, state, action, alpha)
        _recorder.get().add_engine_phase("count the update of s,a; α is 1 over that count")
        return share

    def plan_and_note(my: Agent) -> None:
        recorder = _recorder.get()
        recorder.planning = True
        given["plan"](my)
        recorder.add_engine_phase("and the rest of the planning")
        recorder.planning = False

    def act_and_note(my: Agent, state: int) -> Any:
        action = given["act"](my, state)
        _recorder.get().note_choice_after_planning()
        return action

    if "alpha_for" in given:
        hooks["alpha_for"] = average_and_note
    if "plan" in given:
        hooks |= {"plan": plan_and_note, "act": act_and_note}
    if drop := hooks.get("drop_faint_traces"):

        def drop_and_note(my: Agent) -> None:
            drop(my)
            _recorder.get().add_engine_phase(f"drop traces under {NEGLIGIBLE:.0e}")

        hooks["drop_faint_traces"] = drop_and_note
    return hooks


def _unwatched_call(kernel: Kernel[..., Any]) -> Callable[..., Any]:
    """A kernel of the kit only reads what is remembered, and may need real arrays to run on."""

    def plain(value: Any) -> Any:
        if isinstance(value, WatchedArray):
            return value.plain
        return value._make(map(plain, value)) if hasattr(value, "_make") else value

    return lambda *arguments: kernel(*map(plain, arguments))


class _Noting(ast.NodeTransformer):
    """Rewrites `x = a + b` as `begin(); x = note(a) + note(b); end(x)`."""

    def __init__(self, function: FunctionType, lines: list[str], found: list[Statement]) -> None:
        self._function, self._source_lines, self._found = function, lines, found

    def generic_visit(self, node: ast.AST) -> Any:
        if not isinstance(node, _SIMPLE):
            return super().generic_visit(node)
        if node.value is None or (
            isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        ):
            return node
        # Columns count bytes.
        rest = self._source_lines[(node.end_lineno or 1) - 1].encode()[node.end_col_offset :]
        comment = re.sub(r"^[^#]*#?:?", "", rest.decode()).strip()
        function = self._function
        parameters = function.__code__.co_varnames[: function.__code__.co_argcount]
        statement = Statement(
            copy.deepcopy(node), function.__name__, parameters, comment, function.__globals__
        )
        self._found.append(statement)
        end = f"_recorder().end(_lines[{len(self._found) - 1}], {{}}, locals())"
        before, result = "_recorder().begin()", _readable(statement.target)
        if isinstance(node, ast.AugAssign):
            before += f"; _recorder().note({key_of(node.target)}, {result})"
        elif isinstance(node.value, ast.Call) and is_update(node.value, function.__globals__):
            result = _readable(next(iter(node.value.args), None))
        node.value = _noted(node.value)
        if isinstance(node, ast.Return):
            (returning,) = guards.statements(f"return {end.format(None)}", node)
            returning.value.args[1] = node.value  # type: ignore[attr-defined]
            return [*guards.statements(before, node), returning]
        return [
            *guards.statements(before, node),
            node,
            *guards.statements(end.format(result), node),
        ]


def _readable(target: ast.expr | None) -> str:
    """Code that reads the target again, unless that could do something."""
    if target is None or any(isinstance(n, ast.Call | ast.Starred) for n in ast.walk(target)):
        return "None"
    return f"({ast.unparse(target)})"


def _noted(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.BinOp):
        node.left, node.right = _noted(node.left), _noted(node.right)
    elif isinstance(node, ast.UnaryOp):
        node.operand = _noted(node.operand)
    elif isinstance(node, ast.IfExp):
        node.test, node.body, node.orelse = map(_noted, (node.test, node.body, node.orelse))
    elif isinstance(node, ast.Tuple):
        node.elts = [_noted(each) for each in node.elts]
    elif isinstance(node, ast.Call):
        node.args = [_noted(each) for each in node.args]
    if isinstance(node, ast.Constant | ast.Starred | ast.GeneratorExp):
        return node
    (noting,) = guards.statements(f"_recorder().note({key_of(node)}, None)", node)
    call: Any = noting.value  # type: ignore[attr-defined]
    call.args[1] = node
    return ast.copy_location(call, node)  # type: ignore[no-any-return]
