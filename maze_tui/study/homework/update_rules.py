"""The textbook's rules that a student's loop can be checked against."""

from typing import NamedTuple

# What the next state is taken to be worth.
CHOSEN_ACTION, BEST_ACTION, EXPECTED_ACTION = range(3)


class UpdateRule(NamedTuple):
    target: int
    traced: bool = False
    cuts_traces: bool = False


CHECKABLE = {
    "sarsa-lambda": UpdateRule(CHOSEN_ACTION, traced=True),
    "sarsa": UpdateRule(CHOSEN_ACTION),
    "q-learning": UpdateRule(BEST_ACTION),
    "q-lambda": UpdateRule(BEST_ACTION, traced=True, cuts_traces=True),
    "expected-sarsa": UpdateRule(EXPECTED_ACTION),
}
