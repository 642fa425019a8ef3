"""How far what has been learned is from the exact answer."""

import math
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Flags, Floats, Ints, sum_of_four
from maze_tui.engine.learner import Learner
from maze_tui.maze.grid import Maze
from maze_tui.maze.solver import UNDISCOUNTED, Solution, best_of
from maze_tui.maze.transitions import transitions_of
from maze_tui.maze.world import restarts_differ, world_of
from maze_tui.study.performance import greedy_actions


class Verdict(NamedTuple):
    # The share of cells whose greedy action is not a best one, and the mean of |Q − exact Q|.
    wrong: float
    q_error: float


def fair_epsilon(learner: Learner) -> float:
    """Q-learning aims at the optimum; the others at the best policy that explores as they do."""
    if learner.settings.method.off_policy:
        return 0.0
    # A decaying ε is rounded, so that the answer need not be found anew for every episode.
    epsilon = learner.position.epsilon
    return epsilon if learner.settings.epsilon_decay == 1 else round(epsilon, 2)


def wrongness(learner: Learner, solution: Solution, states: Ints) -> Floats:
    """For each state, the chance that a greedy choice is not a best action."""
    greedy = greedy_actions(*learner.values_at(states))
    right = _right_actions(learner, solution, states)
    share: Floats = sum_of_four(greedy & ~right) / sum_of_four(greedy)
    return share


def _right_actions(learner: Learner, solution: Solution, states: Ints) -> Flags:
    """With no discount a detour is as good as any route, unless the arrows lead round for ever."""
    best = solution.best.reshape(-1, 4)
    if solution.gamma < UNDISCOUNTED or restarts_differ(learner.maze):
        return best[states]
    tied = best_of(solution.q).reshape(-1, 4)
    if solution.epsilon or np.array_equal(
        tied[learner.maze.standable.ravel()], best[learner.maze.standable.ravel()]
    ):
        return tied[states]
    model = transitions_of(learner.maze, world_of(learner.maze).starts[0])
    greedy = greedy_actions(learner.q, learner.h).reshape(-1, 4)
    # A loop through an arrow that is plainly wrong is that arrow's fault.
    ways_out = np.append((greedy & ~tied).any(axis=1) | (solution.values.ravel() == 0), True)
    leads_on = model.can_reach(ways_out, np.vstack([greedy, [False] * 4]))
    right: Flags = np.where(leads_on[states, None], tied[states], best[states])
    return right


def mean_under_policy(q: Floats, greedy: Flags, epsilon: float) -> Floats:
    """V of the ε-greedy policy."""
    chances = epsilon / 4 + (1 - epsilon) * greedy / np.maximum(
        1, greedy.sum(axis=-1, keepdims=True)
    )
    values: Floats = (chances * q).sum(axis=-1)
    return values


def value_error(learner: Learner, solution: Solution, states: Ints) -> float:
    """The RMS distance of V from the true V, for the policy that the learner aims at."""
    if learner.settings.method.sweeps and "V" in learner.arrays:
        values = learner.arrays["V"][states]
    else:
        q, h = learner.values_at(states)
        values = mean_under_policy(q, greedy_actions(q, h), solution.epsilon)
    errors = values - solution.values.ravel()[states]
    errors = errors[np.isfinite(errors)]
    return math.sqrt(float(errors @ errors) / max(1, errors.size))


def judged_states(maze: Maze) -> Ints:
    return np.flatnonzero(world_of(maze).to_goal > 0)


def judge(learner: Learner, solution: Solution, states: Ints | None = None) -> Verdict:
    states = judged_states(learner.maze) if states is None else states
    error = np.abs(learner.values_at(states, with_h=False)[0] - solution.q.reshape(-1, 4)[states])
    wrong = wrongness(learner, solution, states)
    return Verdict(float(wrong.mean()), float(error[np.isfinite(error)].mean()))
