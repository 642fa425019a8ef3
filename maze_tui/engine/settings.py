"""The learning options: their meaning, limits and defaults."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from maze_tui import algorithms
from maze_tui.base.errors import InputError
from maze_tui.base.options import Option, by_name, find_option, spelled_plainly
from maze_tui.base.text import amount
from maze_tui.engine.algorithm import (
    AGENT_EPISODES,
    Algorithm,
    built_in,
    built_ins,
    loaded,
    names_a_file,
)
from maze_tui.engine.kinds import Kind
from maze_tui.maze.fixed_policy import FixedPolicy
from maze_tui.maze.generate import SEED
from maze_tui.maze.grid import GOAL, Maze
from maze_tui.maze.mdp import mdp_of, shortest_path
from maze_tui.maze.rules import REWARD_BOUNDS
from maze_tui.maze.search import moves_to

ALGORITHM = Option("algorithm", "Algorithm", "The learning rule.", words=algorithms.NAMES)
AVERAGE = "average"
# Those of every algorithm. Each algorithm's file declares any others.
COMMON_OPTIONS = by_name(
    ALGORITHM,
    Option(
        "epsilon",
        "ε explore",
        "Chance of a random move instead of the best one.",
        (0, 1),
        symbol="ε",
    ),
    Option(
        "alpha",
        "α step size",
        "How far each update moves Q towards its target; average is 1 over the pair's updates.",
        (0, 1),
        words=(AVERAGE,),
        symbol="α",
    ),
    Option("gamma", "γ discount", "What a reward is worth one move earlier.", (0, 1), symbol="γ"),
    Option("epsilon_decay", "ε decay", "ε is multiplied by this after each episode.", (0, 1)),
    Option("min_epsilon", "Least ε", "ε decays no lower than this.", (0, 1)),
    Option("alpha_decay", "α decay", "α is multiplied by this after each episode.", (0, 1)),
    Option("max_steps", "Max steps", "Steps after which an episode is cut.", (1, 1e12), whole=True),
    Option(
        "initial_q",
        "Initial Q",
        "The value that Q starts at; random gives small seeded values.",
        REWARD_BOUNDS,
        words=("random",),
        fixed_at_start=True,
    ),
    SEED,
)
# Each of these matters only to code that has this trait.
_NEEDED_TRAITS = dict.fromkeys(("epsilon", "epsilon_decay", "min_epsilon"), "epsilon")
_NEEDED_TRAITS |= {"alpha": "alpha", "alpha_decay": "alpha", "initial_q": "Q"}
# Its value is a grid, so it is in no form and has a flag of its own.
FIXED_POLICY = Option("policy", "Policy", "Follow this fixed policy, a grid of ^ > v < and ?.")


@dataclass(frozen=True)
class Settings:
    """Checked options. An algorithm's own are attributes too, with `lam` for `lambda`."""

    algorithm: str = algorithms.DEFAULT
    epsilon: float = 0.2
    alpha: float | str = 0.1
    gamma: float = 0.9
    epsilon_decay: float = 1.0
    max_steps: int = 1000
    initial_q: float | str = 0.0
    seed: int = 0
    # The values given for algorithms' own options. They outlast a change of algorithm.
    given: Mapping[str, Any] = field(default_factory=dict)
    # The user's algorithms that `algorithm` may name.
    users_algorithms: tuple[Algorithm, ...] = field(default=(), repr=False)
    min_epsilon: float = 0.0
    alpha_decay: float = 1.0
    # One that the agent follows in place of its own.
    fixed_policy: FixedPolicy | None = None

    @classmethod
    def for_maze(cls, maze: Maze, options: Mapping[str, object] | None = None) -> "Settings":
        """An option beats the maze's file, which beats what is derived from the maze."""
        options = options or {}
        return cls().knowing(*options.values()).on_maze(maze).changed(options)

    def on_maze(self, maze: Maze) -> "Settings":
        settings = self.knowing(*maze.learning.values()).changed(derived_options(maze))
        for name, value in maze.learning.items():
            try:
                settings = settings.changed({name: value})
            except InputError as error:
                raise InputError(f"{maze.places.get(name, maze.name)}: {error}") from None
        return settings

    def knowing(self, *values: object) -> "Settings":
        """With those of the values that are the user's algorithms, in place of any namesakes."""
        new = {each.name: each for each in values if isinstance(each, Algorithm) and each.is_users}
        for algorithm in new.values():
            for name in algorithm.options.keys() & COMMON_OPTIONS.keys():
                raise InputError(f"{algorithm.name}: every algorithm has the option {name} already")
        known = {each.name: each for each in self.users_algorithms} | new
        return replace(self, users_algorithms=tuple(known.values())) if new else self

    def changed(self, options: Mapping[str, object]) -> "Settings":
        settings = self.knowing(*options.values())
        # The algorithm comes first, since it says what its own options may be.
        for name in sorted(options, key=lambda name: spelled_plainly(name) != "algorithm"):
            option, value = settings.option(name), options[name]
            if value is None:
                continue
            changes: dict[str, Any]
            if option is FIXED_POLICY:
                changes = {"fixed_policy": FixedPolicy.parse(value)}
            elif option.name == "algorithm":
                changes = {"algorithm": settings._algorithm_name(value)}
            elif option.name in COMMON_OPTIONS:
                changes = {option.name: option.parse(value)}
            else:
                changes = {"given": {**settings.given, option.name: option.parse(value)}}
            settings = replace(settings, **changes)
        return settings

    def _algorithm_name(self, value: object) -> str:
        name = value.name if isinstance(value, Algorithm) else value
        if isinstance(name, str) and name in self.known_algorithms:
            return name
        if names_a_file(name):
            raise InputError(f"a file cannot have code run. To use {name}, give --algorithm {name}")
        return str(ALGORITHM.parse(name))

    def lasting(self, episodes: int | None) -> "Settings":
        """The user's own loop is told how long to run, unless an option has said."""
        name = AGENT_EPISODES.name
        if not (episodes and self.method.options.get(name) is AGENT_EPISODES) or name in self.given:
            return self
        return self.changed({name: min(episodes, 10**9)})

    def with_later_seed(self, offset: int) -> "Settings":
        return replace(self, seed=(self.seed + offset) % 2**32)

    @property
    def known_algorithms(self) -> dict[str, Algorithm]:
        return built_ins() | {each.name: each for each in self.users_algorithms}

    @property
    def method(self) -> Algorithm:
        own = (each for each in self.users_algorithms if each.name == self.algorithm)
        return next(own, None) or built_in(self.algorithm)

    @property
    def code(self) -> Algorithm:
        """The algorithm as it is run."""
        return self.method.following_a_policy if self.fixed_policy else self.method

    @property
    def kind(self) -> Kind:
        return self.method.kind

    @property
    def declared(self) -> dict[str, Option]:
        """Every option that can be given, whether or not the present algorithm uses it."""
        return _declared(self.users_algorithms, self.method)

    def option(self, name: str) -> Option:
        known = {FIXED_POLICY.name: FIXED_POLICY} | self.declared
        return find_option(known, "lambda" if name == "lam" else name)

    def uses(self, name: str) -> bool:
        code = self.code
        if name not in COMMON_OPTIONS:
            return name in code.options
        has_trait = name not in _NEEDED_TRAITS or _NEEDED_TRAITS[name] in code.traits
        return has_trait and name not in code.kind.unused_options

    @property
    def first_alpha(self) -> float:
        return 1.0 if isinstance(self.alpha, str) else float(self.alpha)

    def needs_new_run(self, options: Mapping[str, object]) -> bool:
        """Whether these cannot take effect in the middle of a run."""
        after = self.changed(options)
        if not (self.kind.is_live and after.kind.is_live):
            return after != self
        before, asked = self.options(), after.options()
        fixed = (name for name, option in self.declared.items() if option.fixed_at_start)
        return self.kind is not after.kind or any(before[name] != asked[name] for name in fixed)

    def options(self) -> dict[str, Any]:
        """The inverse of `changed`."""
        options = {
            name: getattr(self, name)
            if name in COMMON_OPTIONS
            else option.parse(self.given.get(name, option.default))
            for name, option in self.declared.items()
        }
        return options | ({FIXED_POLICY.name: self.fixed_policy} if self.fixed_policy else {})

    def with_code(self) -> dict[str, Any]:
        """The options, with the user's algorithm itself in place of its name."""
        return self.options() | ({"algorithm": self.method} if self.method.is_users else {})

    def resolved(self) -> dict[str, Any]:
        """The options, with the number that each `auto` stands for."""
        options = self.options()
        automatic = ((n, o.auto) for n, o in self.declared.items() if options[n] == "auto")
        return options | {name: auto(options) for name, auto in automatic if auto}

    def __getattr__(self, name: str) -> Any:
        name = "lambda" if name == "lam" else name
        if name.startswith("_") or name not in self.declared:
            raise AttributeError(name)
        return self.options()[name]

    def __eq__(self, other: object) -> bool:
        same_code = isinstance(other, Settings) and self.method.digest == other.method.digest
        return self is other or (same_code and self.options() == other.options())  # type: ignore[attr-defined]

    def __hash__(self) -> int:
        return hash((self.algorithm, self.seed))

    def __str__(self) -> str:
        values = self.resolved()
        used = [option for option in self.declared.values() if self.uses(option.name)]
        labels = {option.name: option.symbol for option in used if option.symbol}
        if self.method.is_users and self.kind.is_live:
            labels |= {o.name: o.symbol or o.name for o in self.method.options.values() if o.bounds}
        return " ".join(f"{label} {spelled(values[name])}" for name, label in labels.items())


@lru_cache(maxsize=64)
def _declared(users_algorithms: tuple[Algorithm, ...], chosen: Algorithm) -> dict[str, Option]:
    known = built_ins() | {each.name: each for each in users_algorithms}
    own = {n: o for each in (*known.values(), chosen) for n, o in each.options.items()}
    rates = {name: COMMON_OPTIONS[name] for name in ("algorithm", "epsilon", "alpha", "gamma")}
    return rates | own | COMMON_OPTIONS | {"algorithm": replace(ALGORITHM, words=tuple(known))}


def spelled(value: object) -> str:
    if isinstance(value, Algorithm):
        return value.name
    if isinstance(value, FixedPolicy):
        return value.path.name if value.path else "fixed"
    return amount(value) if isinstance(value, float | int) else str(value)


def with_code_loaded(options: Mapping[str, object]) -> dict[str, object]:
    """Options that the user gave, which may name the file of an algorithm or of a policy."""
    named = {"algorithm" if name == "agent" else name: v for name, v in options.items()}
    if "algorithm" in named:
        named["algorithm"] = loaded(named["algorithm"])
    is_taken = FIXED_POLICY.name in getattr(named.get("algorithm"), "options", ())
    if named.get(FIXED_POLICY.name) and not is_taken:
        named[FIXED_POLICY.name] = FixedPolicy.given(named[FIXED_POLICY.name])
    return named


def derived_options(maze: Maze) -> dict[str, float]:
    """A γ under which the best prize is worth going for from any start, and time to find it."""
    mdp, moves = mdp_of(maze), _farthest_start(maze)
    loss = _loss_over(moves)
    # Costs on the way come before the prize, which has to outweigh them.
    mud = any(tile.kind != "goal" and tile.reward < maze.rules.step for tile in maze.tiles)
    crosses_traps = maze.rules.on_trap == "pass" and maze.starts and not shortest_path(maze)
    if mdp.slip or mud or crosses_traps:
        loss = min(loss, 0.1 / moves)
    prizes = np.unique(maze.entry_rewards[maze.kinds == GOAL])
    if len(prizes) > 1 and prizes[-2] > 0:
        richest = (maze.kinds == GOAL) & (maze.entry_rewards == prizes[-1])
        to_richest = moves_to(richest, mdp.lands, maze.standable)[mdp.starts]
        margin = math.log(prizes[-1] / prizes[-2]) / 2
        loss = min(loss, max(1e-6, margin / max(moves, to_richest.max(initial=1))))
    return {"gamma": _rounded(loss), "max_steps": max(100, 10 * int((mdp.to_goal > 0).sum()))}


def gamma_by_distance(maze: Maze) -> float:
    """The derived γ of a maze with no costs on the way and one size of prize."""
    return _rounded(_loss_over(_farthest_start(maze)))


def _farthest_start(maze: Maze) -> int:
    mdp = mdp_of(maze)
    return max(1, int(mdp.to_goal[mdp.starts].max(initial=1)))


def _loss_over(moves: int) -> float:
    """A 1 − γ that leaves about 8% of a prize so many moves away."""
    return min(0.2, 2.5 / moves)


def _rounded(loss: float) -> float:
    return round(1 - loss, 1 - math.floor(math.log10(loss)))
