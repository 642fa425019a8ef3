"""Predicting updates: three questions, each from a real run with its own seed."""

from collections.abc import Callable

from maze_tui.base.options import Option
from maze_tui.engine.records import Step
from maze_tui.game.level import Stage
from maze_tui.history.run import Run
from maze_tui.maze.grid import Maze

# An answer may be rounded to two decimals.
TOLERANCE = 0.0101
LONGEST_SEARCH = 2000
_ANSWER = Option("the answer", "", "", (-1e15, 1e15))


def next_term(step: Step) -> tuple[str, float]:
    """The name and value of what the step's δ took the next state to be worth."""
    terms = step.delta_phase.terms if step.delta_phase else {}
    return next(((n, v) for n, v in terms.items() if "s′" in n), ("at the end", 0.0))


# A first reward, a value passed back from the next cell, and a value revised.
_QUESTIONS: tuple[Callable[[Step], object], ...] = (
    lambda step: step.reward > 0,
    lambda step: next_term(step)[1] > 0 and not step.q_before,
    lambda step: next_term(step)[1] > 0 and step.q_before and abs(step.delta) > 0.2,
)


class Quiz:
    """`run` stands just before `step` until the answer is given, and just after it from then on."""

    def __init__(self, maze: Maze, stage: Stage) -> None:
        self._maze, self._settings, self._asked = maze, stage.settings, 0
        self.marks: list[bool] = []
        self.next_question()

    @property
    def over(self) -> bool:
        return len(self.marks) == len(_QUESTIONS)

    def next_question(self) -> None:
        """After the last one, a new round begins."""
        self.marks = [] if self.over else self.marks
        self.answer: float | None = None
        self.run = Run(self._maze, self._settings.with_later_seed(self._asked))
        self._asked += 1
        worth_asking = _QUESTIONS[len(self.marks)]
        self.step = next(
            s for s in self.run.records() if worth_asking(s) or s.step >= LONGEST_SEARCH
        )
        self.run.seek(self.step.step - 1)

    def check(self, text: str) -> None:
        self.answer = answer = _ANSWER.parse(text)
        self.marks.append(abs(answer - self.run.step().q_after) <= TOLERANCE)
