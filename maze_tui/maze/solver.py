"""The best policy and its exact values, over the same transitions that training uses."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Flags, Floats, Ints, has_any
from maze_tui.base.jobs import Job, part_of
from maze_tui.base.notebook import ShownAsPicture
from maze_tui.base.options import Option
from maze_tui.maze.bellman import UnsolvableError, action_values, backups_of, iterating
from maze_tui.maze.fixed_policy import FixedPolicy
from maze_tui.maze.grid import N_ACTIONS, WALL, Maze
from maze_tui.maze.mdp import MDP, mdp_of

# Actions whose values differ by less than this share count as equally good.
TIED = 1e-9
# From this γ on, putting the goal off can seem to cost nothing.
UNDISCOUNTED = 1 - 1e-6
# Where a trap restarts the episode, each start is solved apart. This limits starts times cells.
MOST_RESTART_STATES = 2**21

SWEEPS = Option("sweeps", "", "Stop after so many synchronous sweeps from 0.", (0, 1e9), whole=True)


@dataclass(frozen=True, eq=False)
class Solution(ShownAsPicture):
    """The values of the best ε-greedy policy, or of a fixed one.

    Goals and traps that end an episode are worth 0.
    Walls are NaN, and at γ 1 so are cells that are sealed off or that lose for ever.
    """

    maze: Maze
    gamma: float
    epsilon: float
    values: Floats
    q: Floats
    # Which actions are best in each cell, with shape (rows, cols, 4). Any mix earns the values.
    best: Flags
    start_value: float
    # Given if these are not the final values, but those after so many sweeps from 0.
    sweeps: int | None = None
    # Given if these are its values. `best` then has its actions.
    fixed_policy: FixedPolicy | None = None

    @cached_property
    def policy(self) -> Ints:
        """One best action for each cell, or −1 where no move is made."""
        return np.where(has_any(self.best), self.best.argmax(axis=-1), -1)


class _Answer(NamedTuple):
    """With a row for each state."""

    values: Floats
    q: Floats
    best: Flags


def best_of(q: Floats) -> Flags:
    top = np.fmax.reduce(q, axis=-1, keepdims=True)
    best: Flags = q >= top - TIED * np.abs(top)
    return best


class Objective(NamedTuple):
    """Which values are wanted: those of the best ε-greedy policy, or of a fixed one."""

    maze: Maze
    gamma: float
    epsilon: float = 0.0
    fixed_policy: FixedPolicy | None = None


def solving(objective: Objective) -> Job[Solution]:
    maze, gamma, epsilon, fixed_policy = objective
    mdp = mdp_of(maze)
    if fixed_policy:
        answer = yield from _evaluating(mdp.require_one_table(), gamma, _policy_of(objective))
    elif mdp.depends_on_start:
        answer = yield from _solving_each_start(maze, gamma, epsilon)
    else:
        answer = yield from _solving(mdp, gamma, epsilon)
    if np.isnan(answer.values[mdp.starts]).any():
        raise UnsolvableError(
            f"the values are unbounded: at gamma 1 {'this' if fixed_policy else 'every'} policy "
            "risks being caught where the episode cannot end and moves are not free. Use a gamma "
            "below 1."
        )
    return _solution(objective, answer)


def sweeping(objective: Objective, sweeps: int) -> Job[Solution]:
    """The values after so many synchronous sweeps from 0, and the moves that are greedy on them."""
    mdp, policy = mdp_of(objective.maze).require_one_table(), _policy_of(objective)
    backups = backups_of(mdp, objective.gamma, policy, objective.epsilon)
    values = np.zeros(len(policy))
    for done in range(sweeps):
        if not backups.sweep(values, 1, in_place=False):
            break
        yield done / sweeps
    q = action_values(mdp, values, objective.gamma) * mdp.has_moves[:, None]
    best = policy > 0 if objective.fixed_policy else best_of(q) & mdp.every_action
    return replace(_solution(objective, _Answer(values + 0.0, q + 0.0, best)), sweeps=sweeps)


def _policy_of(objective: Objective) -> Floats | Flags:
    maze, every_action = objective.maze, mdp_of(objective.maze).every_action
    if not objective.fixed_policy:
        return every_action
    chances = np.vstack([objective.fixed_policy.chances(maze), np.zeros(N_ACTIONS)])
    return np.where(every_action, chances, 0.0)


def _solution(objective: Objective, answer: _Answer) -> Solution:
    maze, gamma, epsilon, fixed_policy = objective
    start_value, shape = float(answer.values[mdp_of(maze).starts].mean()), maze.cells.shape
    values, q = answer.values[:-1].reshape(shape), answer.q[:-1].reshape(*shape, N_ACTIONS)
    values[maze.kinds == WALL] = q[maze.kinds == WALL] = np.nan
    best = answer.best[:-1].reshape(q.shape)
    return Solution(maze, gamma, epsilon, values, q, best, start_value, None, fixed_policy)


def _evaluating(mdp: MDP, gamma: float, policy: Floats | Flags) -> Job[_Answer]:
    taken, unbounded = policy > 0, np.zeros(len(policy), bool)
    if gamma == 1:
        # A value is finite if the policy surely comes to where no more is paid or lost.
        paying = has_any(taken & ~mdp.surely(mdp.rewards == 0))
        caught = ~mdp.can_reach(~mdp.can_reach(paying, taken), taken)
        unbounded = mdp.can_reach(caught, taken)
    values = np.zeros(len(policy))
    yield from iterating(mdp, policy * ~unbounded[:, None], values, gamma)
    q = action_values(mdp, values, gamma) * mdp.has_moves[:, None]
    values[unbounded] = q[mdp.every_action & ~mdp.surely(~unbounded[mdp.next_states])] = np.nan
    return _Answer(values, q, taken)


def _solving(
    mdp: MDP, gamma: float, epsilon: float, policy: Flags | None = None, repeats: int = 1
) -> Job[_Answer]:
    """The best that can be done, or given a policy what that earns."""
    values = np.zeros(len(mdp.has_moves))
    actions = mdp.every_action if policy is None else policy
    if gamma == 1:
        actions = _with_finite_values(mdp, epsilon, actions)
        # Climbing from below finds the true values where waiting for ever costs nothing.
        costs = replace(mdp, rewards=np.minimum(mdp.rewards, 0))
        yield from iterating(costs, actions, values, gamma, epsilon, repeats=repeats)
    else:
        # A sealed pocket settles slowly, and would keep the whole maze sweeping until it had.
        sealed = actions & ~mdp.can_reach(mdp.terminal, mdp.every_action)[:, None]
        yield from iterating(mdp, sealed, values, gamma, epsilon, repeats=repeats)
    yield from iterating(mdp, actions, values, gamma, epsilon, repeats=repeats)

    moving, valued = mdp.has_moves, has_any(actions)
    q = np.where(moving[:, None], action_values(mdp, values, gamma), 0.0)
    if gamma == 1:
        q[mdp.every_action & ~mdp.surely((valued | ~moving)[mdp.next_states])] = np.nan
        q[moving & ~valued] = np.nan
    best = best_of(q) & actions
    if gamma >= UNDISCOUNTED and policy is None:
        best = yield from _quickest(mdp, best, values, repeats)
    values[moving & ~valued] = np.nan
    return _Answer(values, q, best)


def _with_finite_values(mdp: MDP, epsilon: float, actions: Flags) -> Flags:
    """At γ 1, the actions that lead surely to the episode's end, or to where waiting is free."""
    every = mdp.every_action
    ending = mdp.can_reach(mdp.terminal, every)
    if ending[mdp.has_moves].all() and (epsilon or np.array_equal(actions, every)):
        return actions

    exploring = epsilon > 0
    actions = actions & mdp.reached_from(ending, every)[:, None]
    free = actions & mdp.surely(mdp.rewards >= 0, exploring)
    safe = mdp.terminal | has_any(mdp.lasting(free, exploring))
    while True:
        taken = every & actions.any(axis=1, keepdims=True) if exploring else actions
        kept = mdp.lasting(actions & mdp.can_reach(safe, taken)[:, None], exploring)
        if np.array_equal(kept, actions):
            return kept
        actions = kept


def _quickest(mdp: MDP, tied: Flags, values: Floats, repeats: int) -> Job[Flags]:
    """Of equally good actions, those that end the episode soonest.

    With no discount, going round in circles ties with going on, but never earns the value.
    """
    endless = ~mdp.can_reach(mdp.terminal, tied)
    resting = mdp.lasting(tied & (endless & (values == 0))[:, None])
    done = mdp.terminal | has_any(resting)
    going = tied & (mdp.can_reach(done, tied) & ~done)[:, None]
    if (going.sum(axis=1) > 1).any():
        timed = replace(mdp, rewards=np.full(mdp.rewards.shape, -1.0))
        # Starting from below, a route is known as soon as the sweep gets to it.
        moves = np.where(has_any(going), -4.0 * len(values), 0.0)
        yield from iterating(timed, going, moves, 1.0, 0.0, settled=1e-12, repeats=repeats)
        going &= best_of(np.where(going, action_values(timed, moves, 1), np.nan))
    chosen = going | resting
    return np.where(chosen.any(axis=1, keepdims=True), chosen, tied)


def _solving_each_start(maze: Maze, gamma: float, epsilon: float) -> Job[_Answer]:
    """One policy that is best from every start, with the values that it earns.

    A start has the value of its own episodes, and any other cell the mean over the starts.
    """
    starts = mdp_of(maze).starts.tolist()
    count, size = len(starts), maze.cells.size + 1
    advice = "Choose one start with --start."
    if count * maze.cells.size > MOST_RESTART_STATES:
        raise UnsolvableError(
            f"a trap leads back to whichever of {count:,} starts the episode began at, and that "
            f"is too many to solve exactly in a maze of this size. {advice}"
        )
    agreed, fallback = np.ones((size, N_ACTIONS), bool), None
    visited, optimum = np.zeros(size, bool), np.zeros(count)
    for index, mdp in enumerate(mdp_of(maze).for_each_start()):
        start = mdp.start
        job = _solving(mdp, gamma, epsilon, repeats=count)
        values, _, best = yield from part_of(job, index, 2 * count)
        on_route = mdp.reached_from(np.arange(size) == start, mdp.every_action if epsilon else best)
        agreed[on_route] &= best[on_route]
        visited |= on_route
        optimum[index], fallback = values[start], best if fallback is None else fallback
    assert fallback is not None
    common = np.where((visited & has_any(agreed))[:, None], agreed, fallback)
    policy = common & (common.cumsum(axis=1) == 1)

    mean, own = _Answer(np.zeros(size), np.zeros((size, N_ACTIONS)), common), np.zeros((count, 5))
    for index, mdp in enumerate(mdp_of(maze).for_each_start()):
        job = _solving(mdp, gamma, epsilon, policy, count)
        values, q, _ = yield from part_of(job, count + index, 2 * count)
        mean.values[:] += values / count
        mean.q[:] += q / count
        own[index] = values[mdp.start], *q[mdp.start]
    mean.values[starts], mean.q[starts] = own[:, 0], own[:, 1:]
    if not np.allclose(own[:, 0], optimum, TIED, TIED * np.abs(maze.rewards_by_code).max(), True):
        raise UnsolvableError(
            "no one policy is best here: a trap leads back to where the episode began, so the "
            f"best move in some cells depends on the start. {advice}"
        )
    return mean
