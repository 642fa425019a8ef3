"""An attempt at a stage, judged on real runs, and the stars and scores that are kept."""

import math
from contextlib import suppress
from typing import NamedTuple

from maze_tui.base.jobs import Job
from maze_tui.base.store import Store
from maze_tui.engine.settings import Settings
from maze_tui.game.level import Level, Stage
from maze_tui.game.measures import MEASURES
from maze_tui.history.replay import DivergedError
from maze_tui.history.run import Run
from maze_tui.maze.grid import Maze


class Attempt(NamedTuple):
    value: float
    stars: int
    # The run whose figure is the middle one, to show and to debug.
    typical: Run
    diverged: bool


def attempting(maze: Maze, stage: Stage, settings: Settings) -> Job[Attempt]:
    measure = MEASURES[stage.measure]
    values: list[float] = []

    def running(offset: int) -> Job[Run]:
        run = Run(maze, settings.with_later_seed(offset))
        with suppress(DivergedError):
            for share in run.navigator.forward(episode=stage.episodes):
                yield (len(values) + share) / (stage.seeds + 1)
        return run

    for offset in range(stage.seeds):
        run = yield from running(offset)
        if run.position.diverged:
            return Attempt(math.inf, 0, run, diverged=True)
        values.append(float(measure.of(run)))
    typical = yield from running(
        sorted(range(stage.seeds), key=values.__getitem__)[stage.seeds // 2]
    )
    yield from typical.navigator.recording()
    value = measure.over_seeds(values)
    return Attempt(value, stage.stars_for(value), typical, diverged=False)


class Progress(Store):
    def __init__(self) -> None:
        super().__init__("progress")

    def stars(self, level: Level) -> int:
        """A level has the stars of its weakest stage."""
        return min(self.stage_stars(level, index) for index in range(len(level.stages)))

    def stage_stars(self, level: Level, index: int) -> int:
        stars = self.entries.get(f"{level.key} stage {index + 1} stars", 0)
        return int(stars) if 0 <= stars <= 3 else 0

    def best(self, level: Level, index: int) -> float | None:
        return self.entries.get(f"{level.key} stage {index + 1} best")

    def note_stage(self, level: Level, index: int, value: float) -> None:
        stage, name = level.stages[index], f"{level.key} stage {index + 1}"
        self.note_best(f"{name} stars", stage.stars_for(value))
        self.note_best(f"{name} best", value, stage.less_is_better)

    def note_best(self, name: str, value: float, less_is_better: bool = False) -> None:
        if math.isfinite(value):
            self.put(name, value, min if less_is_better else max)
