"""Seeded mazes that can always be solved."""

from collections.abc import Callable
from itertools import permutations

import numpy as np

from maze_tui.base.arrays import Flags, Floats, Ints
from maze_tui.base.errors import InputError
from maze_tui.base.jit import Kernel
from maze_tui.base.options import Option
from maze_tui.maze.grid import FLOOR, GOAL, OFFSETS, START, TRAP, WALL, Cells, Maze, parse_size
from maze_tui.maze.mdp import mdp_of
from maze_tui.maze.search import route_from

WALL_SHARE = 0.15
LOOP_SHARE = 0.15
ROOM_SIDE = 6
_TURN_ORDERS = np.array(list(permutations(OFFSETS)), np.int8)

# Gives an array of some shape, of numbers from 0 up to 1.
Draw = Callable[[tuple[int, ...]], Floats]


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
    draw = seeded_draws(seed)
    cells = LAYOUTS[kind](rows, cols, draw)
    cells[0, 0], cells[-1, -1] = START, GOAL
    safe = _route(cells, draw)
    cells[
        (cells == FLOOR) & ~safe & (draw(cells.shape) < share * cells.size / (cells != WALL).sum())
    ] = TRAP
    if random_starts:
        cells[0, 0] = FLOOR
    return Maze(
        cells, name=f"{kind}-{seed}", about=f"Generated: {kind}, {rows}x{cols}, seed {seed}."
    )


def seeded_draws(seed: int) -> Draw:
    """NumPy promises the same stream in every release for PCG64, but not for its Generator."""
    bits = np.random.PCG64(seed)
    return lambda shape: (bits.random_raw(shape) >> np.uint64(11)) * 2.0**-53


def _route(cells: Cells, draw: Draw) -> Flags:
    """One route from corner to corner, dug through the walls if there is none."""
    mdp = mdp_of(Maze(cells.copy()))
    if mdp.to_goal[0] < 0:
        rows, cols = cells.shape
        goes_down = draw((rows + cols - 2,)).argsort() < rows - 1
        cells[np.cumsum(goes_down)[:-1], np.cumsum(~goes_down)[:-1]] = FLOOR
        mdp = mdp_of(Maze(cells.copy()))
    return route_from(0, mdp.lands, mdp.to_goal, draw((cells.size,))).reshape(cells.shape)


def _scattered(rows: int, cols: int, draw: Draw) -> Cells:
    return (draw((rows, cols)) < WALL_SHARE).astype(np.uint8)


def _corridor(rows: int, cols: int, draw: Draw) -> Cells:
    """Junctions lie on even rows and columns, joined by a depth-first walk."""
    cells = np.full((rows, cols), WALL, np.uint8)
    turns = _TURN_ORDERS[(draw(cells[::2, ::2].shape) * len(_TURN_ORDERS)).astype(int)]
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


def _loops(rows: int, cols: int, draw: Draw) -> Cells:
    cells = _corridor(rows, cols, draw)
    between_junctions = np.indices(cells.shape).sum(0) % 2 == 1
    cells[between_junctions & (draw(cells.shape) < LOOP_SHARE)] = FLOOR
    return cells


def _rooms(rows: int, cols: int, draw: Draw) -> Cells:
    """A lattice of rooms with one door in every shared wall."""
    cells = np.full((rows, cols), FLOOR, np.uint8)
    across, along = _partitions(rows), _partitions(cols)
    cells[across[1:-1], :] = cells[:, along[1:-1]] = WALL
    for view, walls, ends in ((cells, across, along), (cells.T, along, across)):
        for wall in walls[1:-1]:
            view[
                wall, ends[:-1] + 1 + (draw((len(ends) - 1,)) * (np.diff(ends) - 1)).astype(int)
            ] = FLOOR
    return cells


def _partitions(side: int) -> Ints:
    """The positions of the walls along one side, the two outside it included."""
    count = max(2 if side >= 5 else 1, round((side + 1) / (ROOM_SIDE + 1)))
    return np.linspace(-1, side, count + 1).round().astype(np.int64)


LAYOUTS: dict[str, Callable[[int, int, Draw], Cells]] = {
    "scattered": _scattered,
    "corridor": _corridor,
    "loops": _loops,
    "rooms": _rooms,
}
KIND = Option(
    "kind", "Kind", "Scattered walls, corridors, corridors with loops, or rooms.", words=(*LAYOUTS,)
)
TRAPS = Option("traps", "Traps", "Share of cells that are traps. One route stays clear.", (0, 1))
SEED = Option(
    "seed",
    "Seed",
    "The same seed gives the same result.",
    (0, 2**32 - 1),
    whole=True,
    fixed_at_start=True,
)
