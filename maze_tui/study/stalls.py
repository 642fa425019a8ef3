"""Whether learning has stalled and why, with the changes that are worth trying."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from maze_tui.algorithms import DEFAULT
from maze_tui.base.jobs import Job
from maze_tui.base.text import amount
from maze_tui.engine.learner import Learner
from maze_tui.engine.settings import Settings, derived_options
from maze_tui.maze.grid import GOAL
from maze_tui.maze.horizon import earning
from maze_tui.maze.solver import solving
from maze_tui.maze.value_iteration import UnsolvableError
from maze_tui.maze.world import TRAPPED
from maze_tui.study.judge import fair_epsilon
from maze_tui.study.performance import Performance, figure, percent, printed_policy

EPISODES_WEIGHED = 20
# A policy has failed if it arrives less often than this share of the best chance.
FAILING = 0.9
# A goal counts as out of sight once discounting leaves less than this share of it.
FAINT = 0.005
QUICKLY_SOLVED = 128 * 128
# A change that is no setting: going without the user's heuristic.
WITHOUT_HEURISTIC = "heuristic"

Change = dict[str, object]


class Stall(NamedTuple):
    cause: str
    why: str
    # The changes that go to the cause. Others may do as well.
    remedies: list[Change]


def is_timing_out(learner: Learner) -> bool:
    """Whether most recent steps were in episodes that were cut short, or no goal was ever met."""
    recent, at = learner.recent[-EPISODES_WEIGHED:], learner.position
    cut = recent["event"] < TRAPPED
    mostly_cut = cut.sum() >= 5 and recent["steps"][cut].sum() > 0.6 * recent["steps"].sum()
    return bool(mostly_cut or (not at.goals and at.steps > max(3000, 10 * learner.maze.cells.size)))


def is_cut_short(learner: Learner) -> bool:
    """Whether episodes leave too little time for the way from some start."""
    max_steps, world = learner.settings.max_steps, learner.world
    return bool(max_steps < 2 * world.to_goal[world.starts].max()) and max_steps < int(
        derived_options(learner.maze)["max_steps"]
    )


def has_failed(learner: Learner, performance: Performance) -> bool:
    """A policy that risks a trap because that pays best has not failed. One that loiters has."""
    if learner.settings.method.sweeps:  # It has only not finished yet.
        return False
    if performance.arrival_chance is None:
        return is_timing_out(learner)
    if is_cut_short(learner):
        return performance.arrival_chance < FAILING
    if performance.arrives(FAILING):
        return False
    return performance.arrival_chance < 0.5 * (performance.best_arrival_chance or 1) or not (
        performance.earns_the_best(learner.maze)
    )


def diagnosing(learner: Learner, performance: Performance) -> Job[Stall]:
    """The first cause that is seen to hold, in a learner that `has_failed`."""
    maze, settings, at, world = learner.maze, learner.settings, learner.position, learner.world
    usual = derived_options(maze)
    moves = int(np.median(world.to_goal[world.starts]))
    prize, gamma = float(maze.entry_rewards[maze.kinds == GOAL].max()), settings.gamma
    if is_cut_short(learner):
        farthest = world.to_goal[world.starts].max()
        why = f"episodes are cut at {settings.max_steps:,} steps, on a way of up to {farthest:,}"
        return Stall("short", why, [{"max_steps": usual["max_steps"]}])

    lifetime = min(settings.max_steps, 1 / (1 - gamma) if gamma < 1 else np.inf)
    if (idling := learner.largest_bonus() * lifetime) > max(prize, 0):
        why = f"the bonus pays up to {figure(idling)} for loitering, the goal only {amount(prize)}"
        if learner.heuristic.bonus is not None:
            return Stall("bonus", why, [{WITHOUT_HEURISTIC: None}, *_lower_gammas(settings)])
        return Stall("bonus", why, _own_defaults(settings))
    if not at.goals:
        why = f"the goal has never been reached in {at.steps:,} steps"
        return Stall("never", why, [])
    if prize > 0 and gamma ** (moves - 1) < FAINT:
        worth = figure(prize * gamma ** (moves - 1))
        why = f"at γ {amount(gamma)} the goal, {moves:,} moves away, is worth only {worth}"
        return Stall("discount", why, [{"gamma": usual["gamma"]}, *_higher_gammas(settings)])

    if (yield from _loitering_is_best(learner)):
        lure = float(world.rewards[world.events < TRAPPED].max())
        if lure > 0:
            why = f"loitering is best, since a move can pay {amount(lure)} again and again"
            return Stall("loiter", why, _lower_gammas(settings))
        why = f"at ε {amount(at.epsilon)} and γ {amount(gamma)} loitering is best"
        return Stall("loiter", why, [*_lower_epsilons(at.epsilon), *_higher_gammas(settings)])
    if performance.arrival_chance is None:
        return Stall("unlearned", "most recent steps were in episodes that timed out", [])
    why = f"the greedy policy arrives in only {percent(performance.arrival_chance)} of episodes"
    return Stall(
        "unlearned", why if performance.arrival_chance else "the greedy policy never arrives", []
    )


def _loitering_is_best(learner: Learner) -> Job[bool]:
    """Whether the policy that the learner is heading for would mostly fail to arrive too."""
    maze, settings = learner.maze, learner.settings
    if maze.cells.size <= QUICKLY_SOLVED:
        with suppress(UnsolvableError):
            solution = yield from solving(maze, settings.gamma, fair_epsilon(learner))
            greedy = (printed_policy(solution) > solution.epsilon / 4).astype(float)
            found = yield from earning(maze, greedy, settings.max_steps)
            taken = (greedy > 0) & maze.standable[..., None]
            safe = not (learner.world.events[taken.ravel()] == TRAPPED).any()
            return bool(found and safe and found.arrival_chance < 0.5)
    return False


def general_remedies(learner: Learner) -> list[Change]:
    """One setting at a time, and then ever larger departures from the run as it was."""
    settings, epsilon = learner.settings, learner.position.epsilon
    usual, blank = derived_options(learner.maze), Settings()
    roomy: Change = {"max_steps": max(settings.max_steps, int(usual["max_steps"]))}
    steady: Change = {"epsilon": blank.epsilon, "epsilon_decay": blank.epsilon_decay}
    own: list[Change] = [{WITHOUT_HEURISTIC: None}] if learner.heuristic.name else []
    default: Change = {"algorithm": DEFAULT}
    reset = roomy | steady | {"alpha": blank.alpha, "initial_q": blank.initial_q}
    return [
        *own,
        roomy,
        *_lower_epsilons(epsilon),
        steady,
        {"epsilon": 0.5},
        *_higher_gammas(settings),
        *_each("alpha", [blank.first_alpha, 0.5, 0.02]),
        {"initial_q": blank.initial_q},
        *_own_defaults(settings),
        default,
        default | roomy,
        *(default | reset | extra for extra in [*own, {}]),
    ]


def _each(name: str, values: list[float]) -> list[Change]:
    return [{name: value} for value in values]


def _lower_epsilons(epsilon: float) -> list[Change]:
    return _each("epsilon", [lower for lower in (0.05, 0.01) if lower < epsilon])


def _higher_gammas(settings: Settings) -> list[Change]:
    return _each("gamma", [gamma for gamma in (0.9, 0.99, 0.999) if gamma > settings.gamma][:2])


def _lower_gammas(settings: Settings) -> list[Change]:
    return _each("gamma", [gamma for gamma in (0.8, 0.5, 0.2) if gamma < settings.gamma])


def _own_defaults(settings: Settings) -> list[Change]:
    return [{name: option.default} for name, option in settings.method.options.items()]
