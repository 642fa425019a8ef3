"""Cells and sizes that a file gives in numbers, under names such as `start` or `walls`."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from maze_tui.maze.formats.legends import KIND_OF_WORD, words_of
from maze_tui.maze.formats.symbol_grid import (
    COLUMN_FIRST,
    ROW_FIRST,
    FileError,
    Line,
    Stated,
    SymbolGrid,
)
from maze_tui.maze.grid import Cell, check_size

type Values = list[tuple[str, Any]]

# Words that a name may have besides, as in `startPos` or `num_rows`.
_FILLERS = {"pos", "position", "positions", "point", "cell", "cells", "state", "states", "node"}
_FILLERS |= {"coord", "coords", "loc", "location", "locations", "char", "symbol", "tile", "list"}
_FILLERS |= {"maze", "grid", "world", "board", "self", "n", "num"}
_AXES = {"row": 0, "r": 0, "i": 0, "y": 0, "col": 1, "column": 1, "c": 1, "j": 1, "x": 1}
_SIZES = {"rows": "rows", "height": "rows", "cols": "cols", "columns": "cols", "width": "cols"}
_SIZES |= dict.fromkeys(("size", "shape", "dimensions"), "size")
_LABEL = re.compile(rf"(?i)\b({'|'.join([*KIND_OF_WORD, *_SIZES])})\b")
_COORDINATES = re.compile(r"(?i)(?:[\W\d_xy]|row|column|col|position|pos|point|cell|at|is|and)*+")
_COLUMN_MAY_BE_FIRST = re.compile(
    r'(?i)\[n?y(\]\[|, *)n?x\]|"(width|height)"|(#|//)[^\n#/]{0,80}\b(x, ?y|col(umn)?, ?row)\b'
)
_WHOLE = re.compile(r"\s*(-?\d{1,9})(?:\.0*)?\s*")


def kind_named(name: str) -> str | None:
    """The kind of cell that a name such as `WALL`, `start_x` or `agentPos2` is about."""
    words = (word for word in words_of(name) if word not in _FILLERS and word not in _AXES)
    kinds = {KIND_OF_WORD.get(word) for word in words}
    return kinds.pop() if len(kinds) == 1 else None


def stated_by(values: Values, text: str = "") -> Stated:
    """A kind that is given twice, in two ways, is not stated.

    A pair is (row, col), and x is the column. The file's `text` may cast doubt on either.
    """
    found: dict[str, set[tuple[Cell, ...]]] = {}
    axes: dict[str, dict[str, Any]] = {}
    forms = set[str]()
    for name, value in values:
        if (kind := kind_named(name)) is None or kind == "floor":
            continue
        if axis := next((word for word in words_of(name) if word in _AXES), None):
            axes.setdefault(kind, {}).setdefault(axis, value)
            value = axes[kind]
        pairs = value if isinstance(value, list) and not cell_of(value) else [value]
        if pairs and all(cells := [cell_of(each) for each in pairs]):
            found.setdefault(kind, set()).add(tuple(filter(None, cells)))
            forms.add("bare" if isinstance(pairs[0], list) else "x" if "x" in pairs[0] else "row")
    cells_by_kind = {kind: each.pop() for kind, each in found.items() if len(each) == 1}
    if "bare" in forms:
        return Stated(cells_by_kind, ROW_FIRST, not _COLUMN_MAY_BE_FIRST.search(text))
    if "x" in forms:
        return Stated(cells_by_kind, COLUMN_FIRST, not re.search(r"\[n?x(\]\[|, *)n?y\]", text))
    return Stated(cells_by_kind)


def cell_of(value: Any) -> Cell | None:
    if isinstance(value, Mapping):
        by_axis = {_AXES.get(str(key).lower()): each for key, each in value.items()}
        value = [by_axis.get(0), by_axis.get(1)]
    if isinstance(value, list) and len(value) == 2:
        row, col = (_WHOLE.fullmatch(str(each)) if np.isscalar(each) else None for each in value)
        return (int(row[1]), int(col[1])) if row and col else None
    return None


def in_order(stated: Stated, order: str) -> Stated:
    if order == stated.order:
        return stated
    cells = {kind: [(col, row) for row, col in each] for kind, each in stated.cells.items()}
    return stated._replace(cells=cells, order=order)


def size_among(values: Values) -> Cell | None:
    sizes = {
        _SIZES.get("".join(word for word in words_of(name) if word not in _FILLERS)): value
        for name, value in values
        if value is not None
    }
    side = sizes.get("size")
    return cell_of([sizes.get("rows", side), sizes.get("cols", side)]) or cell_of(side)


def empty_grid(size: Cell) -> SymbolGrid:
    """For a file that gives a size, and lists what stands where."""
    check_size(*size)
    if min(size) < 1:
        raise FileError("its size must be at least one row and one column")
    return SymbolGrid.of_array(np.zeros(size, np.int32), ["."], "as a size and lists of cells")


def without_labelled_lines(lines: list[Line]) -> tuple[list[Line], Stated, Cell | None]:
    """Takes out lines such as `start: 1,3` and `size 4x5`. Returns also the cells and the size."""
    kept, lists, sizes, said = list[Line](), dict[str, list[Any]](), list[tuple[str, Any]](), ""
    for line in lines:
        if not (labelled := _labelled(line.text)):
            kept.append(line)
        for label, numbers, text in labelled:
            if label in _SIZES:
                sizes.append((label, numbers if len(numbers) > 1 else numbers[0]))
            else:
                pairs = map(list, zip(numbers[::2], numbers[1::2], strict=True))
                lists.setdefault(KIND_OF_WORD[label], []).extend(pairs)
                said = said or text
    axis = re.search(r"(?i)\b(x|y|row|col)", said)
    stated = stated_by([*lists.items()])._replace(is_order_sure=bool(axis))
    is_column_first = axis and axis[0].lower() in ("x", "col")
    return kept, in_order(stated, COLUMN_FIRST if is_column_first else ROW_FIRST), size_among(sizes)


def _labelled(line: str) -> Iterable[tuple[str, list[str], str]]:
    """Each label with its numbers and its text, if the line has nothing else."""
    before, *parts = _LABEL.split(line) if _LABEL.search(line, 0, 40) else [""]
    labelled = [
        (label.lower(), re.findall(r"-?\d+", text), text)
        for label, text in zip(parts[::2], parts[1::2], strict=True)
    ]
    is_whole = all(
        _COORDINATES.fullmatch(text) and numbers and (label in _SIZES or len(numbers) % 2 == 0)
        for label, numbers, text in labelled
    )
    return labelled if is_whole and _FILLERS.issuperset(words_of(before)) else []
