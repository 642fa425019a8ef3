"""One level of the game."""

import math
from collections.abc import Sequence
from copy import copy
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.geometry import Region

from maze_tui.base.text import printable
from maze_tui.game.attempts import Attempt, Progress, attempting
from maze_tui.game.level import Level, Stage
from maze_tui.game.measures import PREDICTION, lit_cells
from maze_tui.game.quiz import Quiz
from maze_tui.history.run import Run
from maze_tui.ui.arrange import split_for
from maze_tui.ui.commands import command
from maze_tui.ui.lines import bold, dim, line, shorten
from maze_tui.ui.moment import Moment
from maze_tui.ui.pacing import replaying
from maze_tui.ui.panels.brief import (
    attempt_lines,
    control_lines,
    question_lines,
    show_brief,
    stars_span,
)
from maze_tui.ui.panels.rewards import PLOTS, show_rewards
from maze_tui.ui.screens.framed import Framed
from maze_tui.ui.screens.watch import WatchScreen
from maze_tui.ui.views import VIEWS, draw_view
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.chart_panel import ChartPanel
from maze_tui.ui.widgets.maze_view import MazeView
from maze_tui.ui.widgets.panel import Panel

REPLAY_SECONDS = 1.5
# The chart that shows each measure best. Reward per episode suits the rest.
_PLOT_FOR = {"break_even": 0, "steps": 2, "timeouts": 2}


class LevelScreen(Framed):
    """Answers True when the player goes on to the next level."""

    ABOUT = (
        "Choose settings and try them. Each try is judged on real runs over several seeds, "
        "so luck does not win."
    )
    KEY_GROUP = "The level"
    BINDINGS: ClassVar[list[BindingType]] = [
        command("enter,space", "try", "Try these settings, or check your answer"),
        command("left", "turn(-1)", "The setting's previous value"),
        command("right", "turn(1)", "The setting's next value"),
        command("up", "row(-1)", "The previous setting"),
        command("down", "row(1)", "The next setting"),
        command("h", "hint", "A hint"),
        command("D", "debug", "Open the run just played in the debugger"),
        command("n", "next", "The next stage or level"),
    ]

    def __init__(self, level: Level) -> None:
        super().__init__()
        self.level, self.progress = level, Progress()
        self.maze_view, self.chart, self.brief = MazeView(), ChartPanel("chart"), Panel("brief")
        self.maze_view.prefers_overview = True
        self._begin(0)

    def _begin(self, index: int) -> None:
        self.index, self.row, self.typed = index, 0, ""
        self.settings = self.stage.settings
        self.attempt: Attempt | None = None
        self.quiz = Quiz(self.level.maze, self.stage) if self.stage.measure == PREDICTION else None
        self.driver.cancel()
        self._displayed = Run(self.level.maze, self.settings)
        self._hinted = False

    @property
    def stage(self) -> Stage:
        return self.level.stages[self.index]

    @property
    def shown_run(self) -> Run:
        return self.quiz.run if self.quiz else self._displayed

    @property
    def passed(self) -> bool:
        return self.progress.stage_stars(self.level, self.index) > 0

    def panels(self) -> Sequence[Panel]:
        return self.maze_view, self.chart, self.brief

    def shape(self) -> object:
        return self.index, self.attempt is None

    def hints(self) -> list[Hint]:
        doing = (
            [("enter", "next question" if self.quiz.answer is not None else "check", "try")]
            if self.quiz
            else [("◂▸", "change", "turn(1)"), ("enter", "try", "try")]
        )
        return [
            *doing,
            *[("n", "next", "next")] * self.passed,
            ("h", "hint", "hint"),
            ("D", "debug", "debug"),
        ]

    def lay_out(self, body: Region) -> None:
        charted = self.attempt is not None and self.stage.episodes > 1
        maze_box, below, side = split_for(self.level.maze, body, chart=charted and body.height < 34)
        if not side:
            maze_box, side = Region(), body
        if charted and not below and side.height >= 34:
            side, below = side.split_horizontal(20 if side.width < 60 else 17)
        elif charted and not below and maze_box.height >= 20:
            maze_box, below = maze_box.split_horizontal(maze_box.height // 2 + 1)
        self.maze_view.place(maze_box)
        self.chart.place(below)
        self.brief.place(self.place_note(side))

    def draw(self) -> None:
        level, stage, run = self.level, self.stage, self.shown_run
        title = line(bold(shorten(printable(level.maze.name), 40)))
        part = [dim(f" · stage {self.index + 1} of {len(level.stages)}")] * (len(level.stages) > 1)
        best = line(dim("best "), stars_span(self.progress.stage_stars(level, self.index)))
        self.header.show_ends([title + part, title], [self.busy_label() or best])
        moment = Moment(run, run.last)
        canvas = self.maze_view.canvas(level.maze, moment.agent)
        legend = draw_view(VIEWS[0], moment, canvas)
        if self.stage.measure == "lit":
            dark = canvas.open & ~lit_cells(run)[canvas.states]
            canvas.tints[dark & (canvas.tints != "agent")] = "floor"
        if self.attempt and not self.driver.busy:
            canvas.terrain()
        self.maze_view.paint(
            canvas, "What a typical run learned" if self.attempt else "Maze", None, legend
        )
        show_rewards(self.chart, run, PLOTS[_PLOT_FOR.get(stage.measure, 1)])
        if self.quiz:
            rest = question_lines(stage, self.quiz, self.typed)
        else:
            rest = control_lines(stage, self.settings, self.row)
            rest += attempt_lines(stage, self.settings, self.attempt, self._hinted)
        lesson = stage.lesson if self.attempt and self.attempt.stars == 3 else ""
        show_brief(self.brief, stage, lesson or stage.text, self._hinted, rest)

    def on_key(self, event: events.Key) -> None:
        if self.quiz and self.quiz.answer is None:
            if event.key == "backspace":
                self.typed = self.typed[:-1]
            elif event.character and event.character in "0123456789.,-":
                self.typed = (self.typed + event.character.replace(",", "."))[:10]
            self.touch()

    def action_try(self) -> None:
        with self.acting():
            self._hinted = False
            if not self.quiz:
                self.errand.start(
                    attempting(self.level.maze, self.stage, self.settings), "running", self._judged
                )
            elif self.quiz.answer is not None:
                self.quiz.next_question()
            elif self.typed:
                answer, self.typed = self.typed, ""
                self.quiz.check(answer)
                if self.quiz.over:
                    self._note(sum(self.quiz.marks))

    def _judged(self, attempt: Attempt) -> None:
        self.attempt, self._displayed = attempt, copy(attempt.typical)
        with self.acting():
            self.driver.start(replaying(self._displayed, REPLAY_SECONDS), "")
        self._note(attempt.value)

    def _note(self, value: float) -> None:
        if math.isfinite(value):
            self.progress.note_stage(self.level, self.index, value)
        self.say(self.progress.trouble)

    def action_turn(self, by: int) -> None:
        for name, values in list(self.stage.choices.items())[self.row : self.row + 1]:
            index = values.index(self.settings.options()[name]) + by
            index = (
                index % len(values)
                if isinstance(values[0], str)
                else max(0, min(len(values) - 1, index))
            )
            self.settings = self.settings.changed({name: values[index]})
        self.touch()

    def action_row(self, by: int) -> None:
        self.row = (self.row + by) % max(1, len(self.stage.choices))
        self.touch()

    def action_hint(self) -> None:
        self._hinted = not self._hinted
        self.touch()

    def action_debug(self) -> None:
        played = self.quiz.run if self.quiz else self.attempt.typical if self.attempt else None
        run = copy(played) if played else Run(self.level.maze, self.settings)
        self.app.push_screen(WatchScreen(run, paused=True))

    def action_next(self) -> None:
        if not self.passed:
            self.say("Earn a star here first.", seconds=2)
        elif self.index + 1 < len(self.level.stages):
            self.errand.cancel()
            self._begin(self.index + 1)
            self.touch()
        elif len(self.app.screen_stack) > 2:
            self.dismiss(True)
        else:
            self.say("That was the whole level. q quits.", "good")
