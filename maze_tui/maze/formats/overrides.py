"""What the user can say about a file."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from maze_tui.base.errors import InputError, unknown
from maze_tui.maze.formats.symbol_grid import BLANK, COLUMN_FIRST, ROW_FIRST
from maze_tui.maze.grid import KINDS, Cell

type Legend = Mapping[str, str]
ORDERS = ROW_FIRST, COLUMN_FIRST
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
    # How the file writes a cell: one of ORDERS.
    pairs: str | None = None

    def flags(self) -> list[str]:
        """All but the rules, as words of a command."""
        values = {"maze": self.maze, "legend": self.legend and spell_legend(self.legend)}
        values |= {"pairs": self.pairs, "start": self.start and "{},{}".format(*self.start)}
        values |= {"goal": self.goal and "{},{}".format(*self.goal)}
        words = []
        for name, value in values.items():
            if value:
                words += (
                    [f"--{name}={value}"] if str(value)[0] == "-" else [f"--{name}", str(value)]
                )
        return words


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


def symbol_name(symbol: str) -> str:
    return _NAMES.get(symbol, symbol)


def spell_legend(legend: Legend) -> str:
    """It does not begin with a dash if it need not, since that would look like an option."""
    symbols = sorted(legend, key=lambda symbol: symbol.startswith("-"))
    return ",".join(f"{symbol_name(s)}={legend[s]}" for s in symbols)


def parse_order(text: str | None) -> str | None:
    order = text and text.lower().replace(" ", "")
    if order and order not in ORDERS:
        raise InputError(f"pairs are written {' or '.join(ORDERS)}, not {text!r}")
    return order
