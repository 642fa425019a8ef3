"""Judging a policy by what it earns, beside the best that any policy can."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from maze_tui.base.arrays import Flags, Floats, largest_of_four, sum_of_four
from maze_tui.base.jobs import Job, part_of
from maze_tui.base.text import amount, number
from maze_tui.engine.learner import Learner
from maze_tui.maze.grid import GOAL, Maze
from maze_tui.maze.horizon import Earnings, best_earning, earning
from maze_tui.maze.solver import Solution

# A return counts as the best one if it is within this share of the largest prize.
NEAR_BEST = 0.05

_known_best: WeakKeyDictionary[Maze, dict[int, Earnings | None]] = WeakKeyDictionary()


class Performance(NamedTuple):
    """Exact, within `max_steps`, as means over the starts. None would take too long to work out."""

    arrival_chance: float | None
    expected_return: float | None
    best_arrival_chance: float | None
    best_return: float | None

    def arrives(self, share_of_best: float) -> bool:
        best = 1.0 if self.best_arrival_chance is None else self.best_arrival_chance
        return bool(self.arrival_chance) and (self.arrival_chance or 0) >= share_of_best * best

    def earns_the_best(self, maze: Maze) -> bool:
        if self.expected_return is None or self.best_return is None:
            return False
        prize = float(np.abs(maze.entry_rewards[maze.kinds == GOAL]).max())
        return self.expected_return >= self.best_return - NEAR_BEST * prize

    def facts(self, max_steps: int) -> dict[str, str]:
        """In words, for a table of names and values."""
        within = f"within {max_steps:,} steps"
        if self.arrival_chance is None or self.expected_return is None:
            return {"Arrives": f"it wanders too widely to work out what happens {within}"}
        chance = f"in {percent(self.arrival_chance)} of episodes, {within}"
        earned = f"{figure(self.expected_return)} an episode"
        if self.best_arrival_chance is not None and self.best_return is not None:
            chance += f" (the best possible is {percent(self.best_arrival_chance)})"
            earned += f" (the best possible is {figure(self.best_return)})"
        return {"Arrives": chance, "Earns": earned}


def percent(chance: float, decimals: int = 1) -> str:
    """Never 0% or 100% unless it is so."""
    least = 10.0**-decimals
    shown = round(100 * chance, decimals)
    if 1e-9 < chance < 1 - 1e-9:
        shown = min(100 - least, max(least, shown))
    return f"{shown:g}%"


def figure(reward: float) -> str:
    if 0 < abs(reward) < 0.001:
        return number(reward)
    return amount(round(reward) if abs(reward) >= 100 else float(f"{reward:.3g}"))


def greedy_actions(q: Floats, h: Floats) -> Flags:
    scores = q + h
    greedy: Flags = scores == largest_of_four(scores)[..., None]
    return greedy


def greedy_policy(learner: Learner) -> Floats:
    """The chance of each action with no exploring. Ties are broken at random, as in training."""
    if (own := learner.own_policy) is not None:
        return own.copy()
    greedy = greedy_actions(learner.q, learner.h)
    policy: Floats = greedy / np.maximum(1, sum_of_four(greedy)[..., None])
    return policy


def printed_policy(solution: Solution) -> Floats:
    chosen = np.eye(4)[np.maximum(solution.policy, 0)]
    policy: Floats = (1 - solution.epsilon) * chosen + solution.epsilon / 4
    return policy


def performing(maze: Maze, policy: Floats, max_steps: int) -> Job[Performance]:
    own = yield from part_of(earning(maze, policy, max_steps), 0, 2)
    best = yield from part_of(best_possible(maze, max_steps), 1, 2)
    return Performance(*(own or (None, None)), *(best or (None, None)))


def best_possible(maze: Maze, max_steps: int) -> Job[Earnings | None]:
    known = _known_best.setdefault(maze, {})
    if max_steps not in known:
        known[max_steps] = yield from best_earning(maze, max_steps)
    return known[max_steps]


def evaluating(learner: Learner) -> Job[Performance]:
    """Of the greedy policy as it is now, whatever the learner does while the job runs."""
    return performing(learner.maze, greedy_policy(learner), learner.settings.max_steps)
