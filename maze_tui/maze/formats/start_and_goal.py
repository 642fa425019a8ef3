"""A start and a goal for a maze whose file does not mark both."""

from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Flags, Ints, Records
from maze_tui.maze.formats.symbol_grid import FileError
from maze_tui.maze.grid import FLOOR, WALL, Cell, Maze
from maze_tui.maze.mdp import mdp_of
from maze_tui.maze.search import moves_to

WIDEST_GAP = 3
REGIONS_TRIED = 12
# A border is an outer wall if so much of it is wall.
WALLED = 0.75


class StartAndGoal(NamedTuple):
    start: Cell
    goal: Cell
    how: str
    # Whether most of the floor is cut off from them.
    is_in_scraps: bool = False


def ring_of(grid: Records) -> Records:
    """The border, clockwise."""
    if min(grid.shape) < 2:
        return grid.ravel()
    return np.concatenate([grid[0, :-1], grid[:-1, -1], grid[-1, :0:-1], grid[:0:-1, 0]])


def border_gaps(maze: Maze) -> list[Cell]:
    """The middle of each opening that holds no mark. None at all if the border is not a wall."""
    ring = ring_of(np.arange(maze.cells.size).reshape(maze.cells.shape))
    is_wall = maze.kinds.ravel()[ring] == WALL
    if min(maze.cells.shape) < 3 or is_wall.mean() < 0.6:
        return []
    ring, is_wall = (np.roll(each, -int(is_wall.argmax())) for each in (ring, is_wall))
    edges = np.flatnonzero(np.diff(np.append(is_wall, True))) + 1
    gaps = [ring[first:last] for first, last in edges.reshape(-1, 2)]
    if any(len(gap) > WIDEST_GAP for gap in gaps):
        return []
    unmarked = (gap for gap in gaps if (maze.kinds.ravel()[gap] == FLOOR).all())
    return sorted(maze.cell(gap[len(gap) // 2]) for gap in unmarked)


def choose_start_and_goal(maze: Maze, walls_are_thin: bool) -> StartAndGoal:
    gaps, floor = border_gaps(maze), maze.kinds == FLOOR
    if 1 <= len(gaps) <= 2 and not (floor[0, 0] and floor[-1, -1]):
        distance = _distances(maze, floor, gaps[0])
        if len(gaps) == 2 and distance[gaps[1]] > 0:
            return StartAndGoal(gaps[0], gaps[1], "the two gaps in the border")
        if len(gaps) == 1 and 2 * (distance >= 0).sum() > max(2, floor.sum()):
            farthest = maze.cell(int(distance.argmax()))
            return StartAndGoal(
                gaps[0], farthest, "the gap in the border and the cell farthest from it"
            )
    inset = int(walls_are_thin)
    first, last = (inset, inset), (maze.rows - 1 - inset, maze.cols - 1 - inset)
    if floor[first] and floor[last] and _distances(maze, floor, first)[last] > 0:
        return StartAndGoal(first, last, "the top left and bottom right corners")
    region = largest_region(maze, floor)
    if region.max() < 1:
        raise FileError("the maze has no goal, and no two floor cells are joined")
    one_end = maze.cell(int(region.argmax()))
    start, goal = sorted((one_end, maze.cell(int(_distances(maze, floor, one_end).argmax()))))
    is_in_scraps = bool(2 * (region >= 0).sum() < floor.sum())
    return StartAndGoal(start, goal, "two connected cells far apart", is_in_scraps)


def largest_region(maze: Maze, floor: Flags) -> Ints:
    """The distance of each of its cells from one of them. Other cells have −1."""
    largest, unvisited = np.full(floor.shape, -1), floor.copy()
    for _ in range(REGIONS_TRIED):
        if unvisited.sum() <= (largest >= 0).sum():
            break
        candidates = np.flatnonzero(unvisited)
        region = _distances(maze, floor, maze.cell(candidates[len(candidates) // 2]))
        unvisited &= region < 0
        largest = max(largest, region, key=lambda each: int((each >= 0).sum()))
    return largest


def _distances(maze: Maze, floor: Flags, cell: Cell) -> Ints:
    target = np.zeros(floor.shape, bool)
    target[cell] = True
    return moves_to(target, mdp_of(maze).lands, floor).reshape(floor.shape)
