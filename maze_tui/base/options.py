"""Named settings, declared once for files, the command line and forms."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from maze_tui.base.errors import InputError, unknown


@dataclass(frozen=True)
class Option:
    """A number within bounds, or one of a few words, or either."""

    name: str
    label: str
    help: str
    bounds: tuple[float, float] | None = None
    words: tuple[str, ...] = ()
    whole: bool = False
    default: float | str | None = None
    # With a letter, the value is shown beside the learner's name.
    symbol: str = ""
    # The number that the word `auto` stands for, given all the options.
    auto: Callable[[Mapping[str, Any]], float] | None = None
    # Whether it shapes the start of a run, and so cannot change in the middle of one.
    fixed_at_start: bool = False

    def parse(self, value: object) -> Any:
        """The checked value, from text as typed or from a number."""
        if isinstance(value, str):
            word = spelled_plainly(value).replace("_", "-")
            if word in self.words:
                return word
            if self.bounds is None:
                raise unknown(self.name, word, self.words)
        number = _as_number(value)
        if self.bounds and self.bounds[0] <= number <= self.bounds[1]:
            if not self.whole:
                return number
            if number.is_integer():
                return int(number)
        raise InputError(f"{self.name} must be {self.expected}, not {_quoted(value)}")

    @property
    def expected(self) -> str:
        choices = list(self.words)
        if self.bounds:
            low, high = (f"{end:,.0f}" if abs(end) < 1e10 else f"{end:g}" for end in self.bounds)
            kind = "a whole number" if self.whole else "a number"
            choices.insert(0, f"{kind} from {low} to {high}")
        return " or ".join(choices)


def _quoted(value: object) -> str:
    try:
        return repr(str(value)[:40])
    except ValueError:  # Python refuses to spell a number of thousands of digits.
        return "a number so long"


def _as_number(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, str | Real):
        return math.nan
    try:
        return float(value.replace("−", "-") if isinstance(value, str) else value)
    except ValueError, OverflowError:
        return math.nan


def spelled_plainly(name: str) -> str:
    return name.strip().lower().replace("-", "_")


def by_name(*options: Option) -> dict[str, Option]:
    return {option.name: option for option in options}


def find_option(options: Mapping[str, Option], name: str, kind: str = "setting") -> Option:
    if spelled_plainly(name) not in options:
        raise unknown(kind, name, options)
    return options[spelled_plainly(name)]
