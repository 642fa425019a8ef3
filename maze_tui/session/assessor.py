"""Keeps the verdict on a run up to date: what its policy earns, and any advice."""

import math
import time

from maze_tui.base.jobs import Job
from maze_tui.engine.settings import Settings
from maze_tui.history.run import Run
from maze_tui.maze.grid import Maze
from maze_tui.session.background_job import BackgroundJob, Dispatch
from maze_tui.study.advice import FEWEST_EPISODES, Advice, advising
from maze_tui.study.performance import Performance, evaluating
from maze_tui.study.stalls import has_failed, is_timing_out

# Copying the policy out of a larger maze would hold up the run.
MOST_CELLS = 2**16
SECONDS_BETWEEN_VERDICTS = 0.5
# After a step by hand the screen goes first.
RESTING_SECONDS = 0.08


class Assessor:
    def __init__(self, dispatch: Dispatch) -> None:
        self.performance: Performance | None = None
        # The most that an episode can earn, which stays the same while the policy changes.
        self.best_return: float | None = None
        self.advice: Advice | None = None
        self.judging, self._advising = BackgroundJob(dispatch), BackgroundJob(dispatch)
        self._task: tuple[Run, Maze, Settings] | None = None
        # The step that is being judged or was last, and the one that `performance` is about.
        self._judged_step = self._performance_step = -1
        self._seen_step = self._advised_step = -1
        self._judged_at, self._rests_from = 0.0, math.inf

    def performance_at(self, step: int) -> Performance | None:
        return self.performance if step == self._performance_step else None

    def is_due(self) -> bool:
        """Whether a run that has come to rest is waiting to be consulted about again."""
        return self._judged_step < 0 <= self._seen_step and time.perf_counter() > self._rests_from

    def cancel(self) -> None:
        self.judging.cancel()
        self._advising.cancel()

    def consult(self, run: Run, hurried: bool, may_advise: bool) -> None:
        if (task := (run, run.maze, run.settings)) != self._task:
            self.cancel()
            self._task, self.performance, self.best_return, self.advice = task, None, None, None
            self._judged_step = self._advised_step = self._seen_step = -1
        if not run.learner.has_policy:
            return
        if run.maze.cells.size > MOST_CELLS:
            self._consult_in_large_maze(run, may_advise)
            return
        now = time.perf_counter()
        if hurried:
            self._seen_step = -1
            due = now > self._judged_at + SECONDS_BETWEEN_VERDICTS
        else:
            if run.steps not in (self._judged_step, self._seen_step):
                self.judging.cancel()
                self._judged_step, self._seen_step = -1, run.steps
                self._rests_from = now + RESTING_SECONDS
            due = now > self._rests_from
        if self._judged_step != run.steps and due and not self.judging.busy:
            self._judged_step, self._judged_at = run.steps, time.perf_counter()
            self.judging.start(evaluating(run.learner), "", self._keep, unhurried=hurried)
        is_recent = hurried or self._performance_step == run.steps
        if self.performance and is_recent and may_advise:
            self._advise(run, self.performance)

    def _consult_in_large_maze(self, run: Run, may_advise: bool) -> None:
        """The policy is judged only when episodes keep timing out, to say why they do."""
        if not is_timing_out(run.learner):
            self.advice = None
        elif may_advise and self._is_time_to_advise(run):
            self._advised_step, copy = run.steps, run.without_past()

            def judging_and_advising() -> Job[Advice | None]:
                performance = yield from evaluating(copy.learner)
                return (yield from advising(copy, performance, afresh=False))

            self._advising.start(judging_and_advising(), "", self._keep_advice, unhurried=True)

    def _is_time_to_advise(self, run: Run) -> bool:
        """Anew only once the run is much further on."""
        return not self._advising.busy and not run.steps / 4 < self._advised_step <= run.steps

    def _keep(self, performance: Performance) -> None:
        self.performance, self._performance_step = performance, self._judged_step
        self.best_return = performance.best_return

    def _advise(self, run: Run, performance: Performance) -> None:
        """Not while it is merely early."""
        had_its_chance = run.episodes >= FEWEST_EPISODES or is_timing_out(run.learner)
        if not (had_its_chance and has_failed(run.learner, performance)):
            self.advice = None
        elif self._is_time_to_advise(run):
            self._advised_step = run.steps
            job = advising(run.without_past(), performance, afresh=False)
            self._advising.start(job, "", self._keep_advice, unhurried=True)

    def _keep_advice(self, advice: Advice | None) -> None:
        self.advice = advice
