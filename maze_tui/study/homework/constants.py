"""The values that α, γ, λ and ε may have in a program.

A constant is a number that the program holds, so a wrong formula cannot pass for a constant of its
own. Where a variable with one of the usual names is in use, the constant is that variable.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from types import FrameType
from typing import NamedTuple

from maze_tui.observing.parameters import is_read, meaning_of
from maze_tui.observing.program import Execution
from maze_tui.observing.variables import Place, is_number, numbers_in, variables_in

RATES = "alpha", "gamma", "lam", "epsilon"
SYMBOLS = dict(zip(RATES, "αγλε", strict=True))
# Smaller numbers are something else, such as an `eps` that guards a division.
SMALLEST = {"alpha": 1e-5, "gamma": 0.05, "lam": 0.05, "epsilon": 1e-4}


class Constants(NamedTuple):
    # The variables that are in use, by meaning, with their values at the first step.
    named: Mapping[str, Mapping[Place, float]]
    # What we passed to its function, whether or not that is ever read.
    given: Mapping[str, float]
    numbers: Sequence[float]

    def choices(self, rate: str) -> list[float]:
        """The likeliest first."""
        if self.named.get(rate):
            return list(dict.fromkeys(reversed([*self.named[rate].values()])))
        own = [each for each in self.numbers if each >= SMALLEST[rate]]
        if rate not in self.given:
            return own if rate == "epsilon" else [*own, 1.0]
        # Leaving out what it was given would look like a 1, and a mix-up like another rate.
        return [self.given[rate], *(each for each in own if each not in self.given.values())]

    def has_variable(self, rate: str) -> bool:
        return bool(self.named.get(rate)) or rate in self.given


def constants_in(frames: Sequence[FrameType], execution: Execution) -> Constants:
    passed: dict[str, str] = {}
    unread: set[str] = set()
    for function, meanings in execution.calls:
        passed |= meanings
        if code := getattr(function, "__code__", None):
            unread |= {name for name in meanings if not is_read(name, code)}
    given = {each: getattr(execution.request, each) for each in RATES if each in passed.values()}
    named: dict[str, dict[Place, float]] = defaultdict(dict)
    for place, value in variables_in(frames):
        rate = passed.get(place.name) or meaning_of(place.name) or ""
        if rate in RATES and is_number(value):
            is_unread = place.name in unread and value == given.get(rate)
            if not (is_unread or (rate == "epsilon" and 0 < value < SMALLEST["epsilon"])):
                named[rate][place] = float(value)
    numbers = sorted((each for each in numbers_in(frames) if 0 < each < 1), reverse=True)
    return Constants(dict(named), given, numbers)
