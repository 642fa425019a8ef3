"""The outer wall and its gaps, and a start and a goal for a maze that has neither."""

import numpy as np

from maze_tui.base.arrays import Flags, Ints, Records
from maze_tui.maze.formats.symbol_grid import FileError
from maze_tui.maze.grid import OFFSETS, Cell
from maze_tui.maze.search import moves_to

WIDEST_GAP = 3
REGIONS_TRIED = 12


def ring_of(grid: Records) -> Records:
    """The border, clockwise."""
    return np.concatenate([grid[0, :-1], grid[:-1, -1], grid[-1, :0:-1], grid[:0:-1, 0]])


def gaps_in_outer_wall(walls: Flags) -> list[Cell] | None:
    """The middle of each. None unless the border is mostly wall, with two narrow gaps at most."""
    ring = ring_of(np.arange(walls.size).reshape(walls.shape))
    is_wall = walls.ravel()[ring]
    if min(walls.shape) < 3 or is_wall.mean() <= 0.5:
        return None
    ring, is_wall = (np.roll(each, -int(is_wall.argmax())) for each in (ring, is_wall))
    edges = np.flatnonzero(np.diff(np.append(is_wall, True))) + 1
    gaps = [ring[first:last] for first, last in edges.reshape(-1, 2)]
    if len(gaps) > 2 or any(len(gap) > WIDEST_GAP for gap in gaps):
        return None
    return sorted(divmod(int(gap[len(gap) // 2]), walls.shape[1]) for gap in gaps)


def looks_inside_out(walls: Flags, is_marked: bool) -> bool:
    """Whether the floor would be an outer wall round a maze, or nothing shows which is which."""
    if gaps_in_outer_wall(walls) is not None:
        return not is_marked and not _reaches_every_side(~walls)
    if min(walls.shape) < 5 or gaps_in_outer_wall(~walls) is None:
        return not is_marked and bool(walls[0, 0] or distances(~walls, (0, 0))[-1, -1] < 0)
    return _reaches_every_side(walls)


def _reaches_every_side(cells: Flags) -> bool:
    inside = (largest_region(cells) >= 0)[1:-1, 1:-1]
    return all(side.any() for side in (inside[0], inside[-1], inside[:, 0], inside[:, -1]))


def default_ends(floor: Flags, walls_are_thin: bool) -> tuple[Cell, Cell, str]:
    """A start, a goal, and words for them."""
    inset = int(walls_are_thin)
    first, last = (inset, inset), (len(floor) - 1 - inset, floor.shape[1] - 1 - inset)
    gaps = [] if floor[0, 0] and floor[-1, -1] else gaps_in_outer_wall(~floor)
    if gaps and (distance := distances(floor, gaps[0])).max() > 0:
        if len(gaps) == 1:
            return gaps[0], farthest(distance), "the gap in the border and the farthest cell"
        if distance[gaps[1]] > 0:
            return gaps[0], gaps[1], "the two gaps in the border"
    if floor[first] and floor[last] and distances(floor, first)[last] > 0:
        return first, last, "the top left and bottom right corners"
    if (region := largest_region(floor)).max() < 1:
        raise FileError("the maze has no goal, and no two floor cells are joined")
    start, goal = sorted((one_end := farthest(region), farthest(distances(floor, one_end))))
    return start, goal, "two connected cells far apart"


def largest_region(floor: Flags) -> Ints:
    """The distance of each of its cells from one of them. Other cells have −1."""
    largest, unvisited = np.full(floor.shape, -1), floor.copy()
    for _ in range(REGIONS_TRIED):
        if unvisited.sum() <= (largest >= 0).sum():
            break
        candidates = np.argwhere(unvisited)
        region = distances(floor, tuple(candidates[len(candidates) // 2]))
        unvisited &= region < 0
        largest = max(largest, region, key=lambda each: int((each >= 0).sum()))
    return largest


def distances(floor: Flags, cell: Cell) -> Ints:
    target = np.zeros(floor.shape, bool)
    target[cell] = True
    states = np.pad(np.arange(floor.size).reshape(floor.shape), 1, "edge")
    neighbours = [np.roll(states, offset, (0, 1))[1:-1, 1:-1].ravel() for offset in OFFSETS]
    return moves_to(target, np.stack(neighbours, 1), floor).reshape(floor.shape)


def farthest(distance: Ints) -> Cell:
    return divmod(int(distance.argmax()), len(distance[0]))
