"""Running a program, and writing down the steps of one of its loops with their changes to Q."""

import math
import random
import sys
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.observing.program import Execution
from maze_tui.observing.tape import Request
from maze_tui.observing.trial import MONITORING_TOOL, Loop, monitoring, reader_for
from maze_tui.observing.variables import is_library, is_number
from maze_tui.observing.watching import Enough, Observer, Taken, Watched
from maze_tui.study.homework.constants import Constants, constants_in

# New values, by pair. A pair is `actions * state + action`, and a second table follows the first.
Changes = dict[int, float]
# A fresh Q after so many episodes begins another experiment. Sooner, it is Q being lost.
EPISODES_OF_A_RUN = 20
# In a helped run: the chance of a step to be taken beside the goal, and of an episode to be cut.
BESIDE_GOAL, CUT_EARLY = 0.15, 0.25
HELD_EPSILON = 0.03


class Step(NamedTuple):
    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool
    truncated: bool
    # Whether the program then began a new episode, and the state and action of its next step.
    ends: bool
    then_state: int
    then_action: int
    changes: Changes
    # Those changes line by line, if they were recorded so.
    writes: list[Changes]
    # The program's variable ε at this step and the next, or NaN if it has none.
    epsilons: tuple[float, float] = (math.nan, math.nan)


class Plan(NamedTuple):
    request: Request
    steps: int
    # Whether steps are taken from beside the goal now and then, and episodes cut early.
    is_helped: bool = False
    # Whether the program's variable ε is held down to HELD_EPSILON.
    holds_epsilon: bool = False
    by_line: bool = False


@dataclass(frozen=True)
class Recording:
    plan: Plan
    env: Watched
    constants: Constants
    # It is NaN where a dict or a DataFrame had no entry yet.
    start: list[float]
    steps: list[Step] = field(repr=False)
    holds_integers: bool = False
    # Whether it ends because the program stepped with no episode under way.
    steps_past_the_end: bool = False

    @property
    def tables(self) -> int:
        return len(self.start) // (self.env.states * self.env.actions)

    @cached_property
    def resolution(self) -> float:
        """The last decimal place, in a program that rounds its values."""
        values = {value for each in self.steps for value in each.changes.values()}
        for places in range(3, 9):
            if len(values) > 30 and all(round(each, places) == each for each in values):
                return 10.0**-places
        return 1e-30


def record(loop: Loop, plan: Plan) -> Recording:
    """The program's last step is left out, since anything may be done to Q after it."""
    recorder = _Recorder(loop, plan)
    with recorder.monitoring:
        loop.entry(recorder.execution)
    return recorder.recording()


class _Recorder(Observer):
    def __init__(self, loop: Loop, plan: Plan) -> None:
        self._loop, self._plan, self._random = loop, plan, random.Random(plan.request.seed)
        self.execution, self.monitoring = Execution(plan.request, self), ExitStack()
        self._steps: list[Step] = []
        self._writes: list[Changes] = []
        self._epsilons: list[list[float]] = []
        self._latest: Taken | None = None
        self._frames: list[FrameType] = []
        self._episodes, self._cut_at, self._keeps_its_table = 0, math.inf, False

    def before_step(self, env: Watched, action: int) -> None:
        if env.site != self._loop.site:
            return
        self._frames = env.frames
        if self._latest is None:
            self._open(env)
        else:
            self._close(self._latest, env, action)
        self._note_epsilons()
        self._steps_past_the_end = env.is_over
        if env.is_over or len(self._steps) >= self._plan.steps:
            raise Enough
        if self._plan.is_helped:
            self._help(env)

    def after_step(self, env: Watched, taken: Taken) -> None:
        if env.site != self._loop.site:
            super().after_step(env, taken)
            return
        taken.truncated |= env.steps >= self._cut_at and not taken.terminated
        self._latest = taken

    def recording(self) -> Recording:
        """Of several variables named like ε, the one in use changes, or else is the innermost."""
        series = [list(each) for each in zip(*self._epsilons, strict=True)]
        changing = [each for each in series if len(set(each)) > 1]
        steps = self._steps
        if series:
            epsilons = (changing or series)[-1]
            steps = [
                e._replace(epsilons=(epsilons[n], epsilons[n + 1])) for n, e in enumerate(steps)
            ]
        table = self._table()
        integers = isinstance(table, np.ndarray) and table.dtype.kind in "iub"
        return Recording(
            self._plan,
            self._env,
            self._constants,
            self._start.tolist(),
            steps,
            integers,
            self._steps_past_the_end,
        )

    def _open(self, env: Watched) -> None:
        self._env, self._reader = env, reader_for(env)
        self._constants = constants_in(env.frames, self.execution)
        self._start = self._known = self._read()
        self._first_table = self._table()
        self._beside_goal = _beside_goal(env.env.unwrapped) if self._plan.is_helped else []
        if self._plan.by_line:
            self.monitoring.enter_context(monitoring(sys.monitoring.events.LINE, self._before_line))
            sys.monitoring.set_events(MONITORING_TOOL, sys.monitoring.events.LINE)
            sys.monitoring.restart_events()

    def _close(self, taken: Taken, env: Watched, action: int) -> None:
        ends = not env.steps
        self._note_writes()
        if ends and self._episodes >= EPISODES_OF_A_RUN and self._has_restarted():
            raise Enough
        writes, self._writes = self._writes, []
        changes = {pair: value for each in writes for pair, value in each.items()}
        move = taken.state, taken.action, float(taken.reward), taken.next_state
        ending = taken.terminated, taken.truncated, ends
        self._steps.append(Step(*move, *ending, env.state, action, changes, writes))
        self._episodes += ends
        if ends and self._episodes == 2:
            self._keeps_its_table = self._table() is self._first_table

    def _has_restarted(self) -> bool:
        is_new = self._keeps_its_table and self._table() is not self._first_table
        was_wiped = any(len(each) > 1 for each in self._writes) and np.array_equal(
            np.nan_to_num(self._known), np.nan_to_num(self._start)
        )
        return is_new or was_wiped

    def _help(self, env: Watched) -> None:
        if not env.steps:
            is_cut = env.limit and self._random.random() < CUT_EARLY
            self._cut_at = self._random.randint(2, 8) if is_cut else math.inf
        if self._beside_goal and self._random.random() < BESIDE_GOAL:
            env.env.unwrapped.s = self._random.choice(self._beside_goal)

    def _note_epsilons(self) -> None:
        values = []
        for place in self._constants.named.get("epsilon", ()):
            value = place.value_in(self._frames)
            values.append(float(value) if is_number(value) else math.nan)
            if self._plan.holds_epsilon and values[-1] > HELD_EPSILON:
                place.assign(self._frames, HELD_EPSILON)
        self._epsilons.append(values)

    def _before_line(self, code: CodeType, _line: int) -> object:
        if is_library(code.co_filename):
            return sys.monitoring.DISABLE
        self._note_writes()
        return None

    def _note_writes(self) -> None:
        now = self._read()
        # Compared as bits, a NaN equals itself.
        (changed,) = (now.view(np.int64) != self._known.view(np.int64)).nonzero()
        if changed.size:
            self._writes.append(dict(zip(changed.tolist(), now[changed].tolist(), strict=True)))
            self._known = now

    def _table(self) -> Any:
        return self._loop.places[0].value_in(self._frames)

    def _read(self) -> Floats:
        tables = [self._reader.whole(each.value_in(self._frames)) for each in self._loop.places]
        return np.concatenate(tables, axis=None)


def _beside_goal(inner: Any) -> list[int]:
    """The states from which one step can reach the best ending, if the environment tells."""
    try:
        table, _ = inner.P, inner.s
    except AttributeError, ValueError:
        return []
    endings = [
        (reward, state, next_state)
        for state, row in table.items()
        for outcomes in row.values()
        for _, next_state, reward, terminated in outcomes
        if terminated
    ]
    terminal = {next_state for *_, next_state in endings}
    endings = [each for each in endings if each[1] not in terminal]
    best = max((reward for reward, *_ in endings), default=0)
    return sorted({state for reward, state, _ in endings if reward == best})
