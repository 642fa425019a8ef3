"""One try at a stage, judged on real runs over several seeds."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from maze_tui.base.jobs import Job
from maze_tui.engine.heuristic import Heuristic
from maze_tui.engine.settings import Settings
from maze_tui.game.level import Stage
from maze_tui.game.measures import MEASURES
from maze_tui.history.replay import DivergedError
from maze_tui.history.run import Run
from maze_tui.maze.grid import Cell, Maze


class Attempt(NamedTuple):
    # NaN if the values ran away, which meets no mark.
    figure: float
    # The run whose figure is the middle one, to show and to debug.
    typical: Run
    # How often that run fell into a trap from each cell, if this was counted.
    falls: Mapping[Cell, int] = frozendict()


def attempting(
    maze: Maze, stage: Stage, settings: Settings, heuristic: Heuristic | None = None
) -> Job[Attempt]:
    measure = MEASURES[stage.measure]
    figures: list[float] = []

    def running(offset: int) -> Job[Run]:
        run = Run(maze, settings.with_later_seed(offset), heuristic)
        with suppress(DivergedError):
            for share in run.navigator.forward(episode=stage.episodes):
                yield (len(figures) + share) / (stage.seeds + 1)
        return run

    for offset in range(stage.seeds):
        run = yield from running(offset)
        if run.position.diverged:
            return Attempt(math.nan, run)
        figures.append(float(measure.of(run)))
    middle = sorted(range(stage.seeds), key=figures.__getitem__)[stage.seeds // 2]
    typical = yield from running(middle)
    yield from typical.navigator.recording()
    # Stars go by the figure as the player sees it.
    return Attempt(measure.rounded(measure.over_seeds(figures)), typical)
