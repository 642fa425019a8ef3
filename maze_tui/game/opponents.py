"""The ladder of opponents in a prize maze, from the weakest up."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from maze_tui.base.errors import unknown
from maze_tui.base.options import spelled_plainly
from maze_tui.engine.algorithm import Algorithm, built_in, bundled_file
from maze_tui.game.progress import Progress


class Opponent(NamedTuple):
    name: str
    about: str
    options: Mapping[str, object]
    has_a_model: bool = False

    @property
    def title(self) -> str:
        return built_in(self.name).title

    @property
    def learning(self) -> dict[str, object]:
        return {"algorithm": _studied(self.name) if self.has_a_model else self.name, **self.options}

    @property
    def key(self) -> str:
        """What a win against it is kept under."""
        return f"beat {self.name}"


LADDER = (
    Opponent(
        "q-learning",
        "Goes for the nearest prize, and often strays.",
        {"epsilon": 0.2, "alpha": 0.5},
    ),
    Opponent(
        "sarsa-lambda",
        "Sticks to an early prize, with no stray moves.",
        {"epsilon": 0, "alpha": 0.5},
    ),
    Opponent(
        "dyna-q",
        "Leaves a poor prize, and settles for a fair one.",
        {"epsilon": 0.05, "alpha": 1, "planning_steps": 1000, "hope": 25},
        has_a_model=True,
    ),
    Opponent(
        "prioritized-sweeping",
        "Hopes for a lot, and replans at every surprise.",
        {"epsilon": 0, "alpha": 1, "planning_steps": 5000, "hope": 36},
        has_a_model=True,
    ),
)


@cache
def _studied(name: str) -> Algorithm:
    return bundled_file(Path(__file__).parent / "studied" / f"{spelled_plainly(name)}.py")


def opponent_named(name: str) -> Opponent:
    for each in LADDER:
        if spelled_plainly(each.name) == spelled_plainly(name):
            return each
    raise unknown("opponent", name, [each.name for each in LADDER])


def first_unbeaten(progress: Progress) -> Opponent:
    return next((each for each in LADDER if each.key not in progress.entries), LADDER[-1])
