"""Whether the student's actions were ε-greedy, judged on their own Q."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.kit.choosing import MEMBERS
from maze_tui.maze.grid import ACTIONS, N_ACTIONS
from maze_tui.study.homework import habits
from maze_tui.study.homework.mistakes import (
    ACTION_LEFT_OUT,
    EPSILON_REVERSED,
    NEVER_EXPLORES,
    Mistake,
)
from maze_tui.study.homework.recording import Recording
from maze_tui.study.homework.report import Finding

# A pattern counts once chance alone would make it this rarely.
TOO_UNLIKELY, DEVIATIONS = 1e-7, 6
# The start of a run is so many choices in which exploring would show.
EARLY_CHOICES = 60


class ChosenAction(NamedTuple):
    action: int
    # The best actions before and after the previous update. The choice may have come at either.
    early: tuple[int, ...]
    late: tuple[int, ...]
    best: tuple[int, ...]


class Exploring(NamedTuple):
    """Unless it is sound, `evidence` says what was seen."""

    is_sound: bool
    evidence: str = ""
    mistake: Mistake | None = None
    notes: Sequence[Finding] = ()


class _Rate(NamedTuple):
    """Actions that were not best ones, and how many there would be if all were random."""

    strays: int
    if_random: float

    @classmethod
    def of(cls, choices: Sequence[ChosenAction]) -> _Rate:
        strays = sum(each.action not in each.best for each in choices)
        return cls(strays, sum(1 - len(each.best) / 4 for each in choices))

    @property
    def epsilon(self) -> float:
        return self.strays / max(1, self.if_random)

    def margin(self, epsilon: float) -> float:
        """How far the measured ε can be from a true one."""
        variance = epsilon * (1 - epsilon / 2) / max(1, self.if_random)
        return DEVIATIONS * math.sqrt(variance) + 0.05 * epsilon


def choices_in(recording: Recording, tables: Sequence[Floats]) -> list[ChosenAction]:
    """`tables` has Q at the start and after each step, for as long as that is known."""
    moves = recording.transitions[: len(tables)]
    steps, states = np.arange(len(moves)), [move.state for move in moves]
    early, late = (np.array(tables)[each, states] for each in (np.maximum(0, steps - 1), steps))
    early, late = (
        (rows == rows.max(axis=1, keepdims=True)) @ [1, 2, 4, 8] for rows in (early, late)
    )
    return [
        ChosenAction(move.action, MEMBERS[before], MEMBERS[after], MEMBERS[before | after])
        for move, before, after in zip(moves, early.tolist(), late.tolist(), strict=True)
    ]


def judge_exploring(
    greedy: list[ChosenAction],
    mixed: list[ChosenAction],
    random: list[ChosenAction],
    mixed_epsilon: float,
) -> Exploring:
    """The choices were made with ε almost 0, with `mixed_epsilon`, and with ε 1."""
    never, everywhere = _Rate.of(greedy), [*greedy, *mixed, *random]
    notes = _notes_on_ties([*greedy, *mixed])
    at_first = _Rate.of([each for each in random if len(each.best) < N_ACTIONS][:EARLY_CHOICES])
    is_enough = min(never.if_random, at_first.if_random) > 20
    if is_enough and never.epsilon > 0.65 and at_first.epsilon < 0.35:
        evidence = "With ε 0 it acts at random, and with ε 1 it takes the best actions."
        return Exploring(False, evidence, EPSILON_REVERSED)
    third = len(random) // 3
    first, last = _Rate.of(random[:third]), _Rate.of(random[2 * third :])
    if last.epsilon - first.epsilon > max(first.margin(0.5), last.margin(0.5)):
        evidence = "It explores more and more as it learns, where a schedule explores less."
        return Exploring(False, evidence, EPSILON_REVERSED)
    if _Rate.of(random).if_random > EARLY_CHOICES and not _Rate.of(everywhere).strays:
        evidence = "Even with ε 1, every action that it took was a best one."
        return Exploring(False, evidence, NEVER_EXPLORES, notes)
    strays = [each for each in everywhere if each.action not in each.best]
    for action, name in enumerate(ACTIONS):
        others = (4 - len(each.best) for each in strays if action not in each.best)
        unlucky = math.prod(max(0.25, 1 - 1 / count) for count in others)
        if unlucky < TOO_UNLIKELY and all(each.action != action for each in strays):
            evidence = f"It explored {len(strays)} times, and never with action {action} ({name})."
            return Exploring(False, evidence, ACTION_LEFT_OUT, notes)
    if never.strays and never.epsilon > 1 + never.margin(1) / 2:
        evidence = f"With ε 0, {never.strays} of its {len(greedy)} actions were not the best ones "
        return Exploring(False, f"{evidence}by its own Q. That is more than chance would give.")
    return Exploring(True, notes=notes + _notes_on_epsilon(never, mixed, random, mixed_epsilon))


def _notes_on_ties(choices: list[ChosenAction]) -> list[Finding]:
    ties = [c for c in choices if c.early == c.late and len(c.late) > 1 and c.action in c.late]
    # How likely each number of them is to go to one side, if they are broken at random.
    chances = np.ones(1)
    for each in ties:
        chances = np.convolve(chances, [1 - 1 / len(each.late), 1 / len(each.late)])
    return [
        habits.on_ties(word)
        for side, word in ((0, "first"), (-1, "last"))
        if chances[sum(each.action == each.late[side] for each in ties) :].sum() < TOO_UNLIKELY
    ]


def _notes_on_epsilon(
    never: _Rate, mixed: list[ChosenAction], random: list[ChosenAction], mixed_epsilon: float
) -> list[Finding]:
    for given, choices in ((1.0, random), (mixed_epsilon, mixed)):
        for when, part in (("late in", choices[len(choices) // 2 :]), ("over", choices)):
            rate = _Rate.of(part)
            # Exploring among the other actions alone is as good, and strays more often.
            most = given * len(part) / max(1, rate.if_random)
            if not given - rate.margin(given) <= rate.epsilon <= most + rate.margin(given):
                seen = f"{when} a run with ε {given:g}, it explored as if ε were {rate.epsilon:.2f}"
                return [habits.on_epsilon(seen)]
    return [habits.on_epsilon("it explored although ε was 0")] if never.strays > 2 else []
