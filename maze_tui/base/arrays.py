"""Short names for array types."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
# An array with named fields, and one row of it.
Records = NDArray[Any]
Row = Any

# Compiled code tests a signed index for being negative, which lengthens every step.
unsigned = cast(Callable[[int], int], np.uint64)


def record_type(**kinds: str) -> np.dtype[np.void]:
    """From NumPy type codes and the names that have each."""
    return np.dtype(
        [(name, kind) for kind, names in kinds.items() for name in names.split()], align=True
    )


def aligned_zeros(size: int) -> Floats:
    """Starting on a cache line, which vector instructions are quickest on."""
    spare = np.zeros(size + 8)
    return spare[-spare.ctypes.data % 64 // 8 :][:size]


def sum_of_four(table: Floats | Flags) -> Floats:
    """Over the last axis. NumPy's own reductions are several times slower on one so short."""
    up, right, down, left = np.moveaxis(table, -1, 0)
    total: Floats = up.astype(float) + right + down + left
    return total


def largest_of_four(table: Floats) -> Floats:
    """Over the last axis, likewise."""
    up, right, down, left = np.moveaxis(table, -1, 0)
    largest: Floats = np.maximum(np.maximum(up, right), np.maximum(down, left))
    return largest


def has_any(flags: Flags) -> Flags:
    """Over a last axis of four. Four flags are one 32-bit word, which is far quicker to test."""
    return np.ascontiguousarray(flags).view(np.uint32)[..., 0].astype(bool)
