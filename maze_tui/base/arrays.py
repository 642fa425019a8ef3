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
