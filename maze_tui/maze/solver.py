"""Exact values by value iteration, over the same transitions that training uses."""

from dataclasses import dataclass

import numpy as np

from maze_tui.base.arrays import Flags, Floats, Ints
from maze_tui.base.errors import InputError
from maze_tui.base.jit import Kernel
from maze_tui.base.jobs import Job
from maze_tui.maze.grid import WALL, Maze
from maze_tui.maze.search import moves_to
from maze_tui.maze.world import SENT_BACK, TRAPPED, World, direction_chances, world_of

# Iteration ends when no value moves by more than this share of the largest reward or value.
SETTLED = 1e-14
# Actions whose values differ by less than this share count as equally good.
TIED = 1e-9
# About a minute and a half of sweeping, in updates of one cell.
MOST_UPDATES = 1e10
MOST_SWEEPS = 2e6


class UnboundedError(InputError):
    """There is no finite answer."""


@dataclass(frozen=True, eq=False)
class Solution:
    """The best ε-greedy policy's values. Goals and traps that end an episode are worth 0.

    Walls are NaN, and at γ 1 so are cells from which no episode can end.
    """

    maze: Maze
    gamma: float
    epsilon: float
    values: Floats
    q: Floats
    start_value: float

    @property
    def best(self) -> Flags:
        """Which actions are best in each cell, with shape (rows, cols, 4)."""
        return best_of(self.q) & self.maze.standable[..., None]


def best_of(q: Floats) -> Flags:
    top = q.max(axis=-1, keepdims=True)
    best: Flags = q >= top - TIED * np.abs(top)
    return best


def solving(maze: Maze, gamma: float, epsilon: float = 0.0) -> Job[Solution]:
    world, states = world_of(maze), maze.cells.size
    # Two states are added: the end of the episode, worth 0, and "some start" for restarts.
    ended, some_start = states, states + 1
    onward = np.where(world.events == SENT_BACK, some_start, world.lands)
    onward = np.where(world.events >= TRAPPED, ended, onward).astype(np.uint32).reshape(-1, 4)
    active = maze.standable.ravel().copy()
    if gamma == 1:
        leaves = (onward >= ended).any(axis=1) & active
        active &= moves_to(leaves, world.lands.reshape(-1, 4), active) >= 0
    # News of the goal travels outwards in a single sweep if the nearest cells come first.
    order = np.flatnonzero(active)
    order = order[np.argsort(world.to_goal[order].astype(np.uint32), kind="stable")]
    rewards, chances = world.rewards.reshape(-1, 4), direction_chances(world.slip)
    values = np.zeros(states + 2)
    if gamma == 1:
        # Climbing from below finds the true values where waiting for ever costs nothing.
        costs = np.minimum(rewards, 0)
        yield from _iterating(world, order, onward, costs, values, gamma, epsilon)
    yield from _iterating(world, order, onward, rewards, values, gamma, epsilon)

    q = (rewards + gamma * values[onward]) @ chances.T
    unvalued = (maze.standable.ravel() & ~active) | (maze.kinds.ravel() == WALL)
    q[~active] = 0
    q[unvalued] = values[:states][unvalued] = np.nan
    shaped = values[:states].reshape(maze.cells.shape)
    return Solution(maze, gamma, epsilon, shaped, q.reshape(*shaped.shape, 4), float(values[-1]))


def _iterating(
    world: World,
    order: Ints,
    onward: Ints,
    rewards: Floats,
    values: Floats,
    gamma: float,
    epsilon: float,
) -> Job[None]:
    """Sweep until the values settle, on copies laid out in the order of the sweep."""
    everything = np.concatenate([order, [len(values) - 2, len(values) - 1]])
    rank = np.full(len(values), len(order), np.uint32)
    rank[everything] = np.arange(len(everything))
    next_rank, paid, ranked = rank[onward[order]], rewards[order], values[everything]
    starts, scale = rank[world.starts], float(np.abs(paid).max())
    chances = direction_chances(world.slip)
    done, first_change, next_check = 0, 0.0, 16
    while True:
        interpreted_seconds = len(order) * (done + 8) * 1e-5
        sweep = _sweep.suited_to(interpreted_seconds)
        count = max(1, min(done, 500_000 // len(order)))
        change = sweep(next_rank, paid, starts, ranked, chances, gamma, epsilon, count)
        done += count
        tolerance = SETTLED * max(scale, float(np.abs(ranked).max()))
        if change <= tolerance:
            values[everything] = ranked
            return
        if gamma == 1 and epsilon == 0 and done >= next_check:
            next_check *= 4
            if _pays_for_ever(next_rank, paid, ranked, chances, 1e3 * tolerance):
                raise UnboundedError(
                    "the values are unbounded: at gamma 1 a loop that never ends the episode "
                    "pays more each time round. Use a gamma below 1."
                )
        if done > min(MOST_SWEEPS, MOST_UPDATES / len(order)):
            raise UnboundedError(
                f"the values had not settled after {done:,} sweeps: they are unbounded, or gamma "
                "is too close to 1 for this maze. Use a lower gamma."
            )
        first_change = max(first_change, change)
        yield float(np.log(first_change / change) / np.log(first_change / tolerance))


@Kernel
def _sweep(
    onward: Ints,
    rewards: Floats,
    starts: Ints,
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
                best, mean = max(best, q), mean + q / 4
            value = (1 - epsilon) * best + epsilon * mean
            largest = max(largest, abs(value - values[state]))
            values[state] = value
        total = 0.0
        for start in starts:
            total += values[start]
        largest = max(largest, abs(total / len(starts) - values[-1]))
        values[-1] = total / len(starts)
    return largest


def _pays_for_ever(
    onward: Ints, rewards: Floats, values: Floats, chances: Floats, gain: float
) -> bool:
    """Whether the greedy policy can keep to states that all gain from following it further."""
    taken = chances[((rewards + values[onward]) @ chances.T).argmax(axis=1)]
    later = values.copy()
    for _ in range(16):
        later[:-2] = (taken * (rewards + later[onward])).sum(axis=1)
    gaining = later - values > gain
    reached = np.where(taken > 0, onward, np.arange(len(onward))[:, None])
    escapes = moves_to(~gaining, np.pad(reached, ((0, 2), (0, 0))), gaining)
    return bool((escapes < 0).any())
