"""Scripted players of the duel. Each takes a duel and a generator, and returns a cell."""

from functools import cache

import numpy as np

from maze_tui.base.jobs import finish
from maze_tui.game.duel import Duel
from maze_tui.game.duel_board import can_block, seeded_board, shortest_way
from maze_tui.game.pieces import Piece, with_obstacles
from maze_tui.maze.grid import GOAL
from maze_tui.maze.mdp import mdp_of

board_of = cache(seeded_board)


def trained(seed, opponent, options=None):
    duel = Duel(board_of(seed), opponent, options)
    duel.run = finish(duel.training())
    return duel


def likely_route(learner):
    """The action in each state, in order from the start to a goal.

    It is the greedy route if that arrives. Where the best move leads nowhere new, the learner will
    soon try the next best, so this is a depth-first search in the order of its preferences.
    """
    maze, lands, scores = learner.maze, learner.mdp.lands, learner.estimates().scores
    state, route = learner.position.start, {}
    is_new = (maze.standable | (maze.kinds == GOAL)).ravel()
    while maze.kinds.flat[state] != GOAL:
        is_new[state] = False
        if (onward := is_new[lands[state]]).any():
            route[state] = int(np.where(onward, scores[state], -np.inf).argmax())
            state = int(lands[state, route[state]])
        else:
            state, _ = route.popitem()
    return route


def free_cells(duel, states):
    return [duel.board.cell(state) for state in states if can_block(duel.run.maze, state)]


def anywhere(duel):
    return free_cells(duel, range(duel.board.cells.size))


def on_route(duel):
    """In order from the start. If no piece fits on its route, any cell will do."""
    return free_cells(duel, likely_route(duel.run.learner)) or anywhere(duel)


def on_shortest_way(duel):
    return free_cells(duel, shortest_way(duel.run.maze)) or anywhere(duel)


def distances_with_wall(duel, cell):
    return mdp_of(with_obstacles(duel.run.maze, {cell: Piece("wall")})).to_goal


def random_blocker(duel, random):
    cells = on_route(duel)
    return cells[random.integers(len(cells))]


def path_lengthener(duel, random):
    """Where no cell lengthens the shortest path, it still blocks one of the shortest."""
    cells = on_shortest_way(duel)
    return max(
        cells, key=lambda cell: (distances_with_wall(duel, cell)[duel.start], random.random())
    )


def most_underestimated(duel, cells, expected_moves, random):
    """The cell whose wall leaves the expected moves furthest under the true ones, in all."""

    def shortfall(cell):
        distances = distances_with_wall(duel, cell)
        return np.maximum(0, distances - expected_moves)[distances > 0].sum()

    return max(cells, key=lambda cell: (shortfall(cell), random.random()))


def q_reader(duel, random):
    """It blocks the likely route where that makes the Q on the screen most wrong."""
    expected_moves = -duel.run.learner.estimates().q.max(axis=1)
    return most_underestimated(duel, on_route(duel), expected_moves, random)


def map_reader(duel, random):
    """It reasons as `q_reader` does, but from the map, as if the learner knew that exactly."""
    return most_underestimated(duel, on_shortest_way(duel), mdp_of(duel.run.maze).to_goal, random)


def next_kind(duel):
    """Every player keeps its trap for last, so that they differ only in where they put a piece."""
    return next(iter(duel.hand))


def played(seed, opponent, player):
    duel, random = trained(seed, opponent), np.random.default_rng(seed)
    while not duel.is_over:
        duel.add(finish(duel.playing(player(duel, random), next_kind(duel))))
    return duel
