"""How far what has been learned is from the exact answer."""

from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints
from maze_tui.learning.algorithms import BEST_ACTION
from maze_tui.learning.learner import Learner
from maze_tui.maze.grid import Maze
from maze_tui.maze.solver import Solution, best_of
from maze_tui.maze.world import world_of


class Verdict(NamedTuple):
    # The share of cells whose greedy action is not a best one, and the mean of |Q − exact Q|.
    wrong: float
    q_error: float


def fair_epsilon(learner: Learner) -> float:
    """Q-learning aims at the optimum; the others at the best policy that explores as they do."""
    if learner.settings.method.target == BEST_ACTION:
        return 0.0
    # A decaying ε is rounded, so that the answer need not be found anew for every episode.
    epsilon = float(learner.at["epsilon"])
    return epsilon if learner.settings.epsilon_decay == 1 else round(epsilon, 2)


def wrongness(q: Floats, h: Floats, exact: Floats) -> Floats:
    """For each state, the chance that a greedy choice is not a best action."""
    scores = q + h
    greedy = scores == scores.max(axis=-1, keepdims=True)
    share: Floats = (greedy & ~best_of(exact)).sum(axis=-1) / greedy.sum(axis=-1)
    return share


def judged_states(maze: Maze) -> Ints:
    return np.flatnonzero(world_of(maze).to_goal > 0)


def judge(learner: Learner, solution: Solution, states: Ints | None = None) -> Verdict:
    states = judged_states(learner.maze) if states is None else states
    q, h = learner.values_at(states)
    exact = solution.q.reshape(-1, 4)[states]
    return Verdict(float(wrongness(q, h, exact).mean()), float(np.abs(q - exact).mean()))
