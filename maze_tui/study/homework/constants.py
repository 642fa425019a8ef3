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
# A smaller `eps` guards a division, and has nothing to do with exploring.
SMALLEST_EPSILON = 1e-4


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
        taken = {value for each in self.named.values() for value in each.values()}
        # Leaving out a factor would look like a 1.
        ones = [] if rate in self.given or rate == "epsilon" else [1.0]
        own = [each for each in self.numbers if each not in {*taken, *self.given.values()}]
        given = [self.given[rate]] if rate in self.given else []
        return [*given, *own, *ones]

    def has_variable(self, rate: str) -> bool:
        return bool(self.named.get(rate)) or rate in self.given


def constants_in(frames: Sequence[FrameType], execution: Execution) -> Constants:
    passed, unread, given = {}, set(), {}
    for function, meanings in execution.calls:
        code = getattr(
            function.__init__ if isinstance(function, type) else function, "__code__", None
        )  # type: ignore[misc]
        passed |= meanings
        unread |= {name for name in meanings if code and not is_read(name, code)}
        given |= {
            each: getattr(execution.request, each) for each in RATES if each in passed.values()
        }
    named: dict[str, dict[Place, float]] = defaultdict(dict)
    for place, value in variables_in(frames):
        if is_number(value) and (rate := passed.get(place.name) or meaning_of(place.name)) in RATES:
            is_unread = place.name in unread and value == given.get(rate)
            if not (is_unread or (rate == "epsilon" and 0 < value < SMALLEST_EPSILON)):
                named[rate][place] = float(value)
    numbers = sorted((each for each in numbers_in(frames) if 0 < each < 1), reverse=True)
    return Constants(dict(named), given, numbers)
