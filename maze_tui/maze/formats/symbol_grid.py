"""A grid of symbols whose meaning is not yet known, and where each stood in its file."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Flags, Ints
from maze_tui.base.errors import InputError
from maze_tui.maze.grid import Cell, check_size

BLANK = " "
# What a row that stops short is filled with.
MISSING = ""
ROW_FIRST, COLUMN_FIRST = "row,col", "x,y"
NUMBER = re.compile(r"[-+]?\d+([.,]\d*)?([eE][-+]?\d+)?")


class Line(NamedTuple):
    number: int
    text: str


class FileError(InputError):
    """A fault at a place in a file, which `load_maze` completes with the file's name."""

    def __init__(
        self, cause: str, line: int | None = None, column: int = 1, cell: Cell | None = None
    ) -> None:
        super().__init__(cause)
        self.place = Place(line, column, cell)


class Place(NamedTuple):
    """In text, a line and a column. A list, an array or a picture has only cells."""

    line: int | None = None
    column: int = 1
    cell: Cell | None = None

    def __str__(self) -> str:
        if self.cell:
            return f", at cell {self.cell}"
        return f", line {self.line}, column {self.column}" if self.line else ""


class DoubtError(FileError):
    """Something that the file leaves open, and that only the user can settle."""

    # The one in doubt, if that is what it is about.
    symbol: str | None = None


class Meaning(NamedTuple):
    """What a file says of one symbol. `kind` is None where its `words` name no one kind."""

    kind: str | None
    words: str
    reward: float | None = None


class Stated(NamedTuple):
    """The cells that a file lists by kind, as (row, col) if its pairs are written in `order`."""

    cells: Mapping[str, Sequence[Cell]] = {}
    order: str = ROW_FIRST
    is_order_sure: bool = True
    source: str = "The file states"


@dataclass
class SymbolGrid:
    """`codes` index `symbols`. `lines` and `columns` give each row's and column's place."""

    codes: Ints
    symbols: list[str]
    lines: Sequence[int]
    columns: Sequence[int]
    layout: str = ""
    # Set where the structure alone tells the family.
    family: str | None = None
    has_thin_walls: bool = False
    notes: list[str] = field(default_factory=list)
    # What the file says beside the grid.
    stated: Stated = field(default_factory=Stated)
    legend: Mapping[str, Meaning] = field(default_factory=dict)
    # Whether it has code or data besides, which may give a start or a goal that was not read.
    has_unread_parts: bool = False
    # Why the user should see the grid before it opens, if there is a reason.
    doubt: str = ""
    has_lines: bool = True

    @classmethod
    def of_array(cls, codes: Ints, symbols: Sequence[str], layout: str) -> SymbolGrid:
        check_size(*codes.shape)
        lines, columns = (range(1, side + 1) for side in codes.shape)
        return cls(codes, list(symbols), lines, columns, layout, has_lines=False)

    @classmethod
    def of(
        cls, rows: Sequence[Sequence[str]], lines: Sequence[int], layout: str = ""
    ) -> SymbolGrid:
        width = max(map(len, rows), default=0)
        if not width:
            raise FileError("there is no grid in it")
        # A margin and a header may yet be cut off, so only what is far too large is refused here.
        if max(len(rows), width) > 1200:
            check_size(len(rows), width)
        code_of: defaultdict[str, int] = defaultdict(count().__next__)
        codes = np.full((len(rows), width), code_of[MISSING], np.int32)
        for index, row in enumerate(rows):
            codes[index, : len(row)] = np.fromiter(
                map(code_of.__getitem__, row), np.int32, len(row)
            )
        return cls(codes, list(code_of), lines, range(1, width + 1), layout)

    def counts(self) -> dict[str, int]:
        """How often each symbol occurs, but for the ends of short rows."""
        found = np.bincount(self.codes.ravel(), minlength=len(self.symbols)).tolist()
        return {symbol: n for symbol, n in zip(self.symbols, found, strict=True) if n and symbol}

    def holds(self, *symbols: str) -> Flags:
        return np.array([each in symbols for each in self.symbols])[self.codes]

    def respell(self, spelled: Sequence[str]) -> None:
        """Give each symbol another spelling, merging those that come out the same."""
        code_of: defaultdict[str, int] = defaultdict(count().__next__)
        self.codes = np.array([code_of[each] for each in spelled], np.int32)[self.codes]
        self.symbols = list(code_of)

    def keep(self, rows: Ints | slice = slice(None), cols: Ints | slice = slice(None)) -> None:
        self.codes = self.codes[rows][:, cols]
        self.lines = np.array(self.lines)[rows].tolist()
        self.columns = np.array(self.columns)[cols].tolist()

    def first(self, *symbols: str) -> Cell:
        return divmod(int(self.holds(*symbols).argmax()), len(self.columns))

    def place(self, cell: Cell) -> Place:
        if not self.has_lines:
            return Place(cell=cell)
        return Place(self.lines[cell[0]], self.columns[cell[1]])


# A file's grids with their names, if any. Only the one that is opened is built.
type NamedGrids = list[tuple[str, Callable[[], SymbolGrid]]]


def tidy(symbol: str) -> str:
    """One spelling for a field: 1, 1.0, 1e+00 and True are the same."""
    word = symbol.strip()
    word = {"true": "1", "false": "0"}.get(word.lower(), word).replace("\N{MINUS SIGN}", "-")
    if NUMBER.fullmatch(word):
        return f"{float(word.replace(',', '.')) + 0.0:g}"
    return word or (symbol and BLANK)
