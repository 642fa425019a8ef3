"""Run, pause, step and speed, for any screen that shows runs."""

import time

from maze_tui.history.moments import Moment
from maze_tui.session.frame import Frame
from maze_tui.session.pace import USUAL_SPEED
from maze_tui.session.session import Session
from maze_tui.ui import dialogs
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.keys import Controls, KeyGroup, key
from maze_tui.ui.panels.displays import display_for
from maze_tui.ui.panels.headers import speed_label
from maze_tui.views.curves import Plot

# At speed, charts are redrawn less often than the maze.
CHART_SECONDS = 0.1

PLAYBACK_KEYS = KeyGroup(
    "Running",
    [
        key("space", "playback.run_or_pause", "Run or pause"),
        key("n", "playback.step(1)", "Take one step"),
        key("N", "playback.finish_episode", "Finish the episode"),
        key("b", "playback.step(-1)", "Go back one step"),
        key("B", "playback.back_an_episode", "Go back one episode"),
        key("g", "playback.go_to", "Go to a step or an episode"),
        key("plus,equals_sign", "playback.speed(True)", "Faster"),
        key("minus,underscore", "playback.speed(False)", "Slower"),
        key("f", "playback.flat_out", "Flat out, or back to the last speed"),
        key("r", "restart", "Restart from the first step"),
        key("v", "playback.view(1)", "Next view of the maze"),
        key("V", "playback.view(-1)", "Previous view of the maze"),
        key("M", "playback.maze_alone", "Give the maze the whole screen, or the panels back"),
        key("c", "playback.chart", "Next chart"),
    ],
)


class Playback(Controls):
    def __init__(self, screen: BaseScreen, session: Session) -> None:
        self.screen, self.session = screen, session
        self.maze_alone, self._first_plot = False, 0
        self._charts_drawn: tuple[object, Frame | None, float] = None, None, 0.0

    def plots_for(self, frame: Frame) -> tuple[Plot, ...]:
        """The first two of those that its kind of run has, from the one that was asked for."""
        plots = display_for(frame.run).plots
        first = self._first_plot % len(plots)
        return (*plots[first:], *plots[:first])[:2]

    def charts_are_due(self, frame: Frame, layout: object) -> bool:
        """Not if they show this frame already, and at speed only now and then."""
        looks, now = (layout, self._first_plot, self.screen.app.palette), time.perf_counter()
        drawn_for, drawn, drawn_at = self._charts_drawn
        hurried = not frame.status.is_at_most(USUAL_SPEED) and now < drawn_at + CHART_SECONDS
        if looks == drawn_for and (frame is drawn or hurried):
            return False
        self._charts_drawn = looks, frame, now
        return True

    def action_run_or_pause(self) -> None:
        self.screen.close_passing_note()
        self.session.run_or_pause()

    def action_step(self, change: int) -> None:
        self.screen.close_passing_note()
        self.session.step(change)

    def action_finish_episode(self) -> None:
        self.session.finish_episode()

    def action_back_an_episode(self) -> None:
        self.session.back_an_episode()

    def action_go_to(self) -> None:
        self.session.pause()
        self.screen.app.ask(dialogs.go_to_form(), self.session.seek)

    def action_speed(self, faster: bool) -> None:
        def confirm(speed: float | None) -> None:
            if speed:
                self.screen.say(f"Speed: {speed_label(speed)}. Space runs.", "dim", seconds=2)

        session = self.session
        session.change_speed(faster)
        session.read(lambda: None if session.is_playing else session.pace.speed, confirm)

    def action_flat_out(self) -> None:
        self.session.flat_out()

    def action_view(self, change: int) -> None:
        self.session.next_view(change)

    def action_maze_alone(self) -> None:
        self.maze_alone = not self.maze_alone
        self.screen.redraw()

    def action_chart(self) -> None:
        self._first_plot = self._first_plot + 1
        self.screen.redraw()

    def go_to_charted(self, x: float) -> None:
        """The episode at a point of a chart, or the last one that is drawn."""
        run = self.session.frame.run
        drawn = (run.future or run.curves).rows["episode"][-1:].tolist()
        self.session.seek(Moment("episode", min(round(x), max([0, *drawn])) + 1))
