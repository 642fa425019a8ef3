"""In the student's own process: record the exercises, and give the two verdicts."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.observing.child import watched_over
from maze_tui.observing.script import Script
from maze_tui.study.homework import habits
from maze_tui.study.homework.choices import Exploring, choices_in, judge_exploring
from maze_tui.study.homework.diagnosis import Diagnosis, diagnose, right_variants
from maze_tui.study.homework.difference import first_difference
from maze_tui.study.homework.following import TooManyBranchesError, follow
from maze_tui.study.homework.mistakes import INTEGER_TABLE, STEPS_ON
from maze_tui.study.homework.recording import Exercises, Recording, record_exercises
from maze_tui.study.homework.report import Finding, Report
from maze_tui.study.homework.starting_values import filled_in, possible_defaults
from maze_tui.study.homework.update_rules import CHECKABLE, N_STEPS, UpdateRule
from maze_tui.study.homework.variants import Variant

_FORMS = {
    "true-online": "It is true online SARSA(λ).",
    "replacing": "It uses replacing traces.",
    "dutch": "It uses dutch traces.",
    "every-visit": "It learns from every visit, and not only the first.",
    "average": "It averages the returns, and so has no use for alpha.",
    "no-bootstrap": "Where an episode is cut short, it takes the rest of the return to be 0.",
}
_OF_ANOTHER_RULE = "only-current-pair", "max-as-target", "chosen-as-target", "cut-missing"
UNSEEN = (
    "Your Q could not be seen while it was learning, so the check had to assume that it starts at "
    "0 and that alpha stays as given. If that is not so, keep Q in a variable and return that."
)


def judge_file(
    send: Callable[[object], None], path: Path, algorithm: str, seed: int, n: int
) -> None:
    with watched_over(path):
        exercises = record_exercises(Script(path), seed, n)
    send(judged(exercises, CHECKABLE[algorithm]))


@np.errstate(all="ignore")
def judged(raw: Exercises, rule: UpdateRule) -> Report:
    integers = any(each.holds_integers for each in raw.all)
    readings = [_with_default(raw, each) for each in possible_defaults(raw.for_updates[0])]
    found = ((each, None if integers else diagnose(rule, each)) for each in readings)
    exercises, diagnosis = next((pair for pair in found if pair[1]), (readings[0], None))
    is_right = diagnosis is not None and not diagnosis.mistakes
    mistakes = [INTEGER_TABLE] if integers else list(diagnosis.mistakes if diagnosis else ())
    difference = None
    if diagnosis and is_right:
        details = _about_a_right_update(diagnosis.done, exercises)
    else:
        right = right_variants(rule, exercises)
        details, difference = first_difference(right, diagnosis, exercises.for_updates) or (
            [],
            None,
        )
    if exercises.never_learns:
        details.insert(0, "Your Q never changes. Is the update still missing?")
    elif not (is_right or integers):
        details += _other_algorithm(exercises, rule, diagnosis) or (
            [] if diagnosis or raw.sees_q else [UNSEEN]
        )
    if any(move.is_cut and not move.ends for each in raw.all for move in each.transitions):
        mistakes.append(STEPS_ON)
    exploring = _exploring(exercises, diagnosis) if diagnosis or (integers and raw.sees_q) else None
    if exploring and not exploring.is_sound:
        details.insert(0, exploring.evidence)
        mistakes += filter(None, [exploring.mistake])
    notes = [*(exploring.notes if exploring else ()), *(diagnosis.notes if diagnosis else ())]
    start = exercises.for_updates[0].tables[0]
    if start is not None and start.any():
        values = start[exercises.for_updates[0].request.maze.standable.ravel()]
        notes.append(habits.on_starting_values(values.min(), values.max()))
    named = tuple(Finding(each.name, each.fix) for each in mistakes)
    verdicts = is_right, exploring.is_sound if exploring else None
    return Report(
        "", rule.name, *verdicts, tuple(details), named, tuple(notes), first_difference=difference
    )


def _with_default(raw: Exercises, default: float) -> Exercises:
    *for_updates, mixed, random = (filled_in(each, default) for each in raw.all)
    greedy, settling = for_updates[-len(raw.greedy) :], filled_in(raw.settling, default)
    return Exercises(for_updates, greedy, mixed, random, raw.sees_q, settling)


def _about_a_right_update(variant: Variant, exercises: Exercises) -> list[str]:
    steps = sum(len(each.transitions) for each in exercises.for_updates)
    forms = [sentence for word, sentence in _FORMS.items() if variant.has(word)]
    if variant.rule.waits_for == N_STEPS:
        forms.append(f"Its n is {variant.n}.")
    runs = len(exercises.for_updates)
    return [" ".join([f"Your Q matches ours over {steps:,} steps in {runs} runs.", *forms])]


def _other_algorithm(
    exercises: Exercises, asked: UpdateRule, diagnosis: Diagnosis | None
) -> list[str]:
    if diagnosis and not diagnosis.done.has(*_OF_ANOTHER_RULE):
        return []
    for rule in CHECKABLE.values():
        if rule is not asked and diagnose(rule, exercises, most_mistakes=0):
            return [f"It is a right {rule.name}. If you meant that, add `--algorithm {rule.name}`."]
    return []


def _exploring(exercises: Exercises, diagnosis: Diagnosis | None) -> Exploring | None:
    """With the wrong state in hand, its choices say nothing of how it means to choose."""
    if diagnosis and diagnosis.done.has("stuck-at-start"):
        return None

    def tables_of(recording: Recording) -> list[Floats]:
        tables = [each for each in recording.tables if each is not None]
        if exercises.sees_q or not diagnosis:
            return tables
        del tables[1:]
        with suppress(TooManyBranchesError):
            for fitting, _ in follow(diagnosis.done, recording):
                if len(fitting) != 1:
                    break
                tables.append(fitting[0].memory.q.round(9))
        return tables

    *greedy, mixed, random = (
        choices_in(each, tables_of(each))
        for each in (*exercises.greedy, exercises.mixed, exercises.random)
    )
    together = [choice for choices in greedy for choice in choices]
    return judge_exploring(together, mixed, random, exercises.mixed.request.epsilon)
