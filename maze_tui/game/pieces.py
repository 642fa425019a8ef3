"""What a player can put on a maze, and the H, the bonus and the maze that result."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.base.errors import InputError
from maze_tui.base.text import counted
from maze_tui.engine.heuristic import Heuristic
from maze_tui.game.level import Stage
from maze_tui.maze.grid import FLOOR, KINDS, TRAP, Cell, Maze
from maze_tui.maze.mdp import BUMPED, MOVED, flaw, mdp_of

SIGNPOST, CRUMB, STAIR = "signpost", "crumb", "stair"
# The last two are kinds of cell.
PIECES = (SIGNPOST, CRUMB, STAIR, "wall", "trap")
POINTING = (SIGNPOST, STAIR)


class Piece(NamedTuple):
    kind: str
    # Where a signpost points, or a stair leads down.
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


def pieces_for(maze: Maze, cell: Cell, kind: str) -> list[Piece]:
    """Each way in which a player can usefully lay a piece of this kind here."""
    if not (fits(maze, cell, kind) or (kind == "wall" and maze.kinds[cell] == TRAP)):
        return []
    if kind == STAIR:  # Into a goal or a trap there would be no way back up.
        events = mdp_of(maze).events[maze.state(cell)]
        return [Piece(kind, action) for action in range(4) if events[action] == MOVED]
    if kind == SIGNPOST:  # With slip, a move into a wall can lead somewhere too.
        ways = range(4) if maze.rules.slip else ways_out(maze, cell)
        return [Piece(kind, action) for action in ways or [0]]
    return [Piece(kind)]


def check_placement(maze: Maze, stage: Stage, placement: Placement) -> None:
    for cell, piece in placement.items():
        maze.state(cell)
        if not (possible := pieces_for(maze, cell, piece.kind)):
            or_trap = " or on a trap" if piece.kind == "wall" and maze.traps else ""
            raise InputError(f"A {piece.kind} can only go on open floor{or_trap}.")
        if piece.kind == STAIR and piece not in possible:
            raise InputError("A stair must lead down to open floor.")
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
    """A signpost is H for one move, and crumbs and stairs are bonuses.

    A stage with no signposts leaves the learner its own H, and likewise with its bonus.
    """
    h = np.zeros((maze.rows, maze.cols, 4))
    for cell, piece in placement.items():
        if piece.kind == SIGNPOST:
            h[cell][piece.action] = stage.signpost
    bonus = _bonus_of(maze, stage, placement).reshape(h.shape)
    has_h, has_bonus = SIGNPOST in stage.pieces, CRUMB in stage.pieces or STAIR in stage.pieces
    if not (has_h or has_bonus):
        return None
    return Heuristic("your pieces", h if has_h else None, bonus if has_bonus else None)


def _bonus_of(maze: Maze, stage: Stage, placement: Placement) -> Floats:
    """A crumb pays for every move into its cell. A stair pays going down, and charges going up."""
    mdp = mdp_of(maze)
    bonus = np.zeros(mdp.lands.shape)
    for cell, piece in placement.items():
        state = maze.state(cell)
        if piece.kind == CRUMB:
            bonus[mdp.lands == state] += stage.crumb
        elif piece.kind == STAIR:
            foot = mdp.lands[state, piece.action]
            bonus[state, piece.action] += stage.stair
            bonus[foot, mdp.lands[foot] == state] -= stage.stair
    return np.where(mdp.events == BUMPED, 0.0, bonus)
