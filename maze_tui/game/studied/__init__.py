"""Planners that have studied the map of a prize maze, and so begin with a model of it."""

import numpy as np

from maze_tui.game.prize_maze import PRIZES, as_believed
from maze_tui.kit import END, Maze, Option, Options, model, remember
from maze_tui.kit.model import Model
from maze_tui.maze.mdp import ends_episode, mdp_of

HOPE = Option(
    "hope",
    "Hope",
    "What it takes a prize to be worth until it has been there.",
    (0, 1e12),
    default=min(PRIZES),
)


def model_of_the_map(maze: Maze, options: Options) -> Model:
    mdp, known = mdp_of(as_believed(maze, options["hope"])).flat, model(maze, predecessors=True)
    for pair in np.flatnonzero(maze.standable.repeat(4)).tolist():
        onward = END if ends_episode(mdp.events[pair]) else int(mdp.lands[pair])
        remember(known, pair // 4, pair % 4, mdp.rewards[pair], onward, 0)
    return known
