"""Cutting a grid free of empty margins and of a table's labels."""

import string

import numpy as np

from maze_tui.base.arrays import Flags, Ints
from maze_tui.maze.formats.symbol_grid import BLANK, MISSING, FileError, SymbolGrid

_FLOORS = set(".0OF-")


def trim(grid: SymbolGrid, separated: bool) -> None:
    """Cut off margins and drop empty rows, where they cannot be floor."""
    inked = ~grid.holds(BLANK, MISSING)
    rows, cols = np.flatnonzero(inked.any(axis=1)), np.flatnonzero(inked.any(axis=0))
    if not rows.size:
        raise FileError("there is no grid in it")
    span = slice(cols[0], cols[-1] + 1)
    has_other_floor = any(symbol.upper() in _FLOORS for symbol in grid.counts())
    if has_other_floor and not grid.holds(BLANK)[rows][:, span].any():
        grid.keep(rows, span)
        return
    # Blanks are floor. A row of them counts if it is written out to the full width.
    kept = inked.any(axis=1) | ~grid.holds(MISSING)[:, cols[-1]]
    if _is_walled(grid.codes[rows][:, span], inked[rows][:, span]):
        grid.keep(np.flatnonzero(kept[rows[0] : rows[-1] + 1]) + rows[0], span)
        return
    gaps = np.flatnonzero(~kept[rows[0] : rows[-1]]) + rows[0]
    double_spaced = len(gaps) > 1 and (np.diff(np.flatnonzero(kept)) == 2).all()
    if gaps.size and not separated and not double_spaced:
        raise _doubt("this empty line", grid.lines[gaps[0]])
    # A spreadsheet writes nothing past its last filled cell, so this is someone else's work.
    if separated and kept[rows[-1] + 1 :].any():
        raise _doubt("this empty row", grid.lines[int(np.flatnonzero(kept)[-1])])
    if separated and cols[-1] + 1 < inked.shape[1]:
        raise _doubt("this empty column", grid.lines[rows[0]], inked.shape[1])
    grid.keep(np.flatnonzero(kept))


def _doubt(what: str, line: int, column: int = 1) -> FileError:
    return FileError(
        f"{what} may be floor or padding. Delete it or fill it with dots.", line, column
    )


def _is_walled(codes: Ints, inked: Flags) -> bool:
    """Whether one symbol runs all the way round, but for a few gaps."""
    if min(codes.shape) < 3:
        return False
    edge = np.ones(codes.shape, bool)
    edge[1:-1, 1:-1] = False
    others = edge.sum() - np.bincount(codes[edge & inked], minlength=1).max()
    return bool(others <= max(2, edge.sum() // 12))


def drop_labels(grid: SymbolGrid) -> None:
    top, left = ([grid.symbols[code] for code in s] for s in (grid.codes[0], grid.codes[:, 0]))
    # Textbooks number the rows from the bottom, and the corner may name the axes.
    has_labels = counts_up(top[1:], 2) and (counts_up(left[1:], 2) or counts_up(left[:0:-1], 2))
    if has_labels and (top[0] == BLANK or len(top[0]) > 2):
        grid.keep(slice(1, None), slice(1, None))
        grid.notes.append("The first row and column are labels.")
    elif _are_labels(top, grid) and len(left) > 2:
        grid.keep(rows=slice(1, None))
        grid.notes.append("The first row is a header.")
    elif _are_labels(left, grid) and len(top) > 2:
        grid.keep(cols=slice(1, None))
        grid.notes.append("The first column is an index.")


def _are_labels(symbols: list[str], grid: SymbolGrid) -> bool:
    """As cells, 0, 1, 2 are a floor, a wall and a start, which a goal elsewhere may need."""
    counts = grid.counts()
    holds_the_start = len(symbols) == 3 and counts.get("2") == 1 and "3" in counts
    return counts_up(symbols, 3) and not holds_the_start


def counts_up(labels: list[str], fewest: int) -> bool:
    size = len(labels)
    series = (
        [*map(str, range(size))],
        [*map(str, range(1, size + 1))],
        [*string.ascii_uppercase[:size]],
    )
    return size >= fewest and labels in series
