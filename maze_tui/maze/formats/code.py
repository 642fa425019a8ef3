"""Finding the mazes among a script's or a JSON file's values, and what it says about each."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from maze_tui.base.errors import InputError
from maze_tui.maze.formats.cell_objects import grid_of_objects
from maze_tui.maze.formats.layouts import find_grid
from maze_tui.maze.formats.literals import Named, values_in_code, values_in_json
from maze_tui.maze.formats.stated import kind_named, stated_by, words_of
from maze_tui.maze.formats.symbol_grid import BLANK, MISSING, FileError, SymbolGrid, tidy

_LOOKS_LIKE_CODE = re.compile(
    r"(?m)^[ \t]*([\w.:<>\[\] ]+=[\w. ]*)?([\[({]|\"{3}|'{3}|[\"'][^\"'\n]{2,}[\"'],?\s*$)"
)
IS_A_SCRIPT = re.compile(
    r"(?m)^[ \t]*(def \w|class \w|import \w|from \w.* import|print\(|\w+ *= *\()"
)
# Lists of these look like grids, and are not.
_OTHER_DATA = {"directions", "dirs", "moves", "actions", "deltas", "offsets", "colors", "colours"}
_OTHER_DATA |= {"visited", "seen", "solution", "sol", "path", "q", "policy", "expected", "help"}
MOST_SYMBOLS = 16


def grids_in_code(text: str, first_line: int = 1) -> list[SymbolGrid]:
    """None at all if it is not code."""
    head = text[:8000]
    if not (_LOOKS_LIKE_CODE.search(head) or IS_A_SCRIPT.search(head)):
        return []
    values = [
        each._replace(line=each.line + first_line - 1)
        for each in values_in_json(text) or values_in_code(text)
    ]
    found = _grids_among(values)
    for index, (named, grid) in enumerate(found):
        until = found[index + 1][0].line if index + 1 < len(found) else np.inf
        _describe(grid, _about(named, until, values, is_alone=len(found) == 1), text)
        grid.name = named.name
    if not found and (IS_A_SCRIPT.search(head) or re.match(r'\s*\{\s*"', head)):
        raise FileError(
            "no whole grid is written out in it, and a file is never run. If the maze is made by "
            "code, or is a list of obstacles, print it as rows of # and . and open that."
        )
    return [grid for _, grid in found]


def _grids_among(values: Sequence[Named]) -> list[tuple[Named, SymbolGrid]]:
    found: dict[int, tuple[Named, SymbolGrid]] = {}
    failure = None
    for named in values:
        is_other = _OTHER_DATA.intersection(words_of(named.name)) or id(named.value) in found
        try:
            if not is_other and (
                grid := _grid_of(named, is_whole=named is values[-1] and not found)
            ):
                found[id(named.value)] = named, grid
        except InputError as error:
            failure = failure or error
    if failure and not found:
        raise failure
    largest = max((grid.codes.size for _, grid in found.values()), default=0)
    return [pair for pair in found.values() if pair[1].codes.size >= min(9, largest)]


def _grid_of(named: Named, is_whole: bool) -> SymbolGrid | None:
    """With `is_whole` there is nothing else, so even a very small one counts."""
    rows, grid = named.value, None
    if isinstance(rows, str) and "\n" in rows.strip():
        with suppress(FileError):
            grid = find_grid(rows, named.line, titles=False)
    elif isinstance(rows, list) and rows:
        if of_objects := grid_of_objects(rows):
            return of_objects
        grid = _grid_of_rows(rows, named, is_whole)
    return grid if grid and 1 < len(grid.counts()) <= MOST_SYMBOLS else None


def _grid_of_rows(rows: list[Any], named: Named, is_whole: bool) -> SymbolGrid | None:
    rows = [row[0] if isinstance(row, list) and len(row) == 1 else row for row in rows]
    if all(isinstance(row, str) for row in rows):
        symbols = set("".join(rows))
        is_prose = len({*filter(str.isalpha, symbols)}) > 7 or max(map(len, rows)) < 2
        is_ragged = len({*map(len, rows)}) > 1 and not symbols & set("#%*█|")
        if is_prose or (len(rows) < 2 and not is_whole) or (is_ragged and not is_whole):
            return None
        grid = find_grid("\n".join(rows), named.line + 1, titles=False)
    elif all(isinstance(row, list) and row for row in rows) and (len(rows) > 1 or is_whole):
        is_pairs = {*map(len, rows)} == {2} and (len(rows) != 2 or kind_named(named.name))
        if (is_pairs and named.name) or not all(isinstance(r[0], int | float | str) for r in rows):
            return None
        grid = _table(rows, named.line)
    else:
        return None
    # The parsers do not say on which line each row stands.
    grid.layout, grid.has_lines = "as a list", False
    return grid


def _table(rows: list[list[Any]], line: int) -> SymbolGrid:
    try:
        grid = SymbolGrid.of(rows, range(line + 1, line + 1 + len(rows)))
    except TypeError:
        raise FileError("this list mixes cells with further lists", line) from None
    if None in grid.symbols:
        raise FileError("this list has cells that are worked out by code, which is never run", line)
    if (short := grid.holds(MISSING)).any():
        lengths = np.array([len(row) for row in rows])
        if lengths.min() < lengths.max():
            raise FileError(f"row {lengths.argmin()} of this list is shorter than others", line)
    grid.respell([tidy(str(each)) or (BLANK if short.any() else each) for each in grid.symbols])
    return grid


def _about(grid: Named, until: float, values: Sequence[Named], is_alone: bool) -> list[Named]:
    """The values that may be about this grid, the likeliest first."""
    if grid.scope:
        own = [each for each in values if each.scope == grid.scope]
    else:
        own = [each for each in values if grid.line <= each.line < until]
    number = re.findall(r"\d+", grid.name)
    numbered = [each for each in values if number and re.findall(r"\d+", each.name) == number]
    kinds = [kind_named(each.name) for each in values]
    shared = [
        each
        for each, kind in zip(values, kinds, strict=True)
        if kind and (is_alone or (kinds.count(kind) == 1 and not (each.scope and grid.scope)))
    ]
    return [*numbered, *own, *shared]


def _describe(grid: SymbolGrid, values: Sequence[Named], text: str) -> None:
    code = text if len(text) < 20_000 else text[:10_000] + text[-10_000:]
    by_x_first, by_y_first = (
        re.search(rf"\[n?{a}(\]\[|, *)n?{b}\]", code) for a, b in ("xy", "yx")
    )
    # A bare pair is (row, col), as an index is, unless the file thinks in x and y.
    doubtful = bool(by_y_first or re.search(r'"(width|height)"', code))
    stated = stated_by(((each.name, each.value) for each in values), bool(by_x_first), doubtful)
    grid.stated = stated if stated.cells else grid.stated
    counts, meanings = grid.counts(), {}
    for name, value, *_ in values:
        is_one_word = not {"x", "y", "row", "col", "r", "c", "i", "j"}.intersection(words_of(name))
        is_symbol = isinstance(value, str) or (type(value) is int and name.isupper())
        if is_one_word and is_symbol and (kind := kind_named(name)) and tidy(str(value)) in counts:
            meanings[tidy(str(value))] = kind
    grid.meanings = meanings
