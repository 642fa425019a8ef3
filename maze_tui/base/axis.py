"""An axis of character cells whose ticks are round numbers, an equal number of cells apart."""

import math
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints


class Axis(NamedTuple):
    """The middle of cell `i` stands for `(first + i) * per_cell`."""

    cells: int
    first: int
    per_cell: float
    # Cells from one tick to the next.
    spacing: int

    def ticks(self) -> dict[int, float]:
        """By cell."""
        ticked = (cell for cell in range(self.cells) if (self.first + cell) % self.spacing == 0)
        return {cell: float(f"{self.value(cell):.12g}") for cell in ticked}

    def value(self, cell: float) -> float:
        return (self.first + cell) * self.per_cell

    def dots(self, values: Floats, per_cell: int) -> Ints:
        """Where values fall when each cell is divided into so many dots."""
        exact = (values / self.per_cell - self.first + 0.5) * per_cell
        dots: Ints = np.clip(exact, 0, self.cells * per_cell - 1).astype(np.int64)
        return dots

    def cell(self, value: float) -> int:
        return int(self.dots(np.array([value]), 1)[0])


def even_axis(low: float, high: float, cells: int, closest: int, whole: bool = False) -> Axis:
    """The tightest that holds the range. `closest` is the fewest cells between two ticks."""
    if high - low <= 1e-9 * max(abs(low), abs(high), 1e-290):
        high = low + max(1.0, abs(low) / 10)
    spacings = range(closest, max(closest, min(cells // 2, 2 * closest + 1)) + 1)
    candidates = [_axis_with(spacing, low, high, cells, whole) for spacing in spacings]
    return min(candidates, key=lambda axis: (len(axis.ticks()) < 2, axis.per_cell))


def _axis_with(spacing: int, low: float, high: float, cells: int, whole: bool) -> Axis:
    power = 10.0 ** math.floor(math.log10((high - low) / cells * spacing))
    power = max(1.0, power) if whole else power
    while True:
        for factor in (1, 2, 5):
            per_cell = factor * power / spacing
            first, last = round(low / per_cell), round(high / per_cell)
            if last - first < cells:
                # Spare cells go on the side towards which the values run from 0.
                return Axis(cells, last + 1 - cells if high <= 0 else first, per_cell, spacing)
        power *= 10
