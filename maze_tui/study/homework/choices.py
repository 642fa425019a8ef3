"""Whether the student's actions were ε-greedy, judged on Q as the replay shows it to have been."""

import math
from typing import NamedTuple

import numpy as np

from maze_tui.base.text import number
from maze_tui.maze.grid import ACTIONS
from maze_tui.study.homework.mistakes import EPSILON_REVERSED, FIRST_TIE, Mistake
from maze_tui.study.homework.recording import Recording
from maze_tui.study.homework.variants import TooManyBranchesError, Variant, agrees, follow

# A pattern in the ties counts once chance alone would make it this rarely.
TOO_UNLIKELY = 1e-9
DEVIATIONS_ALLOWED = 6


class ActionTaken(NamedTuple):
    step: int
    action: int
    # The best actions before and after the previous update: the choice may have come at either.
    early: list[int]
    late: list[int]
    values: list[float]

    @property
    def greedy(self) -> bool:
        return self.action in self.early or self.action in self.late


class Oddity(NamedTuple):
    recording: Recording
    step: int
    lines: list[str]
    mistake: Mistake | None


def choices_in(variant: Variant, recording: Recording) -> list[ActionTaken]:
    """Those up to the first point at which Q is no longer certain."""
    found = []
    earlier = later = np.zeros_like(recording.q)
    steps = follow(variant, recording)
    for step, move in enumerate(recording.transitions):
        rows = (earlier[move.state], later[move.state])
        early, late = (np.flatnonzero(agrees(row, row.max())).tolist() for row in rows)
        found.append(ActionTaken(step, move.action, early, late, rows[1].tolist()))
        try:
            branches = next(steps)
        except TooManyBranchesError:
            break
        if len(branches) > 1:
            break
        earlier, later = later, branches[0].q
    return found


def oddity(
    variant: Variant, never: Recording, sometimes: Recording, always: Recording
) -> Oddity | None:
    """The recordings were made with ε 0, with ε between 0 and 1, and with ε 1."""
    greedy_run, random_run = choices_in(variant, never), choices_in(variant, always)
    if strayed := [choice for choice in greedy_run if not choice.greedy]:
        reversed_ = all(choice.greedy for choice in random_run)
        lines = [
            _values(strayed[0]),
            f"With ε 0 the action must be a best one, but yours was {ACTIONS[strayed[0].action]}.",
        ]
        return Oddity(never, strayed[0].step, lines, EPSILON_REVERSED if reversed_ else None)
    # Only among untried actions is a tie certain to be exact in the student's arithmetic too.
    untried = [each for each in greedy_run if not any(each.values[a] for a in each.late)]
    ties = [each for each in untried if min(len(each.early), len(each.late)) > 1]
    for side, word in ((0, "first"), (-1, "last")):
        sides = [{each.early[side], each.late[side]} for each in ties]
        by_chance = math.prod(
            min(1, len(s) / min(len(t.early), len(t.late)))
            for t, s in zip(ties, sides, strict=True)
        )
        if by_chance < TOO_UNLIKELY and all(
            t.action in s for t, s in zip(ties, sides, strict=True)
        ):
            lines = [
                _values(ties[0]),
                f"This tie and {len(ties) - 1} more all went to the {word} action.",
            ]
            return Oddity(never, ties[0].step, lines, FIRST_TIE if side == 0 else None)
    taken = [move.action for move in always.transitions]
    for action, name in enumerate(ACTIONS):
        if taken.count(action) < len(taken) / 4 - DEVIATIONS_ALLOWED * math.sqrt(
            len(taken) * 3 / 16
        ):
            line = f"With ε 1, only {taken.count(action)} of {len(taken)} actions were {name}."
            return Oddity(always, 0, [line], None)
    for recording, run in ((always, random_run), (sometimes, choices_in(variant, sometimes))):
        epsilon = recording.exercise.settings.epsilon
        expected = sum(epsilon * (1 - len({*each.early, *each.late}) / 4) for each in run)
        seen, margin = (
            sum(not each.greedy for each in run),
            DEVIATIONS_ALLOWED * math.sqrt(expected + 1),
        )
        # Exploring among the other actions alone is a variant, and strays more often.
        if not expected - margin <= seen <= epsilon * len(run) + margin:
            line = (
                f"With ε {epsilon:g}, about {expected:.0f} of {len(run)} actions should not "
                f"be best ones; {seen} were not."
            )
            return Oddity(recording, 0, [line], None)
    return None


def _values(choice: ActionTaken) -> str:
    return "Q here: " + ", ".join(
        f"{a} {number(v)}" for a, v in zip(ACTIONS, choice.values, strict=True)
    )
