"""Short names for array types."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
# An array with named fields, and one row of it.
Table = NDArray[Any]
Row = Any
