"""Known solutions of the levels, and answers worked out apart from the game's own."""

import numpy as np

import maze_tui as mt
from maze_tui.base.jobs import finish
from maze_tui.game.questions import DIRECTIONS, EXPLORES
from maze_tui.game.quiz import Quiz

GUIDES = {
    "first-signpost": "3,2> 3,8>",
    "forks": "3,2> 2,6v 5,8^",
    "slow-news": "3,1> 3,3>",
    "the-optimist": "2,1W 4,3W",
    "the-near-prize": "5,6W 6,5W",
    "easy-way-out": "0,10W 4,2W",
    "the-edge": "2,1W 2,8W",
    "cold-feet": "5,7W 5,9W",
    "thin-ice": "1,2v 1,5< 3,5> 4,7^",
    "four-rooms": "1,2> 1,4> 2,8v",
    "wrong-culprit": "2,7> 2,10>",
    "wait-and-see": "2,0> 2,1<",
    "thin-walls": "1,3W 3,5W",
    "paid-to-loiter": "3,0* 4,0*",
    "mud": "5,4* 5,5*",
    "stairs": "0,8/> 2,4/>",
    "full-circle": "5,0/> 5,1/v",
    "beeline": "2,7W 3,7W 4,7W",
    "the-cup": "3,9W 2,9W 4,9W 1,9W 5,9W",
    "your-own-h": "0,1> 2,4> 2,8v 4,8>",
    "the-back-door": "4,8W 6,6W",
    "outwit-the-map": "3,9X 0,10X 4,5W",
    "one-good-walk": "4,0v 6,3> 4,8>",
}
# What someone who has not yet seen the level's idea would try first.
OBVIOUS = {
    "first-signpost": "3,0> 3,9>",
    "forks": "3,0> 3,1> 3,2>",
    "slow-news": "3,1> 3,2>",
    "the-optimist": "2,11W 4,9W",
    "the-near-prize": "1,4W 6,3W",
    "easy-way-out": "0,0W 4,2W",
    "the-edge": "3,4W 3,5W",
    "cold-feet": "4,2W 4,4W",
    "thin-ice": "1,2> 1,5v 3,5v 4,7>",
    "four-rooms": "1,5> 3,8v 7,9>",
    "wrong-culprit": "0,1> 4,1>",
    "wait-and-see": "1,8^ 2,7<",
    "thin-walls": "1,1W 3,2W",
    "paid-to-loiter": "0,0* 5,0*",
    "mud": "4,1* 4,2*",
    "stairs": "0,9* 2,5*",
    "full-circle": "0,1/< 0,2/<",
    "beeline": "2,9W 3,1W 3,9W",
    "the-cup": "1,5W 2,5W 3,5W 4,5W 5,5W",
    "your-own-h": "2,5* 4,8*",
    "the-back-door": "3,3W 3,6W",
    "outwit-the-map": "3,1W 0,5X",
    "one-good-walk": "4,0> 4,1> 4,2^",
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
