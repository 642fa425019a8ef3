"""Finding the variant of the rule that accounts for all that the student's loop did."""

from collections.abc import Iterator
from itertools import combinations, product
from time import process_time
from typing import NamedTuple

import numpy as np

from maze_tui.study.homework import habits
from maze_tui.study.homework.following import SCHEDULED, Branch, ending
from maze_tui.study.homework.mistakes import IN_UPDATES, Mistake
from maze_tui.study.homework.recording import Exercises, Recording
from maze_tui.study.homework.report import Finding
from maze_tui.study.homework.schedules import Span
from maze_tui.study.homework.update_rules import (
    EXPECTED_ACTION,
    N_STEPS,
    ONE_STEP,
    WHOLE_EPISODE,
    UpdateRule,
)
from maze_tui.study.homework.variants import Variant

# After this, only right variants are still tried.
SECONDS_FOR_NAMING = 5
_TRACES = "", "replacing", "replacing clears-others", "dutch", "true-online"
_CUTS = "", "judges-late", "cuts-on-ties", "cuts-on-ties judges-late"
_VISITS = "", "every-visit", "every-visit backwards"


class Diagnosis(NamedTuple):
    # The right variant that the loop is, or that it would be without its mistakes.
    meant: Variant
    done: Variant
    mistakes: tuple[Mistake, ...]
    notes: list[Finding]


def right_variants(rule: UpdateRule, exercises: Exercises) -> list[Variant]:
    """The plainest first."""
    choices: list[tuple[str, ...]] = []
    if rule.cuts_traces:
        choices += [_CUTS, _TRACES[:-1]]
    elif rule.traced:
        choices.append(_TRACES[-1:] if rule.true_online else _TRACES)
    elif rule.waits_for == WHOLE_EPISODE:
        choices += [("", "average"), _VISITS, ("", "no-bootstrap")]
    elif rule.waits_for == N_STEPS:
        choices.append(("", "tail-read-once", "cut-drops-tail"))
    return [
        Variant(rule, frozenset(" ".join(words).split()), n)
        for n in (_possible_n(exercises) if rule.waits_for == N_STEPS else [1])
        for words in product(*choices)
    ]


def _possible_n(exercises: Exercises) -> list[int]:
    """The one given, or else a loop's own, which shows in how long its first update takes."""
    given = exercises.mixed.request.n
    if not exercises.sees_q:
        return list(dict.fromkeys([given, *range(2, 11)]))
    waits = []
    for recording in exercises.greedy:
        start, *later = (each for each in recording.tables if each is not None)
        waits.append(next((n for n, q in enumerate(later, 1) if (q != start).any()), given))
    return list(dict.fromkeys([given, *(n for n in (max(waits), max(waits) - 1) if n > 1)]))


def diagnose(rule: UpdateRule, exercises: Exercises, most_mistakes: int = 2) -> Diagnosis | None:
    if exercises.never_learns:
        return None  # With an α of 0, anything would fit.
    recordings, deadline = list(exercises.for_updates), process_time() + SECONDS_FOR_NAMING
    for meant, mistakes, words in _hypotheses(rule, exercises, most_mistakes):
        if mistakes and process_time() > deadline:
            continue
        done = meant.plus(*" ".join(words).split())
        if (endings := _endings(done, recordings)) is not None:
            if not mistakes and _outgrows_its_schedule(done, exercises):
                continue
            notes = _notes_on_rates(done, endings)
            if notes is not None:
                return Diagnosis(meant, done, mistakes, notes)
    return None


def _hypotheses(
    rule: UpdateRule, exercises: Exercises, most_mistakes: int
) -> Iterator[tuple[Variant, tuple[Mistake, ...], tuple[str, ...]]]:
    """A strict reading with a mistake comes before a loose one, which might hide that mistake."""
    possible = [mistake for mistake in IN_UPDATES if mistake.applies(rule)]
    right = right_variants(rule, exercises)
    if exercises.sees_q:
        yield from ((each, (), ()) for each in right)
        yield from ((each.plus("updates-late"), (), ()) for each in right)
    # There are too many pairs of mistakes to try each with every right variant.
    for counts, forms in (
        (range(min(1, most_mistakes) + 1), right),
        (range(2, most_mistakes + 1), right[:2]),
    ):
        for variants in _ever_looser(rule, forms, exercises.sees_q):
            for count in counts:
                for mistakes in combinations(possible, count):
                    for words in product(*(mistake.variants for mistake in mistakes)):
                        yield from ((each, mistakes, words) for each in variants)


def _ever_looser(rule: UpdateRule, right: list[Variant], sees_q: bool) -> Iterator[list[Variant]]:
    yield right
    if not sees_q:
        return
    plain = [each for each in right if not each.has("average")]
    falling = [each.plus("alpha-of-the-step") for each in plain if rule.traced]
    falling += [e.plus("alpha-of-each-pair") for e in plain if not e.has("dutch", "true-online")]
    # Several updates of a pair in one step cannot be told apart, so those are looser still.
    yield [each for each in falling if not each.has("every-visit")]
    yield [each for each in falling if each.has("every-visit")]
    for variants in (plain, falling):
        if rule.cuts_traces:
            yield [
                e.plus("cuts-freely") for e in variants if not e.has("judges-late", "cuts-on-ties")
            ]
        elif rule.target == EXPECTED_ACTION:
            yield [each.plus("epsilon-falls") for each in variants]


def _endings(
    variant: Variant, recordings: list[Recording]
) -> list[tuple[Recording, Branch]] | None:
    """None if a recording rules the variant out. That one is tried first on the next variant."""
    found = []
    for index, recording in enumerate(recordings):
        if (branches := ending(variant, recording)) == []:
            recordings.insert(0, recordings.pop(index))
            return None
        if branches:
            found.append((recording, branches[0]))
    return found or None


def _outgrows_its_schedule(variant: Variant, exercises: Exercises) -> bool:
    """In short runs, a freely falling α can hide a target that is only slightly wrong."""
    is_one_update = variant.rule.waits_for == ONE_STEP and not variant.rule.traced
    if not (is_one_update and variant.has(*SCHEDULED)):
        return False
    return ending(variant, exercises.settling) == []


def _notes_on_rates(
    variant: Variant, endings: list[tuple[Recording, Branch]]
) -> list[Finding] | None:
    """None if a rate is no schedule at all, but a wrong use of the one given."""
    notes = [habits.EXTRA_CUTS] if variant.has("cuts-on-ties", "cuts-freely") else []
    if variant.has("epsilon-falls"):
        spans = [(each.request.epsilon, branch.schedule.epsilon) for each, branch in endings]
        # With a floor, the smallest ε is not the one given either.
        spans = [(given, span) for given, span in spans if given > 1e-6]
        is_given = _is_given(spans) or _is_given([(4 * given / 3, span) for given, span in spans])
        if not (_changes(spans) or is_given or _own_constant(spans)):
            return None
    if variant.has(*SCHEDULED[:2]):
        spans = [(each.request.alpha, branch.schedule.alpha) for each, branch in endings]
        if _changes(spans) or _is_given(spans):
            notes.append(habits.ALPHA_FALLS)
        elif alpha := _own_constant(spans):
            notes.append(habits.on_own_alpha(alpha))
        else:
            return None
    return notes


def _changes(spans: list[tuple[float, Span]]) -> bool:
    return not all(span.is_constant for _, span in spans)


def _is_given(spans: list[tuple[float, Span]]) -> bool:
    """Near enough, since a slow schedule has hardly begun."""
    return all(0.95 * span.low <= given <= 1.05 * span.high for given, span in spans)


def _own_constant(spans: list[tuple[float, Span]]) -> float | None:
    low, high = max(span.low for _, span in spans), min(span.high for _, span in spans)
    return float(np.mean([low, high])) if 0.001 < low <= high else None
