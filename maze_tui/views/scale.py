"""From values to shades, and to the digits that are worth showing in a cell."""

import math
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints
from maze_tui.base.text import brief
from maze_tui.views.palette import LEVELS, tint


class Scale(NamedTuple):
    """A ramp that spans the values present. Square roots keep a few outliers from using it up."""

    name: str
    low: float
    high: float
    ramp: str = "value"
    # For an error, where the lowest value is the best and so the brightest.
    descending: bool = False

    @classmethod
    def spanning(
        cls, name: str, values: Floats, ramp: str = "value", descending: bool = False
    ) -> Scale | None:
        present = values[np.isfinite(values)]
        if not present.size:
            return None
        return cls(name, float(present.min()), float(present.max()), ramp, descending)

    def shares(self, values: Floats) -> Floats:
        """How far each value is from the lowest to the highest."""
        low, high = _root(np.array([self.low, self.high]))
        if low == high:
            return np.full(values.shape, 0.5)
        shares: Floats = np.clip((_root(values) - low) / (high - low), 0, 1)
        return shares

    def tints(self, shares: Floats) -> Ints:
        levels = np.minimum(LEVELS - 1, shares * LEVELS).astype(np.uint8)
        tints: Ints = tint(f"{self.ramp}0") + (LEVELS - 1 - levels if self.descending else levels)
        return tints

    def label(self, value: float, width: int = 6) -> str:
        """Up to three digits, of those that matter beside the largest value. Empty if none fit."""
        size, sign = abs(value), "−" if value < 0 else ""
        largest = max(abs(self.low), abs(self.high))
        if size == 0 or size < largest / 2000:
            return "0"
        most_decimals = 2 - _exponent(largest) + (largest >= 10)
        for digits in (3, 2, 1):
            decimals = min(digits - 1 - _exponent(float(f"{size:.{digits}g}")), most_decimals)
            rounded = round(size, decimals)
            if rounded >= 1000 or rounded == 0:
                texts = [brief(rounded)]
            elif decimals > 5:
                texts = [f"{rounded:.{digits - 1}e}".replace("e-0", "e-")]
            else:
                text = f"{rounded:.{0 if value == int(value) else max(0, decimals)}f}"
                texts = [text, text.removeprefix("0")]
            for text in texts:
                if len(sign + text) <= width:
                    return sign + text if rounded else "0"
        return ""


def _exponent(size: float) -> int:
    return math.floor(math.log10(size))


def _root(values: Floats) -> Floats:
    roots: Floats = np.sign(values) * np.sqrt(np.abs(values))
    return roots
