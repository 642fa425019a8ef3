"""Predict levels: a round of questions, each about a step of a real run."""

from collections.abc import Mapping
from copy import copy
from typing import Any, NamedTuple

from maze_tui.base.errors import InputError
from maze_tui.base.jobs import Job
from maze_tui.engine.records import Step
from maze_tui.game.level import Score, Stage
from maze_tui.game.questions import QUESTIONS, TOLERANCE, EpisodeSoFar
from maze_tui.history.run import Run
from maze_tui.kit.random_streams import keyed_word
from maze_tui.maze.generate import SEED
from maze_tui.maze.grid import Maze

# A question comes from the first few episodes, while there is still much to learn.
LATEST_EPISODE, LATEST_STEP = 8, 3000
# So many steps are looked at in each of so many runs.
STEPS_SEARCHED, RUNS_SEARCHED = 40, 8


class Question(NamedTuple):
    kind: str
    path: EpisodeSoFar
    # It stands just before the step that is asked about.
    run: Run

    @property
    def step(self) -> Step:
        return self.path[-1]

    @property
    def answer(self) -> Any:
        return QUESTIONS[self.kind].answer(self.path)

    def is_answered_by(self, given: object) -> bool:
        """None, for a question that was forfeited, answers nothing."""
        if isinstance(self.answer, float):
            return isinstance(given, int | float) and abs(given - self.answer) <= TOLERANCE
        return bool(given == self.answer)

    def run_after(self) -> Run:
        return copy(self.run).seek(self.step.step)


class Quiz:
    """The seed decides the questions, so that a round can be marked again."""

    def __init__(self, maze: Maze, stage: Stage, seed: int) -> None:
        self.maze, self.stage, self.seed = maze, stage, seed
        self.asked: list[Question] = []
        self.answers: list[Any] = []

    @property
    def verdicts(self) -> list[bool]:
        return [q.is_answered_by(a) for q, a in zip(self.asked, self.answers, strict=False)]

    @property
    def over(self) -> bool:
        return len(self.answers) == len(self.stage.questions)

    @property
    def score(self) -> Score:
        right = sum(self.verdicts)
        solution = {"seed": self.seed, "answers": self.answers}
        return Score(self.stage.stars_for(right), right, solution)

    def finding_question(self) -> Job[Question]:
        """The next question: a telling one, if possible with an answer that has not come up yet."""
        number = len(self.asked)
        name = self.stage.questions[number]
        kind, earlier = QUESTIONS[name], [each.answer for each in self.asked[-2:]]
        best: tuple[tuple[bool, bool], EpisodeSoFar, Run] | None = None
        for index in range(RUNS_SEARCHED):
            word = keyed_word(RUNS_SEARCHED * number + index, self.seed)
            run = Run(self.maze, self.stage.settings.with_later_seed(word))
            yield from run.navigator.forward(LATEST_STEP, word % LATEST_EPISODE)
            # An episode that is under way is no use, since its first steps were not recorded.
            path: list[Step] = []
            is_whole = not run.position.episode_steps
            for step in run.records(STEPS_SEARCHED):
                path = [*path, step]
                if (is_whole or name != "cells") and kind.can_ask(path):
                    merit = kind.is_telling(path), kind.answer(path) not in earlier
                    best = (merit, path, run) if best is None or merit > best[0] else best
                    if all(merit):
                        return _question(name, path, run)
                if step.terminated or step.truncated:
                    path, is_whole = [], True
                yield index / RUNS_SEARCHED
        if best is None:
            title = self.stage.settings.method.title
            raise InputError(f"{title} took no step here that suits a question of the kind {name}")
        return _question(name, *best[1:])


def _question(kind: str, path: EpisodeSoFar, run: Run) -> Question:
    return Question(kind, path, run.seek(path[-1].step - 1))


def rescoring(maze: Maze, stage: Stage, solution: Mapping[str, Any]) -> Job[Score]:
    quiz = Quiz(maze, stage, SEED.parse(solution["seed"]))
    for answer in list(solution["answers"])[: len(stage.questions)]:
        quiz.asked.append((yield from quiz.finding_question()))
        quiz.answers.append(answer)
    return quiz.score
