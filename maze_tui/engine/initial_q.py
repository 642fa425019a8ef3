"""The table that Q starts as."""

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.engine.settings import DISTANCE, RANDOM, Settings
from maze_tui.kit import random_streams as streams
from maze_tui.maze.grid import GOAL, N_ACTIONS, Maze, manhattan_to

RANDOM_Q_SIZE = 0.01


def initial_q(maze: Maze, settings: Settings) -> Floats:
    """A row for each cell, which is 0 where no move is made."""
    q = np.empty((maze.cells.size, N_ACTIONS))
    if settings.initial_q == RANDOM:
        words = streams.Stream(settings.seed, streams.INITIAL_Q).words(0, q.size // 2)
        q[:] = words.reshape(q.shape) * streams.uniform(1) * RANDOM_Q_SIZE
    elif settings.initial_q == DISTANCE:
        q[:] = _best_discounted_prize(maze, settings.gamma).reshape(-1, 1)
    else:
        q[:] = settings.initial_q
    q[~maze.standable.ravel()] = 0
    return q


def _best_discounted_prize(maze: Maze, gamma: float) -> Floats:
    """What each cell would be worth if nothing stood or cost anything between it and the goals."""
    # A running product has the same bits on every system, and `pow` does not.
    powers = np.cumprod([1.0, *[gamma] * (maze.rows + maze.cols)])
    goals, best = maze.kinds == GOAL, np.full(maze.cells.shape, -np.inf)
    for prize in np.unique(maze.entry_rewards[goals]):
        distance = manhattan_to(goals & (maze.entry_rewards == prize))
        # The move that is paid is not discounted. Under the rule `exit`, it is one move later.
        unpaid_moves = distance if maze.rules.exit else np.maximum(distance - 1, 0)
        best = np.maximum(best, prize * powers[unpaid_moves])
    return best
