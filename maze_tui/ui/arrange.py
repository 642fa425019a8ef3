"""Where the maze and the panels beside it go, for a terminal of any size."""

from typing import NamedTuple

from textual.geometry import Region

from maze_tui.maze.grid import Maze
from maze_tui.ui.widgets.viewport import largest_fit, overview_of

NARROWEST_MAZE = 42
NARROWEST_SIDE = 38
SHORTEST_CHART = 8
# Below this height, panels give up their boxes for a rule.
ROOMY_HEIGHT = 30


class Split(NamedTuple):
    maze: Region
    # Under the maze, if it leaves room for a chart, and beside it, if the terminal is wide enough.
    below: Region | None
    side: Region | None


def split_for(
    maze: Maze, body: Region, side_width: int = NARROWEST_SIDE, chart: bool = True
) -> Split:
    if body.width < side_width + 22:
        return Split(body, None, None)
    edges = 2 + any(maze.rules.wind)
    widest = body.width - max(side_width, min(50, body.width * 2 // 5))
    zoom = largest_fit(
        maze.rows,
        maze.cols,
        widest - 2,
        body.height - edges - SHORTEST_CHART * (maze.rows < 8 and chart),
    )
    width, height = zoom.size_of(maze.rows, maze.cols) if zoom else (2 * maze.cols, maze.rows)
    width = min(widest, max(NARROWEST_MAZE, width + 2, body.width - 96))
    left, side = body.split_vertical(width)
    if not chart or body.height - height - edges < SHORTEST_CHART:
        return Split(left, None, side)
    top, below = left.split_horizontal(max(height + edges, body.height // 2))
    return Split(top, below, side)


def side_by_side(
    maze: Maze, body: Region, shortest_below: int, overview: bool = True
) -> tuple[Region, Region, Region]:
    """Two copies of a maze, and what is left below them."""
    tallest = max(1, body.height - max(shortest_below, body.height // 3) - 2)
    room = (maze.rows, maze.cols, body.width // 2 - 2, tallest)
    zoom = largest_fit(*room) or (overview_of(*room) if overview else None)
    height = zoom.size_of(maze.rows, maze.cols)[1] if zoom else tallest
    top, below = body.split_horizontal(min(body.height, height + 2 + any(maze.rules.wind)))
    return *top.split_vertical(body.width // 2), below


def stack(region: Region, heights: list[int | None]) -> list[Region | None]:
    """Cut a column into rows. The one whose height is None takes what is left."""
    left_over = region.height - sum(height or 0 for height in heights)
    boxes: list[Region | None] = []
    y = region.y
    for wanted in heights:
        height = min(max(0, left_over) if wanted is None else wanted, region.bottom - y)
        boxes.append(Region(region.x, y, region.width, height) if height >= 2 else None)
        y += height
    return boxes
