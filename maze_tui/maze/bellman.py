"""The Bellman backup, and sweeping it until the values settle."""

from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Flags, Floats, Ints, has_any
from maze_tui.base.errors import InputError
from maze_tui.base.jit import Kernel
from maze_tui.base.jobs import Job
from maze_tui.maze.grid import N_ACTIONS
from maze_tui.maze.mdp import MDP

# Iteration ends when no value moves by more than this share of the largest reward or value.
SETTLED = 1e-14
# About a minute and a half of sweeping, in updates of one cell.
MOST_UPDATES = 1e10
MOST_SWEEPS = 2e6
UPDATES_IN_A_SLICE = 500_000
INTERPRETED_UPDATE_SECONDS = 1.5e-5

Four = tuple[float, float, float, float]


class UnsolvableError(InputError):
    """There is no exact answer, or none at a bearable cost."""


def returns_from(
    next_states: Ints, rewards: Floats, gamma: float, before: Floats, after: Floats, state: int
) -> Four:
    """r + γ·V(s′) for each direction. V of the states that come `before` this one is kept apart."""
    up, right = next_states[state, 0], next_states[state, 1]
    down, left = next_states[state, 2], next_states[state, 3]
    return (
        rewards[state, 0] + gamma * value_of(up, before, after, state),
        rewards[state, 1] + gamma * value_of(right, before, after, state),
        rewards[state, 2] + gamma * value_of(down, before, after, state),
        rewards[state, 3] + gamma * value_of(left, before, after, state),
    )


def value_of(next_state: int, before: Floats, after: Floats, state: int) -> float:
    return float(before[next_state] if next_state < state else after[next_state])


def expected_return(chances: Floats, action: int, returns: Four) -> float:
    """Q(s,a), from the returns of the four directions."""
    up, right, down, left = returns
    total = chances[action, 0] * up + chances[action, 1] * right + chances[action, 2] * down
    return float(total + chances[action, 3] * left)


class Backups(NamedTuple):
    """What a sweep needs, with a row for each state."""

    next_states: Ints
    rewards: Floats
    chances: Floats
    gamma: float
    # With `is_greedy`, V is that of an ε-greedy choice among the actions that `policy` gives a
    # chance. Otherwise it is the mean of Q under `policy`.
    policy: Floats
    is_greedy: bool
    epsilon: float

    def sweep(self, values: Floats, count: int, in_place: bool, outlook: int = 0) -> float:
        """Returns the largest last change. `outlook` is how many more sweeps may follow."""
        kernel = _sweep.suited_to((count + outlook) * len(self.policy) * INTERPRETED_UPDATE_SECONDS)
        return kernel(self, values, values if in_place else values.copy(), count)


def backups_of(mdp: MDP, gamma: float, policy: Floats | Flags, epsilon: float = 0.0) -> Backups:
    """Flags are the actions to choose among, and numbers are a fixed policy's chances."""
    tables = mdp.next_states, mdp.rewards, mdp.chances
    return Backups(
        *tables, float(gamma), policy.astype(float), policy.dtype == bool, float(epsilon)
    )


@Kernel
def _sweep(backups: Backups, values: Floats, replaced: Floats, count: int) -> float:
    """Each old value is kept in `replaced`, and read from there, unless that is `values` itself."""
    next_states, rewards, chances, gamma, policy, is_greedy, epsilon = backups
    largest = 0.0
    for _ in range(count):
        largest = 0.0
        for state in range(len(policy)):
            returns = returns_from(next_states, rewards, gamma, replaced, values, state)
            best, mean = -np.inf, 0.0
            for action in range(N_ACTIONS):
                q, chance = expected_return(chances, action, returns), policy[state, action]
                best = max(best, q if chance > 0 else -np.inf)
                mean += q * (1 / N_ACTIONS if is_greedy else chance)
            if best > -np.inf:
                value = (1 - epsilon) * best + epsilon * mean if is_greedy else mean
                largest = max(largest, abs(value - values[state]))
                replaced[state] = values[state]
                values[state] = value
    return largest


def action_values(mdp: MDP, values: Floats, gamma: float) -> Floats:
    q = np.empty(mdp.rewards.shape)
    fill = _fill_q.suited_to(len(q) * INTERPRETED_UPDATE_SECONDS)
    fill(mdp.next_states, mdp.rewards, mdp.chances, float(gamma), values, q)
    return q


@Kernel
def _fill_q(
    next_states: Ints, rewards: Floats, chances: Floats, gamma: float, values: Floats, q: Floats
) -> None:
    for state in range(len(q)):
        returns = returns_from(next_states, rewards, gamma, values, values, state)
        for action in range(N_ACTIONS):
            q[state, action] = expected_return(chances, action, returns)


def iterating(
    mdp: MDP,
    policy: Floats | Flags,
    values: Floats,
    gamma: float,
    epsilon: float = 0.0,
    settled: float = SETTLED,
    repeats: int = 1,
) -> Job[None]:
    """Sweep `values` until they settle, with a policy as `backups_of` takes it.

    States in which it has no action keep their values. `repeats` is how many jobs like this one
    the caller has, which may make compiling worthwhile.
    """
    actions = policy > 0
    order = np.flatnonzero(has_any(actions))
    if not order.size:
        return
    # News of the goal travels outwards in one sweep, on copies laid out in the sweep's order.
    order = order[np.argsort(mdp.to_goal[order].astype(np.uint32), kind="stable")]
    layout = np.concatenate([order, np.flatnonzero(~has_any(actions))])
    rank = np.empty(len(values), np.uint32)
    rank[layout] = np.arange(len(layout))
    rewards, ranked = mdp.rewards[order], values[layout]
    backups = backups_of(mdp, gamma, policy[order], epsilon)._replace(
        next_states=rank[mdp.next_states[order]], rewards=rewards
    )
    may_pay_for_ever = backups.is_greedy and gamma == 1 and epsilon == 0 and rewards.max() > 0
    scale, done, first_change, next_check = float(np.abs(rewards).max()), 0, 0.0, 16
    while True:
        count = max(1, min(done, UPDATES_IN_A_SLICE // len(order)))
        change = backups.sweep(ranked, count, in_place=True, outlook=repeats * (done + 8) - count)
        done += count
        tolerance = settled * max(scale, float(np.abs(ranked).max()))
        if change <= tolerance:
            values[layout] = ranked
            return
        if may_pay_for_ever and done >= next_check:
            next_check *= 4
            if _pays_for_ever(mdp, actions, ranked[rank], 1e3 * tolerance):
                raise UnsolvableError(
                    "the values are unbounded: at gamma 1 a loop that never ends the episode "
                    "pays more each time round. Use a gamma below 1."
                )
        if done > min(MOST_SWEEPS, MOST_UPDATES / len(order)):
            raise UnsolvableError(
                f"the values had not settled after {done:,} sweeps: they are unbounded, or gamma "
                "is too close to 1 for this maze. Use a lower gamma."
            )
        first_change = max(first_change, change)
        yield float(np.log(first_change / change) / np.log(first_change / tolerance))


def _pays_for_ever(mdp: MDP, actions: Flags, values: Floats, gain: float) -> bool:
    """Whether the greedy policy can keep to states that all gain from following it further."""
    greedy = np.where(actions, action_values(mdp, values, 1), -np.inf).argmax(axis=1)
    taken, later = actions & (greedy[:, None] == np.arange(N_ACTIONS)), values.copy()
    backups_of(mdp, 1, taken).sweep(later, 16, in_place=False)
    gaining = has_any(taken) & (later - values > gain)
    return not mdp.can_reach(~gaining, taken).all()
