"""How many steps a second: as the user chooses, or rising by itself until the agent has learned."""

import math
from bisect import bisect_left, bisect_right

from maze_tui.history.run import Run
from maze_tui.maze.mdp import ARRIVED
from maze_tui.session.opening import topics_for

SPEEDS = (1, 2, 5, 15, 50, 200, 1000, 10_000, 100_000, 1_000_000, math.inf)
USUAL_SPEED = 15
# Speeds, each with the seconds that it lasts. The opening lasts until its last topic instead.
_RISE = (
    *((0.25, math.inf), (1, 2), (5, 2), (15, 2), (50, 1.5), (200, 1.5)),
    *((1000, 6), (10_000, 2), (100_000, 2), (1_000_000, math.inf)),
)
EPISODES_JUDGED = 20
STEPS_FOR_A_CELL = 15


class Pace:
    def __init__(self, speed: float = USUAL_SPEED, automatic: bool = False) -> None:
        self.speed, self.automatic = _RISE[0][0] if automatic else speed, automatic
        self.has_learned = False
        # Before the first step of the opening, for a note that has to be read first.
        self.extra_seconds = 0.0
        # Whether the run is held for a moment, so that what has just happened can be seen.
        self.lingering = False
        self._stage, self._seconds = 0, 0.0
        self._before_flat_out: float = USUAL_SPEED

    @property
    def is_opening(self) -> bool:
        return self.automatic and self._stage == 0

    def skip_opening(self) -> None:
        if self.is_opening:
            self._rise()

    def pass_time(self, seconds: float, run: Run) -> None:
        if not self.automatic or self.has_learned:
            return
        self._seconds += seconds
        if self.is_opening and run.steps >= len(topics_for(run.learner)):
            self._rise()
        elif self.speed >= USUAL_SPEED and _has_learned(run):
            self.has_learned = True
        elif self._seconds >= _RISE[self._stage][1]:
            self._rise()

    def _rise(self) -> None:
        self._stage, self._seconds = self._stage + 1, 0.0
        self.speed = _RISE[self._stage][0]

    def change(self, faster: bool) -> None:
        """Going faster does not stop the rise, or the run would soon be slower than if left."""
        if faster and self.automatic and self._stage + 1 < len(_RISE):
            self._rise()
            return
        index = bisect_right(SPEEDS, self.speed) if faster else bisect_left(SPEEDS, self.speed) - 1
        self.speed, self.automatic = SPEEDS[max(0, min(len(SPEEDS) - 1, index))], False

    def toggle_flat_out(self, playing: bool) -> None:
        if math.isfinite(self.speed):
            self._before_flat_out, self.speed = max(SPEEDS[0], self.speed), math.inf
        elif playing:
            self.speed = self._before_flat_out
        self.automatic = False


def _has_learned(run: Run) -> bool:
    """Whether values have had time to spread, most episodes arrive, and any losses are made up."""
    arrivals = (run.learner.recent["event"][-EPISODES_JUDGED:] == ARRIVED).sum()
    return bool(
        not run.maze.changes
        and arrivals >= 0.75 * EPISODES_JUDGED
        and run.steps >= STEPS_FOR_A_CELL * run.maze.cells.size
        and (run.break_even_episode or not run.maze.can_break_even)
    )
