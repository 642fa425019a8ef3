"""What a move pays and how the world pushes the agent about."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from maze_tui.base.errors import InputError
from maze_tui.base.options import Option, by_name, find_option

REWARD_BOUNDS, NOISE_BOUNDS = (-1e12, 1e12), (0, 1e12)
REWARD_RULES = ("goal", "trap", "wall", "step")
_NOISE_HELP = "Standard deviation of normal noise on the {} reward."

EXIT = Option(
    "exit",
    "Exit",
    "Whether the agent stands in a goal or trap, and is paid by its next move.",
    words=("false", "true"),
)
RULE_OPTIONS = by_name(
    Option("goal", "Goal", "Reward for reaching a goal.", REWARD_BOUNDS),
    Option("trap", "Trap", "Reward for entering a trap.", REWARD_BOUNDS),
    Option("wall", "Wall", "Reward for bumping into a wall or the edge.", REWARD_BOUNDS),
    Option("step", "Step", "Reward for any other move.", REWARD_BOUNDS),
    Option(
        "on_trap",
        "On a trap",
        "End the episode, pass through, or restart from the episode's start.",
        words=("end", "pass", "restart"),
    ),
    EXIT,
    Option("slip", "Slip", "Chance of moving sideways instead, half to each side.", (0, 1)),
    *(
        Option(
            f"{name}_noise", f"{name.capitalize()} noise", _NOISE_HELP.format(name), NOISE_BOUNDS
        )
        for name in REWARD_RULES
    ),
)
WIND = Option(
    "wind", "Wind", "Cells of lift for each column, such as 0 1 2 0.", (-9, 9), whole=True
)
ALL_RULES = RULE_OPTIONS | {"wind": WIND}
TILE_KIND = Option("kind", "Kind", "What the tile acts as.", words=("floor", "goal", "trap"))
TILE_REWARD = Option("reward", "Reward", "What entering the tile pays.", REWARD_BOUNDS)
TILE_NOISE = Option("noise", "Noise", _NOISE_HELP.format("tile's"), NOISE_BOUNDS)


@dataclass(frozen=True)
class Rules:
    """The defaults are the paper's."""

    goal: float = 10.0
    trap: float = -5.0
    wall: float = -1.0
    step: float = 0.0
    on_trap: str = "end"
    slip: float = 0.0
    wind: tuple[int, ...] = ()
    goal_noise: float = 0.0
    trap_noise: float = 0.0
    wall_noise: float = 0.0
    step_noise: float = 0.0
    exit: bool = False

    def changed(self, options: Mapping[str, object]) -> Rules:
        return replace(self, **checked_rules(options))


def parse_rules(texts: Iterable[str]) -> dict[str, object]:
    """From texts such as `slip=0.2`. Of two for one rule, the later counts."""
    rules: dict[str, object] = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"a rule is written like slip=0.2, not {text[:40]!r}")
        rules |= checked_rules({name: value})
    return rules


def checked_rules(given: Mapping[str, object]) -> dict[str, Any]:
    options = {find_option(ALL_RULES, name, "rule"): value for name, value in given.items()}
    return {option.name: _parse_rule(option, value) for option, value in options.items()}


def _parse_rule(option: Option, value: object) -> object:
    if option is EXIT:
        return EXIT.parse(str(value)) == "true"
    return parse_wind(value) if option is WIND else option.parse(value)


def spell_rule(value: object) -> str:
    """As `--rule` takes it."""
    if isinstance(value, tuple):
        return " ".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value).removesuffix(".0")


def parse_wind(value: object) -> tuple[int, ...]:
    """From a list, or from text such as `0 1 2 0`."""
    lifts = value.replace(",", " ").split() if isinstance(value, str) else value
    if not isinstance(lifts, list | tuple):
        raise InputError("wind must be a list with one whole number for each column")
    return tuple(WIND.parse(lift) for lift in lifts)


@dataclass(frozen=True)
class Tile:
    """A maze's own symbol: a floor, goal or trap with a reward of its own."""

    symbol: str
    kind: str
    reward: float
    noise: float = 0.0

    @classmethod
    def checked(cls, symbol: str, kind: object, reward: object, noise: object = 0) -> Tile:
        if len(symbol) != 1 or symbol in '.#SGT "\\' or not symbol.isprintable():
            raise InputError(f"a tile needs one character of its own, which {symbol!r} is not")
        return cls(
            symbol, TILE_KIND.parse(kind), TILE_REWARD.parse(reward), TILE_NOISE.parse(noise)
        )
