"""The route that a duel's learner means to take."""

import numpy as np

from maze_tui.engine.greedy import greedy_route
from maze_tui.engine.learner import Learner
from maze_tui.maze.grid import GOAL


def knows_its_way(learner: Learner) -> bool:
    """Whether its best moves lead to a goal. After a setback they often go round in a loop."""
    return bool(learner.maze.kinds.flat[greedy_route(learner, learner.position.start)[2]] == GOAL)


def likely_route(learner: Learner) -> dict[int, int]:
    """The action in each state, in order from the start to a goal.

    It is the greedy route if that arrives. Where the best move leads nowhere new, the learner will
    soon try the next best, so this is a depth-first search in the order of its preferences.
    """
    maze, lands, scores = learner.maze, learner.mdp.lands, learner.estimates().scores
    assert scores is not None
    state, route = learner.position.start, dict[int, int]()
    is_new = (maze.standable | (maze.kinds == GOAL)).ravel()
    while maze.kinds.flat[state] != GOAL:
        is_new[state] = False
        if (onward := is_new[lands[state]]).any():
            route[state] = int(np.where(onward, scores[state], -np.inf).argmax())
            state = int(lands[state, route[state]])
        else:
            state, _ = route.popitem()
    return route
