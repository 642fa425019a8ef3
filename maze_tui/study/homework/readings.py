"""The student's transitions put through our own update rules, in every way they might be meant."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import product
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Flags, Floats
from maze_tui.learning.algorithms import BEST_ACTION, CHOSEN_ACTION, Algorithm
from maze_tui.learning.heuristic import Heuristic
from maze_tui.learning.learner import build_rule
from maze_tui.learning.policy import is_greedy
from maze_tui.learning.tables import Tables, new_tables, trace_slot, whole
from maze_tui.learning.update import Lesson, Rule, fade_traces, learn, mark_trace
from maze_tui.study.homework.recording import Attempt, Transition

# Loose enough for float32 tables and for dropping tiny traces.
TOLERANCE = 2e-4
MOST_BRANCHES = 300

# A reading is a set of these words: how it departs from the engine's default.
Reading = frozenset[str]


class Branch(NamedTuple):
    """One way in which the run may have gone: an a′ that was never taken cannot be seen."""

    tables: Tables
    lesson: Lesson
    traces: Floats

    @property
    def q(self) -> Floats:
        return whole(self.tables, self.tables.q).reshape(-1, 4)


class TooManyBranchesError(Exception):
    pass


def valid_readings(method: Algorithm) -> list[Reading]:
    traces = ("", "replacing", "replacing clears-others", "dutch") if method.traced else ("",)
    timings = ("", "chooses-late") if method.cuts_traces else ("",)
    return [frozenset(f"{trace} {timing}".split()) for timing, trace in product(timings, traces)]


def agrees(ours: Floats, theirs: Floats) -> Flags:
    return np.isclose(theirs, ours, rtol=TOLERANCE, atol=TOLERANCE)


def explains(reading: Reading, attempt: Attempt) -> bool | None:
    """Whether the reading leads to their Q. None if too much was unseen to tell."""
    try:
        *_, branches = follow(reading, attempt)
    except TooManyBranchesError:
        return None
    return any(agrees(branch.q, attempt.q).all() for branch in branches)


def follow(reading: Reading, attempt: Attempt) -> Iterator[list[Branch]]:
    """The branches after each transition. The caller may remove some from the list."""
    maze, settings, _ = attempt.exercise
    rule = build_rule(maze, settings, Heuristic(""))._replace(replacing="replacing" in reading)
    if "max-in-sarsa" in reading:
        rule = rule._replace(target=BEST_ACTION)
    branches = [Branch(new_tables(4 * maze.cells.size), Lesson(0, 0, 0, 0), np.zeros(0))]
    epsilon = 1 - settings.epsilon if "epsilon-reversed" in reading else settings.epsilon
    moves = attempt.transitions
    for move, following in zip(moves, [*moves[1:], None], strict=True):
        taken_next = following.action if following and following.episode == move.episode else None
        seen = _as_they_see_it(reading, move, taken_next)
        unseen = taken_next is None or "action-redrawn" in reading
        grown = []
        for branch in branches:
            options = [taken_next or 0]
            if unseen and rule.target == CHOSEN_ACTION and not seen.terminated:
                values = branch.q[seen.next_state]
                options = list({value: a for a, value in enumerate(values.tolist())}.values())
                if settings.epsilon == 0 and "action-redrawn" in reading:
                    options = [int(values.argmax())]
            for option, clear in product(options, _clearings(reading, rule, move, taken_next)):
                tables = deepcopy(branch.tables)
                grown.append(
                    _update(reading, rule, tables, seen, option, taken_next, epsilon, clear)
                )
        if len(grown) > MOST_BRANCHES:
            raise TooManyBranchesError
        branches = grown
        yield branches


def _as_they_see_it(reading: Reading, move: Transition, taken_next: int | None) -> Transition:
    if taken_next is None and "truncation-as-termination" in reading:
        return move._replace(terminated=True)
    if move.terminated and "terminal-bootstrap" in reading:
        # Only a loop that resets first can find any value there. Each exercise has one start.
        return move._replace(terminated=False, next_state=0)
    return move


def _clearings(
    reading: Reading, rule: Rule, move: Transition, taken_next: int | None
) -> list[bool]:
    """Whether the traces are cleared because the episode is over. An unseen a′ may cut them too."""
    if taken_next is not None:
        return [False]
    if "traces-not-cleared" in reading or (
        "traces-outlive-truncation" in reading and not move.terminated
    ):
        return [False, True] if rule.cuts_traces and not move.terminated else [False]
    return [True]


def _update(
    reading: Reading,
    rule: Rule,
    tables: Tables,
    move: Transition,
    target_action: int,
    taken_next: int | None,
    epsilon: float,
    clear: bool,
) -> Branch:
    pair, learning_rule = 4 * move.state + move.action, rule
    if rule.traced:
        _mark(reading, rule, tables, pair)
    if "only-current-pair" in reading or "only-current-pair-by-e" in reading:
        e = tables.e[trace_slot(tables, pair)] if "only-current-pair-by-e" in reading else 1
        learning_rule = rule._replace(traced=False, alpha=rule.alpha * e)
    traces = np.zeros(tables.place.size)
    traces[pair] = 1
    traces[tables.owner[: tables.live[0]]] = tables.e[: tables.live[0]]

    left_path = _left_greedy_path(reading, rule, tables, move, taken_next)
    lesson = learn(
        tables,
        learning_rule,
        pair,
        move.reward,
        move.next_state,
        target_action,
        move.terminated,
        epsilon,
    )
    if "chooses-late" in reading:
        left_path = _left_greedy_path(reading, rule, tables, move, taken_next)
    if rule.traced:
        fading = rule._replace(gamma=1.0) if "decay-without-gamma" in reading else rule
        fade_traces(tables, fading, clear or left_path, episode_steps=1)
    return Branch(tables, lesson, traces)


def _mark(reading: Reading, rule: Rule, tables: Tables, pair: int) -> None:
    if "clears-others" in reading:
        for other in range(pair - pair % 4, pair - pair % 4 + 4):
            tables.e[trace_slot(tables, other)] = 0
    if "dutch" in reading:
        tables.e[trace_slot(tables, pair)] *= 1 - rule.alpha
    mark_trace(tables, rule, pair)


def _left_greedy_path(
    reading: Reading, rule: Rule, tables: Tables, move: Transition, taken_next: int | None
) -> bool:
    if not rule.cuts_traces or "watkins-cut-missing" in reading or taken_next is None:
        return False
    if "watkins-cut-on-last-action" in reading:
        return not is_greedy(tables, move.state, move.action)
    if "watkins-cut-on-last-action-next-state" in reading:
        return not is_greedy(tables, move.next_state, move.action)
    if "watkins-cut-on-last-argmax" in reading:
        return move.action != int(whole(tables, tables.q).reshape(-1, 4)[move.state].argmax())
    if "watkins-cut-on-ties" in reading:
        return taken_next != int(whole(tables, tables.q).reshape(-1, 4)[move.next_state].argmax())
    return not is_greedy(tables, move.next_state, taken_next)
