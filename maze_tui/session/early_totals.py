"""The total reward after each of a run's first steps, where single steps show on a chart."""

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.history.replay import Replay
from maze_tui.history.run import Run

# In updates, so that the replay never holds up a frame for long.
MOST_WORK = 1000
# A larger maze is too costly to keep a second learner for.
MOST_CELLS = 2**16


class EarlyTotals:
    """A run keeps only each episode's total, so a second learner follows it and notes the rest."""

    def __init__(self) -> None:
        self._follower: Replay | None = None
        self._followed: object = None
        self._totals = np.zeros(1)

    def of(self, run: Run) -> Floats:
        """From step 0 on. It may end before the furthest step that the run has reached."""
        learner = run.learner
        last = min(run.navigator.furthest, MOST_WORK // learner.work_in_a_step)
        waits = run.settings.method.may_differ_compiled and not learner.program(True).settled
        is_costly = waits or run.navigator.earliest or run.maze.cells.size > MOST_CELLS
        if is_costly or not (last and run.settings.kind.has_agent):
            return np.zeros(1)
        if self._follower is None or self._followed != (run, tuple(run.timeline.events)):
            self._followed, self._totals = (run, tuple(run.timeline.events)), np.zeros(1)
            self._follower = run.navigator.second_learner()
            self._follower.restore(run.timeline.checkpoints[0])
        if last > self._follower.steps:
            for _, rows in self._follower.logging(last):
                later = self._totals[-1] + rows["reward"].cumsum()
                self._totals = np.append(self._totals, later)
        return self._totals[: last + 1]
