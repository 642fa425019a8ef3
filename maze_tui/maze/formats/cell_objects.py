"""Grids with an object for each cell, as JSON often has them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from maze_tui.base.errors import InputError
from maze_tui.maze.formats.coordinates import cell_of
from maze_tui.maze.formats.symbol_grid import FileError, SymbolGrid
from maze_tui.maze.formats.wall_bits import from_wall_bits

_SIDES = (
    ("north", "top", "up", "n"),
    ("east", "right", "e"),
    ("south", "bottom", "down", "s"),
    ("west", "left", "w"),
)
_KIND_KEYS = "type", "kind", "value", "state"


def are_cell_objects(value: Any) -> bool:
    """Rows of them, or one list in which each says where it is."""
    if not (isinstance(value, list) and value):
        return False
    is_flat = cell_of(value[0]) is not None and isinstance(value[0], dict)
    first = (
        value[0] if is_flat else value[0][0] if isinstance(value[0], list) and value[0] else None
    )
    return isinstance(first, dict) and bool(_side_keys(first) or first.keys() & _KIND_KEYS)


def grid_of_objects(items: list[Any]) -> SymbolGrid:
    try:
        rows = _placed(items) if isinstance(items[0], dict) else items
        first = rows[0][0]
        if sides := _side_keys(first):
            cells = [cell.get("walls", cell) for row in rows for cell in row]
            bits = sum(np.array([bool(c[key]) for c in cells]) << n for n, key in enumerate(sides))
            return from_wall_bits(np.reshape(bits, (len(rows), len(rows[0]))))
        key = next(key for key in _KIND_KEYS if key in first)
        symbols = [[str(cell[key]) for cell in row] for row in rows]
        return SymbolGrid.of(symbols, range(len(rows)))
    except InputError:
        raise
    except LookupError, TypeError, ValueError, AttributeError, StopIteration:
        raise FileError("its cells differ in form, or do not fill a rectangle") from None


def _side_keys(cell: dict[str, Any]) -> list[Any] | None:
    """North, east, south and west, as this file spells them."""
    walls = cell.get("walls", cell)
    if isinstance(walls, list):
        return [0, 1, 2, 3] if len(walls) == 4 else None
    if not isinstance(walls, Mapping):
        return None
    plain = {
        str(key).lower().replace("wall", "").replace("has", "").strip("_"): key for key in walls
    }
    keys = [next((plain[name] for name in names if name in plain), None) for names in _SIDES]
    return keys if all(keys) else None


def _placed(items: list[Any]) -> list[list[Any]]:
    at: dict[Any, Any] = {cell_of(item): item for item in items}
    (top, left), (bottom, right) = min(at), max(at)
    rows = [[at.pop((r, c)) for c in range(left, right + 1)] for r in range(top, bottom + 1)]
    return [] if at else rows
