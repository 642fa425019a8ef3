"""An agent in its maze at one moment. It knows nothing of its past: `Run` keeps that."""

from collections.abc import Mapping
from copy import copy
from typing import Any

import numpy as np

from maze_tui.base.arrays import Floats, Ints, Records
from maze_tui.base.errors import InputError
from maze_tui.base.jobs import T
from maze_tui.engine.algorithm import CompiledCodeError
from maze_tui.engine.explaining import Recorder
from maze_tui.engine.heuristic import Heuristic
from maze_tui.engine.journal import values_at
from maze_tui.engine.loop import Arguments, Task, as_action, at_step
from maze_tui.engine.memory import (
    UPDATE_COUNTS,
    new_agent,
    new_memory,
    restore_memory,
    saved_arrays,
)
from maze_tui.engine.position import EPISODE_ROW, POSITION_ROW, Position
from maze_tui.engine.probe import STEP_ROW, Probe, new_probe
from maze_tui.engine.program import Program, program_for
from maze_tui.engine.records import Decision, Step, read_step
from maze_tui.engine.settings import Settings
from maze_tui.engine.snapshot import Snapshot
from maze_tui.engine.tables import ValueTables
from maze_tui.kit import random_streams as streams
from maze_tui.kit.agent import Memory
from maze_tui.kit.eligibility import Traces
from maze_tui.kit.map_model import LearnedMap
from maze_tui.maze.grid import Maze
from maze_tui.maze.world import World, world_of

RECENT_EPISODES = 100
RANDOM_Q_SIZE = 0.01


class Learner:
    def __init__(self, maze: Maze, settings: Settings, heuristic: Heuristic | None) -> None:
        """Blank tables: call `start` or `restore` next."""
        self.heuristic = heuristic or Heuristic("")
        for table in (self.heuristic.h, self.heuristic.bonus):
            if table is not None and table.shape != (maze.rows, maze.cols, 4):
                raise InputError("the heuristic was made for a maze of another size")
        self.visits = np.zeros(maze.cells.size, np.int64)
        self.recent = np.zeros(0, EPISODE_ROW)
        # How the waiting action was chosen, when that is on record.
        self.decision: Decision | None = None
        # The record of the last step, if the latest work was asked to explain one.
        self.explained: Step | None = None
        self._tables, self._position = ValueTables(maze), np.zeros(1, POSITION_ROW)
        self._at = self._position[0]
        self._step_stream = streams.Stream(settings.seed, streams.STEPS)
        self._episode_stream = streams.Stream(settings.seed, streams.EPISODES)
        self._assemble(maze, settings, {})

    def __reduce__(self) -> tuple[object, ...]:
        # Several attributes are views of one array, and would be copied apart.
        return Learner, (self.maze, self.settings, self.heuristic), (self.snapshot(), self.decision)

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
    def world(self) -> World:
        return self._task.world

    @property
    def q(self) -> Floats:
        """Not a copy."""
        return self._tables.q.reshape(self.maze.rows, self.maze.cols, 4)

    @property
    def h(self) -> Floats:
        """What is added to Q when choosing. Not a copy, and only good until the next step."""
        self._refresh_h(np.flatnonzero(self.maze.standable))
        return self._my.guide.reshape(self.q.shape)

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

    def structure(self, kind: type[T]) -> T | None:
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
    def own_policy(self) -> Floats | None:
        """The chance of each action, where dynamic programming keeps that as `pi`. Not a copy."""
        pi = self.arrays.get("pi")
        if pi is None or pi.shape != self._tables.q.shape or not self.settings.method.sweeps:
            return None
        return pi.reshape(self.q.shape)

    @property
    def stage(self) -> str:
        """Of an algorithm that works in stages, the one that its next step belongs to."""
        stages, now = self.settings.method.stages, self.arrays.get("stage")
        return stages[int(now.flat[0]) % len(stages)] if stages and now is not None else ""

    @property
    def work_in_a_step(self) -> int:
        """Roughly, in updates."""
        return 1 + (int(self._my.planning_steps) if "planning_steps" in self._my._fields else 0)

    def values_at(self, states: Ints, with_h: bool = True) -> tuple[Floats, Floats]:
        """Q and H of a few states, at a cost that does not grow with the maze."""
        if with_h:
            self._refresh_h(states[self.maze.standable.ravel()[states]])
        return self._tables.q[states], self._my.guide[states]

    def traces_at(self, pairs: Ints) -> Floats:
        e = self._memory["e"] if self.has_traces else None
        if isinstance(e, Traces):
            return values_at(pairs, *e.listed())
        return np.zeros(pairs.shape) if e is None else e.ravel()[pairs]

    def largest_bonus(self) -> float:
        """For one move. An algorithm's own is sought near the goals and where it has been most."""
        if self.heuristic.bonus is not None:
            return float(self.heuristic.bonus[self.maze.standable].max())
        method, world = self.settings.method, self.world
        if "bonus" not in method.hooks:
            return 0.0
        states = [*np.flatnonzero(world.to_goal == 1)[:16], *np.argsort(self.visits)[-16:]]
        moves = [(int(s), a) for s in states for a in range(4) if self.maze.standable.flat[s]]
        my = copy(self)._my_now()  # The user's function may keep counts.
        with method.blamed():
            return float(
                max(method.hooks["bonus"](my, s, a, int(world.lands[4 * s + a])) for s, a in moves)
            )

    def start(self) -> None:
        initial, q = self.settings.initial_q, self._tables.q
        if isinstance(initial, str):
            words = streams.Stream(self.settings.seed, streams.INITIAL_Q).words(0, q.size // 2)
            q[:] = words.reshape(-1, 4) * streams.uniform(1) * RANDOM_Q_SIZE
        elif initial:
            q[:] = initial
        if initial:
            q[~self.maze.standable.ravel()] = 0
        self._at["epsilon"], self._at["alpha"] = self.settings.epsilon, self.settings.first_alpha
        self._at["own_key"] = own_key(self.settings.seed)
        self._call("take_over")
        self._go_to_start()

    def require_next_step(self) -> None:
        self.settings.method.require_code()

    def work(self, steps: int, episodes: int, probe: Probe, seconds: float) -> Records:
        """Take up to so many steps and episodes, and return the episodes that ended.

        `seconds` is how long the whole job would take interpreted.
        """
        arguments = self._arguments(steps, episodes, probe)
        before = int(self._at["episodes"])
        with self.settings.method.blamed():
            self.program(probe.is_on).run(self._my, self._tables, arguments, seconds)
        return self._note_finished(arguments.finished[: self._at["episodes"] - before])

    def explain_step(self, probe: Probe) -> Records:
        """Like `work` for one step, and leaves its record in `explained`."""
        probe = probe._replace(steps=np.zeros(1, STEP_ROW))
        arguments, before = self._arguments(1, 1, probe), int(self._at["episodes"])
        recorder = self._recorder(self._memory)
        with self.settings.method.blamed():
            recorder.call(recorder.run_steps, *arguments)
        finished = self._note_finished(arguments.finished[: self._at["episodes"] - before])
        row, at = probe.steps[0], self.position
        decision = None
        if row["next_action"] >= 0:
            decision = recorder.decision_on(row["next_state"], row["next_action"])
        opening = recorder.decision_on(at.state, at.action, True) if len(finished) else None
        pairs, values = self._reached(recorder, 4 * int(row["state"]) + int(row["action"]))
        self.explained = read_step(
            row,
            self.maze,
            decision=decision,
            opening=opening,
            settings=self.settings,
            phases=tuple(recorder.phases),
            _pairs=pairs,
            _values=values,
        )
        self.decision = opening if len(finished) else decision
        return finished

    def _recorder(self, watched: Memory) -> Recorder:
        noisy = bool(self.world.noise.size)
        return Recorder(self.settings.method, self._my_now(), watched, self.maze, noisy)

    def _reached(self, recorder: Recorder, taken: int) -> tuple[Ints, Floats]:
        """The pairs that a step wrote to, some more than once, with their e, Q and H now."""
        written = [w.places for p in recorder.phases for w in p.writes if w.name in ("Q", "e")]
        pairs = np.concatenate([[taken], *written])
        e = self.traces_at(pairs) if self.has_traces else pairs == taken
        h = self._memory.get("H", self._my.guide)[pairs >> 2, pairs & 3]
        return pairs, np.array([e, self._tables.q.ravel()[pairs], h])

    def program(self, probed: bool = False) -> Program:
        if probed not in self._programs:
            method, noisy = self.settings.method, bool(self.world.noise.size)
            self._programs[probed] = program_for(method, self._my, self._tables, probed, noisy)
        return self._programs[probed]

    def compile(self, probed: bool = False) -> None:
        self.program(probed).prepare(self._my, self._tables, self._arguments(0, 0, new_probe()))

    def snapshot(self) -> Snapshot:
        memory = {name: array.copy() for name, array in saved_arrays(self._memory).items()}
        q, visits = self.q.copy(), self.visits.copy()
        return Snapshot(
            self.maze,
            self.settings,
            self.position,
            q,
            visits,
            self.recent,
            memory,
            self._h_is_as_saved,
        )

    def restore(self, snapshot: Snapshot) -> None:
        same_task = self.maze is snapshot.maze and self.settings is snapshot.settings
        if not (same_task and snapshot.settings.method.hooks):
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
        if self.settings.method.sweeps and not 0 <= self._at["episode_steps"] < len(
            self._task.swept
        ):
            raise ValueError("bad place in the sweep")  # Compiled code takes it on trust.

    def change(self, options: Mapping[str, object]) -> None:
        """New settings. Another algorithm takes over Q and the traces, and nothing else."""
        settings, kept = self.settings.changed(options), saved_arrays(self._memory)
        is_another = settings.method is not self.settings.method
        if is_another:
            kept = {k: v for k, v in kept.items() if k.startswith("e.") or k == UPDATE_COUNTS}
        self._assemble(self.maze, settings, kept)
        if "epsilon" in options:
            self._at["epsilon"] = settings.epsilon
        if "alpha" in options:
            self._at["alpha"] = settings.first_alpha
        if is_another:
            self._call("take_over")

    def force(self, action: int) -> None:
        self._at["action"], self._at["explored"], self._at["forced"] = action, False, True
        self._call("on_forced_action", int(self._at["state"]), action)

    def replace_q(self, table: Floats) -> None:
        """At the start of an episode, the first action is chosen again."""
        self.q[self.maze.standable] = table[self.maze.standable]
        self._call("take_over")
        if not self._at["episode_steps"]:
            self._go_to_start()

    def edit(self, maze: Maze) -> None:
        """A changed maze. What the agent remembers stays as it was until it finds out."""
        self._assemble(maze, self.settings, saved_arrays(self._memory))
        at, standable = self.position, maze.standable.ravel()
        if (
            self.settings.method.sweeps
            or not standable[at.state]
            or self.world.to_goal[at.state] < 0
        ):
            self._go_to_start()
        elif not standable[at.start]:
            self._at["start"] = self.world.starts[0]

    def _go_to_start(self) -> None:
        at = self._at
        if self.settings.method.sweeps:
            at["state"], at["start"] = self._task.swept[0], self.world.starts[0]
            at["episode_steps"], at["episode_reward"] = 0, 0.0
            return
        choice_word, start_word = self._episode_stream.words(int(at["episodes"]), 1)[0].tolist()
        start = streams.pick(self.world.starts, start_word)
        at["state"], at["start"], at["choice_word"] = start, start, choice_word
        at["explored"] = at["forced"] = False
        self._call("start_episode")
        # Only the decision is wanted, so the memory need not be watched.
        recorder = self._recorder({})
        with self.settings.method.blamed():
            at["action"] = action = as_action(recorder.call(recorder.hooks["act"], start))
        at["choice_word"], at["overruled"] = 0, False
        self.decision = recorder.decision_on(start, action)

    def _call(self, hook: str, *arguments: object) -> None:
        method = self.settings.method
        method.require_code()
        if hook in method.hooks:
            with method.blamed():
                method.hooks[hook](self._my_now(), *arguments)

    def _my_now(self) -> Any:
        at = self._at
        return at_step(self._my, float(at["epsilon"]), int(at["steps"]), float(at["alpha"]))

    def _assemble(self, maze: Maze, settings: Settings, kept: Mapping[str, Records]) -> None:
        """If the algorithm's file fails here, nothing has changed."""
        memory: Memory = new_memory(maze, settings) if settings.method.hooks else _as_data(kept)
        restore_memory(memory, kept)
        own_h = memory.get("H")
        if own_h is not None:
            memory["H"] = self._tables.h
        my = new_agent(
            maze, settings, self.heuristic, self._tables, memory, self._position, self._recorded()
        )
        if own_h is not None and (own_h.any() or self._tables.h.any()):
            self._tables.h[:] = own_h
        self.maze, self.settings, self._memory, self._my = maze, settings, memory, my
        self._task = Task(
            world_of(maze),
            self.visits,
            settings.max_steps,
            float(settings.epsilon_decay),
            float(settings.min_epsilon),
            float(settings.alpha_decay),
            streams.key_for(settings.seed, streams.NOISE) if world_of(maze).noise.size else 0,
            np.flatnonzero(maze.standable if settings.method.sweeps else []),
        )
        self._programs: dict[bool, Program] = {}
        self._h_is_as_saved = False

    def _recorded(self) -> Memory:
        return {}

    def _arguments(self, steps: int, episodes: int, probe: Probe) -> Arguments:
        step_stream = self._step_stream.generator(int(self._at["steps"]))
        episode_stream = self._episode_stream.generator(int(self._at["episodes"]) + 1)
        finished = np.empty(min(episodes, steps // 8 + 8), EPISODE_ROW)
        return Arguments(self._task, steps, step_stream, episode_stream, finished, probe)

    def _note_finished(self, finished: Records) -> Records:
        if len(finished):
            latest = self.recent.tobytes() + finished[-RECENT_EPISODES:].tobytes()
            self.recent = np.frombuffer(latest, EPISODE_ROW)[-RECENT_EPISODES:]
        self.decision, self.explained, self._h_is_as_saved = None, None, False
        return finished

    def _refresh_h(self, states: Ints) -> None:
        method = self.settings.method
        if "update_h" in method.hooks and self.heuristic.h is None and not self._h_is_as_saved:
            arguments = self._arguments(0, 0, new_probe())._replace(
                looked_at=states.astype(np.int64)
            )
            program, seconds = self.program(), 5e-5 * len(states)
            with method.blamed():
                try:
                    program.run(self._my_now(), self._tables, arguments, seconds)
                except CompiledCodeError:
                    program.interpreted(self._my_now(), *arguments)


def own_key(seed: int) -> int:
    return streams.key_for(seed, streams.ALGORITHM)


def _as_data(arrays: Mapping[str, Records]) -> Memory:
    """The memory of an algorithm whose file has not been named."""
    return {name: array.copy() for name, array in arrays.items()}
