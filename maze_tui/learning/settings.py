"""The learning options: their meaning, limits and defaults."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from maze_tui.base.errors import InputError
from maze_tui.base.options import Option, by_name, find_option
from maze_tui.base.text import amount
from maze_tui.learning.algorithms import ALGORITHMS, Algorithm
from maze_tui.maze.generate import SEED
from maze_tui.maze.grid import Maze
from maze_tui.maze.rules import REWARD_BOUNDS
from maze_tui.maze.world import world_of

OPTIONS = by_name(
    Option("algorithm", "Algorithm", "The learning rule.", words=(*ALGORITHMS,)),
    Option("epsilon", "ε explore", "Chance of a random move instead of the best one.", (0, 1)),
    Option("alpha", "α step size", "How far each update moves Q towards its target.", (0, 1)),
    Option("gamma", "γ discount", "What a reward is worth one move earlier.", (0, 1)),
    Option("lambda", "λ trace decay", "How far back along the path each lesson reaches.", (0, 1)),
    Option(
        "trace",
        "Trace kind",
        "On a repeat visit a trace grows by 1, or is set back to 1.",
        words=("accumulating", "replacing"),
    ),
    Option(
        "beta",
        "β bonus",
        "Size of hasarsa's bonus for being near the goal; auto is 0.1·(1−γ).",
        (0, 1e12),
        words=("auto",),
    ),
    Option("theta", "θ H rate", "How fast hasarsa's heuristic H learns.", (0, 1)),
    Option("epsilon_decay", "ε decay", "ε is multiplied by this after each episode.", (0, 1)),
    Option("max_steps", "Max steps", "Steps after which an episode is cut.", (1, 1e12), whole=True),
    Option(
        "initial_q",
        "Initial Q",
        "The value that Q starts at; random gives small seeded values.",
        REWARD_BOUNDS,
        words=("random",),
    ),
    SEED,
)
# These two shape the start of a run, so they cannot change in the middle of one.
FIXED_AT_START = ("initial_q", "seed")


@dataclass(frozen=True)
class Settings:
    """Checked options. `lambda` is a Python keyword, so its field is `lam`."""

    algorithm: str = "hasarsa-map"
    epsilon: float = 0.2
    alpha: float = 0.1
    gamma: float = 0.9
    lam: float = 0.9
    trace: str = "accumulating"
    beta: float | str = "auto"
    theta: float = 0.1
    epsilon_decay: float = 1.0
    max_steps: int = 1000
    initial_q: float | str = 0.0
    seed: int = 0

    @classmethod
    def for_maze(cls, maze: Maze, options: Mapping[str, object] | None = None) -> "Settings":
        """An option beats the maze's file, which beats what is derived from the maze."""
        settings = cls().changed(derived_options(maze))
        for name, value in maze.learning.items():
            try:
                settings = settings.changed({name: value})
            except InputError as error:
                raise InputError(f"{maze.places.get(name, maze.name)}: {error}") from None
        return settings.changed(options or {})

    def changed(self, options: Mapping[str, object]) -> "Settings":
        fields = {}
        for name, value in options.items():
            option = learning_option(name)
            if value is not None:
                fields["lam" if option.name == "lambda" else option.name] = option.parse(value)
        return replace(self, **fields)

    def with_later_seed(self, offset: int) -> "Settings":
        return replace(self, seed=(self.seed + offset) % 2**32)

    def options(self) -> dict[str, Any]:
        """The inverse of `changed`."""
        return {"lambda" if name == "lam" else name: value for name, value in asdict(self).items()}

    def __str__(self) -> str:
        shown = {"ε": self.epsilon, "α": self.alpha, "γ": self.gamma}
        shown |= {"λ": self.lam} if self.method.traced else {}
        return " ".join(f"{letter} {amount(value)}" for letter, value in shown.items())

    @property
    def method(self) -> Algorithm:
        return ALGORITHMS[self.algorithm]

    @property
    def bonus_scale(self) -> float:
        """β. By default loitering for ever earns at most 0.1."""
        return 0.1 * (1 - self.gamma) if isinstance(self.beta, str) else self.beta


def learning_option(name: str) -> Option:
    return find_option(OPTIONS, "lambda" if name == "lam" else name)


def derived_options(maze: Maze) -> dict[str, float]:
    """A γ under which the farthest start still feels the goal, and time enough to find it."""
    world = world_of(maze)
    farthest = max(1, int(world.to_goal[world.starts].max(initial=1)))
    forgetting = min(0.2, 2.5 / farthest)
    gamma = round(1 - forgetting, 1 - math.floor(math.log10(forgetting)))
    return {"gamma": gamma, "max_steps": max(100, 10 * int((world.to_goal > 0).sum()))}
