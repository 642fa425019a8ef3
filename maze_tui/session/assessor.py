"""Keeps the verdict on a run up to date: what its policy earns, and any advice."""

import time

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
# An earlier step's figures stay just long enough not to flicker.
OUTDATED_SECONDS = 0.1


class Assessor:
    def __init__(self, dispatch: Dispatch) -> None:
        self.performance: Performance | None = None
        # The most that an episode can earn, which stays the same while the policy changes.
        self.best_return: float | None = None
        self.advice: Advice | None = None
        self.judging, self._advising = BackgroundJob(dispatch), BackgroundJob(dispatch)
        self._task: tuple[Run, Maze, Settings] | None = None
        self._judged_step = self._advised_step = -1
        self._judged_at, self._is_current = 0.0, False

    def drop_outdated(self) -> bool:
        """Says whether there was anything to drop."""
        overdue = time.monotonic() > self._judged_at + OUTDATED_SECONDS
        if self._is_current or not (self.performance and overdue):
            return False
        self.performance = None
        return True

    def cancel(self) -> None:
        self.judging.cancel()
        self._advising.cancel()

    def consult(self, run: Run, hurried: bool, may_advise: bool) -> None:
        if (task := (run, run.maze, run.settings)) != self._task:
            self.cancel()
            self._task, self.performance, self.best_return, self.advice = task, None, None, None
            self._judged_step = self._advised_step = -1
        if run.maze.cells.size > MOST_CELLS:
            return
        if self._judged_step != run.steps and not hurried:
            self.judging.cancel()
            self._is_current = False
        due = not hurried or time.monotonic() > self._judged_at + SECONDS_BETWEEN_VERDICTS
        if self._judged_step != run.steps and due and not self.judging.busy:
            self._judged_step, self._judged_at = run.steps, time.monotonic()
            self.judging.start(evaluating(run.learner), "", self._keep, unhurried=hurried)
        if self.performance and self._is_current and may_advise:
            self._advise(run, self.performance)

    def _keep(self, performance: Performance) -> None:
        self.performance, self._is_current = performance, True
        self.best_return = performance.best_return

    def _advise(self, run: Run, performance: Performance) -> None:
        """Not while it is merely early, and anew only once the run is much further on."""
        had_its_chance = run.episodes >= FEWEST_EPISODES or is_timing_out(run.learner)
        if not (
            had_its_chance and has_failed(run.learner, performance) and run.settings.method.hooks
        ):
            self.advice = None
        elif not self._advising.busy and not run.steps / 4 < self._advised_step <= run.steps:
            self._advised_step = run.steps
            job = advising(run.without_past(), performance, afresh=False)
            self._advising.start(job, "", self._keep_advice, unhurried=True)

    def _keep_advice(self, advice: Advice | None) -> None:
        self.advice = advice
