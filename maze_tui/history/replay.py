"""A learner moving along a timeline, forwards by learning and backwards by replaying."""

import sys
import time
from collections.abc import Callable, Iterator

import numpy as np

from maze_tui.base.arrays import Records
from maze_tui.base.errors import InputError
from maze_tui.base.jit import Kernel
from maze_tui.base.jobs import Job, finish
from maze_tui.engine.algorithm import CompiledCodeError
from maze_tui.engine.learner import Learner
from maze_tui.engine.probe import STEP_ROW, Probe, new_probe
from maze_tui.engine.records import Step
from maze_tui.engine.settings import Settings, spelled
from maze_tui.engine.stepping import explained_step
from maze_tui.history.episodes import EpisodeLog
from maze_tui.history.timeline import Checkpoint, Timeline
from maze_tui.kit.eligibility import LAMBDA, TRACE

FOREVER = sys.maxsize // 2
# Work goes in slices that take about this long, so that it can be watched and stopped.
SLICE_SECONDS = 0.005
LONGEST_SLICE = 2**18
INTERPRETED_STEP_SECONDS = 3e-5


class DivergedError(InputError):
    """The values have run away."""

    def __init__(self, step: int, settings: Settings) -> None:
        advice = f"Lower alpha (now {spelled(settings.alpha)})"
        if not settings.uses("alpha"):
            advice = "Lower its step size"
        if settings.uses(LAMBDA.name):
            advice += f" or lambda (now {settings.lam:g})"
        if settings.uses(TRACE.name) and settings.trace != "replacing":
            advice += ", or use replacing traces"
        super().__init__(f"the values grew without bound at step {step:,}. {advice}.")


class Replay:
    """Given an episode log it also keeps the episodes' results and new checkpoints."""

    def __init__(self, learner: Learner, timeline: Timeline, log: EpisodeLog | None = None) -> None:
        self.learner, self.timeline, self.log = learner, timeline, log
        self.events_applied = 0
        # How many steps take about SLICE_SECONDS, once some have been timed.
        self._slice = 0

    @property
    def steps(self) -> int:
        return self.learner.steps

    @property
    def episodes(self) -> int:
        return self.learner.episodes

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.steps, self.events_applied, self.learner.snapshot())

    def restore(self, checkpoint: Checkpoint) -> None:
        self.learner.restore(checkpoint.snapshot)
        self.events_applied = checkpoint.events_applied
        self.apply_due_events()

    def apply_due_events(self) -> None:
        """What the maze's file schedules for this step, and then what was done by hand."""
        learner, events = self.learner, self.timeline.events
        while learner.maze.changes and learner.maze.changes[0].step <= self.steps:
            learner.edit(learner.maze.after_change)
        while self.events_applied < len(events) and events[self.events_applied].step <= self.steps:
            events[self.events_applied].apply(self.learner)
            self.events_applied += 1

    def preparing(self) -> Job[None]:
        """In the app, wait for the compiler in slices, if the next step has to wait for it."""
        learner = self.learner
        while (
            Kernel.in_background
            and learner.settings.method.may_differ_compiled
            and not learner.program().settled
        ):
            learner.compile()
            time.sleep(SLICE_SECONDS)
            yield 0.0

    def forward(
        self, step: int = FOREVER, episode: int = FOREVER, probe: Probe | None = None
    ) -> Job[None]:
        """Go on until so many steps or episodes are done, or the probe halts."""
        probe = probe or new_probe()
        first_step, first_episode = self.steps, self.episodes
        while self.steps < step and self.episodes < episode:
            yield from self.preparing()
            self.take_slice(step, episode, probe)
            if probe.halts and probe.hit_step:
                return
            by_steps = (self.steps - first_step) / (step - first_step)
            yield max(by_steps, (self.episodes - first_episode) / (episode - first_episode))

    def logging(
        self, step: int = FOREVER, episode: int = FOREVER, probe: Probe | None = None
    ) -> Iterator[tuple[float, Records]]:
        """Like `forward`, with a row for every step. Each batch is overwritten by the next."""
        rows = np.empty(min(2**13, step - self.steps), STEP_ROW)
        written = self.steps
        try:
            for share in self.forward(step, episode, (probe or new_probe())._replace(steps=rows)):
                yield share, rows[: self.steps - written]
                written = self.steps
        except InputError:  # The steps before the one that failed still count.
            yield 1.0, rows[: self.steps - written]
            raise
        if self.steps > written:
            yield 1.0, rows[: self.steps - written]

    def take_slice(self, step: int, episode: int, probe: Probe) -> Records:
        """One short stretch of work. Returns the episodes that ended in it."""
        learner, timeline = self.learner, self.timeline
        at, program = learner.position, learner.program(probe.is_on)
        is_quick = program.settled and not program.obstacle
        self._slice = self._slice or max(1, (4096 if is_quick else 64) // learner.work_in_a_step)
        stops = [step, at.steps + self._slice]
        stops += [
            event.step for event in timeline.events[self.events_applied : self.events_applied + 1]
        ]
        stops += [change.step for change in learner.maze.changes[:1]]
        # A step can fill two rows of the watch.
        stops += [at.steps + len(rows) for rows in (probe.steps, probe.watch[2::2]) if len(rows)]
        if self.log:
            stops.append(timeline.next_due)
        count = min(stops) - at.steps
        ahead = min(step - at.steps, 20 * (episode - at.episodes))
        outlook = ahead * INTERPRETED_STEP_SECONDS * learner.work_in_a_step
        if probe.is_on and learner.needs_compiled_steps():
            learner.compile(probed=True, wait=True)
            if program.obstacle:  # Then only a copy can be probed.
                return self._explain(probe)[1]

        began, found = time.perf_counter(), probe.found.copy()
        try:
            finished = self._working(
                lambda: learner.work(count, episode - at.episodes, probe, outlook)
            )
        except CompiledCodeError:
            # Compiled code does not say why it failed, so Python takes that step to find out.
            failed_after, probe.found[:] = self.steps, found
            self._redo_up_to(at.steps)
            if failed_after > at.steps:
                return self.take_slice(failed_after, episode, probe)
            finished = self._explain(probe)[1]
            if probe.is_on and not learner.position.interpreted:
                learner.fall_back(probed=True)
            return finished
        self._note(finished)
        seconds = time.perf_counter() - began
        if seconds > 2 * SLICE_SECONDS:
            self._slice = max(1, min(self._slice, count) // 2)
        elif seconds < SLICE_SECONDS and 2 * count > self._slice:
            self._slice = min(
                LONGEST_SLICE, (8 if seconds < SLICE_SECONDS / 8 else 2) * self._slice
            )
        return finished

    def explain_step(self, probe: Probe) -> Step:
        """One step, with its full record."""
        return self._explain(probe)[0]

    def _explain(self, probe: Probe) -> tuple[Step, Records]:
        found = probe.found.copy()
        try:
            step, finished = self._working(lambda: explained_step(self.learner, probe))
        except CompiledCodeError:
            probe.found[:] = found
            self.learner.fall_back()
            return self._explain(probe)
        self._note(finished)
        return step, finished

    def _working[T](self, work: Callable[[], T]) -> T:
        """A step that fails or is interrupted leaves the run whole, at the step before it."""
        learner, first = self.learner, self.steps
        learner.require_next_step()
        if learner.position.diverged:
            raise DivergedError(self.steps, learner.settings)
        try:
            return work()
        except InputError, CompiledCodeError, KeyboardInterrupt:
            self._redo_up_to(max(first, self.steps - 1))
            raise

    def _note(self, finished: Records) -> None:
        if self.log:
            self.log.extend(finished)
            if self.steps == self.timeline.next_due:
                self.timeline.add(self.checkpoint())
        self.apply_due_events()

    def _redo_up_to(self, step: int) -> None:
        step = max(step, self.timeline.checkpoints[0].step)
        self.restore(self.timeline.at_or_before(step))
        finish(self.forward(step))
