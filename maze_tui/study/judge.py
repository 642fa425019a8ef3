"""How far what has been learned is from the exact answer."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Flags, Floats, Ints, sum_of_four
from maze_tui.base.errors import InputError
from maze_tui.engine.learner import Learner
from maze_tui.maze.grid import N_ACTIONS, Maze
from maze_tui.maze.mdp import mdp_of
from maze_tui.maze.solver import UNDISCOUNTED, Solution, best_of
from maze_tui.study.performance import greedy_policy


class Verdict(NamedTuple):
    # The share of cells whose greedy action is not a best one, and the mean of |Q − exact Q|.
    # Each is None for a learner that has no policy, or no Q.
    wrong: float | None
    q_error: float | None


def wrongness(learner: Learner, solution: Solution, states: Ints) -> Floats:
    """For each state, the chance that a greedy choice is not a best action."""
    greedy = learner.estimates(states).require_greedy_policy(learner.settings.algorithm)
    return sum_of_four(greedy * ~_right_actions(learner, solution, states))


def _right_actions(learner: Learner, solution: Solution, states: Ints) -> Flags:
    """With no discount a detour is as good as any route, unless the arrows lead round for ever."""
    best = solution.best.reshape(-1, N_ACTIONS)
    if solution.gamma < UNDISCOUNTED or solution.fixed_policy or learner.mdp.depends_on_start:
        return best[states]
    tied = best_of(solution.q).reshape(-1, N_ACTIONS)
    if solution.epsilon or np.array_equal(
        tied[learner.maze.standable.ravel()], best[learner.maze.standable.ravel()]
    ):
        return tied[states]
    greedy = greedy_policy(learner) > 0
    # A loop through an arrow that is plainly wrong is that arrow's fault.
    ways_out = np.append((greedy & ~tied).any(axis=1) | (solution.values.ravel() == 0), True)
    leads_on = learner.mdp.can_reach(ways_out, np.vstack([greedy, [False] * N_ACTIONS]))
    right: Flags = np.where(leads_on[states, None], tied[states], best[states])
    return right


def value_error(learner: Learner, solution: Solution, states: Ints) -> float:
    """The RMS distance of V from the true V, for the policy that the learner aims at."""
    found, method = learner.estimates(states), learner.settings.method
    if found.reported_chances is not None and learner.settings.fixed_policy and method.off_policy:
        found = replace(found, reported_chances=None, is_greedy=True)
    values = found.v_under(found.greedy_policy if method.off_policy else found.chances)
    if values is None:
        raise InputError(f"{method.name} has no V to measure. Define state_value(my, S).")
    errors = values - solution.values.ravel()[states]
    errors = errors[np.isfinite(errors)]
    return math.sqrt(float(errors @ errors) / max(1, errors.size))


def judged_states(maze: Maze) -> Ints:
    return np.flatnonzero(mdp_of(maze).to_goal > 0)


def judge(learner: Learner, solution: Solution, states: Ints | None = None) -> Verdict:
    states = judged_states(learner.maze) if states is None else states
    wrong = q_error = None
    if learner.has_policy:
        wrong = float(wrongness(learner, solution, states).mean())
    if learner.has_q:
        exact = solution.q.reshape(-1, N_ACTIONS)[states]
        errors = np.abs(learner.estimates(states, with_h=False).q - exact)
        q_error = float(errors[np.isfinite(errors)].mean())
    return Verdict(wrong, q_error)
