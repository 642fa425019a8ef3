"""The student's transitions put through the update rule, in every way that it may be meant.

Right and wrong variants of the rule have to be followed side by side, so these are whole-table
updates of their own. Tests hold the default variant to the engine's algorithms.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Flags, Floats
from maze_tui.engine.settings import Settings
from maze_tui.study.homework.recording import Recording, Transition
from maze_tui.study.homework.update_rules import BEST_ACTION, CHECKABLE, CHOSEN_ACTION, UpdateRule

# Loose enough for float32 tables and for dropping tiny traces.
TOLERANCE = 2e-4
MOST_BRANCHES = 300

# A variant is a set of these words: how it departs from the engine's default.
Variant = frozenset[str]


class Arithmetic(NamedTuple):
    next_value: float = 0.0
    delta: float = 0.0
    q_before: float = 0.0


class Branch(NamedTuple):
    """One way in which the run may have gone: an a′ that was never taken cannot be seen."""

    q: Floats
    e: Floats
    update: Arithmetic = Arithmetic()
    # For each pair, its trace at the time of the update.
    traces: Floats = np.zeros(0)


class TooManyBranchesError(Exception):
    pass


def valid_variants(rule: UpdateRule) -> list[Variant]:
    traces = ("", "replacing", "replacing clears-others", "dutch") if rule.traced else ("",)
    timings = ("", "chooses-late") if rule.cuts_traces else ("",)
    return [frozenset(f"{trace} {timing}".split()) for timing, trace in product(timings, traces)]


def agrees(ours: Floats, theirs: Floats) -> Flags:
    return np.isclose(theirs, ours, rtol=TOLERANCE, atol=TOLERANCE)


def explains(variant: Variant, recording: Recording) -> bool | None:
    """Whether the variant leads to their Q. None if too much was unseen to tell."""
    try:
        *_, branches = follow(variant, recording)
    except TooManyBranchesError:
        return None
    return any(agrees(branch.q, recording.q).all() for branch in branches)


class _Rates(NamedTuple):
    alpha: float
    gamma: float
    lam: float
    epsilon: float

    @classmethod
    def of(cls, settings: Settings) -> "_Rates":
        return cls(settings.first_alpha, settings.gamma, settings.lam, settings.epsilon)


def follow(variant: Variant, recording: Recording) -> Iterator[list[Branch]]:
    """The branches after each transition. The caller may remove some from the list."""
    maze, settings, _ = recording.exercise
    rule, blank = CHECKABLE[settings.algorithm], np.zeros((maze.cells.size, 4))
    if "max-in-sarsa" in variant:
        rule = rule._replace(target=BEST_ACTION)
    if "epsilon-reversed" in variant:
        settings = settings.changed({"epsilon": 1 - settings.epsilon})
    branches, rates = [Branch(blank, blank)], _Rates.of(settings)
    moves = recording.transitions
    for move, following in zip(moves, [*moves[1:], None], strict=True):
        taken_next = following.action if following and following.episode == move.episode else None
        seen = _as_they_see_it(variant, move, taken_next)
        unseen = taken_next is None or "action-redrawn" in variant
        grown = []
        for branch in branches:
            options = [taken_next or 0]
            if unseen and rule.target == CHOSEN_ACTION and not seen.terminated:
                values = branch.q[seen.next_state]
                options = list({value: a for a, value in enumerate(values.tolist())}.values())
                if recording.exercise.settings.epsilon == 0 and "action-redrawn" in variant:
                    options = [int(values.argmax())]
            for option, clear in product(options, _clearings(variant, rule, move, taken_next)):
                grown.append(_update(variant, rule, rates, branch, seen, option, taken_next, clear))
        if len(grown) > MOST_BRANCHES:
            raise TooManyBranchesError
        branches = grown
        yield branches


def _as_they_see_it(variant: Variant, move: Transition, taken_next: int | None) -> Transition:
    if taken_next is None and "truncation-as-termination" in variant:
        return move._replace(terminated=True)
    if move.terminated and "terminal-bootstrap" in variant:
        # Only a loop that resets first can find any value there. Each exercise has one start.
        return move._replace(terminated=False, next_state=0)
    return move


def _clearings(
    variant: Variant, rule: UpdateRule, move: Transition, taken_next: int | None
) -> list[bool]:
    """Whether the traces are cleared because the episode is over. An unseen a′ may cut them too."""
    if taken_next is not None:
        return [False]
    if "traces-not-cleared" in variant or (
        "traces-outlive-truncation" in variant and not move.terminated
    ):
        return [False, True] if rule.cuts_traces and not move.terminated else [False]
    return [True]


def _update(
    variant: Variant,
    rule: UpdateRule,
    rates: _Rates,
    branch: Branch,
    move: Transition,
    target_action: int,
    taken_next: int | None,
    clear: bool,
) -> Branch:
    q, pair = branch.q, (move.state, move.action)
    e = _marked(variant, branch.e, move, rates.alpha)
    next_value = 0.0
    if not move.terminated:
        next_value = _value_of(q[move.next_state], rule, target_action, rates.epsilon)
    update = Arithmetic(next_value, move.reward + rates.gamma * next_value - q[pair], q[pair])
    shares = e
    if variant & {"only-current-pair", "only-current-pair-by-e"}:
        shares = np.zeros_like(e)
        shares[pair] = e[pair] if "only-current-pair-by-e" in variant else 1
    learned = q + rates.alpha * update.delta * shares

    judged_on = learned if "chooses-late" in variant else q
    cut = clear or not rule.traced or _left_greedy_path(variant, rule, judged_on, move, taken_next)
    decay = rates.lam if "decay-without-gamma" in variant else rates.gamma * rates.lam
    return Branch(learned, np.zeros_like(e) if cut else e * decay, update, e.ravel())


def _value_of(values: Floats, rule: UpdateRule, action: int, epsilon: float) -> float:
    if rule.target == CHOSEN_ACTION:
        return float(values[action])
    if rule.target == BEST_ACTION:
        return float(values.max())
    return float(epsilon * values.mean() + (1 - epsilon) * values.max())


def _marked(variant: Variant, traces: Floats, move: Transition, alpha: float) -> Floats:
    e, pair = traces.copy(), (move.state, move.action)
    if "clears-others" in variant:
        e[move.state] = 0
    if "dutch" in variant:
        e[pair] *= 1 - alpha
    e[pair] = 1 if "replacing" in variant else e[pair] + 1
    return e


def _left_greedy_path(
    variant: Variant, rule: UpdateRule, q: Floats, move: Transition, taken_next: int | None
) -> bool:
    if not rule.cuts_traces or "watkins-cut-missing" in variant or taken_next is None:
        return False
    here, there = q[move.state], q[move.next_state]
    if "watkins-cut-on-last-action" in variant:
        return bool(here[move.action] < here.max())
    if "watkins-cut-on-last-action-next-state" in variant:
        return bool(there[move.action] < there.max())
    if "watkins-cut-on-last-argmax" in variant:
        return move.action != int(here.argmax())
    if "watkins-cut-on-ties" in variant:
        return taken_next != int(there.argmax())
    return bool(there[taken_next] < there.max())
