"""The textbook's rules that a student's loop can be checked against."""

from typing import NamedTuple

# What the next state is taken to be worth.
CHOSEN_ACTION, BEST_ACTION, EXPECTED_ACTION = range(3)
# How many rewards an update waits for.
ONE_STEP, N_STEPS, WHOLE_EPISODE = range(3)
_TARGETS = "chosen action", "best action", "expected action"
_WAITS = "one step", "n steps", "whole episodes"


class UpdateRule(NamedTuple):
    name: str
    target: int
    traced: bool = False
    cuts_traces: bool = False
    true_online: bool = False
    waits_for: int = ONE_STEP
    tables: int = 1
    plans: bool = False

    @property
    def traits(self) -> set[str]:
        """What the catalogue of mistakes knows rules by."""
        traits = {"any", "traces" if self.traced else "no traces", _WAITS[self.waits_for]}
        if self.waits_for != WHOLE_EPISODE:
            traits |= {"bootstrapping", "two tables" if self.tables > 1 else _TARGETS[self.target]}
        return traits | ({"cuts"} if self.cuts_traces else set())


# Of two rules that fit a program, it is said to be the earlier.
CHECKABLE = {
    rule.name: rule
    for rule in (
        UpdateRule("q-learning", BEST_ACTION),
        UpdateRule("sarsa", CHOSEN_ACTION),
        UpdateRule("expected-sarsa", EXPECTED_ACTION),
        UpdateRule("double-q", BEST_ACTION, tables=2),
        UpdateRule("true-online-sarsa", CHOSEN_ACTION, traced=True, true_online=True),
        UpdateRule("sarsa-lambda", CHOSEN_ACTION, traced=True),
        UpdateRule("q-lambda", BEST_ACTION, traced=True, cuts_traces=True),
        UpdateRule("monte-carlo", CHOSEN_ACTION, waits_for=WHOLE_EPISODE),
        UpdateRule("n-step-sarsa", CHOSEN_ACTION, waits_for=N_STEPS),
        UpdateRule("dyna-q", BEST_ACTION, plans=True),
    )
}
