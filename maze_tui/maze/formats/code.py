"""The mazes in JSON or in a program's source, and what it says about each."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from maze_tui.maze.formats.cell_objects import are_cell_objects, grid_of_objects
from maze_tui.maze.formats.coordinates import cell_of, empty_grid, kind_named, size_among, stated_by
from maze_tui.maze.formats.layouts import grid_of_text
from maze_tui.maze.formats.legends import entries_in, kind_described, legend_of, words_of
from maze_tui.maze.formats.literals import values_in_script
from maze_tui.maze.formats.symbol_grid import (
    BLANK,
    FileError,
    Meaning,
    NamedGrids,
    Stated,
    SymbolGrid,
    tidy,
)

IS_A_SCRIPT = re.compile(r"(?m)^[ \t]*(def \w|class \w|import \w|from \w.* import|print\()")
_LOOKS_LIKE_CODE = re.compile(
    r"(?m)^[ \t]*([\w.:<>\[\] ]+=[\w. ]*|array)?([\[({]|\"{3}|'{3}|[\"'][^\"'\n]{2,}[\"'],?\s*$)"
)
_STRING = r"\"[^\"\n]*+\"|'[^'\n]*+'"
_STRING_OR_COMMENT = re.compile(
    rf"(?s)\"{{3}}(.*?)\"{{3}}|'{{3}}(.*?)'{{3}}|{_STRING}|(?:#|//)([^\n]*)|/\*(.*?)(?:\*/|\Z)"
)
_ROW_FORMS = r"[\[{][^\[\]{}()=;:]++[\]}]", _STRING
_MAZE_WORDS = {"maze", "grid", "map", "board", "world", "layout", "level", "desc", "cells"}
_LEGEND_WORDS = {"legend", "key", "symbols", "tiles", "types", "codes"}
# Lists of these look like grids, and are not.
_OTHER_DATA = {"directions", "dirs", "moves", "actions", "deltas", "offsets", "colors", "colours"}
_OTHER_DATA |= {"visited", "seen", "solution", "sol", "path", "q", "policy", "expected", "help"}
MOST_SYMBOLS, MOST_LETTERS, DEEPEST, MOST_VALUES = 16, 7, 6, 200_000
NO_GRID_IN_SCRIPT = (
    "no grid is written out in it as it stands, and a script is never run. To open the array "
    "that it makes, of 0 for floor and 1 for wall, end it with these two lines:"
)
NO_GRID_IN_DATA = (
    'no grid is in it. Give the maze as rows, as in {"maze": ["S.#", "..G"]}, or as '
    '"rows", "cols", "start", "goal" and a list of "walls".'
)


class Named(NamedTuple):
    """A value of lists, dicts, text and numbers, and the object that it is a part of."""

    name: str
    value: Any
    parent: Named | None = None


def grids_in_code(text: str) -> NamedGrids:
    """None at all if it is not code."""
    head = text[:8000]
    if not (IS_A_SCRIPT.search(head) or _LOOKS_LIKE_CODE.search(head)):
        return []
    as_json = _json_in(text)
    parsed = as_json or values_in_script(text)
    parts = (part for each in parsed or _rows_in_brackets(text) for part in _parts(Named(*each)))
    if len(values := [*islice(parts, MOST_VALUES + 1)]) > MOST_VALUES:
        raise FileError(f"it has more named values than the limit of {MOST_VALUES:,}")
    grids = {id(each.value): each for each in reversed(values) if _is_grid(each)}
    found = [*reversed(grids.values())] or _lists_of_cells(values)
    if not found and (parsed or IS_A_SCRIPT.search(head) or "};" in head):
        if as_json or head.lstrip()[0] in "[{" or "};" in head:
            raise FileError(NO_GRID_IN_DATA)
        error = FileError(NO_GRID_IN_SCRIPT)
        error.details = "  import maze_tui as mt", "  mt.watch(your_array)"
        raise error
    has_code = bool(IS_A_SCRIPT.search(head)) or (not parsed and text.count("=") > len(found))
    built = partial(_built, values=values, text=text, has_code=has_code, is_alone=len(found) == 1)
    return [(_title(each), partial(built, each)) for each in found]


def _json_in(text: str) -> list[tuple[str, Any]] | None:
    """It may have a comment, a title or a Markdown fence around it."""
    if start := re.search(r"(?m)^[ \t]*+(?=[\[{])", text):
        with suppress(ValueError, RecursionError):
            value, end = json.JSONDecoder().raw_decode(text, start.end())
            around = _without_comments(text[: start.end()] + text[end:])
            return None if re.search(r"[\[\]{}=]", around) else [("", value)]
    return None


def _without_comments(text: str) -> str:
    return _STRING_OR_COMMENT.sub(lambda found: found[0] if found[0][0] in "\"'" else "", text)


def _rows_in_brackets(text: str) -> list[tuple[str, Any]]:
    """For what is not Python, such as Java or a printed array: rows that follow one another."""
    code, found = _without_comments(text), list[tuple[str, Any]]()
    changed = set(re.findall(r"\b(\w++)\[\d+(?:\]\[|, *)\d+\] *=(?!=)", code))
    for row in _ROW_FORMS:
        for run in () if found else re.finditer(rf"(?:(?:{row})[\s,]*+){{2,}}+", code):
            before = re.findall(
                r"(\w+)[^\w=]*=[^=]*$", code[max(0, run.start() - 80) : run.start()]
            )
            rows = [
                _cells(each[1:-1]) if each[0] in "[{" else each[1:-1]
                for each in re.findall(row, run[0])
            ]
            name = before[0] if before else ""
            found.append((name, None if name in changed else rows))
    pairs = re.findall(r"\b(\w++)[ \[\]]*+= *[\[({] *(\d+), *(\d+) *[\])}]", code)
    return found + [(name, pair) for name, *pair in pairs]


def _cells(row: str) -> list[str]:
    if "'" in row or '"' in row:
        return [
            each.strip(each[0]) if each[0] in "\"'" else each
            for each in re.findall(rf"{_STRING}|[^\s,]+", row)
        ]
    return row.replace(",", " ").split()


def _parts(named: Named, depth: int = 0) -> Iterator[Named]:
    yield named
    value = named.value
    if isinstance(value, dict) and depth < DEEPEST:
        for key, part in value.items():
            yield from _parts(Named(key, part, named), depth + 1)
    elif (
        isinstance(value, list)
        and depth < DEEPEST
        and not (_is_grid(named) or kind_named(named.name))
    ):
        for number, part in enumerate(value, 1):
            if isinstance(part, dict) or (isinstance(part, list) and _rows_of(part)):
                yield from _parts(Named(f"{named.name}{number}", part, named), depth + 1)


def _rows_of(value: Any) -> list[str] | list[list[Any]]:
    """Empty unless it is rows of text, or rows of plain values."""
    rows = (
        value.strip("\n").split("\n") if isinstance(value, str) and "\n" in value.strip() else value
    )
    if not isinstance(rows, list):
        return []
    # A row may be wrapped, as in ["S.G"] or {"row": [0, 1]}.
    rows = [[*row.values()] if isinstance(row, dict) and len(row) == 1 else row for row in rows]
    rows = [
        r[0] if isinstance(r, list) and len(r) == 1 and isinstance(r[0], str | list) else r
        for r in rows
    ]
    are_texts = all(isinstance(row, str) for row in rows)
    are_lists = all(
        isinstance(r, list) and {*map(type, r)} <= {int, float, bool, str} for r in rows
    )
    return rows if are_texts or are_lists else []


def _is_grid(named: Named) -> bool:
    words = set(words_of(named.name))
    if words & _OTHER_DATA or (kind_named(named.name) and not words & _MAZE_WORDS - {"cells"}):
        return False
    if are_cell_objects(named.value):
        return True
    if not (rows := _rows_of(named.value)):
        return False
    symbols, widths = set().union(*rows), {len(row) for row in rows}
    if isinstance(rows[0], str):
        is_ragged = len(widths) > 1 and symbols.isdisjoint("#%*█|")
        if sum(map(str.isalpha, symbols)) > MOST_LETTERS or (is_ragged and named.name):
            return False
    # Under another name, two columns are a list of cells, and one row is a list of anything.
    is_large = (len(rows) > 1 and max(widths) > 2) or not words or bool(words & _MAZE_WORDS)
    return is_large and max(widths) > 1 and (1 < len(symbols) <= MOST_SYMBOLS or not named.name)


def _lists_of_cells(values: list[Named]) -> list[Named]:
    """The objects that give a size, and list walls or traps, as mazes of their own."""
    objects: dict[int, list[Named]] = {}
    for each in values:
        objects.setdefault(id(each.parent), []).append(each)
    found = []
    for parts in objects.values():
        pairs = [each[:2] for each in parts]
        lists = [value for name, value in pairs if kind_named(name) in ("wall", "trap")]
        is_listed = None not in lists and {"wall", "trap"} & stated_by(pairs).cells.keys()
        if (is_listed or [] in lists) and (size := size_among(pairs)):
            found.append(Named("grid", size, parts[0].parent))
    return found


def _title(named: Named) -> str:
    """A maze that is an object goes by that object's name."""
    parent = named.parent
    if parent and isinstance(parent.value, dict) and named.name.lower() in _MAZE_WORDS:
        given = (parent.value.get(key) for key in ("name", "title", "id"))
        return next((str(each) for each in given if isinstance(each, str | int)), parent.name)
    return named.name


def _built(
    named: Named, values: list[Named], text: str, has_code: bool, is_alone: bool
) -> SymbolGrid:
    grid = _grid_of(named.value)
    number = re.findall(r"\d+", named.name)
    about = [
        each[:2]
        for each in values
        if is_alone
        or (each.parent is named.parent and re.findall(r"\d+", each.name) in ([], number))
    ]
    comments = "\n".join("".join(each) for each in _STRING_OR_COMMENT.findall(text) if any(each))
    entries = [*entries_in(comments), *_constants(values, grid.counts())]
    has_more = any(isinstance(value, list) and not _rows_of(value) for _, value in about)
    has_more |= any(kind_named(name) in ("start", "goal") for name, _ in about)
    stated, legend = stated_by(about, text), legend_of(entries)
    for name, value in about:
        if _is_unread_list(name, value, stated):
            grid.doubt = f"its list {name[:30]!r} is not understood, and is left out"
    return replace(grid, stated=stated, legend=legend, has_unread_parts=has_code or has_more)


def _is_unread_list(name: str, value: Any, stated: Stated) -> bool:
    """Of cells under a name that is no kind, or of walls or traps that are no cells."""
    if not (isinstance(value, list) and value and name) or _OTHER_DATA & {*words_of(name)}:
        return False
    if kind := kind_named(name):
        return kind in {"wall", "trap"} - stated.cells.keys() and name.lower().endswith("s")
    cells = [cell_of(each) for each in value]
    return all(cell and min(cell) >= 0 for cell in cells) and not _is_grid(Named(name, value))


def _grid_of(value: Any) -> SymbolGrid:
    if isinstance(value, tuple):
        return empty_grid(value)
    if are_cell_objects(value):
        return grid_of_objects(value)
    rows: list[Any] = _rows_of(value)
    if isinstance(rows[0], str):
        grid = grid_of_text("\n".join(rows))
    elif len({*map(len, rows)}) > 1:
        raise FileError(f"row {rows.index(min(rows, key=len))} of its list is shorter than others")
    else:
        grid = SymbolGrid.of(rows, range(len(rows)))
        grid.respell([tidy(str(each)) or BLANK for each in grid.symbols])
    # The parsers do not say on which line each row stands.
    return replace(grid, layout="as a list", has_lines=False)


def _constants(values: list[Named], counts: dict[str, int]) -> Iterator[tuple[str, Meaning]]:
    """Such as `WALL = 1`, and the entries of an object named `legend`, either way round."""
    for name, value, parent in values:
        if not isinstance(value, str | int):
            continue
        symbol, kind = tidy(str(value)), kind_named(name)
        is_listed = parent and _LEGEND_WORDS.intersection(words_of(parent.name))
        is_constant = name.isupper() or isinstance(value, str) or kind in ("wall", "floor")
        if is_listed and name in counts and isinstance(value, str):
            yield name, Meaning(kind_described(value), value)
        elif kind and (is_listed or (is_constant and not parent and len(words_of(name)) == 1)):
            # GOAL = 1 may be a reward, and START = 0 a state.
            is_unsure = kind in ("start", "goal") and counts.get(symbol, 0) > 1 and not is_listed
            yield symbol, Meaning(None if is_unsure else kind, name)
