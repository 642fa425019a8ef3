"""Mazes that give each cell's four walls, as the bits north 1, east 2, south 4 and west 8."""

import re
from dataclasses import replace
from itertools import permutations

import numpy as np

from maze_tui.base.arrays import Ints
from maze_tui.maze.formats.coordinates import in_order
from maze_tui.maze.formats.symbol_grid import BLANK, COLUMN_FIRST, FileError, Stated, SymbolGrid
from maze_tui.maze.formats.thin_walls import with_walls_as_cells
from maze_tui.maze.grid import check_size

_PYAMAZE_HEADER = re.compile(r"(?i)\W*cell((?:\W+[NESW]){4})\W*")
_DIGITS_ONLY = str.maketrans('"(),;', "     ")
# Some files have a bit for each opening, or index their cells by [x, y], or order the bits anew.
_USUAL, *_OTHER_ORDERS = permutations(range(4))
_FORMS = [(_USUAL, False), (_USUAL, True), *((order, False) for order in _OTHER_ORDERS)]


def from_wall_bits(bits: Ints, layout: str = "") -> SymbolGrid:
    """The border shows whether a bit is a wall or an opening."""
    check_size(2 * len(bits) + 1, 2 * bits.shape[1] + 1)
    north, east, south, west = _sides(bits if _closed_share(bits) >= 0.5 else 15 - bits)
    walls = np.ones((2 * len(bits) + 1, 2 * bits.shape[1] + 1), np.int32)
    walls[1::2, 1::2] = 0
    walls[:-1:2, 1::2], walls[-1, 1::2] = north, south[-1]
    walls[1::2, :-1:2], walls[1::2, -1] = west, east[:, -1]
    # A wall that only one of its two cells has still stands.
    walls[2::2, 1::2] |= south
    walls[1::2, 2::2] |= east
    return with_walls_as_cells(SymbolGrid.of_array(walls, [BLANK, "#"], layout))


def _sides(bits: Ints) -> list[Ints]:
    return [bits >> side & 1 for side in range(4)]


def _closed_share(bits: Ints) -> float:
    north, east, south, west = _sides(bits)
    return float(np.concatenate([north[0], east[:, -1], south[-1], west[:, 0]]).mean())


def _neighbours_agree(bits: Ints) -> bool:
    north, east, south, west = _sides(bits)
    return np.array_equal(south[:-1], north[1:]) and np.array_equal(east[:, :-1], west[:, 1:])


def as_wall_bits(grid: SymbolGrid) -> SymbolGrid | None:
    """A grid of hex digits or of numbers to 15 is such a maze if every wall is told alike twice."""
    counts = grid.counts()
    values = {
        s: int(s, 16 if len(s) == 1 else 10) for s in counts if re.fullmatch(r"\d\d?|[a-fA-F]", s)
    }
    if (
        len(values) < max(3, len(counts))
        or not 4 < max(values.values()) < 16
        or min(grid.codes.shape) < 2
    ):
        return None
    numbers = np.array([values.get(symbol, 0) for symbol in grid.symbols])[grid.codes]
    for order, is_by_x in _FORMS:
        recoded = sum((np.arange(16) >> bit & 1) << side for side, bit in enumerate(order))
        oriented = numbers.T if is_by_x else numbers
        if _neighbours_agree(np.take(recoded, oriented[:9, :9])):
            bits = np.take(recoded, oriented)
            if _neighbours_agree(bits) and abs(_closed_share(bits) - 0.5) >= 0.25:
                # Such files give the entry and the exit as x,y.
                stated = grid.stated
                if not (grid.layout or stated.is_order_sure):
                    stated = in_order(stated, COLUMN_FIRST)._replace(is_order_sure=True)
                found = from_wall_bits(bits, "a number for each cell's walls")
                return replace(found, stated=stated, has_unread_parts=grid.has_unread_parts)
    return None


def pyamaze_table(text: str) -> SymbolGrid | None:
    """Rows such as `"(1, 2)",1,0,0,1`, where 1 is open. It goes from the last cell to the first."""
    header, _, body = text.lstrip().replace("\r", "\n").partition("\n")
    if not (found := _PYAMAZE_HEADER.fullmatch(header[:80])):
        return None
    try:
        table = np.loadtxt(body.translate(_DIGITS_ONLY).splitlines() or ["?"], np.int32, ndmin=2)
        (rows, cols), sides = table[:, :2].max(axis=0), re.findall(r"\w", found[1].upper())
        is_open = sum((table[:, 2 + sides.index(s)] > 0) << n for n, s in enumerate("NESW"))
    except ValueError, IndexError:
        raise FileError("each row of pyamaze's table must be a cell and four numbers") from None
    if table[:, :2].min() < 1 or int(rows) * int(cols) != len(table):
        raise FileError(f"the table has {len(table):,} rows for {rows}×{cols} cells")
    bits = np.full((rows, cols), 15)
    bits[table[:, 0] - 1, table[:, 1] - 1] = 15 - is_open
    source = "The file has no start or goal, and pyamaze's defaults are"
    stated = Stated({"start": [(-1, -1)], "goal": [(0, 0)]}, source=source)
    return replace(from_wall_bits(bits, "pyamaze's table"), stated=stated)
