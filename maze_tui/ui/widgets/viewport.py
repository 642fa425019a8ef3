"""Which part of a maze is on screen, and at what size."""

from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Ints
from maze_tui.maze.grid import Cell


class Zoom(NamedTuple):
    """A cell's size in characters. An overview shows every `stride`-th cell as half of one."""

    width: int
    height: float
    stride: int = 1

    @property
    def overview(self) -> bool:
        return self.height < 1

    def size_of(self, rows: int, cols: int) -> tuple[int, int]:
        across, down = ceil(cols / self.stride), ceil(rows / self.stride)
        return across * self.width, ceil(down * self.height)


SIZES = (
    (2, 1),
    (3, 1),
    (3, 2),
    (4, 2),
    (5, 2),
    (5, 3),
    (7, 3),
    (9, 4),
    (11, 5),
    (13, 6),
    (15, 7),
    (19, 9),
)
ZOOMS = [Zoom(*size) for size in SIZES]
# The smallest cell that holds four Q-values.
FOUR_VALUES = Zoom(13, 3)


def overview_of(rows: int, cols: int, width: int, height: int) -> Zoom:
    return Zoom(1, 0.5, max(1, ceil(cols / max(1, width)), ceil(rows / max(1, 2 * height))))


def largest_fit(rows: int, cols: int, width: int, height: int) -> Zoom | None:
    fitting = [z for z in ZOOMS if cols * z.width <= width and rows * z.height <= height]
    return fitting[-1] if fitting else None


@dataclass
class Viewport:
    """`top` and `left` count drawn cells, which in an overview stand for several."""

    zoom: Zoom = ZOOMS[0]
    top: int = 0
    left: int = 0
    rows: int = 0
    cols: int = 0
    # The margins that centre a maze smaller than its panel.
    x: int = 0
    y: int = 0

    def frame(self, shape: tuple[int, ...], width: int, height: int, focus: Cell | None) -> None:
        """Fit the panel, scrolling only if the focus has come near an edge."""
        zoom = self.zoom
        all_rows, all_cols = (ceil(side / zoom.stride) for side in shape)
        self.rows = max(1, min(all_rows, int(height / zoom.height)))
        self.cols = max(1, min(all_cols, width // zoom.width))
        row, col = (None, None) if focus is None else (side // zoom.stride for side in focus)
        self.top = _scrolled(self.top, self.rows, all_rows, row)
        self.left = _scrolled(self.left, self.cols, all_cols, col)
        self.x = max(0, (width - self.cols * zoom.width) // 2)
        self.y = max(0, int(height - self.rows * zoom.height) // 2)

    def states(self, shape: tuple[int, ...]) -> Ints:
        stride = self.zoom.stride
        rows = np.minimum((self.top + np.arange(self.rows)) * stride + stride // 2, shape[0] - 1)
        cols = np.minimum((self.left + np.arange(self.cols)) * stride + stride // 2, shape[1] - 1)
        states: Ints = rows[:, None] * shape[1] + cols
        return states

    def spot(self, cell: Cell) -> Cell | None:
        """Where a cell is among those drawn."""
        row, col = cell[0] // self.zoom.stride - self.top, cell[1] // self.zoom.stride - self.left
        return (row, col) if 0 <= row < self.rows and 0 <= col < self.cols else None

    def cell_at(self, x: int, y: int) -> Cell | None:
        row, col = int((y - self.y) // self.zoom.height), (x - self.x) // self.zoom.width
        if not (0 <= row < self.rows and 0 <= col < self.cols):
            return None
        return (self.top + row) * self.zoom.stride, (self.left + col) * self.zoom.stride


def _scrolled(first: int, shown: int, size: int, focus: int | None) -> int:
    margin = shown // 6
    if focus is not None and not first + margin <= focus < first + shown - margin:
        first = focus - shown // 2
    return max(0, min(first, size - shown))
