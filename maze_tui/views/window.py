"""The part of a maze that is drawn."""

from math import ceil
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Ints
from maze_tui.maze.grid import Cell, Maze


class Window(NamedTuple):
    """Counted in drawn cells. In an overview each stands for a square of `stride` by `stride`."""

    rows: int
    cols: int
    stride: int = 1
    top: int = 0
    left: int = 0

    @classmethod
    def whole(cls, maze: Maze) -> Window:
        return cls(maze.rows, maze.cols)

    def over(self, maze: Maze, focus: Cell | None) -> Window:
        """No larger than the maze, and scrolled only if the focus has come near an edge."""
        all_rows, all_cols = ceil(maze.rows / self.stride), ceil(maze.cols / self.stride)
        rows, cols = max(1, min(all_rows, self.rows)), max(1, min(all_cols, self.cols))
        row, col = (None, None) if focus is None else (side // self.stride for side in focus)
        top, left = (
            _scrolled(self.top, rows, all_rows, row),
            _scrolled(self.left, cols, all_cols, col),
        )
        return Window(rows, cols, self.stride, top, left)

    def resized(self, room: Window) -> Window:
        """Of the room's size, and scrolled as this one is."""
        return room._replace(top=self.top, left=self.left)

    def states(self, maze: Maze) -> Ints:
        """For each drawn cell, the state in its middle."""
        rows = (self.top + np.arange(self.rows)) * self.stride + self.stride // 2
        cols = (self.left + np.arange(self.cols)) * self.stride + self.stride // 2
        states: Ints = np.minimum(rows, maze.rows - 1)[:, None] * maze.cols
        return states + np.minimum(cols, maze.cols - 1)

    def moved(self, cell: Cell, offset: tuple[int, int], maze: Maze) -> Cell:
        """One drawn cell further, but not out of the maze."""
        row, col = (at + by * self.stride for at, by in zip(cell, offset, strict=True))
        return max(0, min(maze.rows - 1, row)), max(0, min(maze.cols - 1, col))

    def spot(self, cell: Cell) -> Cell | None:
        """Where a cell is among those drawn."""
        row, col = cell[0] // self.stride - self.top, cell[1] // self.stride - self.left
        return (row, col) if 0 <= row < self.rows and 0 <= col < self.cols else None

    def cell(self, row: int, col: int) -> Cell:
        """The inverse of `spot`."""
        return (self.top + row) * self.stride, (self.left + col) * self.stride


def _scrolled(first: int, shown: int, size: int, focus: int | None) -> int:
    margin = shown // 6
    if focus is not None and not first + margin <= focus < first + shown - margin:
        first = focus - shown // 2
    return max(0, min(first, size - shown))
