"""Grids with an object for each cell, as JSON often has them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from maze_tui.maze.formats.stated import stated_by
from maze_tui.maze.formats.symbol_grid import FileError, SymbolGrid
from maze_tui.maze.formats.wall_bits import from_wall_bits
from maze_tui.maze.grid import check_size

_SIDES = (
    ("north", "top", "up", "n"),
    ("east", "right", "e"),
    ("south", "bottom", "down", "s"),
    ("west", "left", "w"),
)
_KIND_KEYS = "type", "kind", "value", "state"


def grid_of_objects(items: list[Any]) -> SymbolGrid | None:
    """From rows of them, or from one list in which each says where it is."""
    rows = _placed(items) if isinstance(items[0], dict) else items
    if not (rows and all(isinstance(row, list) and row for row in rows)):
        return None
    if not isinstance(first := rows[0][0], dict):
        return None
    check_size(len(rows), len(rows[0]))
    try:
        if sides := _side_keys(first.get("walls", first)):
            cells = [cell.get("walls", cell) for row in rows for cell in row]
            bits = sum(np.array([bool(c[key]) for c in cells]) << n for n, key in enumerate(sides))
            return from_wall_bits(
                np.reshape(bits, (len(rows), len(rows[0]))), "an object for each cell"
            )
        if key := next((key for key in _KIND_KEYS if key in first), None):
            symbols = [[str(cell[key]) for cell in row] for row in rows]
            return SymbolGrid.of(symbols, [1] * len(rows), "an object for each cell")
    except (KeyError, TypeError, IndexError, ValueError, AttributeError) as error:
        raise (
            error if isinstance(error, FileError) else FileError("its cells differ in form")
        ) from None
    return None


def _side_keys(walls: Any) -> list[Any] | None:
    """North, east, south and west, as this file spells them."""
    if isinstance(walls, list):
        return [0, 1, 2, 3] if len(walls) == 4 else None
    if not isinstance(walls, Mapping):
        return None
    plain = {
        str(key).lower().replace("wall", "").replace("has", "").strip("_"): key for key in walls
    }
    keys = [next((plain[name] for name in names if name in plain), None) for names in _SIDES]
    return keys if all(keys) else None


def _placed(items: list[Any]) -> list[list[Any]] | None:
    if len(items) < 4:
        return None
    places = stated_by([("start", items)], x_is_row=False, doubtful=False).cells.get("start")
    if not places:
        return None
    at, (top, left), (bottom, right) = (
        dict(zip(places, items, strict=True)),
        min(places),
        max(places),
    )
    if not len(at) == len(items) == (bottom - top + 1) * (right - left + 1):
        return None
    return [
        [at.get((row, col)) for col in range(left, right + 1)] for row in range(top, bottom + 1)
    ]
