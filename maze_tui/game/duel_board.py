"""The board of a duel: one made from a seed, or any maze put under the duel's rewards."""

import secrets
from dataclasses import replace
from datetime import date

import numpy as np

from maze_tui.base.errors import InputError
from maze_tui.game.pieces import Piece, with_obstacles
from maze_tui.maze.generate import SEED, seeded_draws
from maze_tui.maze.grid import FLOOR, GOAL, START, WALL, Maze
from maze_tui.maze.mdp import flaw, mdp_of
from maze_tui.maze.rules import Rules
from maze_tui.maze.search import route_from

SIZE, WALL_SHARE, WAY = (7, 11), 0.22, 12
# Every move pays −1, so that −Q is the number of moves that the learner expects to need.
RULES = Rules(goal=-1, trap=-1, wall=-1, step=-1, on_trap="restart")
# On a larger board, the learner would take too long to train and to watch.
MOST_CELLS = 25 * 25


def fresh_seed() -> int:
    return secrets.randbelow(100_000)


def seed_of_the_day() -> int:
    return int(date.today().strftime("%Y%m%d"))


def seeded_board(seed: object) -> Maze:
    """It has a way of 12 moves from left to right, and no single piece can cut the goal off."""
    seed = SEED.parse(seed)
    draw = seeded_draws(seed)
    while True:
        cells = (draw(SIZE) < WALL_SHARE).astype(np.uint8)
        start, goal = (draw((2,)) * SIZE[0]).astype(int)
        cells[start, 0], cells[goal, -1] = START, GOAL
        board = Maze(cells, RULES, name=f"seed {seed}", learning={"seed": seed})
        to_goal = mdp_of(board).to_goal.reshape(SIZE)
        is_connected = (to_goal[cells != WALL] >= 0).all()
        if to_goal[start, 0] == WAY and is_connected and not _has_bottleneck(board):
            return board


def _has_bottleneck(board: Maze) -> bool:
    return not all(can_block(board, state) for state in shortest_way(board))


def board_from(maze: Maze) -> Maze:
    """It keeps the layout, the slip and the wind, and only the start that is farthest off."""
    if maze.cells.size > MOST_CELLS:
        raise InputError(
            f"{maze.name} is too large for a duel: it has {maze.cells.size:,} cells, "
            f"and the limit is {MOST_CELLS}."
        )
    rules = replace(RULES, slip=maze.rules.slip, wind=maze.rules.wind)
    mdp = mdp_of(Maze(maze.kinds, rules))
    cells = np.where(maze.kinds == START, FLOOR, maze.kinds).astype(np.uint8)
    if mdp.starts.size:
        cells.flat[mdp.starts[mdp.to_goal[mdp.starts].argmax()]] = START
    return Maze(cells, rules, name=maze.name)


def shortest_way(board: Maze) -> list[int]:
    """The states between the start and the goal, on one of the shortest ways."""
    mdp = mdp_of(board)
    on_way = route_from(int(mdp.starts[0]), mdp.lands, mdp.to_goal)
    return [int(state) for state in np.flatnonzero(on_way) if board.cells.flat[state] == FLOOR]


def can_block(board: Maze, state: int, kind: str = "wall") -> bool:
    """Whether a piece can go there and leave a way to the goal. In wind, its kind matters."""
    if board.cells.flat[state] != FLOOR:
        return False
    return not flaw(with_obstacles(board, {board.cell(state): Piece(kind)}))
