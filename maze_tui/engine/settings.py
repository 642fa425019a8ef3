"""The learning options: their meaning, limits and defaults."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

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
from maze_tui.engine.derived import default_learner, derived_options
from maze_tui.engine.kinds import Kind
from maze_tui.maze.fixed_policy import FixedPolicy
from maze_tui.maze.generate import SEED
from maze_tui.maze.grid import Maze
from maze_tui.maze.rules import REWARD_BOUNDS, spell_rule

ALGORITHM = Option("algorithm", "Algorithm", "The learning rule.", words=algorithms.NAMES)
AVERAGE, RANDOM, DISTANCE = "average", "random", "distance"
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
        "Where Q starts; random is small and seeded, distance the prize discounted to each cell.",
        REWARD_BOUNDS,
        words=(RANDOM, DISTANCE),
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
    # For each option that the default learner has set, the value that a named algorithm would have.
    displaced: Mapping[str, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def for_maze(
        cls, maze: Maze, options: Mapping[str, object] | None = None, fallback: str | None = None
    ) -> Settings:
        """An option beats the maze's file, which beats what is derived from the maze.

        If neither names an algorithm, it is as if `fallback` were named. With no fallback, it is
        the default learner.
        """
        return cls().on_maze(maze, options or {}, fallback)

    def on_maze(
        self, maze: Maze, options: Mapping[str, object], fallback: str | None = None
    ) -> Settings:
        settings = self.knowing(*options.values(), *maze.learning.values())
        settings = settings.changed({"algorithm": fallback, **derived_options(maze)})
        if not (fallback or names_an_algorithm(options) or names_an_algorithm(maze.learning)):
            usual, chosen = settings.options(), default_learner(maze)
            settings = replace(settings.changed(chosen), displaced={n: usual[n] for n in chosen})
        for name, value in maze.learning.items():
            try:
                settings = settings.changed({name: value})
            except InputError as error:
                raise InputError(f"{maze.places.get(name, maze.name)}: {error}") from None
        return settings.changed(options)

    @property
    def is_default_learner(self) -> bool:
        """Whether the algorithm was chosen for the maze, because none was named."""
        return ALGORITHM.name in self.displaced

    def as_if_given(self, options: Mapping[str, object]) -> Settings:
        """Like `changed`, but naming an algorithm also undoes the default learner's settings."""
        undoes = self.is_default_learner and names_an_algorithm(options)
        return self.changed(self.displaced if undoes else {}).changed(options)

    def knowing(self, *values: object) -> Settings:
        """With those of the values that are the user's algorithms, in place of any namesakes."""
        new = {each.name: each for each in values if isinstance(each, Algorithm) and each.is_users}
        for algorithm in new.values():
            for name in algorithm.options.keys() & COMMON_OPTIONS.keys():
                raise InputError(f"{algorithm.name}: every algorithm has the option {name} already")
        known = {each.name: each for each in self.users_algorithms} | new
        return replace(self, users_algorithms=tuple(known.values())) if new else self

    def changed(self, options: Mapping[str, object]) -> Settings:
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
            displaced = {n: v for n, v in settings.displaced.items() if n != option.name}
            settings = replace(settings, displaced=displaced, **changes)
        return settings

    def _algorithm_name(self, value: object) -> str:
        name = value.name if isinstance(value, Algorithm) else value
        if isinstance(name, str) and name in self.known_algorithms:
            return name
        if names_a_file(name):
            raise InputError(f"a file cannot have code run. To use {name}, give --algorithm {name}")
        return str(ALGORITHM.parse(name))

    def lasting(self, episodes: int | None) -> Settings:
        """The user's own loop is told how long to run, unless an option has said."""
        name = AGENT_EPISODES.name
        if not (episodes and self.method.options.get(name) is AGENT_EPISODES) or name in self.given:
            return self
        return self.changed({name: min(episodes, 10**9)})

    def with_later_seed(self, offset: int) -> Settings:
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
        if code.has_own_rates and name in ("alpha", "gamma", "lambda", "epsilon"):
            return False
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

    def flags(self) -> list[str]:
        """Every option that it uses, as words of a command line."""
        values = self.options()
        used = filter(self.uses, self.declared)
        return [word for name in used for word in as_flag(name, values[name])]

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


def names_an_algorithm(options: Mapping[str, object]) -> bool:
    return any(spelled_plainly(n) == ALGORITHM.name and v is not None for n, v in options.items())


def as_flag(name: str, value: object) -> list[str]:
    """With every digit of a number, so that it is read back as the same one."""
    flag, text = f"--{name.replace('_', '-')}", spell_rule(value)
    return [f"{flag}={text}"] if text.startswith("-") else [flag, text]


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
