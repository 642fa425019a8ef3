"""One level of the game."""

import math
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.geometry import Region

from maze_tui.base.text import printable
from maze_tui.game.attempts import Attempt, Progress, attempting
from maze_tui.game.level import Level, Stage
from maze_tui.game.measures import PREDICTION, least_lit
from maze_tui.game.quiz import Quiz
from maze_tui.history.run import Run
from maze_tui.session.session import Session
from maze_tui.ui import layout
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.keys import EVERYWHERE, KeyGroup, bindings_of, key
from maze_tui.ui.lines import bold, dim, line, shorten
from maze_tui.ui.panels.brief import (
    attempt_lines,
    control_lines,
    question_lines,
    show_brief,
    stars_span,
)
from maze_tui.ui.panels.rewards import RewardChart
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.panel import Panel
from maze_tui.ui.widgets.run_view import RunView, fit_views
from maze_tui.views.curves import REWARD, STEPS, TOTAL

REPLAY_SECONDS = 1.5
# The chart that shows each measure best. Reward per episode suits the rest.
_PLOT_FOR = {"break_even": TOTAL, "steps": STEPS, "timeouts": STEPS}
LEVEL_KEYS = KeyGroup(
    "The level",
    [
        key("enter,space", "try", "Try these settings, or check your answer"),
        key("left", "turn(-1)", "The setting's previous value"),
        key("right", "turn(1)", "The setting's next value"),
        key("up", "row(-1)", "The previous setting"),
        key("down", "row(1)", "The next setting"),
        key("h", "hint", "A hint"),
        key("D", "debug", "Open the run just played in the debugger"),
        key("n", "next", "The next stage or level"),
    ],
)


class LevelScreen(BaseScreen):
    """Answers True when the player goes on to the next level."""

    ABOUT = (
        "Choose settings and try them. Each try is judged on real runs over several seeds, "
        "so luck does not win."
    )
    KEY_GROUPS = LEVEL_KEYS, EVERYWHERE
    BINDINGS: ClassVar[list[BindingType]] = bindings_of(KEY_GROUPS)

    def __init__(self, level: Level) -> None:
        super().__init__()
        self.level, self.progress = level, Progress()
        self.maze_view, self.chart = RunView(prefers_overview=True), RewardChart("chart")
        self.brief = Panel("brief")
        self.session = Session([Run(level.maze, level.stages[0].settings)], self)
        self._begin(0)
        self.frame = self.session.frame

    def on_mount(self) -> None:
        self.draw_frame()
        self.session.open()
        self.redraw()

    def on_unmount(self) -> None:
        self.session.close()

    def tick(self) -> None:
        if (frame := self.session.take_frame()) is not self.frame:
            self.frame = frame
            self.redraw()

    @property
    def animated(self) -> bool:
        return self.maze_view.is_in_motion or super().animated

    def _begin(self, index: int) -> None:
        self.index, self.row, self.typed = index, 0, ""
        self.settings = self.stage.settings
        self.attempt: Attempt | None = None
        self.quiz = Quiz(self.level.maze, self.stage) if self.stage.measure == PREDICTION else None
        self.session.show_run(self._latest_run())
        self._hinted = False

    @property
    def stage(self) -> Stage:
        return self.level.stages[self.index]

    def _latest_run(self) -> Run:
        """A copy of the run just played, or a new one."""
        played = self.quiz.run if self.quiz else self.attempt.typical if self.attempt else None
        return copy(played) if played else Run(self.level.maze, self.settings)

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
            *([("n", "next", "next")] if self.passed else []),
            ("h", "hint", "hint"),
            ("D", "debug", "debug"),
        ]

    def lay_out(self, body: Region) -> None:
        charted = self.attempt is not None and self.stage.episodes > 1
        maze_box, side = layout.beside_a_column(self.level.maze, body)
        below = Region()
        if body.width < layout.NARROWEST_SIDE + 22:
            maze_box, side = Region(), body
        if charted and side.height >= 34:
            side, below = side.split_horizontal(20 if side.width < 60 else 17)
        elif charted and maze_box.height >= 20:
            maze_box, below = maze_box.split_horizontal(maze_box.height // 2 + 1)
        self.maze_view.place(maze_box)
        self.chart.place(below)
        self.brief.place(self.place_note(side))

    def draw(self) -> None:
        level, stage, run = self.level, self.stage, self.frame.run
        title = line(bold(shorten(printable(level.maze.name), 40)))
        count = len(level.stages)
        part = [dim(f" · stage {self.index + 1} of {count}")] if count > 1 else []
        best = line(dim("best "), stars_span(self.progress.stage_stars(level, self.index)))
        self.header.show_ends([title + part, title], [self.busy_label() or best])
        fit_views(self.session, [self.maze_view], self.frame)
        if self.maze_view.is_ready_for(run):
            scene = self.maze_view.in_motion(run, self.frame)
            if stage.measure == "lit" and scene.values is not None:
                scene = scene.shaded("its Q", scene.values, scene.values >= least_lit(level.maze))
            if self.attempt and not self.frame.status.playing:
                scene = replace(scene, markers=())
            self.maze_view.paint(scene, "What a typical run learned" if self.attempt else "Maze")
        self.chart.draw(_PLOT_FOR.get(stage.measure, REWARD), [run])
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
            self.redraw()

    def action_try(self) -> None:
        self._hinted = False
        self.redraw()
        if not self.quiz:
            job = attempting(self.level.maze, self.stage, self.settings)
            self.background.start(job, "running", self._judged)
            return
        if self.quiz.answer is not None:
            self.quiz.next_question()
        elif self.typed:
            answer, self.typed = self.typed, ""
            self.quiz.check(answer)
            if self.quiz.over:
                self._note(sum(self.quiz.marks))
        self.session.show_run(self._latest_run())

    def _judged(self, attempt: Attempt) -> None:
        self.attempt = attempt
        self.session.show_run(self._latest_run(), REPLAY_SECONDS)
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
        self.redraw()

    def action_row(self, by: int) -> None:
        self.row = (self.row + by) % max(1, len(self.stage.choices))
        self.redraw()

    def action_hint(self) -> None:
        self._hinted = not self._hinted
        self.redraw()

    def action_debug(self) -> None:
        self.app.push_screen(self.app.debugger_for(self._latest_run()))

    def action_next(self) -> None:
        if not self.passed:
            self.say("Earn a star here first.", seconds=2)
        elif self.index + 1 < len(self.level.stages):
            self.background.cancel()
            self._begin(self.index + 1)
            self.redraw()
        elif self.can_leave:
            self.dismiss(True)
        else:
            self.say("That was the whole level. q quits.", "good")
