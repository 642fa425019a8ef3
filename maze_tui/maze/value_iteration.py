"""Sweeping the Bellman equation until the values settle."""

import numpy as np

from maze_tui.base.arrays import Flags, Floats, Ints
from maze_tui.base.errors import InputError
from maze_tui.base.jit import Kernel
from maze_tui.base.jobs import Job
from maze_tui.maze.transitions import Transitions, has_any

# Iteration ends when no value moves by more than this share of the largest reward or value.
SETTLED = 1e-14
# About a minute and a half of sweeping, in updates of one cell.
MOST_UPDATES = 1e10
MOST_SWEEPS = 2e6


class UnsolvableError(InputError):
    """There is no exact answer, or none at a bearable cost."""


def iterating(
    model: Transitions,
    actions: Flags,
    values: Floats,
    gamma: float,
    epsilon: float,
    settled: float = SETTLED,
    repeats: int = 1,
) -> Job[None]:
    """Bring `values` to the best that the given actions allow. States with none keep theirs.

    `repeats` is how many jobs like this one the caller has, which may make compiling worthwhile.
    """
    order = model.order[has_any(actions)[model.order]]
    if not order.size:
        return
    # News of the goal travels outwards in one sweep, on copies laid out in the sweep's order.
    layout = np.concatenate([order, np.flatnonzero(~has_any(actions))])
    rank = np.empty(len(values), np.uint32)
    rank[layout] = np.arange(len(layout))
    onward, rewards, ranked = rank[model.onward[order]], model.rewards[order], values[layout]
    barred, scale = np.where(actions[order], 0.0, -np.inf), float(np.abs(rewards).max())
    done, first_change, next_check = 0, 0.0, 16
    while True:
        sweep = _sweep.suited_to(repeats * len(order) * (done + 8) * 1e-5)
        count = max(1, min(done, 500_000 // len(order)))
        change = sweep(onward, rewards, barred, ranked, model.chances, gamma, epsilon, count)
        done += count
        tolerance = settled * max(scale, float(np.abs(ranked).max()))
        if change <= tolerance:
            values[layout] = ranked
            return
        if gamma == 1 and epsilon == 0 and done >= next_check and rewards.max() > 0:
            next_check *= 4
            if _pays_for_ever(model, actions, ranked[rank], 1e3 * tolerance):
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


@Kernel
def _sweep(
    onward: Ints,
    rewards: Floats,
    barred: Floats,
    values: Floats,
    chances: Floats,
    gamma: float,
    epsilon: float,
    count: int,
) -> float:
    """V(s) = (1−ε)·max Q(s,·) + ε·mean Q(s,·), in place. Returns the largest last change."""
    largest = 0.0
    for _ in range(count):
        largest = 0.0
        for state in range(len(onward)):
            up = rewards[state, 0] + gamma * values[onward[state, 0]]
            right = rewards[state, 1] + gamma * values[onward[state, 1]]
            down = rewards[state, 2] + gamma * values[onward[state, 2]]
            left = rewards[state, 3] + gamma * values[onward[state, 3]]
            best, mean = -np.inf, 0.0
            for action in range(4):
                q = chances[action, 0] * up + chances[action, 1] * right
                q += chances[action, 2] * down + chances[action, 3] * left
                best, mean = max(best, q + barred[state, action]), mean + q / 4
            value = (1 - epsilon) * best + epsilon * mean
            largest = max(largest, abs(value - values[state]))
            values[state] = value
    return largest


def _pays_for_ever(model: Transitions, actions: Flags, values: Floats, gain: float) -> bool:
    """Whether the greedy policy can keep to states that all gain from following it further."""
    greedy = np.where(actions, model.action_values(values, 1), -np.inf).argmax(axis=1)
    taken, later = actions & (greedy[:, None] == np.arange(4)), values
    for _ in range(16):
        later = (taken * model.action_values(later, 1)).sum(axis=1)
    gaining = has_any(taken) & (later - values > gain)
    return not model.can_reach(~gaining, taken).all()
