"""How many characters a cell of the maze takes."""

from math import ceil
from typing import NamedTuple

from maze_tui.maze.grid import Maze
from maze_tui.views.window import Window

TALLEST = 9


class CellSize(NamedTuple):
    """An overview shows each square of `stride` by `stride` cells as half of one character."""

    width: int
    height: float
    stride: int = 1

    @property
    def overview(self) -> bool:
        return self.height < 1

    @property
    def area(self) -> float:
        return self.width * self.height / self.stride**2

    def of_maze(self, maze: Maze) -> tuple[int, int]:
        """The width and height of the whole maze."""
        across, down = ceil(maze.cols / self.stride), ceil(maze.rows / self.stride)
        return across * self.width, ceil(down * self.height) + wind_rows(maze)

    def window_in(self, maze: Maze, width: int, height: int) -> Window:
        """As many cells as there is room for."""
        return Window(
            int((height - wind_rows(maze)) / self.height), width // self.width, self.stride
        )


OVERVIEW, NARROW, SMALLEST = CellSize(1, 0.5), CellSize(1, 1), CellSize(2, 1)
ZOOM_STEPS = (OVERVIEW, SMALLEST, *(CellSize(2 * height, height) for height in (2, 3, 5, 7, 9)))


def wind_rows(maze: Maze) -> int:
    return int(any(maze.rules.wind))


def overview_of(maze: Maze, width: int, height: int) -> CellSize:
    across, down = max(1, width), max(1, 2 * (height - wind_rows(maze)))
    return CellSize(1, 0.5, max(1, ceil(maze.cols / across), ceil(maze.rows / down)))


def largest_fit(maze: Maze, width: int, height: int) -> CellSize | None:
    """Roughly square. Large cells have an even width, which with their gap leaves a middle."""
    for rows in range(min(TALLEST, (height - wind_rows(maze)) // maze.rows), 0, -1):
        columns = min(width // maze.cols, 2 * rows + (2 if rows > 2 else 1))
        columns -= columns % 2 if rows > 2 else 0
        if columns >= 2 * rows:
            return CellSize(columns, rows)
    return None
