"""Whether one step's change to Q fits a step size, or an ε, that only ever falls.

Any single update can be made to fit by choosing α. A schedule gives a pair no larger an α than it
had before, and a wrong rule soon needs one.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.study.homework.variants import Rates, RuleOutput, Variant

# Exploring among the other three actions alone comes to an ε of a third more.
LARGEST_EPSILON = 4 / 3
# A floor can raise an ε that was given as 0.
HIGHEST_FLOOR = 0.25
# Dutch traces depend on α, so it is found in a few rounds.
ROUNDS = 6


class Span(NamedTuple):
    """Of all the ranges that a rate was found in, the highest low end and the lowest high end."""

    low: float = 0.0
    high: float = np.inf

    def within(self, low: float, high: float) -> Span:
        return Span(max(self.low, low), min(self.high, high))

    @property
    def is_constant(self) -> bool:
        return self.low <= self.high


class Schedule(NamedTuple):
    # The latest rates, and for each pair the largest α that it can still have.
    rates: Rates
    caps: Floats
    alpha: Span = Span()
    epsilon: Span = Span(0.0, LARGEST_EPSILON)

    def or_else(self, other: Schedule) -> Schedule:
        """One that allows all that either does."""
        pairs = (self.alpha, other.alpha), (self.epsilon, other.epsilon)
        spans = (Span(min(a.low, b.low), max(a.high, b.high)) for a, b in pairs)
        return Schedule(self.rates, np.maximum(self.caps, other.caps), *spans)


def fitted(
    variant: Variant,
    schedule: Schedule,
    update_with: Callable[[Rates], RuleOutput],
    before: Floats,
    after: Floats,
    margin: Floats,
) -> tuple[RuleOutput, Schedule] | None:
    """None if no rates that the schedule still allows lead from `before` to `after`."""
    if variant.has("epsilon-falls"):
        return _with_epsilon(variant, schedule, update_with, after, margin)
    rates, change = schedule.rates, after - before
    for _ in range(ROUNDS if variant.has("dutch", "true-online") else 1):
        update = update_with(rates)
        direction = (update.memory.q - before) / rates.alpha
        size = np.vdot(direction, direction)
        if size > 1e-6:
            alpha = min(1.0, max(1e-6, float(np.vdot(change, direction) / size)))
            is_settled, rates = abs(alpha - rates.alpha) < 1e-6, rates._replace(alpha=alpha)
        if size <= 1e-6 or is_settled:
            break
    low, high = _ranges(change, direction, margin)
    for pair in _entangled(update):
        low[pair], high[pair] = 0.0, np.inf
    if variant.has("alpha-of-the-step"):
        pair, caps = update.targets[0].pair, schedule.caps.copy()
        caps[pair] = np.minimum(caps[pair], high.min())
        fits = low.max() <= caps[pair]
    else:
        caps = np.minimum(schedule.caps, high)
        fits = (low <= caps).all()
    span = schedule.alpha.within(low.max(), high.min())
    return (update, Schedule(rates, caps, span, schedule.epsilon)) if fits else None


def _ranges(change: Floats, direction: Floats, margin: Floats) -> tuple[Floats, Floats]:
    """For each pair, the rates for which rate × direction is within the margin of the change."""
    along, size = np.where(direction < 0, -change, change), np.maximum(np.abs(direction), 1e-30)
    return np.maximum(0, (along - margin) / size), (along + margin) / size


def _entangled(update: RuleOutput) -> list[tuple[int, int]]:
    """Pairs whose change is no plain multiple of one α, since updates built on each other."""
    pairs = [each.pair for each in update.targets]
    if len({each.next_value for each in update.targets}) > 1:
        return pairs
    return [pair for pair in pairs if pairs.count(pair) > 1] if len(pairs) > 1 else []


def _with_epsilon(
    variant: Variant,
    schedule: Schedule,
    update_with: Callable[[Rates], RuleOutput],
    after: Floats,
    margin: Floats,
) -> tuple[RuleOutput, Schedule] | None:
    """For Expected SARSA, whose target falls in a straight line as ε rises."""
    rates, caps = schedule.rates, schedule.caps.copy()
    (greedy,), (random,) = (update_with(rates._replace(epsilon=e)).targets for e in (0, 1))
    pair, slope = greedy.pair, max(1e-30, greedy.total - random.total)
    change, error = after[pair] - greedy.q_before, greedy.total - greedy.q_before
    most_epsilon = max(schedule.epsilon.high, HIGHEST_FLOOR)
    alphas = [rates.alpha]
    if variant.has("alpha-of-each-pair"):
        alphas = [1e-9, caps[pair]]
    changes = change - margin[pair], change + margin[pair]
    epsilons = [(error - each / alpha) / slope for each in changes for alpha in alphas]
    low, high = max(0, min(epsilons)), min(most_epsilon, max(epsilons))
    if not low <= high:
        return None
    errors = error - slope * low, error - slope * high
    alpha_span = schedule.alpha
    if len(alphas) > 1 and errors[0] * errors[1] > 0:
        possible = [each / possible_error for each in changes for possible_error in errors]
        caps[pair] = max(1e-9, min(caps[pair], max(possible)))
        alpha_span = alpha_span.within(min(possible), max(possible))
        rates = rates._replace(alpha=caps[pair])
    rates = rates._replace(epsilon=min(high, max(low, rates.epsilon)))
    update = update_with(rates)
    others = np.abs(update.memory.q - after) <= margin
    others[pair] = True
    span = schedule.epsilon.within(low, high if high < most_epsilon else np.inf)
    return (update, Schedule(rates, caps, alpha_span, span)) if others.all() else None
