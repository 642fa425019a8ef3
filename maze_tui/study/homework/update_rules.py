"""The textbook's rules that a student's loop can be checked against."""

from typing import NamedTuple

# What the next state is taken to be worth.
CHOSEN_ACTION, BEST_ACTION, EXPECTED_ACTION = range(3)
# How many rewards an update waits for.
ONE_STEP, N_STEPS, WHOLE_EPISODE = range(3)


class UpdateRule(NamedTuple):
    name: str
    target: int
    traced: bool = False
    cuts_traces: bool = False
    true_online: bool = False
    waits_for: int = ONE_STEP


CHECKABLE = {
    rule.name: rule
    for rule in (
        UpdateRule("sarsa-lambda", CHOSEN_ACTION, traced=True),
        UpdateRule("sarsa", CHOSEN_ACTION),
        UpdateRule("q-learning", BEST_ACTION),
        UpdateRule("q-lambda", BEST_ACTION, traced=True, cuts_traces=True),
        UpdateRule("expected-sarsa", EXPECTED_ACTION),
        UpdateRule("n-step-sarsa", CHOSEN_ACTION, waits_for=N_STEPS),
        UpdateRule("monte-carlo", CHOSEN_ACTION, waits_for=WHOLE_EPISODE),
        UpdateRule("true-online-sarsa", CHOSEN_ACTION, traced=True, true_online=True),
    )
}
