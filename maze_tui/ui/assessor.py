"""Keeps the verdict on the run on screen up to date: what its policy earns, and any advice."""

import time
from copy import copy

from maze_tui.engine.settings import Settings
from maze_tui.history.run import Run
from maze_tui.maze.grid import Maze
from maze_tui.study.advice import FEWEST_EPISODES, Advice, advising
from maze_tui.study.performance import Performance, evaluating
from maze_tui.study.stalls import has_failed, is_timing_out
from maze_tui.ui.driver import Driver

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
        self._judged_at = 0.0

    def collect(self) -> bool:
        """Says whether there is anything new to draw."""
        return self._judging.collect() | self._advising.collect()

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
            self.performance = None
        due = not hurried or time.monotonic() > self._judged_at + SECONDS_BETWEEN_VERDICTS
        if self._judged_step != run.steps and due and not self._judging.busy:
            self._judged_step, self._judged_at = run.steps, time.monotonic()
            self._judging.start(evaluating(run.learner), "", self._keep, at_once=0.002)
            self._judging.collect()
        if self.performance:
            self._advise(run, self.performance)

    def _keep(self, performance: Performance) -> None:
        self.performance = performance

    def _advise(self, run: Run, performance: Performance) -> None:
        """Not while it is merely early, and anew only once the run is much further on."""
        had_its_chance = run.episodes >= FEWEST_EPISODES or is_timing_out(run.learner)
        if not (
            had_its_chance and has_failed(run.learner, performance) and run.settings.method.hooks
        ):
            self.advice = None
        elif not self._advising.busy and not run.steps / 4 < self._advised_step <= run.steps:
            self._advised_step = run.steps
            job = advising(copy(run), performance, afresh=False)
            self._advising.start(job, "", lambda advice: setattr(self, "advice", advice))
