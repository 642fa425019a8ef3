"""Seeded mazes that can always be solved."""

from collections.abc import Callable
from itertools import permutations

import numpy as np
from numpy.random import Generator

from maze_tui.base.arrays import Flags, Ints
from maze_tui.base.errors import InputError
from maze_tui.base.jit import Kernel
from maze_tui.base.options import Option
from maze_tui.maze.grid import FLOOR, GOAL, OFFSETS, START, TRAP, WALL, Cells, Maze, parse_size
from maze_tui.maze.search import route_from
from maze_tui.maze.world import world_of

WALL_SHARE = 0.15
LOOP_SHARE = 0.15
ROOM_SIDE = 6
_TURN_ORDERS = np.array(list(permutations(OFFSETS)))


def generate(
    kind: str = "scattered",
    size: tuple[int, int] | str = (20, 20),
    seed: int = 0,
    traps: float | None = None,
    random_starts: bool = False,
) -> Maze:
    """A maze with its goal at the bottom right and, unless random, its start at the top left.

    `traps` is the share of cells that are traps: by default 0.04 if scattered, else none.
    """
    kind, seed = KIND.parse(kind), SEED.parse(seed)
    rows, cols = parse_size(size if isinstance(size, str) else f"{size[0]}x{size[1]}")
    if max(rows, cols) < 3:
        raise InputError("a generated maze needs a side of at least 3 cells")
    share = (0.04 if kind == "scattered" else 0.0) if traps is None else TRAPS.parse(traps)
    rng = np.random.default_rng(seed)
    cells = LAYOUTS[kind](rows, cols, rng)
    cells[0, 0], cells[-1, -1] = START, GOAL
    safe = _route(cells, rng)
    cells[
        (cells == FLOOR)
        & ~safe
        & (rng.random(cells.shape) < share * cells.size / (cells != WALL).sum())
    ] = TRAP
    if random_starts:
        cells[0, 0] = FLOOR
    return Maze(
        cells, name=f"{kind}-{seed}", about=f"Generated: {kind}, {rows}x{cols}, seed {seed}."
    )


def _route(cells: Cells, rng: Generator) -> Flags:
    """One route from corner to corner, dug through the walls if there is none."""
    world = world_of(Maze(cells.copy()))
    if world.to_goal[0] < 0:
        rows, cols = cells.shape
        goes_down = rng.permutation(rows + cols - 2) < rows - 1
        cells[np.cumsum(goes_down)[:-1], np.cumsum(~goes_down)[:-1]] = FLOOR
        world = world_of(Maze(cells.copy()))
    return route_from(0, world.lands.reshape(-1, 4), world.to_goal, rng).reshape(cells.shape)


def _scattered(rows: int, cols: int, rng: Generator) -> Cells:
    return (rng.random((rows, cols)) < WALL_SHARE).astype(np.uint8)


def _corridor(rows: int, cols: int, rng: Generator) -> Cells:
    """Junctions lie on even rows and columns, joined by a depth-first walk."""
    cells = np.full((rows, cols), WALL, np.uint8)
    turns = _TURN_ORDERS[rng.integers(len(_TURN_ORDERS), size=cells[::2, ::2].shape)].astype(
        np.int8
    )
    _carve.suited_to(cells.size * 5e-6)(cells, turns, np.zeros((cells.size, 2), np.int64))
    # An even side leaves a spare row or column: stretch the last one into it.
    if rows % 2 == 0:
        cells[-1, ::2] = FLOOR
    if cols % 2 == 0:
        cells[::2, -1] = FLOOR
    return cells


@Kernel
def _carve(cells: Cells, turns: Ints, stack: Ints) -> None:
    rows, cols = cells.shape
    cells[0, 0] = FLOOR
    depth = 0
    while depth >= 0:
        row, col = stack[depth, 0], stack[depth, 1]
        depth -= 1
        for turn in range(4):
            down, right = turns[row // 2, col // 2, turn, 0], turns[row // 2, col // 2, turn, 1]
            far_row, far_col = row + 2 * down, col + 2 * right
            if 0 <= far_row < rows and 0 <= far_col < cols and cells[far_row, far_col] == WALL:
                cells[row + down, col + right] = cells[far_row, far_col] = FLOOR
                depth += 2
                stack[depth, 0], stack[depth, 1] = far_row, far_col
                break


def _loops(rows: int, cols: int, rng: Generator) -> Cells:
    cells = _corridor(rows, cols, rng)
    between_junctions = np.indices(cells.shape).sum(0) % 2 == 1
    cells[between_junctions & (rng.random(cells.shape) < LOOP_SHARE)] = FLOOR
    return cells


def _rooms(rows: int, cols: int, rng: Generator) -> Cells:
    """A lattice of rooms with one door in every shared wall."""
    cells = np.full((rows, cols), FLOOR, np.uint8)
    across, along = _partitions(rows), _partitions(cols)
    cells[across[1:-1], :] = cells[:, along[1:-1]] = WALL
    for view, walls, ends in ((cells, across, along), (cells.T, along, across)):
        for wall in walls[1:-1]:
            view[wall, rng.integers(ends[:-1] + 1, ends[1:])] = FLOOR
    return cells


def _partitions(side: int) -> Ints:
    """The positions of the walls along one side, the two outside it included."""
    count = max(2 if side >= 5 else 1, round((side + 1) / (ROOM_SIDE + 1)))
    return np.linspace(-1, side, count + 1).round().astype(np.int64)


LAYOUTS: dict[str, Callable[[int, int, Generator], Cells]] = {
    "scattered": _scattered,
    "corridor": _corridor,
    "loops": _loops,
    "rooms": _rooms,
}
KIND = Option(
    "kind", "Kind", "Scattered walls, corridors, corridors with loops, or rooms.", words=(*LAYOUTS,)
)
TRAPS = Option("traps", "Traps", "Share of cells that are traps. One route stays clear.", (0, 1))
SEED = Option("seed", "Seed", "The same seed gives the same result.", (0, 2**32 - 1), whole=True)
