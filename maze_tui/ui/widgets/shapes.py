"""The shapes within a cell, in quadrant blocks and braille. They depend on its size alone."""

from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Flags, Ints
from maze_tui.base.chart import braille
from maze_tui.views.glyphs import QUADRANTS

# Regions 0 to 3 are the triangles of the four actions.
GAP, OUTLINE, FIGURE = 4, 5, 6
DISC = 4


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
    geometry: Geometry, triangles: bool, figure: int | None, outlined: bool
) -> list[list[Character]]:
    """`figure` is DISC, or the action of a large arrow."""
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
    if figure == DISC and height < 7 and (triangles or height == 3):
        # Too small to be rounded, so it is a plate just behind the agent's glyphs.
        row, col = 2 * geometry.middle_row, 2 * ((geometry.text_width - 3) // 2)
        regions[row - (not triangles) : row + 2, col : col + 6] = FIGURE
    elif figure == DISC:
        # A square with its corners rounded off, since a circle of so few blocks looks like a cross.
        radius = max(0.3, 1.7 / height) if triangles else 0.75 if height < 6 else 0.6
        regions[abs(x) ** 3 + abs(y) ** 3 <= radius**3] = FIGURE
    elif figure is not None:
        arrow = _block_arrow(figure, max(3, height // 3 + 1))
        # It leaves the last line of text to the cell's value.
        top, left = (down - 1 - len(arrow)) // 2, (across - arrow.shape[1]) // 2
        regions[top : top + len(arrow), left : left + arrow.shape[1]][arrow] = FIGURE
    regions[:, across:] = regions[down:] = GAP
    squares = regions.reshape(height, 2, width, 2).swapaxes(1, 2).reshape(height, width, 4)
    return [[_piece(each, fine) for each in row] for row in squares.tolist()]


def _block_arrow(action: int, length: int) -> Flags:
    """A triangle of square steps, each of which is two quadrants wide."""
    y, x = np.indices((length, 2 * length - 1))
    return np.rot90(abs(x - length + 1) <= y, -action).repeat(2, axis=1)


def _piece(quadrants: list[int], fine: bool) -> Character:
    """A character has two colours. Those of a figure, an outline and a gap count first."""
    counts = Counter(quadrants)
    commonest = max(counts, key=lambda region: (counts[region], -region))
    if not fine or len(counts) == 1:
        return Character("█" if commonest == FIGURE and fine else " ", commonest, commonest)
    ink = max(counts, key=lambda region: (region if region >= GAP else -counts[region], region))
    background = max(counts.keys() - {ink}, key=lambda region: (counts[region], -region))
    bits = sum(1 << index for index, region in enumerate(quadrants) if region == ink)
    return Character(QUADRANTS[bits], ink, background)


@cache
def braille_arrow(action: int, geometry: Geometry) -> list[str]:
    """Two lines, for a cell that is too small for an arrow of blocks."""
    half_base = 3 if geometry.height == 2 else 4
    y, x = np.indices((8, 8)) - 3.5
    up = (abs(x) <= y + 2) & (y < half_base - 2)
    arrow = np.rot90(up, -action)
    dots = np.zeros((8, 2 * geometry.text_width), bool)
    dots[:, geometry.text_width - 4 : geometry.text_width + 4] = arrow
    return ["".join(row) for row in braille(dots).tolist()]
