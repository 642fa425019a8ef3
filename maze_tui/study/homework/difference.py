"""The earliest place where the student's Q leaves ours, with our arithmetic there."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.maze.grid import ACTIONS
from maze_tui.observing.tape import MOVE_ROW, Batch, packed_move
from maze_tui.study.homework.diagnosis import Diagnosis
from maze_tui.study.homework.following import (
    SCHEDULED,
    Branch,
    Followed,
    TooManyBranchesError,
    follow,
)
from maze_tui.study.homework.recording import Recording
from maze_tui.study.homework.report import FirstDifference
from maze_tui.study.homework.update_rules import ONE_STEP
from maze_tui.study.homework.variants import Rates, Variant


class _Mismatch(NamedTuple):
    recording: Recording
    variant: Variant
    # Ours at each step up to the first at which theirs was seen to differ.
    path: list[Branch]


def first_difference(
    right: list[Variant], diagnosis: Diagnosis | None, recordings: list[Recording]
) -> tuple[list[str], FirstDifference] | None:
    """From the variant that they meant, or else from the one that fits them for longest."""
    found = []
    for variant in [diagnosis.meant] if diagnosis else right:
        for index, recording in enumerate(recordings):
            if mismatch := _mismatch(variant, diagnosis, recording):
                found.append(((index, len(mismatch.path)), mismatch))
                break
    return _described(max(found, key=lambda each: each[0])[1]) if found else None


def _mismatch(
    variant: Variant, diagnosis: Diagnosis | None, recording: Recording
) -> _Mismatch | None:
    with suppress(TooManyBranchesError):
        rates: list[Rates] = []
        if diagnosis and variant.has(*SCHEDULED):
            steps = follow(diagnosis.done, recording)
            rates = [each.fitting[0].schedule.rates for each in steps]
        strict = variant._replace(words=variant.words.difference(SCHEDULED))
        history = list(follow(strict, recording, rates))
        if not history[-1].fitting:
            return _Mismatch(
                recording, variant, _nearest_path(history, recording.tables[len(history)])
            )
    return None


def _nearest_path(history: list[Followed], theirs: Floats | None) -> list[Branch]:
    assert theirs is not None

    def distance(branch: Branch) -> float:
        return float(np.nan_to_num(np.abs(branch.memory.q - theirs), nan=1e300).max())

    earlier = (min(each.fitting, key=distance) for each in history[:-1])
    return [*earlier, min(history[-1].tried, key=distance)]


def _described(mismatch: _Mismatch) -> tuple[list[str], FirstDifference]:
    recording, variant, path = mismatch
    start, theirs = recording.tables[0], recording.tables[len(path)]
    assert start is not None and theirs is not None
    ours = np.array([start, *(each.update.memory.q for each in path)])
    step, gaps = len(path), np.nan_to_num(np.abs(ours[-1] - theirs), nan=np.inf)
    state, action = map(int, np.unravel_index(gaps.argmax(), gaps.shape))
    own = f"Your Q[{state}, {action}] is {theirs[state, action]:.6g}"
    if step > 1 and recording.tables[step - 1] is None:
        # Only the end was seen, so the place to look is this entry's last update.
        step = int(max([1, *(np.flatnonzero(np.diff(ours[:, state, action])) + 1)]))
        own += " at the end of the run"
    before = (
        recording.tables[step - 1] if recording.tables[step - 1] is not None else ours[step - 1]
    )
    assert before is not None
    lines = _place(recording, step)
    lines += _arithmetic(variant, path[step - 1], (state, action), before[state, action])
    lines.append(f"{own}, where it should be {ours[-1, state, action]:.6g}.")
    shown = [ours[n] if q is None else q for n, q in enumerate(recording.tables[: len(path) + 1])]
    tape = _as_batch(recording, np.nan_to_num(shown, nan=0, posinf=1e99, neginf=-1e99))
    return [each.replace("+ -", "- ").replace("- -", "+ ") for each in lines], FirstDifference(
        recording.request, start, tape, ours, state, action
    )


def _place(recording: Recording, step: int) -> list[str]:
    request, move = recording.request, recording.transitions[step - 1]
    in_episode = sum(each.episode == move.episode for each in recording.transitions[:step])
    ending = (
        "That terminated the episode." if move.terminated else "The episode was cut short there."
    )
    if move.next_action is not None:
        ending = f"Its next action was {move.next_action} ({ACTIONS[move.next_action]})."
    rates = f"alpha {request.alpha:g}, gamma {request.gamma:g}, lam {request.lam:g}"
    return [
        f"The first difference is on this maze, with {rates} and epsilon {request.epsilon:.2f}. "
        "Its states are numbered row by row from 0.",
        *(f"    {row}" for row in str(request.maze).splitlines()),
        f"Episode {move.episode}, step {in_episode}: the agent took action {move.action} "
        f"({ACTIONS[move.action]}) in state {move.state}, came to state {move.went.next_state} and "
        f"was paid {move.went.reward:g}. {ending}",
    ]


def _arithmetic(
    variant: Variant, branch: Branch, pair: tuple[int, int], before: float
) -> list[str]:
    (alpha, gamma, *_), (memory, targets) = branch.schedule.rates, branch.update
    entry, result = "Q[{}, {}]".format(*pair), f"{memory.q[pair]:.6g}"
    if memory.q[pair] == before:
        return [f"That step should leave {entry} as it was."]
    if variant.rule.waits_for == ONE_STEP:
        (_, (reward,), next_value, total, old), e = targets[0], memory.e[pair]
        delta = f"δ = {reward:g} + {gamma:g} × {next_value:.6g} - {old:.6g} = {total - old:.6g}"
        trace = f" × the trace {e:.6g}" if variant.rule.traced else ""
        update = f"{entry} = {before:.6g} + {alpha:.6g} × {total - old:.6g}{trace}"
        if variant.has("true-online"):
            update += " + the correction for Q_old"
        return ["The update should be:", f"    {delta}", f"    {update} = {result}"]
    _, rewards, next_value, total, old = [each for each in targets if each.pair == pair][-1]
    terms = [f"{gamma**n:.4g} × {value:.6g}" for n, value in enumerate([*rewards, next_value])]
    terms = [f"{rewards[0]:g}", *terms[1 : None if next_value else -1]]
    terms = terms if len(terms) < 6 else [*terms[:3], "...", terms[-1]]
    if variant.has("average") and memory.counts is not None:
        alpha = 1 / memory.counts[pair]
    return [
        "The update should be:",
        f"    G = {' + '.join(terms)} = {total:.6g}",
        f"    {entry} = {old:.6g} + {alpha:.6g} × ({total:.6g} - {old:.6g}) = {result}",
    ]


def _as_batch(recording: Recording, tables: Floats) -> Batch:
    steps, pairs = np.nonzero(np.diff(tables.reshape(len(tables), -1), axis=0))
    moves, rows = recording.transitions, []
    for index, move in enumerate(moves[: len(tables) - 1]):
        then = moves[min(index + 1, len(moves) - 1)]
        changes = int((steps <= index).sum())
        rows.append(packed_move(changes, move.state, move.action, move.went, then.pair, move.ends))
    values = tables.reshape(len(tables), -1)[steps + 1, pairs]
    return Batch(np.frombuffer(b"".join(rows), MOVE_ROW), pairs.astype(np.int32), values, True)
