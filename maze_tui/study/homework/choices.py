"""Whether each action was chosen from its own state's values, with some exploring."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from maze_tui.base.text import counted
from maze_tui.study.homework import habits
from maze_tui.study.homework.recording import Recording
from maze_tui.study.homework.report import Finding

# A pattern counts once chance alone would make it less often than e to the minus this.
SURPRISE = 16
# A formula may keep ε above its variable, as max(0.1, epsilon) does.
HIGHEST_FLOOR = 0.1
# So many choices are enough to show that it never explores.
ENOUGH_CHOICES = 200
Actions = frozenset[int]


class Choice(NamedTuple):
    action: int
    # The best actions before or after the previous update, since it may have chosen at either.
    best: Actions
    # How likely a random action is to be another.
    chance: float
    # The program's variable, or NaN.
    epsilon: float
    # Whether the previous update left the best actions as they were.
    is_settled: bool
    is_first: bool
    is_negative: bool
    # What other ways of choosing would have taken.
    worst: Actions
    best_before: Actions

    @property
    def strays(self) -> bool:
        return self.action not in self.best


class Exploring(NamedTuple):
    """Unless it is sound, `evidence` says what was seen. None is for too little of that."""

    is_sound: bool | None
    evidence: str = ""
    mistake: str | None = None
    notes: Sequence[Finding] = ()


_KINDS: dict[str, Callable[[Choice], bool]] = {
    "In all": lambda _: True,
    "Where all of a state's values were negative": lambda each: each.is_negative,
    "Where a state's best value was not negative": lambda each: not each.is_negative,
    "At the first step of an episode": lambda each: each.is_first,
}


def choices_in(recording: Recording) -> Iterator[Choice]:
    """Double Q chooses by the sum of its tables."""
    q, actions = list(recording.start), recording.env.actions
    tables = range(0, len(q), recording.env.states * actions)

    def row(state: int) -> list[float]:
        rows = (q[first + actions * state : first + actions * (state + 1)] for first in tables)
        return [sum(each) for each in zip(*rows, strict=True)]

    early, previous = None, None
    for step in recording.steps:
        late = row(step.state)
        early = early or late
        if math.isfinite(sum(early) + sum(late)):
            before, after = _best(early), _best(late)
            is_first = previous is None or previous.ends
            yield Choice(
                step.action,
                before | after,
                1 - len(before | after) / actions,
                max(step.epsilons[0], (previous or step).epsilons[0]),
                before == after,
                is_first,
                max(late) < 0,
                _best([-each for each in late]),
                frozenset() if is_first or not previous else _best(row(previous.state)),
            )
        early, previous = row(step.then_state), step
        for pair, value in step.changes.items():
            q[pair] = value


def judge_exploring(recordings: Sequence[Recording]) -> Exploring:
    runs = [list(choices_in(each)) for each in recordings]
    notes = _notes_on_ties([each for run in runs for each in run])
    runs = [[each for each in run if each.chance] for run in runs]
    # Those made with the program's own ε, and those made while its variable was held down.
    free: list[Choice] = []
    held: list[Choice] = []
    for recording, run in zip(recordings, runs, strict=True):
        (held if recording.plan.holds_epsilon else free).extend(run)
    if fault := _wrong_values(free + held):
        return fault
    doubt = None
    if _is_reversed(free):
        if not _means_greed(recordings):
            evidence = "It takes a best action with chance ε, and otherwise acts at random."
            return Exploring(False, evidence, "epsilon-reversed")
        notes.append(habits.EPSILON_IS_GREED)
    elif fault := _more_than_epsilon(free) or _rising_epsilon(recordings):
        return fault
    else:
        notes += [
            habits.on_epsilon(each) for each in [_change_in_epsilon(recordings, free)] if each
        ]
        doubt = _doubt_about_epsilon(recordings, free, held)
    found = (
        _too_little(free + held, recordings[0].env.actions) or _unshown_preference(runs) or doubt
    )
    return (found or Exploring(True))._replace(notes=notes)


def _doubt_about_epsilon(
    recordings: Sequence[Recording], free: list[Choice], held: list[Choice]
) -> Exploring | None:
    """Where another rate would explore as often as ε, only lowering ε tells which it uses."""
    if held:
        evidence = "When the check lowered its variable ε, it went on exploring as before."
        return Exploring(None, evidence) if _more_than_epsilon(held) else None
    named = recordings[0].constants.named
    epsilons = set(named.get("epsilon", {}).values())
    others = {value for each in named.values() for value in each.values()} - epsilons
    if epsilons and any(_accounts_for(free, lambda _, rate=rate: rate) for rate in others):  # type: ignore[misc]
        return Exploring(None, "It may be exploring by another rate than its ε.")
    return None


def _accounts_for(choices: list[Choice], epsilon_of: Callable[[Choice], float]) -> bool:
    """Whether that ε fits how often it explores, both where its own is low and where it is high."""
    halves = [e for e in choices if e.epsilon < 0.5], [e for e in choices if e.epsilon >= 0.5]
    return not any(_strays_more(e, epsilon_of) or _strays_less(e, epsilon_of) for e in halves)


def _wrong_values(choices: list[Choice]) -> Exploring | None:
    """Where another way of choosing would take another action, it must not win more often."""
    rivals = [
        (
            "the best action of the state just left",
            "stale-row",
            [each.best_before for each in choices],
        ),
        ("the worst action", None, [each.worst for each in choices]),
    ]
    for name, mistake, picks in rivals:
        pairs = [
            (each.action in rival, not each.strays)
            for each, rival in zip(choices, picks, strict=True)
            if 0 < len(rival) <= len(each.best) and not rival & each.best
        ]
        wins, losses = sum(each[0] for each in pairs), sum(each[1] for each in pairs)
        if _exceeds(wins, [0.5] * (wins + losses)):
            evidence = (
                f"It took {name} {counted(wins, 'time')}, and the best action of its own state "
                f"only {counted(losses, 'time')}, counting the steps at which the two differ."
            )
            return Exploring(False, evidence, mistake)
    return None


def _is_reversed(choices: list[Choice]) -> bool:
    return (
        any(each.strays for each in choices)
        and not _accounts_for(choices, lambda each: each.epsilon)
        and _accounts_for(choices, lambda each: 1 - each.epsilon)
    )


def _means_greed(recordings: Sequence[Recording]) -> bool:
    """Some books do call the chance to exploit ε. Theirs is high, and does not fall."""
    epsilons = [step.epsilons[0] for step in recordings[0].steps]
    is_given = "epsilon" in recordings[0].constants.given
    return not is_given and 0.5 < epsilons[0] <= epsilons[-1]


def _more_than_epsilon(choices: list[Choice]) -> Exploring | None:
    for where, is_of_kind in _KINDS.items():
        some = [each for each in choices if is_of_kind(each) and not math.isnan(each.epsilon)]
        for part in (some, [each for each in some if each.epsilon <= HIGHEST_FLOOR]):
            if _strays_more(part, lambda each: max(each.epsilon, HIGHEST_FLOOR * each.chance)):
                strays, mean = sum(e.strays for e in part), sum(e.epsilon for e in part) / len(part)
                return Exploring(
                    False,
                    f"{where}, {strays:,} of {len(part):,} actions were not the best by its own Q. "
                    f"With its ε of {mean:.2g}, about {mean * sum(e.chance for e in part):.0f} "
                    "should be. Look at how it finds the best action, and when it takes that one.",
                )
    return None


def _rising_epsilon(recordings: Sequence[Recording]) -> Exploring | None:
    for recording in recordings:
        epsilons = [step.epsilons[0] for step in recording.steps]
        is_rising = len(set(epsilons)) > 3 and epsilons == sorted(epsilons)
        if is_rising and epsilons[-1] > HIGHEST_FLOOR:
            change = f"from {epsilons[0]:.3g} to {epsilons[-1]:.3g}"
            return Exploring(False, f"Its ε rises {change}, where a schedule lowers it.")
    return None


def _too_little(choices: list[Choice], actions: int) -> Exploring | None:
    strays = [each for each in choices if each.strays]
    if not strays:
        expected = sum(each.epsilon * each.chance for each in choices)
        if len(choices) < ENOUGH_CHOICES or 1 < expected < SURPRISE:
            return Exploring(None, "It was never seen to explore, but that may have been chance.")
        evidence = f"All of its {len(choices):,} choices were of a best action."
        return Exploring(False, evidence, "never-explores")
    for action in range(actions):
        misses = (1 - 1 / (actions - len(each.best)) for each in strays if action not in each.best)
        is_unlikely = -sum(math.log(max(0.25, each)) for each in misses) > SURPRISE
        if is_unlikely and all(each.action != action for each in strays):
            evidence = f"It explored {len(strays):,} times, and never with action {action}."
            return Exploring(False, evidence, "action-left-out")
    return None


def _unshown_preference(runs: list[list[Choice]]) -> Exploring | None:
    """A program may act wholly at random for a while, so only the parts where it does not count."""

    def is_shown(choices: list[Choice]) -> bool:
        return _strays_less(choices, lambda _: 1)

    parts = (next(filter(is_shown, (run, run[len(run) // 2 :])), []) for run in runs)
    choices = [each for part in parts for each in part] or [each for run in runs for each in run]
    usual = sum(e.strays for e in choices) / sum(e.chance for e in choices)
    for where, is_of_kind in _KINDS.items():
        some = list(filter(is_of_kind, choices))
        stands_out = _exceeds(sum(e.strays for e in some), [usual * e.chance for e in some])
        if (stands_out or len(some) == len(choices)) and not is_shown(some):
            evidence = f"{where}, {len(some):,} of its choices could not be told from random ones."
            return Exploring(None, evidence)
    return None


def _change_in_epsilon(recordings: Sequence[Recording], choices: list[Choice]) -> str:
    for recording in recordings:
        epsilons = [step.epsilons[0] for step in recording.steps]
        first = recording.constants.given.get("epsilon", epsilons[0] if epsilons else math.nan)
        if epsilons and abs(epsilons[-1] - first) > 0 and not recording.plan.holds_epsilon:
            return f"it went from {first:.3g} to {epsilons[-1]:.3g}"
    is_known = any(not math.isnan(each.epsilon) for each in choices)
    is_given = "epsilon" in recordings[0].constants.given
    if _strays_less(choices, lambda each: each.epsilon) if is_known else is_given and choices:
        seen = sum(each.strays for each in choices) / sum(each.chance for each in choices)
        return f"it explored as if ε were {seen:.2f}"
    return ""


def _notes_on_ties(choices: list[Choice]) -> list[Finding]:
    ties = [each for each in choices if each.is_settled and len(each.best) > 1 and not each.strays]
    chances = [1 / len(each.best) for each in ties]
    return [
        habits.on_ties(word)
        for side, word in ((min, "first"), (max, "last"))
        if _exceeds(sum(each.action == side(each.best) for each in ties), chances)
    ]


def _strays_more(choices: list[Choice], epsilon_of: Callable[[Choice], float]) -> bool:
    """A program that explores among the other actions alone strays each time that it explores."""
    return _exceeds(sum(each.strays for each in choices), [epsilon_of(each) for each in choices])


def _strays_less(choices: list[Choice], epsilon_of: Callable[[Choice], float]) -> bool:
    chances = [1 - min(1, epsilon_of(each)) * each.chance for each in choices]
    return _exceeds(sum(not each.strays for each in choices), chances)


def _exceeds(count: int, chances: list[float]) -> bool:
    """Whether so many events are too many for those chances, by Chernoff's bound."""
    trials, mean = len(chances), sum(min(1, max(1e-9, each)) for each in chances)
    if count <= mean:
        return False
    rest = (trials - count) * math.log((trials - count) / (trials - mean)) if count < trials else 0
    return count * math.log(count / mean) + rest > SURPRISE


def _best(row: list[float]) -> Actions:
    """Values that differ only by rounding are tied."""
    top = max(row)
    return frozenset(a for a, q in enumerate(row) if q >= top - 1e-6 * abs(top))
