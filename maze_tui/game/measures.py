"""What a level can ask for. To offer teachers another, add a row to MEASURES."""

import math
from collections.abc import Callable, Sequence
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from maze_tui.base.text import amount
from maze_tui.engine.greedy import greedy_moves, greedy_outcome
from maze_tui.engine.learner import RECENT_EPISODES
from maze_tui.history.run import Run
from maze_tui.maze.grid import Maze

# A cell counts as lit once its best Q is this share of the goal's reward.
LIT = 0.01
FINAL_EPISODES = 10


class Measure(NamedTuple):
    label: str
    of: Callable[[Run], float]
    share: bool = False
    over_seeds: Callable[[Sequence[float]], float] = fmean
    # How many of the last episodes count, if not all do.
    last_episodes: int | None = None

    def rounded(self, value: float) -> float:
        return round(value, 2 if self.share or abs(value) < 10 else 1 if abs(value) < 1000 else 0)

    def spell(self, value: float) -> str:
        if not math.isfinite(value):
            return "none" if math.isnan(value) else "never"
        return f"{value:.0%}" if self.share else amount(value)


def least_lit(maze: Maze) -> float:
    return LIT * abs(maze.rules.goal)


def _route_lit(run: Run) -> float:
    lit = run.learner.q.max(axis=-1).ravel() >= least_lit(run.maze)
    return float(lit[run.learner.mdp.to_goal > 0].mean())


def _greedy_path(run: Run) -> float:
    moves = greedy_moves(run.learner)[run.learner.mdp.starts]
    return float(np.median(np.where(moves > 0, moves, np.inf)))


MEASURES = {
    "mean_return": Measure("reward per episode", lambda run: run.total_reward / run.episodes),
    "final_return": Measure(
        "final reward per episode",
        lambda run: run.learner.recent["reward"].mean(),
        last_episodes=RECENT_EPISODES,
    ),
    "break_even": Measure(
        "break-even episode", lambda run: run.break_even_episode or math.inf, over_seeds=median
    ),
    "steps": Measure("moves per episode", lambda run: run.steps / run.episodes),
    "final_steps": Measure(
        "moves per episode at the end",
        lambda run: run.learner.recent["steps"][-FINAL_EPISODES:].mean(),
        last_episodes=FINAL_EPISODES,
    ),
    "timeouts": Measure(
        "episodes that time out", lambda run: (run.results["event"] == "truncated").mean(), True
    ),
    "arrivals": Measure(
        "episodes that get home", lambda run: (run.results["event"] == "goal").mean(), True
    ),
    "greedy_success": Measure(
        "greedy runs that arrive", lambda run: greedy_outcome(run.learner).success, True
    ),
    "greedy_path": Measure("moves on the greedy path", _greedy_path, over_seeds=median),
    "lit": Measure("cells lit", _route_lit, True),
}
