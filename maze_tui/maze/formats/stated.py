"""Starts, goals and traps that a file gives by their coordinates, and the words that name them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from maze_tui.maze.formats.symbol_grid import Line, Stated
from maze_tui.maze.grid import Cell

_WORDS = {
    "start": "start starts starting entry entrance begin source src origin initial init player",
    "goal": "goal goals end exit exits finish target dest destination treasure cheese",
    "trap": "trap traps hole holes pit pits lava",
    "wall": "wall walls block blocked obstacle",
    "floor": "floor path empty free open space road passage",
}
_KIND_OF_WORD = {word: kind for kind, words in _WORDS.items() for word in words.split()}
# Words that a name may have besides, as in `startPos` or `goal_state`.
_FILLERS = {"pos", "position", "positions", "point", "cell", "cells", "state", "states", "node"}
_FILLERS |= {
    "coord",
    "coords",
    "loc",
    "location",
    "char",
    "symbol",
    "tile",
    "maze",
    "self",
    "agent",
}
_AXES = {"row": 0, "r": 0, "i": 0, "y": 0, "col": 1, "column": 1, "c": 1, "j": 1, "x": 1}
_LABELLED = re.compile(r"\W*([A-Za-z_ ]+?)\W*?(?:[:=(\s]\D*?)(\d{1,4})\D{1,9}(\d{1,4})\W*")
_WHOLE = re.compile(r"\s*(-?\d{1,9})(?:\.0*)?\s*")
_NUMBERS = re.compile(r"[\s(]*\d{1,4}(?:[\s,;()x]+\d{1,4})+[\s,;)]*")


def words_of(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def kind_named(name: str) -> str | None:
    """The kind of cell that a name such as `WALL`, `start_x` or `goalPos2` is about."""
    words = [word for word in words_of(name) if word not in _FILLERS and word not in _AXES]
    return _KIND_OF_WORD.get(words[0]) if len(words) == 1 else None


def stated_by(named: Iterable[tuple[str, Any]], x_is_row: bool, doubtful: bool) -> Stated:
    """From names and their values. The first to give a kind's cells counts."""
    cells: dict[str, list[Cell]] = {}
    parts: dict[str, dict[str, Any]] = {}
    has_bare_pairs = False
    for name, value in named:
        if (kind := kind_named(name)) not in ("start", "goal", "trap") or kind in cells:
            continue
        if axis := next((word for word in words_of(name) if word in _AXES), None):
            parts.setdefault(kind, {}).setdefault(axis, value)
            value = parts[kind]
        options = [[value], value if isinstance(value, list) else []]
        for values in filter(None, options):
            if all(found := [_cell(each, x_is_row) for each in values]):
                cells[kind] = [each for each in found if each]
                has_bare_pairs |= isinstance(values[0], list)
                break
    return Stated(cells, doubtful and has_bare_pairs)


def _cell(value: Any, x_is_row: bool) -> Cell | None:
    if isinstance(value, Mapping):
        by_axis = {
            _AXES[axis] ^ (x_is_row and axis in "xy"): each
            for key, each in value.items()
            if (axis := str(key).lower()) in _AXES
        }
        value = [by_axis.get(0), by_axis.get(1)]
    if isinstance(value, list) and len(value) == 2:
        row, col = (_WHOLE.fullmatch(str(each)) if np.isscalar(each) else None for each in value)
        return (int(row[1]), int(col[1])) if row and col else None
    return None


def labelled_lines(lines: list[Line]) -> tuple[list[Line], Stated]:
    """Without the lines such as `start: 1,3`, and what those say."""
    named, used, hints = [], set[int](), ""
    for line in lines[:12] + lines[12:][-12:]:
        if found := _LABELLED.fullmatch(line.text[:80]):
            label = " ".join(words_of(found[1])[:1])
            if kind_named(label) in ("start", "goal"):
                named.append((label, [int(found[2]), int(found[3])]))
                used, hints = used | {line.number}, hints + line.text.lower()
    stated = stated_by(named, x_is_row=False, doubtful=not re.search(r"row|\bx\b", hints))
    if re.search(r"\bx\b.*\by\b|col.*row", hints.partition(")")[0]):
        stated = swapped(stated)
    return [line for line in lines if line.number not in used], stated


def numbered_lines(lines: list[Line]) -> tuple[list[Line], list[Cell]]:
    """Without the short lines of numbers above and below a wider grid, and their pairs."""
    filled = [line for line in lines if line.text.strip(" \t,;")]
    if len(filled) > 3 and re.fullmatch(r"\s*[NESW]+\s*", filled[-1].text) and _pairs(filled[-2]):
        filled.pop()  # The solution, as some generators add it.
    if not filled or len(middle := filled[len(filled) // 2].text.strip()) < 3:
        return lines, []
    fields, pairs = len(re.findall(r"[^\s,;]+", middle)), list[Cell]()
    for end in (0, -1):
        found: list[Cell] = []
        while len(filled) > 2 and (more := _pairs(filled[end])):
            # A row that is merely short has only single digits, and not so few as two.
            if 2 * len(more) == fields or (
                len(more) > 1 and fields > 1 and max(map(max, more)) < 5
            ):
                break
            found = found + more if end == 0 else more + found
            filled.pop(end)
        pairs += found
    if len(pairs) < 2:
        return lines, []
    return [line for line in lines if filled[0].number <= line.number <= filled[-1].number], pairs


def _pairs(line: Line) -> list[Cell]:
    if len(line.text) < 80 and _NUMBERS.fullmatch(line.text):
        numbers = [int(each) for each in re.findall(r"\d+", line.text)]
        with suppress(ValueError):
            return list(zip(numbers[::2], numbers[1::2], strict=True))[: 3 * (len(numbers) <= 6)]
    return []


def swapped(stated: Stated) -> Stated:
    cells = {kind: [(col, row) for row, col in each] for kind, each in stated.cells.items()}
    return stated._replace(cells=cells)


def placements(stated: Stated) -> Iterator[list[tuple[Stated, str]]]:
    """Ways to take the numbers, with words for each. Those in one list are equally likely."""
    for first in (0, 1):
        cells = {k: [(r - first, c - first) for r, c in each] for k, each in stated.cells.items()}
        if first and any(min(cell) < 0 for each in cells.values() for cell in each):
            return
        usual, counted = stated._replace(cells=cells), ", counted from 1" if first else ""
        both = [(usual, counted), (swapped(usual), f", with row and column swapped{counted}")]
        if stated.order_is_doubtful:
            yield [(each, counted) for each, _ in both]
        else:
            yield from ([each] for each in both)
