"""What the user can say about a file, and the error that asks them to."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from maze_tui.base.errors import InputError, unknown
from maze_tui.base.shell import command_line
from maze_tui.maze.formats.symbol_grid import BLANK, FileError, Place
from maze_tui.maze.grid import KINDS, Cell, Maze

Legend = Mapping[str, str]
MOST_CHOICES_SPELLED = 8
# Symbols that a legend gives by name. No quoting gets the last two through both cmd and PowerShell.
_NAMES = {BLANK: "space", '"': "quote", "`": "backtick"}
_NAMED = {name: symbol for symbol, name in _NAMES.items()}


class Overrides(NamedTuple):
    legend: Legend | None = None
    start: Cell | None = None
    goal: Cell | None = None
    rules: Mapping[str, object] | None = None
    # Which of the file's mazes, by its name or its number from 1.
    maze: str | None = None

    def updated(self, other: Overrides) -> Overrides:
        return Overrides._make(new or old for old, new in zip(self, other, strict=True))

    def flags(self) -> list[str]:
        """All but the rules, as words of a command."""
        values = {"maze": self.maze, "legend": self.legend and spell_legend(self.legend)}
        values |= {"start": self.start and "{},{}".format(*self.start)}
        values |= {"goal": self.goal and "{},{}".format(*self.goal)}
        words = []
        for name, value in values.items():
            if value:
                words += (
                    [f"--{name}={value}"] if str(value)[0] == "-" else [f"--{name}", str(value)]
                )
        return words


class Choice(NamedTuple):
    overrides: Overrides
    # None if the choice leads to a further question.
    maze: Maze | None


class AmbiguousError(FileError):
    """The file can be read in several ways, or in none that is certain.

    `symbols` has a first guess at each, if it is their meaning that is in doubt.
    """

    def __init__(
        self,
        cause: str,
        place: Place,
        choices: Sequence[Choice],
        symbols: Legend | None = None,
    ) -> None:
        self.choices, self.symbols = choices, symbols or {}
        spelled = [command_line(each.overrides.flags()) for each in choices[:MOST_CHOICES_SPELLED]]
        self._advice = f" Choose with: {' or '.join(spelled)}"
        if len(choices) == 1:
            self._advice = f" If this reading is right, add: {spelled[0]}"
        elif not choices:
            self._advice = (
                " No reading that was tried can be solved. With --legend SYMBOL=KIND, say which "
                "symbols are floor, wall, start, goal or trap."
            )
        super().__init__(f"{cause}.{self._advice}", *place)

    @property
    def without_advice(self) -> str:
        return str(self).removesuffix(self._advice)


def parse_legend(text: str) -> dict[str, str]:
    """From text such as `X=wall,o=floor`. A blank is written `space`."""
    entries = list(re.finditer(r"(.+?)=\s*(\w+)\s*(?:[,;]|$)", text))
    if not entries or entries[-1].end() < len(text.rstrip()):
        raise InputError(f'a legend is written like "X=wall,o=floor", not {text!r}')
    legend = {}
    for entry in entries:
        symbol, kind = entry[1].strip() or BLANK, entry[2].lower()
        if kind not in KINDS:
            raise unknown("kind of cell", kind, KINDS)
        legend[_NAMED.get(symbol.lower(), symbol)] = kind
    return legend


def spell_legend(legend: Legend) -> str:
    """It does not begin with a dash if it need not, since that would look like an option."""
    symbols = sorted(legend, key=lambda symbol: symbol.startswith("-"))
    return ",".join(f"{_NAMES.get(s, s[:20])}={legend[s]}" for s in symbols)
