"""The ladder of a duel's opponents, from the easiest to fool to the hardest."""

from collections.abc import Mapping
from typing import NamedTuple

from maze_tui.base.errors import unknown
from maze_tui.base.options import spelled_plainly
from maze_tui.engine.algorithm import built_in
from maze_tui.game.progress import Progress


class Opponent(NamedTuple):
    name: str
    options: Mapping[str, object]
    # The score that beats it.
    mark: int
    # How it learns, which the player is told first, and what follows, which the result tells.
    about: str
    weakness: str

    @property
    def title(self) -> str:
        return built_in(self.name).title

    @property
    def learning(self) -> dict[str, object]:
        return {"algorithm": self.name, **self.options}

    @property
    def key(self) -> str:
        """What a win against it is kept under."""
        return f"fooled {self.name}"


LADDER = (
    Opponent(
        "hasarsa",
        {"lambda": 0.5, "trace": "replacing", "theta": 0.01},
        850,
        "It adds a hunch, H, which creeps from 0 towards Q.",
        "Its hunch H stays near 0 for moves that it seldom makes, so they look better than they "
        "are. Even a wall with an easy way round sends it off to try them.",
    ),
    Opponent(
        "sarsa-lambda",
        {"lambda": 0.8, "trace": "replacing"},
        800,
        "It shares each surprise among all its recent moves.",
        "Its trace blames every recent move for a setback, the good ones too. A trap near the "
        "goal therefore makes it doubt much of its route.",
    ),
    Opponent(
        "q-learning",
        {},
        750,
        "It learns only about the move that it has just made.",
        "Bad news travels back only one cell on each visit. Seal a long passage at its far end, "
        "and it is still lost in the episodes that follow.",
    ),
    Opponent(
        "dyna-q",
        {"planning_steps": 10},
        450,
        "After each move it rehearses ten that it remembers.",
        "It rehearses moves at random, and few of them concern your piece. Seal a long passage "
        "at its far end, and it paces about in there until the news has spread.",
    ),
)


def opponent_named(name: str) -> Opponent:
    for each in LADDER:
        if spelled_plainly(each.name) == spelled_plainly(name):
            return each
    raise unknown("opponent", name, [each.name for each in LADDER])


def first_unbeaten(progress: Progress) -> Opponent:
    return next((each for each in LADDER if each.key not in progress.entries), LADDER[-1])
