"""What a player can put on a maze, and the H, the bonus and the maze that result."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from maze_tui.base.errors import InputError
from maze_tui.base.text import counted
from maze_tui.engine.heuristic import Heuristic
from maze_tui.game.level import Stage
from maze_tui.maze.grid import FLOOR, KINDS, Cell, Maze
from maze_tui.maze.mdp import BUMPED, flaw, mdp_of

SIGNPOST, CRUMB = "signpost", "crumb"
# The last two are kinds of cell.
PIECES = (SIGNPOST, CRUMB, "wall", "trap")


class Piece(NamedTuple):
    kind: str
    # Where a signpost points.
    action: int | None = None


Placement = Mapping[Cell, Piece]


def fits(maze: Maze, cell: Cell, kind: str) -> bool:
    if kind in KINDS:
        return bool(maze.cells[cell] == FLOOR)
    return bool(maze.standable[cell])


def ways_out(maze: Maze, cell: Cell) -> list[int]:
    """The actions that meet no wall."""
    events = mdp_of(maze).events[maze.state(cell)]
    return [action for action in range(4) if events[action] != BUMPED]


def signpost_ways(maze: Maze, cell: Cell) -> list[int]:
    """Those worth pointing. With slip, a move into a wall can lead somewhere too."""
    return list(range(4)) if maze.rules.slip else ways_out(maze, cell)


def check_placement(maze: Maze, stage: Stage, placement: Placement) -> None:
    for cell, piece in placement.items():
        maze.state(cell)
        if not fits(maze, cell, piece.kind):
            raise InputError(f"A {piece.kind} can only go on open floor.")
    for kind, count in Counter(piece.kind for piece in placement.values()).items():
        if not (most := stage.pieces.get(kind, 0)):
            raise InputError(f"This level has no {kind}.")
        if count > most:
            raise InputError(f"There {'is' if most == 1 else 'are'} only {counted(most, kind)}.")
    if flaw(with_obstacles(maze, placement)):
        raise InputError("That would leave the agent no way home.")


def with_obstacles(maze: Maze, placement: Placement) -> Maze:
    obstacles = {cell: piece.kind for cell, piece in placement.items() if piece.kind in KINDS}
    if not obstacles:
        return maze
    cells = maze.cells.copy()
    for cell, kind in obstacles.items():
        cells[cell] = KINDS.index(kind)
    return maze.with_cells(cells)


def heuristic_of(maze: Maze, stage: Stage, placement: Placement) -> Heuristic | None:
    """A signpost is H for one move. A crumb is a bonus for every move into its cell.

    A stage with no signposts leaves the learner its own H, and likewise with crumbs.
    """
    h, crumbs = np.zeros((maze.rows, maze.cols, 4)), np.zeros(maze.cells.shape)
    for cell, piece in placement.items():
        if piece.kind == SIGNPOST:
            h[cell][piece.action] = stage.signpost
        elif piece.kind == CRUMB:
            crumbs[cell] = stage.crumb
    mdp = mdp_of(maze)
    bonus = np.where(mdp.events == BUMPED, 0.0, crumbs.ravel()[mdp.lands]).reshape(h.shape)
    has_h, has_bonus = SIGNPOST in stage.pieces, CRUMB in stage.pieces
    if not (has_h or has_bonus):
        return None
    return Heuristic("your pieces", h if has_h else None, bonus if has_bonus else None)
