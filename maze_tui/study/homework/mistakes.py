"""The mistakes that can be named, and what to tell someone who has made one."""

from collections.abc import Callable
from typing import NamedTuple

from maze_tui.study.homework.update_rules import CHOSEN_ACTION, EXPECTED_ACTION, UpdateRule


class Mistake(NamedTuple):
    name: str
    fix: str
    # The variants that show it, and the algorithms in which it can be made.
    variants: tuple[str, ...] = ()
    applies: Callable[[UpdateRule], bool] = lambda _: True


def _traced(rule: UpdateRule) -> bool:
    return rule.traced


def _sarsa(rule: UpdateRule) -> bool:
    return rule.target == CHOSEN_ACTION


def _watkins(rule: UpdateRule) -> bool:
    return rule.cuts_traces


EPSILON_REVERSED = Mistake(
    "ε used as the chance to exploit",
    "Explore when random() < epsilon; otherwise be greedy.",
    ("epsilon-reversed",),
    lambda rule: rule.target == EXPECTED_ACTION,
)
# A more particular mistake comes before one that could also explain it.
IN_UPDATES = (
    Mistake(
        "traces not cleared between episodes",
        "Set every trace to 0 when an episode begins.",
        ("traces-not-cleared", "traces-outlive-truncation"),
        _traced,
    ),
    Mistake(
        "only the current pair updated despite traces",
        "Update every pair: Q += alpha * delta * e, with e the whole table.",
        ("only-current-pair", "only-current-pair-by-e"),
        _traced,
    ),
    Mistake(
        "the trace decayed by λ without γ",
        "Decay with both: e *= gamma * lam.",
        ("decay-without-gamma",),
        _traced,
    ),
    Mistake(
        "truncation treated as termination",
        "Drop the next state's value only if `terminated`. A truncated step still bootstraps.",
        ("truncation-as-termination",),
    ),
    Mistake(
        "bootstrapping from a terminal state",
        "When `terminated`, the target is the reward alone. Update before you reset.",
        ("terminal-bootstrap",),
    ),
    Mistake(
        "max used in SARSA",
        "SARSA's target is Q[s2, a2] for the action chosen next. With max it is Q-learning.",
        ("max-in-sarsa",),
        _sarsa,
    ),
    Mistake(
        "the Watkins cut missing",
        "Set every trace to 0 when the next action is not a greedy one.",
        ("watkins-cut-missing",),
        _watkins,
    ),
    Mistake(
        "the Watkins cut made on the wrong action",
        "Cut just when Q[s2, a2] < max(Q[s2]) for the next action a2. A tie counts as greedy.",
        (
            "watkins-cut-on-last-action",
            "watkins-cut-on-last-action-next-state",
            "watkins-cut-on-last-argmax",
            "watkins-cut-on-ties",
        ),
        _watkins,
    ),
    Mistake(
        "a′ drawn again after the update",
        "Take the very action that the target used: carry a2 over to the next step.",
        ("action-redrawn",),
        _sarsa,
    ),
    EPSILON_REVERSED,
)
FIRST_TIE = Mistake(
    "ties always going to the first action",
    "np.argmax returns the first of equal values. Choose among them at random.",
)
