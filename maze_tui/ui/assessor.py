"""Keeps the verdict on the run on screen up to date: what its policy earns, and any advice."""

import time

from maze_tui.engine.settings import Settings
from maze_tui.history.run import Run
from maze_tui.maze.grid import Maze
from maze_tui.study.advice import FEWEST_EPISODES, Advice, advising
from maze_tui.study.performance import Performance, evaluating
from maze_tui.study.stalls import has_failed, is_timing_out
from maze_tui.ui.driver import Driver, unhurried

# Copying the policy out of a larger maze would hold up the screen.
MOST_CELLS = 2**16
SECONDS_BETWEEN_VERDICTS = 0.5


class Assessor:
    def __init__(self) -> None:
        self.performance: Performance | None = None
        self.advice: Advice | None = None
        self._judging, self._advising = Driver(), Driver()
        self._task: tuple[Run, Maze, Settings] | None = None
        self._judged_step = self._advised_step = -1
        self._judged_at, self._is_current = 0.0, False

    def collect(self) -> bool:
        """Says whether there is anything new to draw."""
        news = self._judging.collect() | self._advising.collect()
        # An earlier step's figures stay just long enough not to flicker.
        if not self._is_current and self.performance and time.monotonic() > self._judged_at + 0.1:
            self.performance, news = None, True
        return news

    def cancel(self) -> None:
        self._judging.cancel()
        self._advising.cancel()

    def consult(self, run: Run, hurried: bool) -> None:
        if (task := (run, run.maze, run.settings)) != self._task:
            self.cancel()
            self._task, self.performance, self.advice = task, None, None
            self._judged_step = self._advised_step = -1
        if run.maze.cells.size > MOST_CELLS:
            return
        if self._judged_step != run.steps and not hurried:
            self._judging.cancel()
            self._is_current = False
        due = not hurried or time.monotonic() > self._judged_at + SECONDS_BETWEEN_VERDICTS
        if self._judged_step != run.steps and due and not self._judging.busy:
            self._judged_step, self._judged_at = run.steps, time.monotonic()
            job = evaluating(run.learner)
            self._judging.start(unhurried(job) if hurried else job, "", self._keep)
        if self.performance and self._is_current:
            self._advise(run, self.performance)

    def _keep(self, performance: Performance) -> None:
        self.performance, self._is_current = performance, True

    def _advise(self, run: Run, performance: Performance) -> None:
        """Not while it is merely early, and anew only once the run is much further on."""
        had_its_chance = run.episodes >= FEWEST_EPISODES or is_timing_out(run.learner)
        if not (
            had_its_chance and has_failed(run.learner, performance) and run.settings.method.hooks
        ):
            self.advice = None
        elif not self._advising.busy and not run.steps / 4 < self._advised_step <= run.steps:
            self._advised_step = run.steps
            job = unhurried(advising(run.without_past(), performance, afresh=False))
            self._advising.start(job, "", lambda advice: setattr(self, "advice", advice))
