"""Scripted players of the duel. Each takes a duel and a generator, and returns a cell."""

from copy import copy
from dataclasses import replace

import numpy as np

from maze_tui.base.jobs import finish
from maze_tui.engine.learner import own_key
from maze_tui.game.duel import Duel
from maze_tui.game.duel_board import can_block, seeded_board, shortest_way
from maze_tui.game.duel_route import likely_route
from maze_tui.game.pieces import Piece, with_obstacles
from maze_tui.history.run import Run
from maze_tui.maze.mdp import mdp_of

TRIALS = 2


def trained(seed, opponent, options=None):
    duel = Duel(seeded_board(seed), opponent, options)
    duel.run = finish(duel.training())
    return duel


def free_cells(duel, states):
    return [duel.board.cell(state) for state in states if can_block(duel.run.maze, state)]


def anywhere(duel):
    return free_cells(duel, range(duel.board.cells.size))


def on_route(duel):
    """In order from the start. If no piece fits on its route, any cell will do."""
    return free_cells(duel, likely_route(duel.run.learner)) or anywhere(duel)


def distances_with_wall(duel, cell):
    return mdp_of(with_obstacles(duel.run.maze, {cell: Piece("wall")})).to_goal


def random_blocker(duel, random):
    cells = on_route(duel)
    return cells[random.integers(len(cells))]


def path_lengthener(duel, random):
    """Where no cell lengthens the shortest path, it still blocks one of the shortest."""
    cells = free_cells(duel, shortest_way(duel.run.maze)) or anywhere(duel)
    return max(
        cells, key=lambda cell: (distances_with_wall(duel, cell)[duel.start], random.random())
    )


def q_reader(duel, random):
    """It uses only what is on the screen: it blocks the route where that makes Q most wrong."""
    expected_moves = -duel.run.learner.estimates().q.max(axis=1)

    def moves_underestimated(cell):
        distances = distances_with_wall(duel, cell)
        return np.maximum(0, distances - expected_moves)[distances > 0].sum()

    return max(on_route(duel), key=lambda cell: (moves_underestimated(cell), random.random()))


def with_another_seed(run, offset):
    """A learner that knows all that this one does, and shares none of its random numbers."""
    settings, now = run.settings.with_later_seed(offset), run.navigator.checkpoint()
    position = now.snapshot.position._replace(own_key=own_key(settings.seed))
    snapshot = replace(now.snapshot, settings=settings, position=position)
    other = Run(run.maze, settings, saved=now._replace(events_applied=0, snapshot=snapshot))
    other.learner.replace_q(other.q)  # The first move is chosen again.
    return other


def simulator(duel, random):
    """It tries each cell on copies of the learner with other seeds, for all the episodes left."""
    offsets = random.integers(1, 2**31, TRIALS).tolist()
    others = [with_another_seed(duel.run, offset) for offset in offsets]

    def moves_after(cell):
        maze = with_obstacles(duel.run.maze, {cell: Piece(next_kind(duel))})
        runs = [copy(other) for other in others]
        for run in runs:
            run.edit(maze)
        return sum(run.train(episodes=duel.episodes * duel.hand.total()).steps for run in runs)

    cells = on_route(duel) + free_cells(duel, shortest_way(duel.run.maze))
    return max(dict.fromkeys(cells), key=moves_after)


def next_kind(duel):
    """Every player keeps its trap for last, so that they differ only in where they put a piece."""
    return next(iter(duel.hand))


def played(seed, opponent, player):
    duel, random = trained(seed, opponent), np.random.default_rng(seed)
    while not duel.is_over:
        duel.add(finish(duel.playing(player(duel, random), next_kind(duel))))
    return duel
