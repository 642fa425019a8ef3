"""A question of a Predict level: what is known, the answer so far, and how it came out."""

from collections.abc import Collection

from maze_tui.base.text import amount, counted
from maze_tui.game.questions import QUESTIONS, decision_in, next_term
from maze_tui.game.quiz import Question
from maze_tui.maze.grid import ACTIONS, Cell
from maze_tui.ui.lines import Line, bold, dim, key_name, line
from maze_tui.ui.panels import step_facts
from maze_tui.ui.panels.decision import draw_line, outcome_lines
from maze_tui.ui.panels.step_facts import plain
from maze_tui.ui.panels.update import move_lines
from maze_tui.views.glyphs import ARROWS
from maze_tui.views.scene import Marker

_PROMPTS = {
    "action": "Which move does it make?",
    "cells": "In which cells does a Q change?",
    "direction": "What happens to that Q?",
    "amount": "What is the new Q?",
}
_MEANINGS_OF_NEXT = {"max": "the best Q there", "mean": "the expected Q there"}


def fact_lines(question: Question) -> list[Line]:
    step, settings = question.step, question.step.settings
    if question.kind == "action":
        return step_facts.choice_lines(decision_in(question.path))
    if question.kind == "cells":
        return [*_path_lines(question), line(dim(f"{settings.method.title}, {settings}"))]
    meaning = _MEANINGS_OF_NEXT.get(next_term(step)[0].partition(" ")[0])
    next_q = question.run.q[step.next_state].tolist()
    lines = [
        move_lines(step)[0],
        line("The old Q of that move is ", bold(plain(step.q_before)), "."),
    ]
    lines += step_facts.next_cell_lines(step, next_q, names_its_pick=not meaning)
    said = [] if step.terminated else [[dim(f"next is {meaning or 'the Q of that pick'}.")]]
    return [*lines, *step_facts.rule_lines(settings), *said]


def _path_lines(question: Question) -> list[Line]:
    step = question.step
    lines = [line(dim(f"This is move {len(question.path)} of the episode:")), move_lines(step)[0]]
    decisions = [each.decision for each in question.path]
    astray = [
        n for n, each in enumerate(decisions[:-1], 2) if each and each.action not in each.best
    ]
    if astray and step.has_traces:
        lines.append(line(f"It did not take its best at move {' or '.join(map(str, astray))}."))
    return lines


def answer_lines(
    question: Question, row: int | None, typed: str, picked: Collection[Cell]
) -> list[Line]:
    lines = [[bold(_PROMPTS[question.kind], "accent")]]
    if question.kind == "amount":
        return [*lines, line(dim("Type it: "), (f" {typed}_ ", "bold paper on accent"))]
    if question.kind == "cells":
        keys = key_name("arrows"), dim(" move, "), key_name("space"), dim(" marks a cell")
        return [*lines, line(*keys), line(f"{counted(len(picked), 'cell')} marked")]
    for index, option in enumerate(QUESTIONS[question.kind].options):
        ink = "bold paper on accent" if index == row else "text"
        lines.append([key_name(f"{index + 1} "), (f" {option} ", ink)])
    return lines


def outcome_of(question: Question, given: object) -> list[Line]:
    step, verdict = question.step, bold("Right!", "good")
    if given is None:
        verdict = bold("You looked, so this one is lost.", "bad")
    elif not question.is_answered_by(given):
        said = amount(given) if isinstance(given, float) else given
        verdict = bold("Not quite." if question.kind == "cells" else f"Not “{said}”.", "bad")
    if question.kind == "action":
        decision = decision_in(question.path)
        return [[verdict], draw_line(decision), outcome_lines(decision, any(decision.h))[0]]
    if question.kind == "cells":
        return [[verdict], line(f"Q changed in {counted(len(question.answer), 'cell')}.")]
    target = f"target {plain(step.q_before + step.delta)}"
    used = "" if step.terminated else f"next {plain(next_term(step)[1])}, "
    change = line(f"Q goes from {plain(step.q_before)} to ", bold(plain(step.q_after)), ".")
    return [[verdict], line(f"{used}{target}".capitalize() + "."), change]


def tokens_for(question: Question, picked: Collection[Cell], is_answered: bool) -> list[Marker]:
    """For a question on cells: each move of the episode, with its number."""
    moves = {
        step.state: f"{number}{ARROWS[ACTIONS.index(step.action)]}"
        for number, step in enumerate(question.path, 1)
    }
    changed = {(row, col) for row, col in question.answer} if is_answered else set()
    tokens = []
    for cell in {*moves, *picked, *changed}:
        colour, label = ("accent", "marked") if cell in picked else ("fog", "")
        if is_answered and (cell in changed or cell in picked):
            colour, label = ("route", "changed") if cell in changed else ("wrong", "did not")
        tokens.append(Marker("token", cell, colour=colour, glyph=moves.get(cell, ""), label=label))
    return sorted(tokens, key=lambda token: (token.label, token.cell))
