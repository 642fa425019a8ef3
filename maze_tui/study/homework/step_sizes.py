"""The step size of each update: a constant, an average's, or one that is seen to fall.

Any single update can be made to fit by choosing α. A schedule cannot do that for long: a later
update of a pair that has been visited as often never has a larger α, and no α is 0.
"""

import math
from typing import NamedTuple

import numpy as np

from maze_tui.study.homework.recording import Changes

AVERAGE = "average"
# It may fall with time and with the visits to the pair, or to its state. With traces, each pair
# may have its own.
FALLING = BY_PAIR, BY_STATE, EACH_PAIRS_OWN = "by pair", "by state", "each pair's own"
MOST_VISITS = 2000


class Found(NamedTuple):
    """The α of one update, and how far off that may be."""

    key: int
    visits: int
    alpha: float
    doubt: float


class StepSizes:
    """A step may be read in several ways, so what is `found` holds only once it is kept."""

    def __init__(self, alpha: float | str, actions: int, precision: float) -> None:
        self._alpha, self._actions, self._precision = alpha, actions, precision
        self.falls = alpha in FALLING
        self.found: list[Found] = []
        self._visits: dict[int, int] = {}
        self._seen: Changes = {}
        # For each number of visits, the largest α that is still possible.
        self._caps = np.ones(MOST_VISITS if self.falls else 1)
        self._own: dict[int, float] = {}
        self._latest, self._highest = 1.0, 0.0

    @property
    def has_fallen(self) -> bool:
        return bool(self._caps[-1] < self._highest)

    def begin(self, seen: Changes) -> None:
        self._seen, self.found = seen, []

    def size(self, pair: int, old: float, slope: float, curve: float = 0.0) -> float:
        """For an update of `slope` × α + `curve` × α². It is NaN if that cannot be known."""
        if not isinstance(self._alpha, str):
            return self._alpha
        key = pair // self._actions if self._alpha == BY_STATE else pair
        visits = 1 + self._visits.get(key, 0) + sum(each.key == key for each in self.found)
        alpha, doubt = self._solved(pair, old, slope, curve) if self.falls else (1 / visits, 0.0)
        self.found.append(Found(key, visits, alpha, doubt))
        if not self.falls or math.isnan(alpha):
            return alpha
        cap = float(self._caps[min(visits, MOST_VISITS) - 1])
        if alpha - doubt > cap or (alpha <= 0 and doubt < 1e-3):
            return min(cap, self._latest)  # The update will then be seen not to fit.
        return max(alpha, 0.0)

    def of_earlier_pair(self, pair: int, alpha: float) -> float:
        """For one that is updated through its trace, when the current pair's is `alpha`."""
        return self._own.get(pair, math.nan) if self._alpha == EACH_PAIRS_OWN else alpha

    def keep(self, found: list[Found], is_certain: bool) -> None:
        """Where several readings of a step fit, each with its own α, none is certain."""
        for key, visits, alpha, doubt in found:
            self._visits[key] = visits
            self._own[key] = alpha if is_certain and doubt < 1e-4 else math.nan
            if self.falls and is_certain and doubt < 0.1:
                later = self._caps[min(visits, MOST_VISITS) - 1 :]
                np.minimum(later, alpha + doubt, out=later)
                self._latest, self._highest = alpha, max(self._highest, alpha - doubt)

    def _solved(self, pair: int, old: float, slope: float, curve: float) -> tuple[float, float]:
        """The α that gives the change that was seen, and how far off that may be."""
        new = self._seen.get(pair, old)
        change, margin = new - old, self._precision * (abs(old) + abs(new))
        if math.isnan(slope + change):
            return math.nan, math.inf
        gradient = math.sqrt(max(0.0, slope * slope + 4 * curve * change))
        if min(gradient, abs(slope)) <= margin:
            return self._latest, math.inf
        roots = [2 * change / (slope + math.copysign(gradient, slope))]
        roots += [-slope / curve - roots[0]] if curve else []
        return min(roots, key=lambda each: abs(each - self._latest)), margin / gradient
