"""A run of learning with its whole history: step it, rewind it, change it."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from itertools import count

import numpy as np

from maze_tui.base.arrays import Floats, Table
from maze_tui.base.errors import InputError, unknown
from maze_tui.base.jobs import Job, finish
from maze_tui.learning.breakpoints import Breakpoint, fired, probe_for
from maze_tui.learning.episodes import EpisodeLog
from maze_tui.learning.heuristic import Heuristic, HeuristicLike, heuristic_for
from maze_tui.learning.learner import Learner
from maze_tui.learning.probe import (
    CHANGE_ROW,
    CHOICE_ROW,
    HIT_CONDITIONS,
    HIT_STEP,
    STEP_ROW,
    Probe,
    new_probe,
)
from maze_tui.learning.records import Step, read_step
from maze_tui.learning.replay import FOREVER, DivergedError, Replay
from maze_tui.learning.settings import FIXED_AT_START, Settings
from maze_tui.learning.tables import whole
from maze_tui.learning.timeline import Checkpoint, Event, Timeline
from maze_tui.maze.grid import ACTIONS, Cell, Maze
from maze_tui.maze.world import flaw

# After a long replay, a checkpoint is left this far back to make the next steps back instant.
NEARBY_STEPS = 1024


class Run:
    """Methods whose names end in -ing are jobs: they do nothing until they are iterated."""

    def __init__(
        self, maze: Maze, settings: Settings | None = None, heuristic: Heuristic | None = None
    ) -> None:
        check_learnable(maze)
        self.first_maze, self.first_settings = maze, settings or Settings.for_maze(maze)
        self.heuristic = heuristic
        self.learner = Learner(maze, self.first_settings, heuristic)
        self.learner.start()
        self.log = EpisodeLog()
        self.timeline = Timeline(Checkpoint(0, 0, self.learner.snapshot()), [])
        self.replay = Replay(self.learner, self.timeline, self.log)
        self._first_decision = self.learner.decision
        self._furthest = 0
        self._last: Step | None = None

    def __repr__(self) -> str:
        return f"<Run of {self.settings.algorithm} on {self.maze.name!r} at step {self.steps}>"

    @property
    def maze(self) -> Maze:
        return self.learner.maze

    @property
    def settings(self) -> Settings:
        return self.learner.settings

    @property
    def settings_now(self) -> Settings:
        """With ε as far as it has decayed."""
        return replace(self.settings, epsilon=float(self.learner.at["epsilon"]))

    @property
    def steps(self) -> int:
        return self.replay.steps

    @property
    def episodes(self) -> int:
        """The number finished."""
        return self.replay.episodes

    @property
    def cell(self) -> Cell:
        return self.maze.cell(self.learner.at["state"])

    @property
    def q(self) -> Floats:
        return self.learner.q.copy()

    @property
    def h(self) -> Floats:
        return np.where(self.maze.standable[..., None], self.learner.h, 0.0)

    @property
    def results(self) -> Table:
        """A row for each finished episode, thinned past a million."""
        return self.log.upto(self.episodes)

    @property
    def total_reward(self) -> float:
        return float(self.learner.at["total"] + self.learner.at["episode_reward"])

    @property
    def break_even_episode(self) -> int | None:
        """The first episode from which the cumulative reward has stayed above 0."""
        last_loss = int(self.learner.at["last_loss"])
        return last_loss + 1 if last_loss < self.episodes else None

    @property
    def furthest(self) -> int:
        """The latest step that has been reached on this timeline."""
        return max(self._furthest, self.steps)

    @property
    def earliest(self) -> int:
        """Above 0 for a loaded run until its past has been replayed."""
        return self.timeline.checkpoints[0].step

    @property
    def last(self) -> Step | None:
        """The record of the latest step, which is replayed if it was taken in bulk."""
        finish(self.recording())
        return self._last if self.on_record else None

    @property
    def on_record(self) -> bool:
        return self._last is not None and self._last.step == self.steps

    def recording(self) -> Job[None]:
        if self.steps > self.earliest and not self.on_record:
            yield from self.seeking(self.steps)

    def step(self, probe: Probe | None = None) -> Step:
        tables, maze, settings = self.learner.tables, self.maze, self.settings
        traced = int(tables.live[0])
        whole(tables, tables.q), whole(tables, tables.h)  # The record reads old values from there.
        probe = (probe or new_probe())._replace(
            steps=np.zeros(1, STEP_ROW),
            choices=np.zeros(2, CHOICE_ROW),
            changes=np.zeros(traced + 1, CHANGE_ROW),
        )
        self.replay.take_slice(self.steps + 1, FOREVER, probe)
        self._last = read_step(probe, maze, settings, traced)
        self.learner.decision = self.learner.decision or self._last.opening or self._last.decision
        return self._last

    def records(self, steps: int | None = None) -> Iterator[Step]:
        """Take steps one at a time, for ever unless a number is given."""
        return (self.step() for _ in (count() if steps is None else range(steps)))

    def train(self, *, steps: int | None = None, episodes: int | None = None) -> "Run":
        """Go on for so many more steps or episodes, whichever ends first."""
        finish(self.replay.forward(*self.ends_after(steps, episodes)))
        self.check_bounded()
        return self

    def ends_after(self, steps: int | None, episodes: int | None) -> tuple[int, int]:
        if steps is None and episodes is None:
            raise InputError("give a number of steps or of episodes")
        return (
            FOREVER if steps is None else self.steps + int(steps),
            FOREVER if episodes is None else self.episodes + int(episodes),
        )

    def check_bounded(self) -> None:
        if self.learner.at["diverged"]:
            raise DivergedError(self.steps, self.settings)

    def seek(self, step: int) -> "Run":
        """Go to any step, past or future."""
        finish(self.seeking(step))
        return self

    def seeking(self, step: int) -> Job[None]:
        self._furthest, step = self.furthest, max(0, step)
        if step < self.earliest:
            yield from self.recovering()
        nearest = self.timeline.at_or_before(max(self.earliest, step - 1))
        if not nearest.step <= self.steps < step:
            self.replay.restore(nearest)
            if step - nearest.step > 8 * NEARBY_STEPS:
                yield from self.replay.forward(step - NEARBY_STEPS)
                self.timeline.nearby = self.replay.checkpoint()
        yield from self.replay.forward(step - 1)
        if self.steps < step:
            self.step()
        elif step == 0:
            self.learner.decision = self.learner.decision or self._first_decision

    def seeking_episode(self, episode: int) -> Job[None]:
        """Go to the moment when an episode, counted from 1, is about to begin."""
        done = max(0, episode - 1)
        known = self.log.upto(done)
        yield from self.seeking(int(known["end_step"][-1]) if len(known) else 0)
        yield from self.replay.forward(episode=done)
        yield from self.recording()

    def continuing(
        self, breakpoints: Sequence[Breakpoint], episode: int = FOREVER
    ) -> Job[str | None]:
        """Go forwards to the next hit, or until so many episodes are done. Returns what fired."""
        probe = probe_for(breakpoints, self.maze)
        yield from self.replay.forward(episode=episode, probe=probe)
        yield from self.recording()
        return self.hit(breakpoints, probe)

    def reversing(self, breakpoints: Sequence[Breakpoint]) -> Job[str | None]:
        """Go back to the latest earlier hit. With none, stay."""
        yield from self.recovering()
        probe = probe_for(breakpoints, self.maze)._replace(halts=False)
        scout, end = self.scout(), self.steps - 1
        for checkpoint in self.timeline.latest_first():
            if checkpoint.step < end:
                scout.restore(checkpoint)
                for _ in scout.forward(end, probe=probe):
                    yield 1 - end / self.steps
                end = checkpoint.step
            if probe.found[HIT_STEP]:
                yield from self.seeking(int(probe.found[HIT_STEP]))
                return self.hit(breakpoints, probe)
        return None

    def hit(self, breakpoints: Sequence[Breakpoint], probe: Probe) -> str | None:
        last = self.last if probe.found[HIT_STEP] else None
        return fired(breakpoints, int(probe.found[HIT_CONDITIONS]), last.landed) if last else None

    def scout(self) -> Replay:
        """A second learner for looking into the past, on a timeline that stays as it is now."""
        timeline = copy(self.timeline)
        timeline.checkpoints = list(timeline.checkpoints)
        return Replay(Learner(self.maze, self.settings, self.heuristic), timeline)

    def twin(self) -> "Run":
        """A run at the same step with the same past, which can go its own way."""
        other = Run(self.first_maze, self.first_settings, self.heuristic)
        other.timeline.events = list(self.timeline.events)
        other.timeline.checkpoints = list(self.timeline.checkpoints)
        other.timeline.interval, other._furthest = self.timeline.interval, self.furthest
        other.log.extend(self.log.upto())
        other.log.stride = self.log.stride
        other.replay.restore(self.replay.checkpoint())
        other._last, other.learner.decision = self._last, self.learner.decision
        return other

    def listing(self, count: int) -> Job[Table]:
        """A row for each of the latest steps."""
        yield from self.recovering()
        last = self.steps
        first = max(0, last - count)
        scout = self.scout()
        scout.restore(scout.timeline.at_or_before(first))
        yield from scout.forward(first)
        batches = [rows.copy() for _, rows in scout.logging(last)]
        return np.concatenate([np.zeros(0, STEP_ROW), *batches])

    def recovering(self) -> Job[None]:
        """Rebuild the past of a loaded run, and make sure that it leads to what was saved."""
        if not self.earliest:
            return
        saved = self.timeline.checkpoints[0]
        again = Run(self.first_maze, self.first_settings, self.heuristic)
        again.timeline.events = self.timeline.events[: saved.events_applied]
        again.replay.apply_due_events()
        yield from again.replay.forward(saved.step)
        if not np.array_equal(again.learner.q, saved.snapshot.arrays["q"]):
            raise InputError(
                f"this release does not replay the steps before {saved.step:,} as they were "
                "saved, so they cannot be shown. The run can still go forwards from there."
            )
        earlier = [each for each in again.timeline.checkpoints if each.step < saved.step]
        self.timeline.checkpoints = earlier + self.timeline.checkpoints
        self.timeline.interval = max(self.timeline.interval, again.timeline.interval)

    def change(self, **options: object) -> None:
        """Change settings from this step on."""
        now, asked = self.settings_now.options(), self.settings_now.changed(options).options()
        changed = {name: value for name, value in asked.items() if value != now[name]}
        for name in changed.keys() & FIXED_AT_START:
            raise InputError(f"{name} cannot change in the middle of a run")
        if changed:
            self._intervene(Event(self.steps, self.episodes, options=changed))

    def force(self, action: str) -> None:
        """Make this the next action, in place of the one chosen."""
        if action not in ACTIONS:
            raise unknown("action", str(action), ACTIONS)
        self._intervene(Event(self.steps, self.episodes, action=ACTIONS.index(action)))

    def edit(self, maze: Maze) -> None:
        """Change the maze from this step on, keeping what was learned."""
        if maze.cells.shape != self.maze.cells.shape:
            raise InputError("a maze cannot change its size in the middle of a run")
        check_learnable(maze)
        self._intervene(Event(self.steps, self.episodes, maze=maze))

    def _intervene(self, event: Event) -> None:
        """An event in the past starts a new future."""
        self.timeline.branch(event)
        self.log.forget_after(self.episodes)
        self._furthest = self.steps
        self.replay.apply_due_events()


def new_run(maze: Maze, options: Mapping[str, object], heuristic: HeuristicLike = None) -> Run:
    return Run(maze, Settings.for_maze(maze, options), heuristic_for(maze, heuristic))


def check_learnable(maze: Maze) -> None:
    if problem := flaw(maze):
        message, cell = problem
        raise InputError(f"{maze.name}{f', cell {cell}' if cell else ''}: {message}")
