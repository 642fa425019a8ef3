"""A Predict level: say what the agent will do or learn next."""

import re
import secrets
from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from textual import events
from textual.geometry import Region

from maze_tui.game.questions import QUESTIONS
from maze_tui.game.quiz import Question, Quiz
from maze_tui.history.run import Run
from maze_tui.maze.grid import ACTIONS, OFFSETS, Cell
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.controls.stage import STAGE_KEYS, StageControls, Visit
from maze_tui.ui.keys import EVERYWHERE, KeyGroup, directions, key
from maze_tui.ui.lines import Line, bold, dim, key_name, line
from maze_tui.ui.panels.question import answer_lines, fact_lines, outcome_of, tokens_for
from maze_tui.ui.panels.stars import stars_span
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.maze_view import MazeView
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views.catalogue import view_named
from maze_tui.views.scene import Marker, Scene

LONGEST_ANSWER = 10
_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)")
PREDICT_KEYS = KeyGroup(
    "Predicting",
    [
        *directions("", "move", "Choose an answer, or move the cursor"),
        key("space", "mark", "Mark the cell, or unmark it; a click does too"),
        key("enter", "answer", "Give your answer, or go on to the next question"),
        key("r", "restart", "Begin a new round"),
        key("D", "debug", "Open this step in the debugger, which forfeits an open question"),
    ],
)


class PredictScreen(BaseScreen):
    ABOUT = (
        "Each question is about a step of a real run, and every round draws new ones. Choose an "
        "answer with the arrows or its number, type a value to two decimals, or mark cells on the "
        "maze. The debugger would show the answer, so opening it gives the question up."
    )
    KEY_GROUPS = PREDICT_KEYS, STAGE_KEYS, EVERYWHERE

    def __init__(self, visit: Visit, seed: int | None = None) -> None:
        super().__init__()
        self.stage = visit.stage
        self.maze = visit.level.maze
        self.stage_controls = StageControls(self, visit, Run(self.maze, visit.stage.settings))
        self.session.show_view(view_named("q-values"))
        self.quiz = self._new_quiz(seed)
        self.facts, self.answering = Panel("facts"), Panel("answer")
        self.question: Question | None = None
        self.row: int | None = None
        self.typed, self.cursor, self.picked = "", (0, 0), set[Cell]()

    def _new_quiz(self, seed: int | None = None) -> Quiz:
        return Quiz(self.maze, self.stage, secrets.randbits(32) if seed is None else seed)

    def on_mount(self) -> None:
        self.action_answer()

    @property
    def open_question(self) -> Question | None:
        return self.question if len(self.quiz.asked) > len(self.quiz.answers) else None

    def panels(self) -> Sequence[Panel]:
        return self.stage_controls.story, self.stage_controls.maze_view, self.facts, self.answering

    def shape(self) -> object:
        return self.question and self.question.kind

    def hints(self) -> list[Hint]:
        if self.open_question:
            return self.stage_controls.hints(
                [("enter", "answer", "answer")], [("D", "give up", "debug")]
            )
        onward = ("r", "new round", "restart") if self.quiz.over else ("enter", "go on", "answer")
        return self.stage_controls.hints([onward], [("D", "debug", "debug")])

    def lay_out(self, body: Region) -> None:
        side = self.stage_controls.lay_out(body, 42)
        asks_to_choose = self.question and self.question.kind in ("action", "cells")
        facts, answering = side.split_horizontal(
            20 if side.height >= 36 else 7 if asks_to_choose else 10
        )
        self.facts.place(facts)
        self.answering.place(answering)

    def draw(self) -> None:
        quiz, question, count = self.quiz, self.question, len(self.stage.questions)
        marks = [bold("✦", "good") if right else bold("✕", "bad") for right in quiz.verdicts]
        marks.append(dim("∙" * (count - len(marks))))
        scene = self.stage_controls.draw()
        if scene and question:
            self.stage_controls.maze_view.paint(
                self._scene_for(question, scene), self._title(question)
            )
        if not question or not quiz.asked:
            return
        self._show(
            self.facts, fact_lines(question), f"Question {len(quiz.asked)} of {count}", marks
        )
        if self.open_question:
            lines = answer_lines(question, self.row, self.typed, self.picked)
        else:
            lines = [*outcome_of(question, quiz.answers[-1]), [], self._what_next()]
        self._show(self.answering, lines, "Your answer")

    def _show(
        self, panel: Panel, lines: list[Line], title: str, corner: Line | None = None
    ) -> None:
        wrapped = [panel.wrapped(each) for each in lines]
        gap: list[Line] = [[]] if panel.inner.height >= 2 * sum(map(len, wrapped)) else []
        panel.show([each for part in wrapped for each in (*part, *gap)], title, corner)

    def _what_next(self) -> Line:
        if not self.quiz.over:
            return line(key_name("enter"), dim(" asks the next question."))
        stars, right, _ = self.quiz.score
        said = f" {right:.0f} of {len(self.quiz.verdicts)} right. "
        return line(
            stars_span(stars), said, dim("Tab goes on." if stars else "r begins a new round.")
        )

    def _title(self, question: Question) -> str:
        if question.kind in ("action", "cells"):
            return "Maze" if question.kind == "action" else "This episode's moves"
        return f"Q-values {'before' if self.open_question else 'after'} the move"

    def _scene_for(self, question: Question, scene: Scene) -> Scene:
        """It gives nothing away while the question is open."""
        step, bare = question.step, Scene.of(self.maze, scene.window)
        if question.kind == "cells":
            tokens = tokens_for(question, self.picked, not self.open_question)
            cursor = [Marker("cursor", self.cursor)] if self.open_question else []
            agent = [] if step.landed in [each.cell for each in tokens] else [step.landed]
            return bare.marked(*tokens, *(Marker("agent", cell) for cell in agent), *cursor)
        if question.kind == "action":
            heading = None if self.open_question else ACTIONS.index(step.next_action or "up")
            return bare.marked(Marker("agent", step.next_state, heading))
        action = ACTIONS.index(step.action)
        standing = Marker("agent", step.state if self.open_question else step.landed)
        return replace(scene, markers=(Marker("move", step.state, action), standing))

    def _ask(self, question: Question) -> None:
        self.quiz.asked.append(question)
        self.question, self.row, self.typed = question, None, ""
        self.cursor, self.picked = question.step.landed, set()
        self.session.put_cursor(self.cursor)
        self.session.show_run(copy(question.run))
        self.redraw()

    def _give(self, question: Question, answer: object) -> None:
        self.quiz.answers.append(answer)
        self.session.show_run(question.run_after())
        if self.quiz.over:
            self.stage_controls.note(self.quiz.score)
        self.redraw()

    def action_answer(self) -> None:
        if not (question := self.open_question):
            if not (self.quiz.over or self.background.busy):
                self.background.start(self.quiz.finding_question(), "thinking", self._ask)
        elif self.row is not None:
            self._give(question, QUESTIONS[question.kind].options[self.row])
        elif question.kind == "amount" and _NUMBER.fullmatch(self.typed):
            self._give(question, float(self.typed))
        elif question.kind == "cells" and self.picked:
            self._give(question, [list(cell) for cell in sorted(self.picked)])
        else:
            ways = {"amount": "Type a number", "cells": "Mark a cell with space"}
            self.say(f"{ways.get(question.kind, 'Choose with the arrows')} first.", seconds=2)

    def action_restart(self) -> None:
        self.background.cancel()
        self.quiz = self._new_quiz()
        self.action_answer()

    def on_key(self, event: events.Key) -> None:
        if not (question := self.open_question):
            return
        character, options = event.character or " ", QUESTIONS[question.kind].options
        if event.key == "backspace":
            self.typed = self.typed[:-1]
        elif options and character in "123456789"[: len(options)]:
            self.row = int(character) - 1
        elif character in "0123456789.,-":
            self.typed = (self.typed + character.replace(",", "."))[:LONGEST_ANSWER]
        self.redraw()

    def action_move(self, direction: int) -> None:
        if self.open_question and (options := QUESTIONS[self.open_question.kind].options):
            self.row = (
                0 if self.row is None else (self.row + sum(OFFSETS[direction])) % len(options)
            )
        else:
            window = self.stage_controls.maze_view.window
            self.cursor = window.moved(self.cursor, OFFSETS[direction], self.maze)
            self.session.put_cursor(self.cursor)
        self.redraw()

    def action_mark(self) -> None:
        if self.open_question and self.open_question.kind == "cells":
            self.picked ^= {self.cursor}
            self.redraw()

    def on_maze_view_pointed(self, event: MazeView.Pointed) -> None:
        if not event.dragged:
            self.cursor = event.cell
            self.action_mark()

    def action_debug(self) -> None:
        if self.open_question:
            self._give(self.open_question, None)
        if self.question:
            self.stage_controls.debug(self.question.run_after())
