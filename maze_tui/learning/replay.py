"""A learner moving along a timeline, forwards by learning and backwards by replaying."""

import sys
import time
from collections.abc import Iterator

import numpy as np

from maze_tui.base.arrays import Table
from maze_tui.base.errors import InputError
from maze_tui.base.jobs import Job
from maze_tui.learning.episodes import EpisodeLog
from maze_tui.learning.learner import Learner
from maze_tui.learning.loop import run_steps
from maze_tui.learning.probe import HIT_STEP, STEP_ROW, Probe, new_probe
from maze_tui.learning.settings import Settings
from maze_tui.learning.timeline import Checkpoint, Timeline

FOREVER = sys.maxsize // 2
# Work goes in slices that take about this long, so that it can be watched and stopped.
SLICE_SECONDS = 0.005
LONGEST_SLICE = 2**18
INTERPRETED_STEP_SECONDS = 3e-5


class DivergedError(InputError):
    """The values have run away."""

    def __init__(self, step: int, settings: Settings) -> None:
        advice = f"Lower alpha (now {settings.alpha:g})"
        if settings.method.traced:
            advice += f" or lambda (now {settings.lam:g})"
            advice += ", or use replacing traces" * (settings.trace != "replacing")
        super().__init__(f"the values grew without bound at step {step:,}. {advice}.")


class Replay:
    """Given an episode log it also keeps the books: episode results and new checkpoints."""

    def __init__(self, learner: Learner, timeline: Timeline, log: EpisodeLog | None = None) -> None:
        self.learner, self.timeline, self.log = learner, timeline, log
        self.events_applied = 0
        self._slice = 4096 if run_steps.ready else 64
        self._seconds_worked = 0.0

    @property
    def steps(self) -> int:
        return int(self.learner.at["steps"])

    @property
    def episodes(self) -> int:
        return int(self.learner.at["episodes"])

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.steps, self.events_applied, self.learner.snapshot())

    def restore(self, checkpoint: Checkpoint) -> None:
        self.learner.restore(checkpoint.snapshot)
        self.events_applied = checkpoint.events_applied
        self.apply_due_events()

    def apply_due_events(self) -> None:
        events = self.timeline.events
        while self.events_applied < len(events) and events[self.events_applied].step <= self.steps:
            events[self.events_applied].apply(self.learner)
            self.events_applied += 1

    def forward(
        self, step: int = FOREVER, episode: int = FOREVER, probe: Probe | None = None
    ) -> Job[None]:
        """Go on until so many steps or episodes are done, or the probe halts."""
        probe = probe or new_probe()
        first_step, first_episode = self.steps, self.episodes
        while self.steps < step and self.episodes < episode:
            self.take_slice(step, episode, probe)
            if probe.halts and probe.found[HIT_STEP]:
                return
            by_steps = (self.steps - first_step) / (step - first_step)
            yield max(by_steps, (self.episodes - first_episode) / (episode - first_episode))

    def logging(
        self, step: int = FOREVER, episode: int = FOREVER, probe: Probe | None = None
    ) -> Iterator[tuple[float, Table]]:
        """Like `forward`, with a row for every step. Each batch is overwritten by the next."""
        rows = np.empty(min(2**13, step - self.steps), STEP_ROW)
        written = self.steps
        for share in self.forward(step, episode, (probe or new_probe())._replace(steps=rows)):
            yield share, rows[: self.steps - written]
            written = self.steps
        if self.steps > written:
            yield 1.0, rows[: self.steps - written]

    def take_slice(self, step: int, episode: int, probe: Probe) -> Table:
        """One short stretch of work. Returns the episodes that ended in it."""
        learner, timeline, before = self.learner, self.timeline, self.steps
        if learner.at["diverged"]:
            raise DivergedError(before, learner.settings)
        stops = [step, before + self._slice]
        stops += [event.step for event in timeline.events[self.events_applied :][:1]]
        stops += [before + len(rows) for rows in (probe.steps, probe.watch[1:]) if len(rows)]
        if self.log:
            stops.append(timeline.next_due)
        count = min(stops) - before
        ahead = min(step - before, 20 * (episode - self.episodes))
        outlook = self._seconds_worked + ahead * INTERPRETED_STEP_SECONDS

        began = time.perf_counter()
        finished = learner.work(count, episode - self.episodes, probe, outlook)
        seconds = time.perf_counter() - began
        self._seconds_worked += seconds
        if seconds > 2 * SLICE_SECONDS:
            self._slice = max(8, min(self._slice, count) // 2)
        elif seconds < SLICE_SECONDS and 2 * count > self._slice:
            self._slice = min(LONGEST_SLICE, 2 * self._slice)

        if self.log:
            self.log.extend(finished)
            if self.steps == timeline.next_due:
                timeline.add(self.checkpoint())
        self.apply_due_events()
        return finished
