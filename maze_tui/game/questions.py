"""What a Predict level can ask about a step, and the right answers."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from maze_tui.engine.records import Decision, Step
from maze_tui.maze.grid import ACTIONS

EXPLORES = "any move, at random"
DIRECTIONS = RISES, FALLS, STAYS = "it rises", "it falls", "it stays the same"
# A typed answer may be rounded to two decimals.
TOLERANCE = 0.0101
# A smaller difference would be hard to see among rounded numbers.
CLEAR = 0.05
LONGEST_PATH = 7

# The steps of an episode, up to and with the one that is asked about.
EpisodeSoFar = Sequence[Step]


class QuestionKind(NamedTuple):
    # Whether the step can be asked about at all, and whether it makes a good question.
    can_ask: Callable[[EpisodeSoFar], bool]
    is_telling: Callable[[EpisodeSoFar], bool]
    answer: Callable[[EpisodeSoFar], Any]
    # The answers to choose from, if it is not a number or a set of cells.
    options: tuple[str, ...] = ()


def next_term(step: Step) -> tuple[str, float]:
    """The name and value of what the step's δ took the next state to be worth."""
    terms = step.delta_phase.terms if step.delta_phase else {}
    return next(((name, value) for name, value in terms.items() if "s′" in name), ("", 0.0))


def _follows_the_usual_rule(path: EpisodeSoFar) -> bool:
    step = path[-1]
    target = step.reward + step.bonus + step.settings.gamma * next_term(step)[1]
    usual = step.q_before + step.settings.first_alpha * (target - step.q_before)
    return abs(step.q_after - usual) < 1e-9 and step.event != "wall" and not step.truncated


def _has_round_numbers(path: EpisodeSoFar) -> bool:
    step = path[-1]
    given = np.array([step.q_before, next_term(step)[1]])
    changes = abs(step.q_after - step.q_before) >= CLEAR
    return bool(changes and given.any() and np.allclose(given * 4, np.round(given * 4)))


def _direction(path: EpisodeSoFar) -> str:
    change = path[-1].q_after - path[-1].q_before
    return STAYS if abs(change) < 1e-9 else RISES if change > 0 else FALLS


def _has_clear_direction(path: EpisodeSoFar) -> bool:
    return _follows_the_usual_rule(path) and not 1e-9 <= abs(path[-1].delta) < CLEAR


def _has_one_best(path: EpisodeSoFar) -> bool:
    if not (decision := path[-1].decision) or path[-1].truncated:
        return False
    *_, second, best = sorted(np.add(decision.q, decision.h))
    if decision.draw is None or decision.epsilon is None:
        return False
    return bool(best - second >= CLEAR and abs(decision.draw - decision.epsilon) >= 0.01)


def decision_in(path: EpisodeSoFar) -> Decision:
    assert path[-1].decision
    return path[-1].decision


def _is_a_real_choice(path: EpisodeSoFar) -> bool:
    """Where there is an H, it is one that Q alone would have made otherwise."""
    decision = decision_in(path)
    return decision.overruled if any(decision.h) else len(set(decision.q)) >= 3


def _action(path: EpisodeSoFar) -> str:
    return EXPLORES if decision_in(path).explored else decision_in(path).action


def _changed_cells(path: EpisodeSoFar) -> list[list[int]]:
    changed = {each.state for each in path[-1].changes if each.q_after != each.q_before}
    return [list(cell) for cell in sorted(changed)]


def _has_clear_cells(path: EpisodeSoFar) -> bool:
    step = path[-1]
    is_chance = any(each.planned for each in step.changes)
    return len(path) <= LONGEST_PATH and abs(step.delta) >= CLEAR and not is_chance


def _has_a_plain_path(path: EpisodeSoFar) -> bool:
    return len(path) >= 3 and len({each.state for each in path}) == len(path)


QUESTIONS = {
    "action": QuestionKind(_has_one_best, _is_a_real_choice, _action, (*ACTIONS, EXPLORES)),
    "cells": QuestionKind(_has_clear_cells, _has_a_plain_path, _changed_cells),
    "direction": QuestionKind(
        _has_clear_direction, lambda path: bool(path[-1].q_before), _direction, DIRECTIONS
    ),
    "amount": QuestionKind(_follows_the_usual_rule, _has_round_numbers, lambda p: p[-1].q_after),
}
