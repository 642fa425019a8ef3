"""What there is to say of a loop, besides the verdicts on its update and its exploring."""

import math
from collections.abc import Iterable, Sequence

from maze_tui.observing.trial import Loop
from maze_tui.study.homework import habits
from maze_tui.study.homework.constants import SYMBOLS
from maze_tui.study.homework.recording import Recording
from maze_tui.study.homework.report import Finding
from maze_tui.study.homework.step_sizes import AVERAGE, FALLING
from maze_tui.study.homework.update_rules import N_STEPS, WHOLE_EPISODE
from maze_tui.study.homework.variants import Variant
from maze_tui.study.mistakes import MISTAKES

_FORMS = {
    "true-online": "It is true online SARSA(λ).",
    "replacing": "It uses replacing traces.",
    "dutch": "It uses dutch traces.",
    "every-visit": "It learns from every visit, and not only the first.",
    "no-bootstrap": "Where an episode is cut short, it takes the rest of the return to be 0.",
    "done-is-end": "It takes a timeout for the end, as the old Gym's `done` does.",
}


def named(keys: Iterable[str | None]) -> tuple[Finding, ...]:
    return tuple(Finding(MISTAKES[key].name, MISTAKES[key].fix) for key in keys if key)


def mistakes_in(loop: Loop, recordings: Sequence[Recording]) -> list[str]:
    """The keys of those that show whatever its update is."""
    steps = [step for each in recordings for step in each.steps]
    is_brief = max(map(_longest_episode, recordings)) == 1 < len(steps)
    found = {
        "integer-table": recordings[0].holds_integers,
        "steps-on": _passes_the_limit(recordings),
        "steps-past-the-end": any(each.steps_past_the_end for each in recordings),
        "one-step-episodes": is_brief and not all(each.terminated for each in steps),
        "q-not-returned": loop.returns_q is False,
    }
    return [key for key, is_made in found.items() if is_made]


def notes_on(variant: Variant | None, recordings: Sequence[Recording]) -> list[Finding]:
    notes, first = [], recordings[0]
    if variant:
        if variant.has("cuts-on-ties", "cuts-freely"):
            notes.append(habits.EXTRA_CUTS)
        averages_steps = variant.alpha == AVERAGE and variant.rule.waits_for != WHOLE_EPISODE
        if variant.alpha in FALLING or averages_steps:
            notes.append(habits.ALPHA_FALLS)
        for name, value in _constants_of(variant).items():
            if value != first.constants.given.get(name, value):
                notes.append(habits.on_own_constant(SYMBOLS[name], value))
    ignores = any(step.truncated and not step.ends for each in recordings for step in each.steps)
    if ignores and not _passes_the_limit(recordings):
        notes.append(habits.IGNORES_TRUNCATED)
    pairs = {first.env.actions * each.state + each.action for each in first.steps}
    if any(start := [q for pair in pairs if math.isfinite(q := first.start[pair])]):
        notes.append(habits.on_starting_values(min(start), max(start)))
    return notes


def about_a_right_update(loop: Loop, variant: Variant, recordings: Sequence[Recording]) -> str:
    steps = sum(len(each.steps) for each in recordings)
    where = recordings[0].env.name if loop.has_own_env else "small mazes"
    values = ", ".join(f"{SYMBOLS[name]} {v:.4g}" for name, v in _constants_of(variant).items())
    sentences = [f"The check called {loop.called}."] if loop.called else []
    sentences.append(
        f"Your Q matches ours over {steps:,} steps of {len(recordings)} runs in {where}, "
        f"with {values}."
    )
    was_cut = any(step.ends and not step.terminated for each in recordings for step in each.steps)
    shown = variant.words - (set() if was_cut else {"no-bootstrap"})
    sentences += [sentence for word, sentence in _FORMS.items() if word in shown]
    if variant.alpha == AVERAGE:
        sentences.append("It averages the returns, and so has no use for alpha.")
    if variant.rule.waits_for == N_STEPS:
        sentences.append(f"Its n is {variant.n}.")
    if loop.returns_q:
        sentences.append("It returns what it learned.")
    elif loop.is_unfinished:
        sentences.append("It was stopped before it returned, so its result was not checked.")
    return " ".join(sentences)


def _constants_of(variant: Variant) -> dict[str, float]:
    used = {name: getattr(variant, name) for name in SYMBOLS}
    if not variant.rule.traced:
        del used["lam"]
    return {name: value for name, value in used.items() if isinstance(value, float)}


def _passes_the_limit(recordings: Sequence[Recording]) -> bool:
    return any(_longest_episode(each) > (each.env.limit or math.inf) for each in recordings)


def _longest_episode(recording: Recording) -> int:
    longest = length = 0
    for step in recording.steps:
        longest = max(longest, length + 1)
        length = 0 if step.ends else length + 1
    return longest
