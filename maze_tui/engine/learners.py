"""Making the learner for each kind of run."""

from maze_tui.engine.acting import ActingLearner
from maze_tui.engine.heuristic import Heuristic
from maze_tui.engine.kinds import SWEEPING
from maze_tui.engine.learner import Learner
from maze_tui.engine.recorded import RecordedLearner
from maze_tui.engine.settings import Settings
from maze_tui.engine.sweeping import SweepingLearner
from maze_tui.maze.grid import Maze
from maze_tui.observing.tape import Tape


def new_learner(
    maze: Maze, settings: Settings, heuristic: Heuristic | None = None, tape: Tape | None = None
) -> Learner:
    """With blank tables: call `start` or `restore` next."""
    if tape:
        return RecordedLearner(maze, settings, tape)
    learner = SweepingLearner if settings.kind is SWEEPING else ActingLearner
    return learner(maze, settings, heuristic)
