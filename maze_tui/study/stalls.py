"""Whether learning has stalled and why, with the changes that are worth trying."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from maze_tui.algorithms import MAPPER
from maze_tui.base.jobs import Job, within
from maze_tui.base.text import amount
from maze_tui.engine.derived import derived_options
from maze_tui.engine.learner import Learner
from maze_tui.engine.settings import Settings
from maze_tui.maze.bellman import UnsolvableError
from maze_tui.maze.grid import GOAL, Maze
from maze_tui.maze.mdp import TRAPPED
from maze_tui.maze.solver import UNDISCOUNTED, Solution, best_of, solving
from maze_tui.study.performance import (
    Performance,
    figure,
    greedy_policy,
    percent,
    performing,
    printed_policy,
)

EPISODES_WEIGHED = 20
# A policy has failed if it arrives less often than this share of the best chance.
FAILING = 0.9
# Shortfalls of the return: up to the first it counts as the best, and past the second as a failure.
NEAR_BEST, FAR_FROM_BEST = 0.05, 0.5
# A goal counts as out of sight once discounting leaves less than this share of it.
FAINT = 0.005
# Of processor time, for finding the policy that a learner is heading for.
SECONDS_TO_SOLVE = 3.0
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
    is_lost = not at.goals and at.steps > max(3000, 10 * learner.maze.cells.size)
    return bool(mostly_cut or is_lost) and learner.settings.kind.has_agent


def is_cut_short(learner: Learner) -> bool:
    """Whether episodes leave too little time for the way from some start."""
    max_steps, mdp = learner.settings.max_steps, learner.mdp
    return bool(max_steps < 2 * mdp.to_goal[mdp.starts].max()) and max_steps < int(
        derived_options(learner.maze)["max_steps"]
    )


def has_failed(learner: Learner, performance: Performance) -> bool:
    settings = learner.settings
    is_unfinished = not (settings.kind.has_agent or learner.position.settled)
    if is_unfinished or settings.fixed_policy:
        return False
    if is_cut_short(learner):  # The best chance is then low too.
        return performance.arrival_chance < FAILING
    return not is_good(performance, learner.maze)


def is_good(performance: Performance, maze: Maze, share_of_best: float = FAILING) -> bool:
    """A policy that risks a trap because that pays best is good. One that loiters is not."""
    shortfall = performance.shortfall(maze)
    if shortfall is None:
        return performance.arrives(share_of_best)
    if shortfall <= NEAR_BEST:
        return performance.arrives(0.5)
    return shortfall <= FAR_FROM_BEST and performance.arrives(share_of_best)


def diagnosing(learner: Learner, performance: Performance) -> Job[Stall]:
    """The first cause that is seen to hold, in a learner that `has_failed`."""
    maze, settings, mdp = learner.maze, learner.settings, learner.mdp
    usual = derived_options(maze)
    moves = int(np.median(mdp.to_goal[mdp.starts]))
    prize, gamma = float(maze.entry_rewards[maze.kinds == GOAL].max()), settings.gamma
    if is_cut_short(learner):
        farthest = mdp.to_goal[mdp.starts].max()
        why = f"episodes are cut at {settings.max_steps:,} steps, on a way of up to {farthest:,}"
        return Stall("short", why, [{"max_steps": usual["max_steps"]}])

    lifetime = min(settings.max_steps, 1 / (1 - gamma) if gamma < 1 else np.inf)
    if (idling := learner.largest_bonus() * lifetime) > max(prize, 0):
        why = f"the bonus pays up to {figure(idling)} for loitering, the goal only {amount(prize)}"
        if learner.heuristic.bonus is not None:
            return Stall("bonus", why, [{WITHOUT_HEURISTIC: None}, *_lower_gammas(settings)])
        return Stall("bonus", why, _own_defaults(settings))
    if never := never_arrived(learner):
        return never
    unlearned = Stall("unlearned", f"the greedy policy {_outcome_of(performance)}", [])
    if learner.learned_map:  # The map chooses the moves, so what Q aims at is no cause.
        return unlearned
    if prize > 0 and gamma ** (moves - 1) < FAINT:
        worth = figure(prize * gamma ** (moves - 1))
        why = f"at γ {amount(gamma)} the goal, {moves:,} moves away, is worth only {worth}"
        return Stall("discount", why, [{"gamma": usual["gamma"]}, *_higher_gammas(settings)])
    return (yield from within(_fault_in_objective(learner), SECONDS_TO_SOLVE)) or unlearned


def never_arrived(learner: Learner) -> Stall | None:
    at = learner.position
    why = f"the goal has never been reached in {at.steps:,} steps"
    return None if at.goals or at.settled else Stall("never", why, [])


def _outcome_of(performance: Performance) -> str:
    about = "an estimated " if performance.is_estimate else ""
    if performance.arrives(FAILING) and performance.best_return is not None:
        earned, best = figure(performance.expected_return), figure(performance.best_return)
        return f"earns {about}{earned} an episode, where {best} is possible"
    if performance.arrival_chance or performance.is_estimate:
        return f"arrives in {about or 'only '}{percent(performance.arrival_chance)} of episodes"
    return "never arrives"


def _fault_in_objective(learner: Learner) -> Job[Stall | None]:
    """Given if the policy that the learner is heading for would fail too."""
    maze, settings, mdp = learner.maze, learner.settings, learner.mdp
    _, gamma, epsilon, _ = objective = learner.objective
    goes_on = (mdp.events < TRAPPED) & mdp.every_action[:-1]
    lure = float(mdp.rewards[:-1][goes_on].max(initial=0))
    why = f"loitering is best, since a move can pay {amount(lure)} again and again"
    paid_to_loiter = Stall("loiter", why, _lower_gammas(settings)) if lure > 0 else None
    try:
        solution = yield from solving(objective)
    except UnsolvableError:
        return paid_to_loiter
    greedy = printed_policy(replace(solution, epsilon=0.0))
    aimed_at = yield from performing(maze, greedy, settings.max_steps)
    if is_good(aimed_at, maze):
        if gamma >= UNDISCOUNTED and _takes_only_best_moves(learner, solution):
            why = f"at γ {amount(gamma)} the safe moves tie, since a detour costs nothing"
            return Stall("ties", why, [{"gamma": 0.99}])
        return None
    at = f"at ε {amount(epsilon)} and γ {amount(gamma)}" if epsilon else f"at γ {amount(gamma)}"
    remedies = [*_lower_epsilons(epsilon), *_higher_gammas(settings)]
    meets_traps = (greedy > 0) & (mdp.events == TRAPPED).reshape(greedy.shape)
    chooses_traps = meets_traps[maze.standable & ~maze.exits].any()
    if aimed_at.arrival_chance < 0.5 and not chooses_traps:
        return paid_to_loiter or Stall("loiter", f"{at} loitering is best", remedies)
    return Stall("discount", f"{at} even the best policy {_outcome_of(aimed_at)}", remedies)


def _takes_only_best_moves(learner: Learner, solution: Solution) -> bool:
    taken = greedy_policy(learner).reshape(solution.q.shape) > 0
    return not (taken & ~best_of(solution.q))[learner.maze.standable].any()


def general_remedies(learner: Learner) -> list[Change]:
    """One setting at a time, and then ever larger departures from the run as it was."""
    settings, epsilon = learner.settings, learner.position.epsilon
    usual, blank = derived_options(learner.maze), Settings()
    roomy: Change = {"max_steps": max(settings.max_steps, int(usual["max_steps"]))}
    steady: Change = {"epsilon": blank.epsilon, "epsilon_decay": blank.epsilon_decay}
    own: list[Change] = [{WITHOUT_HEURISTIC: None}] if learner.heuristic.name else []
    # Someone who is testing their own algorithm has no use for another.
    mapper: Change = {} if settings.method.is_users else {"algorithm": MAPPER}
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
        mapper,
        mapper | roomy,
        *(mapper | reset | extra for extra in [*own, {}]),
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
