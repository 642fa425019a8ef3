"""An agent in its maze at one moment. It knows nothing of its past: `Run` keeps that."""

from collections.abc import Callable, Mapping
from copy import copy
from typing import Any, ClassVar

import numpy as np

from maze_tui.base.arrays import Floats, Ints, Records
from maze_tui.base.errors import InputError
from maze_tui.base.jit import warn_interpreted
from maze_tui.engine.algorithm import REPORTS, CompiledCodeError
from maze_tui.engine.binding import additions_for
from maze_tui.engine.estimates import Estimates, read_reports
from maze_tui.engine.explaining import Recorder
from maze_tui.engine.heuristic import Heuristic
from maze_tui.engine.initial_q import initial_q
from maze_tui.engine.journal import values_at
from maze_tui.engine.loop import Arguments, Task, at_step
from maze_tui.engine.memory import (
    UPDATE_COUNTS,
    new_agent,
    new_memory,
    restore_memory,
    saved_arrays,
)
from maze_tui.engine.position import EPISODE_ROW, POSITION_ROW, Position
from maze_tui.engine.probe import Probe, new_probe
from maze_tui.engine.program import SLOWER, Program, program_for
from maze_tui.engine.records import Decision
from maze_tui.engine.reports import check_chances, reports_of
from maze_tui.engine.settings import Settings
from maze_tui.engine.snapshot import Snapshot
from maze_tui.engine.tables import ValueTables
from maze_tui.kit import random_streams as streams
from maze_tui.kit.agent import Memory
from maze_tui.kit.eligibility import Traces
from maze_tui.kit.map_model import LearnedMap
from maze_tui.maze.grid import N_ACTIONS, Maze
from maze_tui.maze.mdp import MDP, mdp_of
from maze_tui.maze.solver import Objective

RECENT_EPISODES = 100
# For one state, interpreted.
READING_SECONDS = 2e-5


class Learner:
    """Each kind of run has a subclass, with its own loop and its own way to begin an episode."""

    loop: ClassVar[Callable[..., None]]

    def __init__(self, maze: Maze, settings: Settings, heuristic: Heuristic | None) -> None:
        """Blank tables: call `start` or `restore` next."""
        self.heuristic = heuristic or Heuristic("")
        for table in (self.heuristic.h, self.heuristic.bonus):
            if table is not None and table.shape != (maze.rows, maze.cols, N_ACTIONS):
                raise InputError("the heuristic was made for a maze of another size")
        self.visits = np.zeros(maze.cells.size, np.int64)
        self.recent = np.zeros(0, EPISODE_ROW)
        # How the waiting action was chosen, when that is on record.
        self.decision: Decision | None = None
        self._tables, self._position = ValueTables(maze), np.zeros(1, POSITION_ROW)
        self._at = self._position[0]
        self._step_stream = streams.Stream(settings.seed, streams.STEPS)
        self._episode_stream = streams.Stream(settings.seed, streams.EPISODES)
        # The reports of a saved run whose file has not been named.
        self._saved_reports: Mapping[str, Floats] = {}
        self._assemble(maze, settings, {})

    def __reduce__(self) -> tuple[object, ...]:
        # Several attributes are views of one array, and would be copied apart.
        return (
            type(self),
            (self.maze, self.settings, self.heuristic),
            (self.snapshot(), self.decision),
        )

    def __setstate__(self, state: tuple[Snapshot, Decision | None]) -> None:
        self.restore(state[0])
        self.decision = state[1]

    @property
    def position(self) -> Position:
        return Position(*self._at.item())

    @property
    def steps(self) -> int:
        return int(self._at["steps"])

    @property
    def episodes(self) -> int:
        return int(self._at["episodes"])

    @property
    def mdp(self) -> MDP:
        return mdp_of(self.maze)

    @property
    def q(self) -> Floats:
        """The table `my.Q`, and not a copy. `estimates` has the values that it reports."""
        return self._tables.q.reshape(self.maze.rows, self.maze.cols, N_ACTIONS)

    @property
    def has_q(self) -> bool:
        return "Q" in self.settings.code.traits or "action_values" in self.reports

    @property
    def has_policy(self) -> bool:
        return self.estimates(np.zeros(0, np.int64)).scores is not None

    @property
    def objective(self) -> Objective:
        """What it is judged against: the optimum, unless it learns the values of how it acts."""
        maze, settings = self.maze, self.settings
        if settings.method.off_policy:
            return Objective(maze, settings.gamma)
        epsilon = self.estimates(np.zeros(0, np.int64)).epsilon or 0.0
        # A decaying ε is rounded, so that the answer need not be found anew for every episode.
        epsilon = epsilon if settings.epsilon_decay == 1 else round(epsilon, 2)
        return Objective(maze, settings.gamma, epsilon, settings.fixed_policy)

    @property
    def has_h(self) -> bool:
        return bool(self._my.guide.flags.writeable)

    @property
    def has_traces(self) -> bool:
        e = self._memory.get("e")
        return isinstance(e, Traces) or np.shape(e) == self._tables.q.shape  # type: ignore[arg-type]

    @property
    def learned_map(self) -> LearnedMap | None:
        return self.structure(LearnedMap)

    @property
    def follows_a_map(self) -> bool:
        """Whether its H comes from a plan, which outweighs Q."""
        is_replaced = self.heuristic.h is not None or self.settings.fixed_policy
        return self.learned_map is not None and self.has_h and not is_replaced

    def structure[T](self, kind: type[T]) -> T | None:
        """The one of this kind in the algorithm's memory. Not a copy."""
        return next((each for each in self._memory.values() if isinstance(each, kind)), None)

    @property
    def arrays(self) -> dict[str, Records]:
        """The plain arrays in the algorithm's memory. Not copies."""
        return {name: each for name, each in self._memory.items() if isinstance(each, np.ndarray)}

    @property
    def expected_q(self) -> Floats | None:
        """What Q should be now, if the homework check has said."""
        return None

    @property
    def stage(self) -> str:
        """Of an algorithm that works in stages, the one that its next step belongs to."""
        stages, now = self.settings.method.stages, self.arrays.get("stage")
        return stages[int(now.flat[0]) % len(stages)] if stages and now is not None else ""

    @property
    def work_in_a_step(self) -> int:
        """Roughly, in updates."""
        return 1 + (int(self._my.planning_steps) if "planning_steps" in self._my._fields else 0)

    def estimates(self, states: Ints | None = None, with_h: bool = True) -> Estimates:
        """Of all the cells, good only until the next step, or of a few, at a cost to match."""
        rows, traits = slice(None) if states is None else states, self.settings.code.traits
        reported = self.read_reports(states, with_h)
        is_epsilon_greedy = "epsilon_greedy" in traits and "policy" not in reported
        return Estimates(
            q=reported.get("action_values", self._tables.q[rows]),
            h=self._my.guide[rows],
            has_q=self.has_q,
            is_greedy=is_epsilon_greedy,
            epsilon=float(self._at["epsilon"]) if is_epsilon_greedy else None,
            reported_chances=reported.get("policy"),
            reported_v=reported.get("state_value"),
        )

    def traces_at(self, pairs: Ints) -> Floats:
        e = self._memory["e"] if self.has_traces else None
        if isinstance(e, Traces):
            return values_at(pairs, *e.listed())
        return np.zeros(pairs.shape) if e is None else e.ravel()[pairs]

    def largest_bonus(self) -> float:
        """For one move. An algorithm's own is sought near the goals and where it has been most."""
        if self.heuristic.bonus is not None:
            return float(self.heuristic.bonus[self.maze.standable].max())
        method, mdp = self.settings.code, self.mdp
        if "bonus" not in method.hooks:
            return 0.0
        states = [*np.flatnonzero(mdp.to_goal == 1)[:16], *np.argsort(self.visits)[-16:]]
        moves = [
            (int(s), a) for s in states for a in range(N_ACTIONS) if self.maze.standable.flat[s]
        ]
        my = copy(self)._my_now()  # The user's function may keep counts.
        with method.blamed():
            return float(
                max(method.hooks["bonus"](my, s, a, int(mdp.lands[s, a])) for s, a in moves)
            )

    def start(self) -> None:
        if self.settings.initial_q:
            self._tables.q[:] = initial_q(self.maze, self.settings)
        self._at["epsilon"], self._at["alpha"] = self.settings.epsilon, self.settings.first_alpha
        self._at["own_key"] = own_key(self.settings.seed)
        self._call("take_over")
        self._begin_episode()

    def require_next_step(self) -> None:
        self.settings.method.require_code()

    def work(self, steps: int, episodes: int, probe: Probe, seconds: float) -> Records:
        """Take up to so many steps and episodes, and return the episodes that ended.

        `seconds` is how long the whole job would take interpreted.
        """
        program, arguments = self.program(probe.is_on), self._arguments(steps, episodes, probe)
        before = self.episodes
        with self.settings.method.blamed():
            if self._at["interpreted"]:
                program.interpreted(self._my, *arguments)
                warn_interpreted(self.obstacle)
            else:
                if self.settings.method.may_differ_compiled:
                    program.compile(self._my, self._tables, arguments)
                program.run(self._my, self._tables, arguments, seconds)
        return self._note_finished(arguments.finished[: self.episodes - before])

    def record_step(self, probe: Probe) -> tuple[Recorder, Records]:
        """Like `work` for one step, but interpreted, with each line noting its numbers."""
        arguments, before = self._arguments(1, 1, probe), self.episodes
        recorder = self._recorder(self._memory)
        with self.settings.method.blamed():
            recorder.call(recorder.loop, *arguments)
        return recorder, self._note_finished(arguments.finished[: self.episodes - before])

    def program(self, probed: bool = False) -> Program:
        return self._program_of(type(self).loop, probed)

    def compile(self, probed: bool = False, wait: bool = False) -> None:
        program = self.program(probed)
        prepare = program.compile if wait else program.prepare
        prepare(self._my, self._tables, self._arguments(0, 0, new_probe()))

    @property
    def obstacle(self) -> str:
        """Why it runs interpreted for good, if it does."""
        if not self._at["interpreted"]:
            return self.program().obstacle
        cause = "a step fails when compiled, as with a whole number past 64 bits or 2 ** -1"
        return f"{self.settings.algorithm}: {cause}. {SLOWER}"

    def needs_compiled_steps(self) -> bool:
        """Whether only compiled code may take its steps, since Python might take other ones."""
        if not self.settings.method.may_differ_compiled or self._at["interpreted"]:
            return False
        self.compile(wait=True)
        return not self.program().obstacle

    def fall_back(self, probed: bool = False) -> None:
        """For when a step fails in this compiled form, though Python can take it."""
        program = self.program(probed)
        if program.use_plain_tables(self._my, self._arguments(0, 0, new_probe())):
            return
        if probed:
            program.obstacle = f"{self.settings.algorithm}: it fails when compiled with a probe."
        else:
            self._at["interpreted"] = True

    def snapshot(self, copies: bool = True) -> Snapshot:
        """Without `copies`, it is good only until the next step."""
        kept = np.copy if copies else np.asarray
        memory = {name: kept(array) for name, array in saved_arrays(self._memory).items()}
        tables = kept(self.q), kept(self.visits), self.recent, memory
        return Snapshot(
            self.maze,
            self.settings,
            self.position,
            *tables,
            self._h_is_as_saved,
            self._saved_reports,
        )

    def restore(self, snapshot: Snapshot) -> None:
        same_task = self.maze is snapshot.maze and self.settings is snapshot.settings
        if not (same_task and snapshot.settings.method.has_code):
            self._saved_reports = snapshot.reports
            self._assemble(snapshot.maze, snapshot.settings, snapshot.memory)
        else:
            restore_memory(self._memory, snapshot.memory)
        self.q[:], self.visits[:], self._position[0] = (
            snapshot.q,
            snapshot.visits,
            snapshot.position,
        )
        self.recent, self.decision = snapshot.recent, None
        self._h_is_as_saved = snapshot.h_is_as_saved

    def change(self, options: Mapping[str, object]) -> None:
        """New settings. Another algorithm takes over Q and the traces, and nothing else."""
        settings, kept = self.settings.changed(options), saved_arrays(self._memory)
        is_another = settings.method is not self.settings.method
        if is_another:
            kept = {k: v for k, v in kept.items() if k.startswith("e.") or k == UPDATE_COUNTS}
        q = self.estimates(with_h=False).q if is_another else None
        self._assemble(self.maze, settings, kept)
        if "epsilon" in options:
            self._at["epsilon"] = settings.epsilon
        if "alpha" in options:
            self._at["alpha"] = settings.first_alpha
        if q is not None:
            self._tables.q[:], self._at["interpreted"] = q, False
            self._call("take_over")

    def force(self, action: int) -> None:
        self._at["action"], self._at["explored"], self._at["forced"] = action, False, True
        self._call("on_forced_action", int(self._at["state"]), action)

    def replace_q(self, table: Floats) -> None:
        """At the start of an episode, the first action is chosen again."""
        self.q[self.maze.standable] = table[self.maze.standable]
        self._call("take_over")
        if not self._at["episode_steps"]:
            self._begin_episode()

    def edit(self, maze: Maze) -> None:
        """A changed maze. What the agent remembers stays as it was until it finds out."""
        self._assemble(maze, self.settings, saved_arrays(self._memory))
        self._resume_in_new_maze()

    def _begin_episode(self) -> None:
        raise NotImplementedError

    def _resume_in_new_maze(self) -> None:
        raise NotImplementedError

    def _swept_states(self) -> Ints:
        return np.zeros(0, np.int64)

    def _recorded(self) -> Memory:
        return {}

    def _call(self, hook: str, *arguments: object) -> None:
        code = self.settings.code
        code.require_code()
        if hook in code.hooks:
            with code.blamed():
                code.hooks[hook](self._my_now(), *arguments)

    def _my_now(self) -> Any:
        at = self.position
        return at_step(self._my, at.epsilon, at.steps, at.alpha, at.episodes + 1)

    def _recorder(self, watched: Memory) -> Recorder:
        code, loop = self.settings.code, type(self).loop
        my, by_map = self._my_now(), self.follows_a_map
        return Recorder(code, loop, self._additions, my, watched, self.maze, by_map)

    def _program_of(self, loop: Callable[..., None], probed: bool = False) -> Program:
        if (loop, probed) not in self._programs:
            parts = self.settings.code, loop, self._additions, self._my, self._tables
            self._programs[loop, probed] = program_for(*parts, probed)
        return self._programs[loop, probed]

    def _assemble(self, maze: Maze, settings: Settings, kept: Mapping[str, Records]) -> None:
        """If the algorithm's file fails here, nothing has changed."""
        code, mdp = settings.code, mdp_of(maze)
        memory: Memory = new_memory(maze, settings) if code.has_code else _as_data(kept)
        restore_memory(memory, kept)
        own_h = memory.get("H")
        if own_h is not None:
            memory["H"] = self._tables.h
        my = new_agent(
            maze, settings, self.heuristic, self._tables, memory, self._position, self._recorded()
        )
        reports = (
            reports_of(code, my, mdp.start) if code.has_code else frozenset(self._saved_reports)
        )
        if own_h is not None and (own_h.any() or self._tables.h.any()):
            self._tables.h[:] = own_h
        self.maze, self.settings, self._memory, self._my = maze, settings, memory, my
        self.reports, self._additions = (
            reports,
            additions_for(code, my, reports, bool(mdp.noise.size)),
        )
        self._task = Task(
            mdp.flat,
            self.visits,
            settings.max_steps,
            float(settings.epsilon_decay),
            float(settings.min_epsilon),
            float(settings.alpha_decay),
            streams.key_for(settings.seed, streams.NOISE) if mdp.noise.size else 0,
            self._swept_states(),
        )
        self._programs: dict[tuple[Callable[..., None], bool], Program] = {}
        self._h_is_as_saved = False

    def _arguments(self, steps: int, episodes: int, probe: Probe) -> Arguments:
        step_stream = self._step_stream.generator(int(self._at["steps"]))
        episode_stream = self._episode_stream.generator(int(self._at["episodes"]) + 1)
        finished = np.empty(min(episodes, steps // 8 + 8), EPISODE_ROW)
        return Arguments(self._task, steps, step_stream, episode_stream, finished, probe)

    def _note_finished(self, finished: Records) -> Records:
        if len(finished):
            latest = self.recent.tobytes() + finished[-RECENT_EPISODES:].tobytes()
            self.recent = np.frombuffer(latest, EPISODE_ROW)[-RECENT_EPISODES:]
        self.decision, self._h_is_as_saved = None, False
        return finished

    def read_reports(self, states: Ints | None, with_h: bool) -> dict[str, Floats]:
        """What its reporting functions say of the states. H is brought up to date there too."""
        code = self.settings.code
        if not code.has_code:
            return {
                k: v[slice(None) if states is None else states]
                for k, v in self._saved_reports.items()
            }
        derives_h = (
            "update_h" in code.hooks and self.heuristic.h is None and not self._h_is_as_saved
        )
        if not (self.reports or (with_h and derives_h)):
            return {}
        states = np.arange(self.maze.cells.size) if states is None else states
        has_moves = self.mdp.has_moves[states]
        asked = states[has_moves].astype(np.int64)
        found = {
            name: np.zeros((len(asked) * (name in self.reports), *REPORTS[name]))
            for name in ("action_values", "policy", "state_value")
        }
        program, arguments = self._program_of(read_reports), (asked, *found.values())
        with code.blamed():
            try:
                if len(asked):
                    program.run(
                        self._my_now(), self._tables, arguments, READING_SECONDS * len(asked)
                    )
            except CompiledCodeError:
                program.interpreted(self._my_now(), *arguments)
        check_chances(found["policy"], code.name)
        tables = {name: np.zeros((*states.shape, *REPORTS[name])) for name in self.reports}
        for name, table in tables.items():
            table[has_moves] = found[name]
        return tables


def own_key(seed: int) -> int:
    return streams.key_for(seed, streams.ALGORITHM)


def _as_data(arrays: Mapping[str, Records]) -> Memory:
    """The memory of an algorithm whose file has not been named."""
    return {name: array.copy() for name, array in arrays.items()}
