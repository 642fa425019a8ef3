"""Judging a policy by what it earns, beside the best that any policy can."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.base.jobs import Job, part_of
from maze_tui.base.text import amount, number
from maze_tui.engine.learner import Learner
from maze_tui.kit.choosing import epsilon_greedy_chance
from maze_tui.maze.grid import GOAL, N_ACTIONS, Maze
from maze_tui.maze.horizon import Earnings, best_earning, earning
from maze_tui.maze.simulation import simulating
from maze_tui.maze.solver import Solution

_known_best: WeakKeyDictionary[Maze, dict[int, Earnings | None]] = WeakKeyDictionary()


class Performance(NamedTuple):
    """Within `max_steps`, as means over the starts. The best is None if it costs too much."""

    arrival_chance: float
    expected_return: float
    best_arrival_chance: float | None
    best_return: float | None
    # Whether the first two come from running episodes, and are not exact.
    is_estimate: bool = False

    def arrives(self, share_of_best: float) -> bool:
        best = 1.0 if self.best_arrival_chance is None else self.best_arrival_chance
        return self.arrival_chance > 0 and self.arrival_chance >= share_of_best * best

    def shortfall(self, maze: Maze) -> float | None:
        """How far the return is under the best, as a share of that or of the largest prize."""
        if self.best_return is None:
            return None
        prize = float(np.abs(maze.entry_rewards[maze.kinds == GOAL]).max())
        return (self.best_return - self.expected_return) / (max(prize, abs(self.best_return)) or 1)

    def facts(self, max_steps: int) -> dict[str, str]:
        """In words, for a table of names and values."""
        about = "about " if self.is_estimate else ""
        chance = f"in {about}{percent(self.arrival_chance)} of episodes, within {max_steps:,} steps"
        earned = f"{about}{figure(self.expected_return)} an episode"
        if self.best_arrival_chance is not None and self.best_return is not None:
            chance += f" (the best possible is {percent(self.best_arrival_chance)})"
            earned += f" (the best possible is {figure(self.best_return)})"
        facts = {"Arrives": chance, "Earns": earned}
        if self.is_estimate:
            facts["Estimated"] = "by running episodes, since exact figures would take too long"
        return facts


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


def greedy_policy(learner: Learner) -> Floats:
    """The chance of each action in each state with no exploring, and with ties shared."""
    return learner.estimates().require_greedy_policy(learner.settings.algorithm)


def printed_policy(solution: Solution) -> Floats:
    if solution.fixed_policy:
        return solution.fixed_policy.chances(solution.maze).reshape(solution.q.shape)
    chosen = np.eye(N_ACTIONS)[np.maximum(solution.policy, 0)]
    policy: Floats = epsilon_greedy_chance(chosen, 1, solution.epsilon)
    return policy


def performing(maze: Maze, policy: Floats, max_steps: int) -> Job[Performance]:
    exact = yield from part_of(earning(maze, policy, max_steps), 0, 3)
    own = exact or (yield from part_of(simulating(maze, policy, max_steps), 1, 3))
    best = yield from part_of(best_possible(maze, max_steps), 2, 3)
    best_chance, best_return = best or (None, None)
    return Performance(*own, best_chance, best_return, is_estimate=exact is None)


def best_possible(maze: Maze, max_steps: int) -> Job[Earnings | None]:
    known = _known_best.setdefault(maze, {})
    if max_steps not in known:
        known[max_steps] = yield from best_earning(maze, max_steps)
    return known[max_steps]


def evaluating(learner: Learner) -> Job[Performance]:
    """Of the greedy policy as it is now, whatever the learner does while the job runs."""
    return performing(learner.maze, greedy_policy(learner), learner.settings.max_steps)
