"""Why learning has stalled, from the run's own counts and the exact values."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from maze_tui.base.jobs import finish
from maze_tui.base.text import amount, number
from maze_tui.engine.learner import Learner
from maze_tui.maze.grid import GOAL
from maze_tui.maze.search import moves_to
from maze_tui.maze.solver import Solution, solving
from maze_tui.maze.value_iteration import UnsolvableError
from maze_tui.maze.world import TRAPPED, world_of
from maze_tui.study.judge import fair_epsilon

EPISODES_WEIGHED = 20
# A goal counts as out of sight once discounting leaves less than this share of it.
FAINT = 0.005
QUICKLY_SOLVED = 128 * 128


class Stall(NamedTuple):
    cause: str
    line: str


def loitering_share(solution: Solution) -> float:
    """The share of starts from which the best policy never arrives."""
    maze, world = solution.maze, world_of(solution.maze)
    if world.slip:
        return 0.0
    stay = np.arange(maze.cells.size)[:, None]
    onward = np.where(solution.best.reshape(-1, 4), world.lands.reshape(-1, 4), stay)
    return float((moves_to(maze.kinds == GOAL, onward, maze.standable)[world.starts] < 0).mean())


def diagnose_afresh(learner: Learner) -> Stall | None:
    """Solves the maze, but only if nothing simpler explains the stall."""
    stall = diagnose(learner)
    if stall and stall.cause == "settled" and learner.maze.cells.size <= QUICKLY_SOLVED:
        with suppress(UnsolvableError):
            solution = finish(solving(learner.maze, learner.settings.gamma, fair_epsilon(learner)))
            return diagnose(learner, loitering_share(solution))
    return stall


def diagnose(learner: Learner, loitering: float | None = None) -> Stall | None:
    """`loitering` is the `loitering_share` at this ε and γ, if it is known."""
    settings, at, world = learner.settings, learner.position, learner.world
    recent = learner.recent[-EPISODES_WEIGHED:]
    cut = recent["event"] < TRAPPED
    timing_out = cut.sum() >= 5 and recent["steps"][cut].sum() > 0.6 * recent["steps"].sum()
    lost = not at.goals and at.steps > max(3000, 10 * learner.maze.cells.size)
    if not (timing_out or lost):
        return None
    typical = int(np.median(world.to_goal[world.starts[:: len(world.starts) // 1000 + 1]]))
    prize = float(learner.maze.entry_rewards[learner.maze.kinds == GOAL].max())
    gamma = settings.gamma
    gamma_text = f"γ {amount(gamma)}"
    if settings.max_steps < 2 * typical:
        why = f"episodes are cut at {settings.max_steps:,} steps, the goal is {typical:,} away"
        return Stall("short", f"Stuck: {why}. Raise max steps.")
    horizon = min(settings.max_steps, 1 / (1 - gamma) if gamma < 1 else np.inf)
    idling = settings.resolved()["beta"] * horizon if settings.uses("beta") else 0
    if idling > max(prize, 0):
        why = f"the bonus pays {number(idling)} for loitering, the goal only {amount(prize)}"
        return Stall("bonus", f"Stuck: {why}. Lower β.")
    advice = f"{'Give it time' if learner.learned_map else 'Try hasarsa-map'}, or raise ε."
    if not at.goals:
        return Stall(
            "never", f"Stuck: the goal has never been reached in {at.steps:,} steps. {advice}"
        )
    if prize > 0 and gamma ** (typical - 1) < FAINT:
        worth = number(prize * gamma ** (typical - 1))
        why = f"at {gamma_text} the goal, {typical:,} moves away, is worth only {worth}"
        return Stall("discount", f"Stuck: {why}. Raise γ.")
    if loitering and loitering >= 0.5 * cut.mean():
        why = f"at ε {amount(at.epsilon)} and {gamma_text} loitering really is best"
        why += f" from {loitering:.0%} of starts" * (loitering < 1)
        return Stall("loiter", f"Stuck: {why}. Lower ε or raise γ.")
    why = f"{cut.sum()} of the last {len(cut)} episodes timed out"
    return Stall("settled", f"Stuck: {why}. {advice}")
