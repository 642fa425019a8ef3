"""Finding the variant of a rule that accounts for every step of a program.

The search starts from the right forms. It changes a constant or adds a mistake only where that
makes the variant fit for longer, and it prefers the fewest mistakes.
"""

import heapq
from collections.abc import Iterator, Sequence
from itertools import count, product
from typing import Any, NamedTuple

from maze_tui.study.homework.following import Follower
from maze_tui.study.homework.recording import Recording
from maze_tui.study.homework.step_sizes import AVERAGE, BY_PAIR, EACH_PAIRS_OWN, FALLING
from maze_tui.study.homework.update_rules import (
    EXPECTED_ACTION,
    N_STEPS,
    WHOLE_EPISODE,
    UpdateRule,
)
from maze_tui.study.homework.variants import Variant
from maze_tui.study.mistakes import MISTAKES

MOST_MISTAKES = 2
# After following so many steps, the search for a name gives up. One with traces counts as four.
STEPS_FOR_NAMING = 60_000
_TRACES = "", "replacing", "replacing clears-others", "dutch", "true-online"
_CUTS = "", "judges-late", "cuts-on-ties", "cuts-on-ties judges-late", "cuts-freely"
_VISITS = "", "every-visit", "every-visit backwards"


class Diagnosis(NamedTuple):
    # The right variant that the program is, or would be without its mistakes, or comes nearest to.
    meant: Variant
    # What it does, if that was found, and the keys of its mistakes.
    done: Variant | None
    mistakes: tuple[str, ...] = ()

    @property
    def is_right(self) -> bool:
        return self.done is not None and not self.mistakes


class _Guess(NamedTuple):
    meant: Variant
    mistakes: tuple[str, ...] = ()
    words: str = ""

    @property
    def done(self) -> Variant:
        return self.meant.plus(self.words)

    @property
    def cost(self) -> float:
        """A loose reading could hide a mistake, so it comes after one that names the mistake."""
        hides_updates = self.meant.alpha in FALLING and self.meant.has("every-visit")
        is_loose = hides_updates or self.meant.has("cuts-freely")
        return len(self.mistakes) + 1.5 * is_loose + 0.25 * ("action-redrawn" in self.mistakes)


def diagnose(
    rules: Sequence[UpdateRule], recordings: Sequence[Recording], most_mistakes: int = MOST_MISTAKES
) -> Diagnosis:
    total = sum(len(each.steps) for each in recordings)
    reached: dict[_Guess, int] = {}
    # The last item says whether its constants have been varied, so that mistakes are next.
    queue: list[tuple[float, int, int, _Guess, bool]] = []
    order, spent = count(), 0

    def consider(guesses: Iterator[_Guess], to_beat: int) -> _Guess | None:
        """Returns one that nothing can better."""
        nonlocal spent
        for guess in guesses:
            if guess not in reached:
                steps = reached[guess] = steps_fitted(guess.done, recordings)
                spent += steps * bool(guess.mistakes) * (4 if guess.meant.rule.traced else 1)
                if steps == total and not guess.cost:
                    return guess
                if steps > to_beat:
                    heapq.heappush(queue, (guess.cost, -steps, next(order), guess, False))
        return None

    forms = (_Guess(each) for rule in rules for each in _right_forms(rule, recordings))
    found = consider(forms, -1)
    while queue and not found:
        cost, _, _, guess, is_varied = heapq.heappop(queue)
        steps = reached[guess]
        if steps == total:
            found = guess
        elif spent > STEPS_FOR_NAMING and (is_varied or guess.mistakes):
            continue
        elif is_varied:
            waiting = len(queue)
            consider(_with_a_mistake(guess), steps)
            if len(queue) == waiting:  # α may first fall at the very step that shows the mistake.
                falling = guess._replace(meant=guess.meant._replace(alpha=BY_PAIR))
                consider(_with_a_mistake(falling), steps)
        else:
            found = consider(_with_other_constants(guess, recordings[0]), steps)
            if len(guess.mistakes) < most_mistakes:
                heapq.heappush(queue, (cost + 1, -steps, next(order), guess, True))
    if found:
        return Diagnosis(found.meant, found.done, found.mistakes)
    # A falling α fits any rule for a few steps.
    right = {
        g.meant: n - 20 * (g.meant.alpha in FALLING) for g, n in reached.items() if not g.words
    }
    return Diagnosis(max(right, key=right.__getitem__), None)


def steps_fitted(variant: Variant, recordings: Sequence[Recording]) -> int:
    steps, has_fallen = 0, False
    for recording in recordings:
        follower = Follower(variant, recording)
        for each in follower:
            if not each.fits:
                return steps
            steps += 1
        has_fallen = has_fallen or (variant.alpha in FALLING and follower.sizes.has_fallen)
    # What never falls is no schedule, but a wrong use of the program's α.
    is_constant = variant.alpha in FALLING and not has_fallen
    return 0 if is_constant and recordings[0].constants.has_variable("alpha") else steps


def _right_forms(rule: UpdateRule, recordings: Sequence[Recording]) -> Iterator[Variant]:
    """The plainest first, with the likeliest constants."""
    forms: list[tuple[str, ...]] = [("", "done-is-end")] if recordings[0].env.is_old else []
    if rule.cuts_traces:
        forms += [_CUTS, _TRACES[:-1]]
    elif rule.traced:
        forms.append(_TRACES[-1:] if rule.true_online else _TRACES)
    elif rule.waits_for == WHOLE_EPISODE:
        forms += [_VISITS, ("no-bootstrap", "")]
    elif rule.waits_for == N_STEPS:
        forms.append(("", "tail-read-once", "cut-drops-tail"))
    elif rule.target == EXPECTED_ACTION:
        forms += [("", "late"), ("", "explores-the-others")]
    elif not rule.plans:
        forms.append(("", "late"))
    likeliest = {name: each[0] for name, each in _choices(rule, recordings[0]).items()}
    for n in _possible_n(recordings) if rule.waits_for == N_STEPS else [1]:
        for words in product(*forms):
            yield Variant(rule, n=n, **likeliest).plus(" ".join(words))


def _choices(rule: UpdateRule, recording: Recording) -> dict[str, list[Any]]:
    constants = recording.constants
    schedules = [each for each in FALLING if rule.traced or each != EACH_PAIRS_OWN]
    choices: dict[str, list[Any]] = {
        "alpha": [*constants.choices("alpha"), AVERAGE, *schedules],
        "gamma": constants.choices("gamma"),
    }
    if rule.traced:
        choices["lam"] = constants.choices("lam")
    if rule.target == EXPECTED_ACTION:
        has_own = not constants.named.get("epsilon")
        choices["epsilon"] = (constants.choices("epsilon") or [0.1]) if has_own else [None]
    return choices


def _possible_n(recordings: Sequence[Recording]) -> list[int]:
    """It shows in how soon after the start of an episode Q can change."""
    waits = []
    for recording in recordings:
        age = 0
        for step in recording.steps:
            age += 1
            if step.changes and not step.ends:
                waits.append(age)
            age *= not step.ends
    return list(dict.fromkeys([max(2, min(waits, default=2)), recordings[0].plan.request.n]))


def _with_other_constants(guess: _Guess, recording: Recording) -> Iterator[_Guess]:
    """γ is varied together with each other one, since a step may show only their product."""
    choices = _choices(guess.meant.rule, recording)
    gammas = choices.pop("gamma")
    for name, values in choices.items():
        for gamma, value in product(gammas, values):
            yield guess._replace(meant=guess.meant._replace(gamma=gamma, **{name: value}))


def _with_a_mistake(guess: _Guess) -> Iterator[_Guess]:
    traits = guess.meant.rule.traits
    for key, mistake in MISTAKES.items():
        if mistake.made_in in traits and key not in guess.mistakes:
            for words in (key, *mistake.other_ways):
                both = " ".join(sorted([*guess.words.split(), *words.split()]))
                yield _Guess(guess.meant, tuple(sorted((*guess.mistakes, key))), both)
