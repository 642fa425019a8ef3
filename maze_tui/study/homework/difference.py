"""The earliest place where the student's Q leaves ours, with our arithmetic there."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.maze.grid import ACTIONS
from maze_tui.study.homework.recording import Recording
from maze_tui.study.homework.variants import Branch, TooManyBranchesError, Variant, agrees, follow


class Difference(NamedTuple):
    step: int
    pair: int
    before: float
    branch: Branch
    theirs: float


def describe_place(recording: Recording, step: int) -> list[str]:
    maze, settings, _ = recording.exercise
    move = recording.transitions[step]
    in_episode = sum(each.episode == move.episode for each in recording.transitions[: step + 1])
    following = recording.transitions[step + 1 : step + 2]
    ending = "terminated" if move.terminated else "truncated"
    if following and following[0].episode == move.episode:
        ending = f"then {ACTIONS[following[0].action]}"
    return [
        f"On this maze, with {settings}:",
        *(f"    {row}" for row in str(maze).splitlines()),
        f"Episode {move.episode}, step {in_episode}: {ACTIONS[move.action]} "
        f"from state {move.state} to state {move.next_state}, reward {move.reward:g}, {ending}.",
    ]


def describe_difference(variants: list[Variant], recording: Recording) -> list[str]:
    """Judged by the valid variant that agrees with the student for longest."""
    locate = _first_seen if recording.history else _first_left_standing
    found = max(filter(None, (locate(each, recording) for each in variants)), key=lambda d: d.step)
    settings, update = recording.exercise.settings, found.branch.update
    state, action = divmod(found.pair, 4)
    entry, ours = f"Q[{state}, {action}]", found.branch.q[state, action]
    reward, e = recording.transitions[found.step].reward, found.branch.traces[found.pair]
    delta = f"{reward:g} + {settings.gamma:g} × {update.next_value:.6g} − {update.q_before:.6g}"
    arithmetic = f"{found.before:.6g} + {settings.alpha:g} × {update.delta:.6g} × e {e:.6g}"
    return [
        *describe_place(recording, found.step),
        f"    δ = {delta.replace('− -', '+ ')} = {update.delta:.6g}",
        f"    {entry} = {arithmetic} = {ours:.6g}",
        f"Your {entry} is {found.theirs:.6g}.",
    ]


def _first_seen(variant: Variant, recording: Recording) -> Difference | None:
    before = np.zeros_like(recording.q)
    with suppress(TooManyBranchesError):
        for step, branches in enumerate(follow(variant, recording)):
            theirs = (recording.history or [])[step]
            matching = [branch for branch in branches if agrees(branch.q, theirs).all()]
            if not matching:
                branch = _nearest(branches, theirs)
                pair = int(np.nan_to_num(np.abs(branch.q - theirs), nan=np.inf).argmax())
                return Difference(step, pair, before.flat[pair], branch, theirs.flat[pair])
            branches[:] = matching[:1]
            before = matching[0].q
    return None


def _first_left_standing(variant: Variant, recording: Recording) -> Difference:
    """With only the final Q to go by: of its wrong entries, the one that was final soonest."""
    history = list(follow(variant, recording))
    path = [_nearest(branches, recording.q) for branches in history]
    tables = np.array([np.zeros_like(recording.q), *(branch.q for branch in path)]).reshape(
        len(path) + 1, -1
    )
    moved = np.diff(tables, axis=0) != 0
    last_moved = len(path) - 1 - moved[::-1].argmax(axis=0)
    wrong = np.flatnonzero(~agrees(path[-1].q, recording.q))
    pair = int(wrong[last_moved[wrong].argmin()])
    step = int(last_moved[pair])
    return Difference(step, pair, tables[step, pair], path[step], recording.q.flat[pair])


def _nearest(branches: list[Branch], theirs: Floats) -> Branch:
    return min(branches, key=lambda branch: float(np.abs(branch.q - theirs).sum()))
