"""Going to any step or episode of a run, and having the record of the step that led there."""

from copy import copy

import numpy as np

from maze_tui.base.errors import InputError
from maze_tui.base.jobs import Job
from maze_tui.engine.learner import Learner
from maze_tui.engine.learners import new_learner
from maze_tui.engine.probe import Probe, new_probe
from maze_tui.engine.records import Step
from maze_tui.engine.snapshot import Snapshot
from maze_tui.history.episodes import EpisodeLog
from maze_tui.history.replay import Replay
from maze_tui.history.timeline import Checkpoint, Origin, Timeline

# After a long replay, a checkpoint is left this far back to make the next steps back instant.
NEARBY_STEPS = 1024


class Navigator(Replay):
    """Methods whose names end in -ing are jobs: they do nothing until they are iterated."""

    log: EpisodeLog

    def __init__(self, origin: Origin, first: Checkpoint | None = None) -> None:
        """At the first step, or at a later checkpoint whose past has yet to be replayed."""
        begin = first.snapshot if first else origin
        learner = new_learner(begin.maze, begin.settings, origin.heuristic, origin.tape)
        if first:
            learner.restore(first.snapshot)
        else:
            learner.start()
        first = first or Checkpoint(0, 0, learner.snapshot())
        super().__init__(learner, Timeline(first, [], learner.work_in_a_step), EpisodeLog())
        self.origin, self.events_applied = origin, first.events_applied
        self._first_decision = learner.decision
        self._furthest = 0
        self._last: Step | None = None
        self._has_its_choice = False

    @property
    def furthest(self) -> int:
        """The latest step that has been reached on this timeline."""
        return max(self._furthest, self.steps)

    @property
    def earliest(self) -> int:
        """Above 0 for a loaded run until its past has been replayed."""
        return self.timeline.checkpoints[0].step

    @property
    def record(self) -> Step | None:
        """That of the latest step, unless it was taken in bulk."""
        return self._last if self._last and self._last.step == self.steps else None

    @property
    def is_explained(self) -> bool:
        """Whether the latest step is on record, and so is the one that chose its action."""
        return self.steps == self.earliest or bool(self.record and self._has_its_choice)

    def step(self, probe: Probe | None = None) -> Step:
        follows_a_record = bool(self.record) or self.steps == self.earliest
        self._last = self.explain_step(probe or new_probe())
        self._has_its_choice = follows_a_record
        return self._last

    def recording(self) -> Job[None]:
        if not self.is_explained:
            yield from self.seeking(self.steps)

    def seeking(self, step: int) -> Job[None]:
        self._furthest, step = self.furthest, max(0, step)
        if step < self.earliest:
            yield from self.recovering()
        # The step before is explained too, since that is where this one's action was chosen.
        nearest = self.timeline.at_or_before(max(self.earliest, step - 2))
        is_next = self.steps == step - 1 and (self.record or self.steps == self.earliest)
        if not (is_next or nearest.step <= self.steps < step - 1):
            self.restore(nearest)
            nearby = max(2, min(NEARBY_STEPS, 32 * NEARBY_STEPS // self.learner.work_in_a_step))
            if step - nearest.step > 8 * nearby:
                yield from self.forward(step - nearby)
                self.timeline.nearby = self.checkpoint()
        yield from self.forward(step - 2)
        if not self.steps:
            self.learner.decision = self.learner.decision or self._first_decision
        while self.steps < step:
            yield from self.preparing()
            self.step()

    def seeking_episode(self, episode: int) -> Job[None]:
        """Go to the moment when an episode, counted from 1, is about to begin."""
        done = max(0, episode - 1)
        known = self.log.upto(done)
        yield from self.seeking(int(known["end_step"][-1]) if len(known) else 0)
        yield from self.forward(episode=done)
        yield from self.recording()

    def recovering(self) -> Job[None]:
        """Rebuild the past of a loaded run, and make sure that it leads to what was saved."""
        if not self.earliest:
            return
        saved = self.timeline.checkpoints[0]
        again = Navigator(self.origin)
        again.timeline.events = self.timeline.events[: saved.events_applied]
        again.apply_due_events()
        yield from again.forward(saved.step)
        if not _has_learned_the_same(again.learner, saved.snapshot):
            raise InputError(
                f"the algorithm, as it is now, does not replay the steps before {saved.step:,} as "
                "they were saved, so they cannot be shown. The run can still go forwards."
            )
        earlier = [each for each in again.timeline.checkpoints if each.step < saved.step]
        self.timeline.checkpoints = earlier + self.timeline.checkpoints
        self.timeline.interval = max(self.timeline.interval, again.timeline.interval)
        self._first_decision = again._first_decision

    def forget_future(self) -> None:
        self.log.forget_after(self.episodes)
        self._furthest = self.steps

    def second_learner(self) -> Replay:
        """For looking into the past, on a timeline that stays as it is now."""
        learner = new_learner(self.learner.maze, self.learner.settings, *self.origin[2:])
        return Replay(learner, self.timeline.copy())

    def __copy__(self) -> Navigator:
        """One at the same step with the same past, which can go its own way."""
        other = object.__new__(Navigator)
        own = {
            "learner": copy(self.learner),
            "timeline": self.timeline.copy(),
            "log": copy(self.log),
        }
        vars(other).update(vars(self) | own)
        return other


def _has_learned_the_same(learner: Learner, saved: Snapshot) -> bool:
    """H is left out, since looking at a run may bring it up to date."""
    arrays = learner.arrays
    tables = [(arrays[n], saved.memory[n]) for n in arrays.keys() & saved.memory.keys() - {"H"}]
    return all(np.array_equal(*pair, equal_nan=True) for pair in [(learner.q, saved.q), *tables])
