"""A level: a maze, and one or more stages that each set a task on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from maze_tui.engine.settings import Settings
from maze_tui.maze.grid import Maze

GUIDE, DETECTIVE, PREDICT, TUNE = "guide", "detective", "predict", "tune"
MOST_STARS = 3
# The views that a Guide level offers, with their titles.
GUIDE_VIEWS = {
    "visits": "Where it spent its moves",
    "policy": "What it learned",
    "greedy path": "The route it prefers",
}


@dataclass(frozen=True)
class Stage:
    text: str
    task: str
    hint: str
    # Takes the place of the text once the stage has been solved.
    lesson: str
    # The figures that earn one, two and three stars. If they fall, less is better.
    stars: tuple[float, ...]
    settings: Settings
    episodes: int
    seeds: int
    measure: str = ""
    # If there is one, stars go by how far the figure is from it.
    aim: float | None = None
    # The most tries, or pieces, with which the third star can be earned.
    par: int | None = None
    choices: Mapping[str, list[Any]] = field(default_factory=dict)
    # How many there are of each piece, a signpost's H, and the bonus of a crumb and of a stair.
    pieces: Mapping[str, int] = field(default_factory=dict)
    signpost: float = 0.0
    crumb: float = 0.0
    stair: float = 0.0
    # The one of GUIDE_VIEWS in which a run is first shown.
    view: str = ""
    # In words, the placement that the campaign ranks as the obvious try.
    obvious: str = ""
    questions: tuple[str, ...] = ()
    bugs: tuple[str, ...] = ()

    @property
    def less_is_better(self) -> bool:
        return self.stars[0] > self.stars[-1]

    def judged(self, figure: float) -> float:
        """What is compared with `stars`."""
        return figure if self.aim is None else round(abs(figure - self.aim), 9)

    def merit(self, figure: float) -> float:
        """Larger for a better figure."""
        return -self.judged(figure) if self.less_is_better else self.judged(figure)

    def stars_for(self, figure: float, used: int = 0) -> int:
        """`used` counts tries or pieces."""
        value = self.judged(figure)
        met = sum(value <= each if self.less_is_better else value >= each for each in self.stars)
        return min(met, MOST_STARS - 1) if self.par is not None and used > self.par else met


@dataclass(frozen=True, eq=False)
class Level:
    kind: str
    maze: Maze
    stages: list[Stage]
    # What its stars are kept under, and where the first release kept them if that differs.
    key: str
    earlier_key: str = ""
    # An exercise beside the main path.
    optional: bool = False

    @property
    def name(self) -> str:
        return self.maze.name


class Score(NamedTuple):
    """What a stage earned, with all that is needed to work that out again."""

    stars: int
    figure: float
    solution: dict[str, Any]
