"""The mistakes that can be named, and what to tell someone who has made one."""

from collections.abc import Callable
from typing import NamedTuple

from maze_tui.study.homework.update_rules import (
    BEST_ACTION,
    CHOSEN_ACTION,
    EXPECTED_ACTION,
    N_STEPS,
    ONE_STEP,
    WHOLE_EPISODE,
    UpdateRule,
)


class Mistake(NamedTuple):
    name: str
    fix: str
    # The variants that show it, each as its words, and the rules in which it can be made.
    variants: tuple[str, ...] = ()
    applies: Callable[[UpdateRule], bool] = lambda _: True


def _traced(rule: UpdateRule) -> bool:
    return rule.traced


def _bootstraps(rule: UpdateRule) -> bool:
    return rule.waits_for != WHOLE_EPISODE


def _sarsa(rule: UpdateRule) -> bool:
    return rule.target == CHOSEN_ACTION and _bootstraps(rule)


def _watkins(rule: UpdateRule) -> bool:
    return rule.cuts_traces


# A more particular mistake comes before one that could also explain it.
IN_UPDATES = (
    Mistake(
        "traces not cleared between episodes",
        "Set every trace to 0 when an episode begins.",
        ("traces-not-cleared", "traces-outlive-truncation", "traces-not-cleared q-old-kept"),
        _traced,
    ),
    Mistake(
        "only the current pair updated despite traces",
        "Update every pair: write `Q += alpha * delta * e`, where e is the whole table of traces.",
        ("only-current-pair", "only-current-pair-by-e"),
        _traced,
    ),
    Mistake(
        "the trace decayed by λ without γ",
        "Decay the traces with both: write `e *= gamma * lam`.",
        ("decay-without-gamma",),
        _traced,
    ),
    Mistake(
        "truncation treated as termination",
        "Drop the next state's value only if `terminated` is true. When an episode is merely cut "
        "short, the next state is still worth something.",
        ("truncation-as-termination",),
        _bootstraps,
    ),
    Mistake(
        "the last steps of an episode are never updated",
        "When the episode ends, update every step that is still waiting, the oldest first.",
        ("tail-dropped",),
        lambda rule: rule.waits_for == N_STEPS,
    ),
    Mistake(
        "bootstrapping from a terminal state",
        "When `terminated` is true, the target is the reward alone. Update Q before you reset.",
        ("terminal-bootstrap", "bootstrap-after-reset"),
        _bootstraps,
    ),
    Mistake(
        "max used in SARSA",
        "SARSA's target uses `Q[s2, a2]` for the action a2 that it takes next. With the largest "
        "value in its place, it is Q-learning.",
        ("max-as-target",),
        _sarsa,
    ),
    Mistake(
        "max used in Expected SARSA",
        "The target uses the mean of `Q[s2]`, with each action weighted by its chance.",
        ("max-as-target",),
        lambda rule: rule.target == EXPECTED_ACTION,
    ),
    Mistake(
        "the next action's value used in place of the largest",
        "Q-learning's target uses `max(Q[s2])`, whichever action it takes next.",
        ("chosen-as-target",),
        lambda rule: rule.target == BEST_ACTION,
    ),
    Mistake(
        "the old action used in the target",
        "The target uses `Q[s2, a2]` for the next action a2, and not `Q[s2, a]`.",
        ("same-action-as-target",),
        _sarsa,
    ),
    Mistake(
        "the Watkins cut missing",
        "Set every trace to 0 when the next action is not a greedy one.",
        ("cut-missing",),
        _watkins,
    ),
    Mistake(
        "the Watkins cut made on the wrong action",
        "Cut the traces when `Q[s2, a2] < max(Q[s2])` for the next action a2, and not when the "
        "action that was just taken is not the best.",
        ("cut-on-last-pair", "cut-on-last-action"),
        _watkins,
    ),
    Mistake(
        "a′ drawn again after the update",
        "Take the very action that the target used: carry a2 over to the next step.",
        ("action-redrawn",),
        _sarsa,
    ),
    Mistake(
        "the state is never advanced",
        "After each update, make the next state the present one: write `s = s2`.",
        ("stuck-at-start",),
        lambda rule: rule.waits_for == ONE_STEP,
    ),
    Mistake(
        "the last value discounted by γ and not by γ to the n",
        "The value that follows n rewards is n steps away, so multiply it by `gamma ** n`.",
        ("bootstrap-discounted-once",),
        lambda rule: rule.waits_for == N_STEPS,
    ),
    Mistake(
        "the last visit used in place of the first",
        "Going backwards through the episode, the visit that you meet first is the last one. "
        "Update a pair only if it does not occur earlier in the episode.",
        ("last-visit",),
        lambda rule: rule.waits_for == WHOLE_EPISODE,
    ),
    Mistake(
        "first visits counted by state and not by pair",
        "Update the first visit of each pair of a state and an action.",
        ("first-visit-of-state",),
        lambda rule: rule.waits_for == WHOLE_EPISODE,
    ),
)
INTEGER_TABLE = Mistake(
    "the table holds integers",
    "NumPy drops the fraction of every value that you store in it. Make it of floats, as "
    "`np.zeros(shape)` and `np.full(shape, 0.0)` do.",
)
STEPS_ON = Mistake(
    "stepping on after truncation",
    "End the episode when `terminated or truncated` is true. Otherwise an agent that is stuck "
    "never gets a new start.",
)
EPSILON_REVERSED = Mistake(
    "ε used as the chance to exploit",
    "Explore when `random() < epsilon`, and otherwise take a best action.",
)
NEVER_EXPLORES = Mistake(
    "it never explores", "With chance epsilon, take one of the four actions at random."
)
ACTION_LEFT_OUT = Mistake(
    "one action is never explored",
    "Draw from all four actions. `rng.integers(4)` and `np.random.randint(0, 4)` leave out the "
    "upper bound, and so give 0 to 3.",
)
