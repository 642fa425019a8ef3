"""One step of each update rule, in every way that a student may mean it, rightly or wrongly.

These are written apart from the engine's algorithms, and the tests hold the two to each other.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from maze_tui.study.homework.recording import Changes, Step
from maze_tui.study.homework.step_sizes import FALLING, StepSizes
from maze_tui.study.homework.update_rules import (
    BEST_ACTION,
    CHOSEN_ACTION,
    N_STEPS,
    ONE_STEP,
    UpdateRule,
)

# Many loops drop a trace once it is smaller than this.
FAINT_TRACE = 0.0101
Row = list[float]


class Variant(NamedTuple):
    """`words` say how it departs from the textbook. A mistake's is its key in the catalogue."""

    rule: UpdateRule
    words: frozenset[str] = frozenset()
    # A number, or one of the schedules of `step_sizes.py`.
    alpha: float | str = 1.0
    gamma: float = 1.0
    lam: float = 0.0
    # For Expected SARSA. None stands for the program's variable, as it was at each step.
    epsilon: float | None = None
    n: int = 1

    def has(self, *words: str) -> bool:
        return not self.words.isdisjoint(words)

    def plus(self, words: str) -> Variant:
        return self._replace(words=self.words.union(words.split()))


class Traces(NamedTuple):
    """All that a loop with traces carries from one step to the next, besides Q."""

    sizes: dict[int, float]
    # The pairs whose traces have been faint, and so may have been dropped.
    faint: frozenset[int] = frozenset()
    q_old: float = 0.0


NO_TRACES = Traces({})


class Update(NamedTuple):
    """A pair is moved towards some rewards, and then the value of where they led."""

    pair: int
    rewards: Sequence[float]
    next_value: float
    target: float
    old: float
    alpha: float


class Outcome(NamedTuple):
    values: Changes
    updates: list[Update]
    # As they were used, before they fade.
    traces: Traces = NO_TRACES


class Rule:
    """A variant at work on `q`, which its caller keeps the same as the program's own."""

    def __init__(
        self, variant: Variant, q: Row, states: int, actions: int, sizes: StepSizes
    ) -> None:
        self._variant, self._q, self._sizes = variant, q, sizes
        self._states, self._actions = states, actions
        self._gamma = 1.0 if variant.has("no-discount") else variant.gamma
        self._fade = variant.lam * (1 if variant.has("fade-without-gamma") else variant.gamma)

    def as_they_see_it(self, step: Step, first_state: int) -> Step:
        has = self._variant.has
        if has("stuck-at-start"):
            step = step._replace(state=first_state)
        if step.terminated and has("past-the-end", "past-the-reset"):
            there = step.then_state if has("past-the-reset") else step.next_state
            return step._replace(terminated=False, next_state=there)
        is_cut = step.ends and (
            has("any-cut-as-end", "no-bootstrap")
            or (step.truncated and has("timeout-as-end", "done-is-end"))
        )
        return step._replace(terminated=True) if is_cut else step

    def outcomes(self, episode: Sequence[Step], traces: Traces, seen: Changes) -> Iterator[Outcome]:
        """Of the episode's last step. There are several where not all that it read can be seen."""
        variant, step = self._variant, episode[-1]
        if (step.terminated and variant.has("last-update-skipped")) or (
            step.ends and variant.has("cut-update-skipped")
        ):
            self._sizes.begin(seen)
            yield Outcome({}, [], traces)
            return
        due = self._due(episode)
        for table in range(variant.rule.tables):
            for next_value in self._next_values(step, table) if due else [max]:
                self._sizes.begin(seen)
                if variant.rule.traced:
                    yield self._along_traces(step, traces, next_value)
                else:
                    yield self._towards_returns(episode, due, table, next_value)

    def faded(self, traces: Traces, step: Step, seen: Changes) -> list[Traces]:
        """What they may be for the next step. `step` is as it really was, and not yet in Q."""
        variant = self._variant
        if not variant.rule.traced:
            return [traces]
        fade = 1.0 if variant.has("fade-before-update") else self._fade
        sizes = {pair: e * fade for pair, e in traces.sizes.items() if abs(e) > 1e-9}
        faint = traces.faint.union(pair for pair, e in sizes.items() if abs(e) < FAINT_TRACE)
        q_old = 0.0 if step.ends and not variant.has("q-old-kept") else traces.q_old
        kept = Traces(sizes, faint, q_old)
        return [NO_TRACES if cut else kept for cut in self._cuts(step, seen)]

    def row(self, state: int, table: int = 0, changes: Changes | None = None) -> Row:
        first = (state + table * self._states) * self._actions
        row = self._q[first : first + self._actions]
        return [changes.get(first + n, q) for n, q in enumerate(row)] if changes else row

    def _next_values(self, step: Step, table: int) -> list[Callable[[Row], float]]:
        """Ways to get the next state's value from its row. An action never taken cannot be seen."""
        has, target = self._variant.has, self._variant.rule.target
        if step.terminated:
            return [lambda _: 0.0]
        row = self.row(step.next_state, table)
        if has("mean-as-target"):
            return [lambda row: sum(row) / len(row)]
        if has("old-action"):
            return [itemgetter(step.action)]
        if (target == CHOSEN_ACTION and not has("max-as-target")) or has("chosen-as-target"):
            if not (step.ends or has("action-redrawn")):
                return [itemgetter(step.then_action)]
            return [itemgetter(a) for a in sorted(range(len(row)), key=lambda a: -row[a])]
        if math.isnan(sum(row)):
            return [sum]
        if self._variant.rule.tables > 1 and not has("one-table-picks-and-values"):
            other = self.row(step.next_state, 1 - table)
            picker = other if has("other-table-picks-and-values") else row
            values = {other[a] for a, q in enumerate(picker) if q == max(picker)}
            return [lambda _, value=value: value for value in values]  # type: ignore[misc]
        if target == BEST_ACTION or has("max-as-target", "max-as-expectation"):
            return [max]
        epsilons = set(step.epsilons) if self._variant.epsilon is None else {self._variant.epsilon}
        return [lambda row, e=e: self._expectation(row, e) for e in epsilons]  # type: ignore[misc]

    def _expectation(self, row: Row, epsilon: float) -> float:
        has, best, total = self._variant.has, max(row), sum(row)
        if has("explores-the-others"):
            return (1 - epsilon) * best + epsilon * (total - best) / (len(row) - 1)
        greedy = (1 - epsilon) * best * (row.count(best) if has("each-tie-gets-all") else 1)
        total -= best if has("best-gets-no-share") else 0
        return greedy + epsilon * total / (1 if has("chances-do-not-sum") else len(row))

    def _due(self, episode: Sequence[Step]) -> Sequence[int]:
        """The steps of the episode that are updated now, by their places in it."""
        variant, last, count = self._variant, episode[-1], len(episode)
        if variant.rule.waits_for == ONE_STEP:
            return (
                range(max(0, count - 2), count - (not last.ends))
                if variant.has("late")
                else [count - 1]
            )
        if variant.rule.waits_for == N_STEPS:
            drops = variant.has("tail-dropped") or (
                variant.has("cut-drops-tail") and last.truncated
            )
            oldest = count - variant.n
            return range(max(0, oldest), count if last.ends and not drops else oldest + 1)
        places = list(range(count if last.ends else 0))
        if variant.has("every-visit"):
            return places[::-1] if variant.has("backwards") else places
        # In a dict, the last of equal keys wins.
        length = 1 if variant.has("first-visit-of-state") else 2
        order = places if variant.has("last-visit") else places[::-1]
        return list({episode[n][:length]: n for n in order}.values())

    def _towards_returns(
        self, episode: Sequence[Step], due: Sequence[int], table: int, read: Callable[[Row], float]
    ) -> Outcome:
        variant, gamma, outcome = self._variant, self._gamma, Outcome({}, [])
        first = table * self._states * self._actions
        pairs = [first + self._actions * episode[n].state + episode[n].action for n in due]
        # A falling α cannot be found for a pair that is updated twice between two looks at Q.
        counts = Counter(pairs) if variant.alpha in FALLING and len(pairs) > 1 else {}
        # Monte Carlo works out all its returns first. The others read Q as it then is.
        rereads = variant.rule.waits_for in (ONE_STEP, N_STEPS) and not variant.has(
            "tail-read-once"
        )
        for place, pair in zip(due, pairs, strict=True):
            is_late = variant.has("late") and place < len(episode) - 1
            steps = episode[place : place + 1 if is_late else None]
            row = self.row(steps[-1].next_state, table, outcome.values if rereads else None)
            rewards = [each.reward for each in steps]
            target = value = (self._next_values(steps[-1], table)[0] if is_late else read)(row)
            for reward in reversed(rewards):
                target = reward + gamma * target
            if variant.has("bootstrap-discounted-once"):
                target += (gamma - gamma ** len(rewards)) * value
            old = outcome.values.get(pair, self._q[pair])
            kept = 0.0 if variant.has("old-q-dropped") else old
            alpha = self._size(pair, kept, math.nan if counts.get(pair, 1) > 1 else target - old)
            outcome.values[pair] = kept + alpha * (target - old)
            outcome.updates.append(Update(pair, rewards, value, target, old, alpha))
        return outcome

    def _along_traces(self, step: Step, traces: Traces, read: Callable[[Row], float]) -> Outcome:
        has, q, pair = self._variant.has, self._q, self._actions * step.state + step.action
        value = read(self.row(step.next_state))
        target, e = step.reward + self._gamma * value, dict(traces.sizes)
        if has("clears-others"):
            e = {each: size for each, size in e.items() if each // self._actions != step.state}
        earlier = 0.0 if has("replacing") else e.get(pair, 0.0)
        drift = q[pair] - traces.q_old if has("true-online") else 0.0
        error, dutch = target - q[pair] + drift, earlier if has("dutch", "true-online") else 0.0
        fade = self._fade if has("fade-before-update") else 1.0
        weight = 1.0 if has("only-current-pair") else (earlier + 1) * fade
        alpha = self._size(pair, q[pair], error * weight - drift, -error * dutch)
        e[pair] = earlier + 1 - alpha * dutch
        if fade != 1:
            e = {each: size * fade for each, size in e.items()}
        values = {}
        if not has("only-current-pair", "only-current-pair-by-e"):
            of = self._sizes.of_earlier_pair
            values = {each: q[each] + of(each, alpha) * error * size for each, size in e.items()}
        values[pair] = q[pair] + alpha * (
            error * (1 if has("only-current-pair") else e[pair]) - drift
        )
        update = Update(pair, [step.reward], value, target, q[pair], alpha)
        return Outcome(values, [update], Traces(e, traces.faint, value))

    def _size(self, pair: int, old: float, slope: float, curve: float = 0.0) -> float:
        return (
            1.0 if self._variant.has("no-step-size") else self._sizes.size(pair, old, slope, curve)
        )

    def _cuts(self, step: Step, seen: Changes) -> list[bool]:
        has = self._variant.has
        watkins = self._variant.rule.cuts_traces and not has("cut-missing")
        if step.ends:
            outlives = has("traces-outlive-truncation") and not step.terminated
            if outlives or has("traces-not-cleared"):
                return [False, True] if watkins else [False]
            return [True]
        if not watkins:
            return [False]
        state = step.state if has("cut-on-last-pair") else step.next_state
        action = step.action if has("cut-on-last-pair", "cut-on-last-action") else step.then_action
        before, after = self.row(state), self.row(state, changes=seen)
        if math.isnan(sum(before)):
            return [False, True]
        if has("cuts-freely"):
            return [False, True] if any(q[action] == max(q) for q in (before, after)) else [True]
        row = after if has("judges-late") else before
        return [action != row.index(max(row)) if has("cuts-on-ties") else row[action] < max(row)]
