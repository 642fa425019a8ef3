"""The shapes within a cell, in quadrant blocks. They depend on its size alone."""

from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Ints
from maze_tui.views.glyphs import QUADRANTS

# Regions 0 to 3 are the triangles of the four actions.
GAP, OUTLINE, DISC = 4, 5, 6


class Geometry(NamedTuple):
    """A cell's size in characters, and the gaps to its right and below it in half characters."""

    width: int
    height: int
    gap_right: int
    gap_below: int
    # Whether block characters may be used.
    fine: bool

    @property
    def text_width(self) -> int:
        return self.width - (self.gap_right + 1) // 2

    @property
    def text_height(self) -> int:
        return self.height - (self.gap_below + 1) // 2

    @property
    def middle_row(self) -> int:
        return (self.height - 1 - self.gap_below // 2) // 2


class Character(NamedTuple):
    """One character: a block in the colour of one region, on that of another."""

    block: str
    ink: int
    background: int


@cache
def pieces(
    geometry: Geometry, triangles: bool, has_disc: bool, outlined: bool
) -> list[list[Character]]:
    width, height, gap_right, gap_below, fine = geometry
    across, down = 2 * width - gap_right, 2 * height - gap_below
    # From −1 to 1 over the cell without its gaps.
    x = ((np.arange(2 * width) + 0.5) / across * 2 - 1)[None, :]
    y = ((np.arange(2 * height) + 0.5) / down * 2 - 1)[:, None]
    regions: Ints = np.zeros((2 * height, 2 * width), np.int64)
    if triangles:
        regions = np.where(abs(y) > abs(x), np.where(y < 0, 0, 2), np.where(x > 0, 1, 3))
    if outlined:
        regions[:, [0, 1, across - 2, across - 1]] = regions[[0, down - 1]] = OUTLINE
    if has_disc and height < 7 and (triangles or height == 3):
        # Too small to be rounded, so it is a plate just behind the agent's glyphs.
        row, col = 2 * geometry.middle_row, 2 * ((geometry.text_width - 3) // 2)
        regions[row - (not triangles) : row + 2, col : col + 6] = DISC
    elif has_disc:
        # A square with its corners rounded off, since a circle of so few blocks looks like a cross.
        radius = max(0.3, 1.7 / height) if triangles else 0.75 if height < 6 else 0.6
        regions[abs(x) ** 3 + abs(y) ** 3 <= radius**3] = DISC
    regions[:, across:] = regions[down:] = GAP
    squares = regions.reshape(height, 2, width, 2).swapaxes(1, 2).reshape(height, width, 4)
    return [[_piece(each, fine) for each in row] for row in squares.tolist()]


def _piece(quadrants: list[int], fine: bool) -> Character:
    """A character has two colours. Those of the disc, an outline and a gap count first."""
    counts = Counter(quadrants)
    commonest = max(counts, key=lambda region: (counts[region], -region))
    if not fine or len(counts) == 1:
        return Character("█" if commonest == DISC and fine else " ", commonest, commonest)
    ink = max(counts, key=lambda region: (region if region >= GAP else -counts[region], region))
    background = max(counts.keys() - {ink}, key=lambda region: (counts[region], -region))
    bits = sum(1 << index for index, region in enumerate(quadrants) if region == ink)
    return Character(QUADRANTS[bits], ink, background)
