"""The best policy and its exact values, over the same transitions that training uses."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Flags, Floats, Ints
from maze_tui.base.jobs import Job, part_of
from maze_tui.base.notebook import ShownAsPicture
from maze_tui.base.options import Option
from maze_tui.maze.grid import WALL, Maze
from maze_tui.maze.transitions import Transitions, has_any, shared_transitions, transitions_of
from maze_tui.maze.value_iteration import UnsolvableError, iterating
from maze_tui.maze.world import restarts_differ, world_of

# Actions whose values differ by less than this share count as equally good.
TIED = 1e-9
# From this γ on, putting the goal off can seem to cost nothing.
UNDISCOUNTED = 1 - 1e-6
# Where a trap restarts the episode, each start is solved apart. This limits starts times cells.
MOST_RESTART_STATES = 2**21

SWEEPS = Option("sweeps", "", "Stop after so many synchronous sweeps from 0.", (0, 1e9), whole=True)


@dataclass(frozen=True, eq=False)
class Solution(ShownAsPicture):
    """The best ε-greedy policy's values. Goals and traps that end an episode are worth 0.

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

    @cached_property
    def policy(self) -> Ints:
        """One best action for each cell, or −1 where no move is made."""
        return np.where(has_any(self.best), self.best.argmax(axis=-1), -1)


class _Answer(NamedTuple):
    """With a row for each state of the transitions."""

    values: Floats
    q: Floats
    best: Flags


def best_of(q: Floats) -> Flags:
    top = np.fmax.reduce(q, axis=-1, keepdims=True)
    best: Flags = q >= top - TIED * np.abs(top)
    return best


def solving(maze: Maze, gamma: float, epsilon: float = 0.0) -> Job[Solution]:
    starts = world_of(maze).starts
    if restarts_differ(maze):
        values, q, best = yield from _solving_each_start(maze, gamma, epsilon)
    else:
        values, q, best = yield from _solving(transitions_of(maze, starts[0]), gamma, epsilon)
    if np.isnan(values[starts]).any():
        raise UnsolvableError(
            "the values are unbounded: at gamma 1 every policy risks being caught where the "
            "episode cannot end and each move costs. Use a gamma below 1."
        )
    return _solution(maze, gamma, epsilon, _Answer(values, q, best))


def sweeping(maze: Maze, gamma: float, epsilon: float, sweeps: int) -> Job[Solution]:
    """The values after so many synchronous sweeps from 0, and the moves that are greedy on them."""
    model = shared_transitions(maze)
    values, moving = np.zeros(len(model.onward)), has_any(model.every_action)
    for done in range(sweeps):
        q = model.action_values(values, gamma)
        before, values = values, ((1 - epsilon) * q.max(axis=1) + epsilon * q.mean(axis=1)) * moving
        if np.array_equal(before, values):
            break
        yield done / sweeps
    q = model.action_values(values, gamma) * moving[:, None]
    answer = _Answer(values + 0.0, q + 0.0, best_of(q) & model.every_action)
    return replace(_solution(maze, gamma, epsilon, answer), sweeps=sweeps)


def _solution(maze: Maze, gamma: float, epsilon: float, answer: _Answer) -> Solution:
    start_value, shape = float(answer.values[world_of(maze).starts].mean()), maze.cells.shape
    values, q = answer.values[:-1].reshape(shape), answer.q[:-1].reshape(*shape, 4)
    values[maze.kinds == WALL] = q[maze.kinds == WALL] = np.nan
    return Solution(maze, gamma, epsilon, values, q, answer.best[:-1].reshape(q.shape), start_value)


def _solving(
    model: Transitions, gamma: float, epsilon: float, policy: Flags | None = None, repeats: int = 1
) -> Job[_Answer]:
    """The best that can be done, or given a policy what that earns."""
    values = np.zeros(len(model.onward))
    actions = model.every_action if policy is None else policy
    if gamma == 1:
        actions = _with_finite_values(model, epsilon, actions)
        # Climbing from below finds the true values where waiting for ever costs nothing.
        costs = model._replace(rewards=np.minimum(model.rewards, 0))
        yield from iterating(costs, actions, values, gamma, epsilon, repeats=repeats)
    else:
        # A sealed pocket settles slowly, and would keep the whole maze sweeping until it had.
        sealed = actions & ~model.can_reach(model.end, model.every_action)[:, None]
        yield from iterating(model, sealed, values, gamma, epsilon, repeats=repeats)
    yield from iterating(model, actions, values, gamma, epsilon, repeats=repeats)

    moving, valued = has_any(model.every_action), has_any(actions)
    q = np.where(moving[:, None], model.action_values(values, gamma), 0.0)
    if gamma == 1:
        q[model.every_action & ~model.surely((valued | ~moving)[model.onward])] = np.nan
        q[moving & ~valued] = np.nan
    best = best_of(q) & actions
    if gamma >= UNDISCOUNTED and policy is None:
        best = yield from _quickest(model, best, values, repeats)
    values[moving & ~valued] = np.nan
    return _Answer(values, q, best)


def _with_finite_values(model: Transitions, epsilon: float, actions: Flags) -> Flags:
    """At γ 1, the actions that lead surely to the episode's end, or to where waiting is free."""
    every = model.every_action
    ending = model.can_reach(model.end, every)
    if ending[model.order].all() and (epsilon or np.array_equal(actions, every)):
        return actions

    exploring = epsilon > 0
    actions = actions & model.reached_from(ending, every)[:, None]
    free = actions & model.surely(model.rewards >= 0, exploring)
    safe = model.end | has_any(model.lasting(free, exploring))
    while True:
        taken = every & actions.any(axis=1, keepdims=True) if exploring else actions
        kept = model.lasting(actions & model.can_reach(safe, taken)[:, None], exploring)
        if np.array_equal(kept, actions):
            return kept
        actions = kept


def _quickest(model: Transitions, tied: Flags, values: Floats, repeats: int) -> Job[Flags]:
    """Of equally good actions, those that end the episode soonest.

    With no discount, going round in circles ties with going on, but never earns the value.
    """
    endless = ~model.can_reach(model.end, tied)
    resting = model.lasting(tied & (endless & (values == 0))[:, None])
    done = model.end | has_any(resting)
    going = tied & (model.can_reach(done, tied) & ~done)[:, None]
    if (going.sum(axis=1) > 1).any():
        timed = model._replace(rewards=np.full(model.rewards.shape, -1.0))
        # Starting from below, a route is known as soon as the sweep gets to it.
        moves = np.where(has_any(going), -4.0 * len(values), 0.0)
        yield from iterating(timed, going, moves, 1.0, 0.0, settled=1e-12, repeats=repeats)
        going &= best_of(np.where(going, timed.action_values(moves, 1), np.nan))
    chosen = going | resting
    return np.where(chosen.any(axis=1, keepdims=True), chosen, tied)


def _solving_each_start(maze: Maze, gamma: float, epsilon: float) -> Job[_Answer]:
    """One policy that is best from every start, with the values that it earns.

    A start has the value of its own episodes, and any other cell the mean over the starts.
    """
    starts = world_of(maze).starts.tolist()
    count, size = len(starts), maze.cells.size + 1
    advice = "Choose one start with --start."
    if count * maze.cells.size > MOST_RESTART_STATES:
        raise UnsolvableError(
            f"a trap leads back to whichever of {count:,} starts the episode began at, and that "
            f"is too many to solve exactly in a maze of this size. {advice}"
        )
    agreed, fallback = np.ones((size, 4), bool), None
    visited, optimum = np.zeros(size, bool), np.zeros(count)
    for index, start in enumerate(starts):
        model = transitions_of(maze, start)
        job = _solving(model, gamma, epsilon, repeats=count)
        values, _, best = yield from part_of(job, index, 2 * count)
        on_route = model.reached_from(
            np.arange(size) == start, model.every_action if epsilon else best
        )
        agreed[on_route] &= best[on_route]
        visited |= on_route
        optimum[index], fallback = values[start], best if fallback is None else fallback
    assert fallback is not None
    common = np.where((visited & has_any(agreed))[:, None], agreed, fallback)
    policy = common & (common.cumsum(axis=1) == 1)

    mean, own = _Answer(np.zeros(size), np.zeros((size, 4)), common), np.zeros((count, 5))
    for index, start in enumerate(starts):
        job = _solving(transitions_of(maze, start), gamma, epsilon, policy, count)
        values, q, _ = yield from part_of(job, count + index, 2 * count)
        mean.values[:] += values / count
        mean.q[:] += q / count
        own[index] = values[start], *q[start]
    mean.values[starts], mean.q[starts] = own[:, 0], own[:, 1:]
    if not np.allclose(own[:, 0], optimum, TIED, TIED * np.abs(maze.rewards_by_code).max(), True):
        raise UnsolvableError(
            "no one policy is best here: a trap leads back to where the episode began, so the "
            f"best move in some cells depends on the start. {advice}"
        )
    return mean
