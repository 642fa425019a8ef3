"""Known solutions of the levels, and answers worked out apart from the game's own."""

import re

import numpy as np

import maze_tui as mt
from maze_tui.base.jobs import finish
from maze_tui.game.pieces import Piece
from maze_tui.game.questions import DIRECTIONS, EXPLORES
from maze_tui.game.quiz import Quiz

GUIDES = {
    "first-signpost": "3,2> 3,8>",
    "forks": "3,2> 2,6v 5,8^",
    "mud": "5,4* 5,5*",
    "four-rooms": "1,4> 2,8v 4,8v",
    "your-own-h": "0,1> 2,4> 2,8v 4,8>",
    "the-cup": "3,9W 2,9W 4,9W 1,9W 5,9W",
    "one-good-walk": "4,0v 6,3> 4,8>",
    "outwit-the-map": "3,9X 0,10X 4,5W",
}
TUNES = {
    "the-far-prize": [(0.6,)],
    "worth-the-walk": [(0.9,)],
    "the-cliff": [("sarsa", 0.1), (0.03,)],
    "light-the-path": [(0.9,)],
    "too-much-of-a-good-thing": [(3,), (0.7,)],
    "the-paper": [(0.1, 0)],
    "corridors": [("dyna-q",)],
    "curiosity": [(0.001,)],
}
_PIECES = {"*": Piece("crumb"), "W": Piece("wall"), "X": Piece("trap")}
_PIECES |= {arrow: Piece("signpost", action) for action, arrow in enumerate("^>v<")}


def pieces(text):
    found = re.findall(r"(\d+),(\d+)(\S)", text)
    return {(int(row), int(col)): _PIECES[sign] for row, col, sign in found}


def worked_answer(question):
    """From what the player is shown and the rule that the level states."""
    step, before, settings = question.step, question.run.q, question.step.settings
    if question.kind == "action":
        decision = step.decision
        best = mt.ACTIONS[np.argmax(np.add(decision.q, decision.h))]
        return EXPLORES if decision.draw < settings.epsilon else best
    if question.kind == "cells":
        cells, path = [each.state for each in question.path], question.path
        if settings.algorithm == "sarsa":
            cells = cells[-1:]
        elif settings.algorithm == "n-step-sarsa":
            cells = cells[-3:] if step.terminated else cells[-3:-2]
        elif settings.algorithm == "q-lambda":
            astray = [n for n, s in enumerate(path[:-1], 1) if s.next_action not in s.decision.best]
            cells = cells[max(astray, default=0) :]
        return [list(cell) for cell in sorted(set(cells))]
    old = before[step.state][mt.ACTIONS.index(step.action)]
    target = step.reward + (
        0 if step.terminated else settings.gamma * before[step.next_state].max()
    )
    if question.kind == "direction":
        return DIRECTIONS[0 if target > old else 1 if target < old else 2]
    return round(float(old + settings.alpha * (target - old)), 2)


def right_round(maze, stage, seed):
    quiz = Quiz(maze, stage, seed)
    while not quiz.over:
        quiz.asked.append(finish(quiz.finding_question()))
        quiz.answers.append(worked_answer(quiz.asked[-1]))
    return quiz


def first_proof(case):
    """A step after the opening one. Those that a breakpoint would find are tried first."""
    run = case.new_run().train(episodes=case.first_episode)
    steps = list(run.records(150))
    steps.sort(key=lambda s: not (s.truncated or s.opening or s.decision.explored))
    return next(s.step for s in steps if finish(case.accusing(case.bug, s.step)).is_proved)
