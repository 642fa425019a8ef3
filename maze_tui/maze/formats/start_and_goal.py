"""A start and a goal for a maze whose file marks neither."""

from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Ints
from maze_tui.maze.formats.symbol_grid import FileError
from maze_tui.maze.grid import FLOOR, WALL, Cell, Maze
from maze_tui.maze.search import moves_to
from maze_tui.maze.world import world_of

WIDEST_GAP = 3
REGIONS_TRIED = 12


class StartAndGoal(NamedTuple):
    start: Cell
    goal: Cell
    how: str
    # Whether the maze looks as if floor and wall had been swapped.
    inside_out: bool = False


def choose_start_and_goal(maze: Maze) -> StartAndGoal:
    """The two gaps in the border if there are two, else two connected cells far apart."""
    floor = (maze.kinds == FLOOR).ravel()
    lands = world_of(maze).lands.reshape(-1, 4)

    def distances(state: int) -> Ints:
        return moves_to(np.arange(floor.size) == state, lands, floor)

    gaps = _border_gaps(maze)
    if len(gaps) == 2 and distances(gaps[1])[gaps[0]] > 0:
        return StartAndGoal(maze.cell(gaps[0]), maze.cell(gaps[1]), "the two gaps in the border")
    largest, unvisited = np.full(floor.size, -1), floor.copy()
    for _ in range(REGIONS_TRIED):
        if unvisited.sum() <= (largest >= 0).sum():
            break
        candidates = np.flatnonzero(unvisited)
        region = distances(int(candidates[len(candidates) // 2]))
        unvisited &= region < 0
        largest = max(largest, region, key=lambda each: int((each >= 0).sum()))
    if largest.max() < 1:
        raise FileError("the maze has no goal, and no two floor cells are joined")
    one_end = int(largest.argmax())
    start, goal = sorted((one_end, int(distances(one_end).argmax())))
    in_scraps = 2 * (largest >= 0).sum() < floor.sum()
    moated = floor[_ring(maze)].mean() > 0.9 and floor.mean() < 0.65
    return StartAndGoal(
        maze.cell(start),
        maze.cell(goal),
        "two connected cells far apart",
        bool(in_scraps or moated),
    )


def _ring(maze: Maze) -> Ints:
    """The states of the border, clockwise."""
    states = np.arange(maze.cells.size).reshape(maze.cells.shape)
    return np.concatenate([states[0, :-1], states[:-1, -1], states[-1, :0:-1], states[:0:-1, 0]])


def _border_gaps(maze: Maze) -> list[int]:
    """The middle of each opening, in reading order. None at all if the border is not a wall."""
    ring = _ring(maze)
    is_wall = maze.kinds.ravel()[ring] == WALL
    if min(maze.cells.shape) < 3 or not is_wall.any():
        return []
    ring, is_wall = (np.roll(each, -int(is_wall.argmax())) for each in (ring, is_wall))
    edges = np.flatnonzero(np.diff(np.append(is_wall, True))) + 1
    gaps = [ring[first:last] for first, last in edges.reshape(-1, 2)]
    middles = sorted(int(gap[len(gap) // 2]) for gap in gaps)
    narrow = all(len(gap) <= WIDEST_GAP for gap in gaps)
    return middles if narrow and (maze.kinds.ravel()[middles] == FLOOR).all() else []
