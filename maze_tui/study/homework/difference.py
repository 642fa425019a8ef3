"""The earliest place where the student's Q leaves ours, with our arithmetic there."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.maze.grid import ACTIONS
from maze_tui.study.homework.readings import Branch, Reading, TooManyBranchesError, agrees, follow
from maze_tui.study.homework.recording import Attempt


class Difference(NamedTuple):
    step: int
    pair: int
    before: float
    branch: Branch
    theirs: float


def describe_place(attempt: Attempt, step: int) -> list[str]:
    maze, settings, _ = attempt.exercise
    move = attempt.transitions[step]
    in_episode = sum(each.episode == move.episode for each in attempt.transitions[: step + 1])
    following = attempt.transitions[step + 1 : step + 2]
    ending = "terminated" if move.terminated else "truncated"
    if following and following[0].episode == move.episode:
        ending = f"then {ACTIONS[following[0].action]}"
    return [
        f"On this maze, with {settings}:",
        *(f"    {row}" for row in str(maze).splitlines()),
        f"Episode {move.episode}, step {in_episode}: {ACTIONS[move.action]} "
        f"from state {move.state} to state {move.next_state}, reward {move.reward:g}, {ending}.",
    ]


def describe_difference(readings: list[Reading], attempt: Attempt) -> list[str]:
    """Judged by the valid reading that agrees with the student for longest."""
    locate = _first_seen if attempt.history else _first_left_standing
    found = max(filter(None, (locate(each, attempt) for each in readings)), key=lambda d: d.step)
    settings, lesson = attempt.exercise.settings, found.branch.lesson
    state, action = divmod(found.pair, 4)
    entry, ours = f"Q[{state}, {action}]", found.branch.q[state, action]
    reward, e = attempt.transitions[found.step].reward, found.branch.traces[found.pair]
    delta = f"{reward:g} + {settings.gamma:g} × {lesson.next_value:.6g} − {lesson.q_before:.6g}"
    update = f"{found.before:.6g} + {settings.alpha:g} × {lesson.delta:.6g} × e {e:.6g}"
    return [
        *describe_place(attempt, found.step),
        f"    δ = {delta.replace('− -', '+ ')} = {lesson.delta:.6g}",
        f"    {entry} = {update} = {ours:.6g}",
        f"Your {entry} is {found.theirs:.6g}.",
    ]


def _first_seen(reading: Reading, attempt: Attempt) -> Difference | None:
    before = np.zeros_like(attempt.q)
    with suppress(TooManyBranchesError):
        for step, branches in enumerate(follow(reading, attempt)):
            theirs = (attempt.history or [])[step]
            matching = [branch for branch in branches if agrees(branch.q, theirs).all()]
            if not matching:
                branch = _nearest(branches, theirs)
                pair = int(np.nan_to_num(np.abs(branch.q - theirs), nan=np.inf).argmax())
                return Difference(step, pair, before.flat[pair], branch, theirs.flat[pair])
            branches[:] = matching[:1]
            before = matching[0].q
    return None


def _first_left_standing(reading: Reading, attempt: Attempt) -> Difference:
    """With only the final Q to go by: of its wrong entries, the one that was final soonest."""
    history = list(follow(reading, attempt))
    path = [_nearest(branches, attempt.q) for branches in history]
    tables = np.array([np.zeros_like(attempt.q), *(branch.q for branch in path)]).reshape(
        len(path) + 1, -1
    )
    moved = np.diff(tables, axis=0) != 0
    last_moved = len(path) - 1 - moved[::-1].argmax(axis=0)
    wrong = np.flatnonzero(~agrees(path[-1].q, attempt.q))
    pair = int(wrong[last_moved[wrong].argmin()])
    step = int(last_moved[pair])
    return Difference(step, pair, tables[step, pair], path[step], attempt.q.flat[pair])


def _nearest(branches: list[Branch], theirs: Floats) -> Branch:
    return min(branches, key=lambda branch: float(np.abs(branch.q - theirs).sum()))
