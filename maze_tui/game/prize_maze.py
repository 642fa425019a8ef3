"""The maze of a match: its layout is open to both sides, but not what its prizes and gates pay."""

import secrets
from dataclasses import replace
from datetime import date
from itertools import count

import numpy as np

from maze_tui.base.arrays import Ints
from maze_tui.kit.random_streams import keyed_word
from maze_tui.maze.generate import LAYOUTS, SEED, seeded_draws
from maze_tui.maze.grid import FLOOR, KINDS, START, WALL, Cell, Cells, Maze, cells_where
from maze_tui.maze.mdp import mdp_of
from maze_tui.maze.rules import Rules, Tile
from maze_tui.maze.search import moves_to

SIZE = (9, 11)
RULES = Rules(step=-1, wall=-1)
# Each maze has these prizes in some order. A gate costs one move or the toll, at even odds.
PRIZES, TOLL, GATES = (10, 15, 20, 30, 45), -12, "ab"
FEWEST_MOVES, MOST_MOVES, LEAST_SAVING = 4, 20, 4


def fresh_prize_maze() -> Maze:
    return prize_maze(secrets.randbelow(100_000))


def maze_of_the_day() -> Maze:
    return prize_maze(date.today().strftime("%Y%m%d"))


def prize_maze(seed: object) -> Maze:
    """Prizes lie in dead ends, numbered from the nearest. Each gate is a short cut to one."""
    seed = SEED.parse(seed)
    draws = (keyed_word(index, seed) for index in count())
    cells = next(each for word in draws if (each := _layout(word)) is not None)
    worths = sorted(PRIZES, key=lambda _: next(draws))
    tiles = [Tile(str(number), "goal", worth) for number, worth in enumerate(worths, 1)]
    tiles += [Tile(gate, "floor", TOLL if next(draws) % 2 else RULES.step) for gate in GATES]
    learning = {"gamma": 1, "max_steps": 60, "seed": seed}
    return Maze(cells, RULES, tuple(tiles), f"seed {seed}", learning=learning)


def _layout(seed: int) -> Cells | None:
    """None if this seed's corridors make a poor game."""
    cells: Cells = LAYOUTS["corridor"](*SIZE, seeded_draws(seed))
    padded = np.pad(cells == FLOOR, 1).astype(int)
    ways = padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]
    dead_ends = cells_where((cells == FLOOR) & (ways == 1))
    if len(dead_ends) < len(PRIZES):
        return None
    forks = cells_where((cells == FLOOR) & (ways >= 3))
    start = min(forks, key=lambda fork: _moves_from(cells, fork).max())
    moves = _moves_from(cells, start)
    ends = sorted(dead_ends, key=moves.__getitem__)[-len(PRIZES) :]
    if not FEWEST_MOVES <= moves[ends[0]] <= moves[ends[-1]] <= MOST_MOVES:
        return None
    between_two = (cells == WALL) & (ways == 2) & (np.indices(SIZE).sum(axis=0) % 2 == 1)
    walls = [w for w in cells_where(between_two) if all(_apart(w, end) > 1 for end in ends)]
    gates, shortened = [], set[Cell]()
    for wall in walls:
        opened = cells.copy()
        opened[wall] = FLOOR
        savings = moves - _moves_from(opened, start)
        if helped := {end for end in ends if savings[end] >= LEAST_SAVING} - shortened:
            gates.append(wall)
            shortened |= helped
    if len(gates) < len(GATES):
        return None
    cells[start] = START
    for code, cell in enumerate([*ends, *gates[: len(GATES)]], len(KINDS)):
        cells[cell] = code
    return cells


def _apart(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def _moves_from(cells: Cells, start: Cell) -> Ints:
    here = np.zeros(SIZE, bool)
    here[start] = True
    lands = mdp_of(Maze(cells.copy())).lands
    return moves_to(here, lands, cells != WALL).reshape(SIZE)


def as_believed(maze: Maze, hope: float) -> Maze:
    """With each prize worth `hope`, and each gate its mean cost."""
    guesses = {"goal": hope, "floor": (TOLL + RULES.step) / 2}
    tiles = (replace(tile, reward=guesses[tile.kind]) for tile in maze.tiles)
    return replace(maze, tiles=tuple(tiles))
