"""What every screen has: a header, a key bar, notes, a frame loop and the common keys."""

import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.geometry import Region

from maze_tui.base.figures import PICTURE
from maze_tui.base.jobs import as_job
from maze_tui.base.text import printable
from maze_tui.history.run import Run
from maze_tui.maze.grid import Maze
from maze_tui.session.background_job import BackgroundJob
from maze_tui.session.frame import Frame
from maze_tui.session.session import Session
from maze_tui.ui import dialogs
from maze_tui.ui.base_app import GuardedScreen
from maze_tui.ui.keys import Controls, KeyGroup
from maze_tui.ui.lines import Line, spell, wrap
from maze_tui.ui.panels.headers import busy_line
from maze_tui.ui.widgets.bars import Bar, Hint, KeyBar
from maze_tui.ui.widgets.maze_view import MazeView
from maze_tui.ui.widgets.panel import BARE, Panel
from maze_tui.ui.widgets.run_view import RunView

FRAME_SECONDS = 1 / 30


class BaseScreen(GuardedScreen):
    """Handlers change state and call `redraw`. Only the frame loop draws."""

    ABOUT: ClassVar[str] = ""
    KEY_GROUPS: ClassVar[Sequence[KeyGroup]] = ()
    # Those that the help leads with. With none, it leads with the first group.
    MAIN_KEYS: ClassVar[Sequence[str]] = ()

    # These two are set by `follow`, on a screen that shows runs.
    session: Session
    frame: Frame

    def __init_subclass__(cls) -> None:
        cls.BINDINGS = [binding for group in cls.KEY_GROUPS for binding in group.bindings]
        super().__init_subclass__()

    def __init__(self) -> None:
        super().__init__()
        # An action such as `playback.step` goes to the controls of that name.
        self.controls: dict[str, Controls] = {}
        self._jobs: list[BackgroundJob] = []
        self._follows_a_session = False
        self.background = self.new_job()
        self.header, self.key_bar = Bar("header"), KeyBar("keys")
        self.note_panel = Panel("note", BARE)
        self.note: Line = []
        self._note_ends = 0.0
        self._stale, self._drawn_at = True, 0.0
        self._arranged_for: object = None

    def panels(self) -> Sequence[Panel]:
        raise NotImplementedError

    def lay_out(self, body: Region) -> None:
        """Place the panels, and the note with `place_note`."""
        raise NotImplementedError

    def draw(self) -> None:
        raise NotImplementedError

    def hints(self) -> list[Hint]:
        raise NotImplementedError

    def shape(self) -> object:
        """Whatever the arrangement depends on, besides the terminal and the note."""
        return None

    def tick(self) -> None:
        """Called before each frame, whether or not it will be drawn."""

    def new_job(self) -> BackgroundJob:
        """One that ends with the screen."""
        self._jobs.append(BackgroundJob(self.call_later))
        return self._jobs[-1]

    def follow(self, session: Session) -> None:
        """The screen opens and closes the session, and redraws for each of its frames."""
        self.session, self.frame, self._follows_a_session = session, session.frame, True

    def note_frame(self, before: Frame) -> None:
        """Called when `frame` has become a new one."""

    @property
    def animated(self) -> bool:
        views = (each for each in self.panels() if isinstance(each, RunView))
        is_working = self._follows_a_session and self.frame.status.label
        return bool(self.busy_label() or is_working or any(view.is_in_motion for view in views))

    @property
    def unsaved(self) -> bool:
        """Whether it has a maze with edits that are in no file."""
        return False

    def unsaved_work(self, crashed: bool) -> list[Maze | Run]:
        """What would be lost if the app ended now."""
        return []

    def compose(self) -> ComposeResult:
        yield from (self.header, *self.panels(), self.note_panel, self.key_bar)

    def on_mount(self) -> None:
        self.draw_frame()
        if self._follows_a_session:
            self.session.open()
            self.redraw()
        self.set_interval(FRAME_SECONDS, self.draw_frame)
        self.app.theme_changed_signal.subscribe(self, lambda _: self.redraw())

    def on_unmount(self) -> None:
        for job in self._jobs:
            job.cancel()
        if self._follows_a_session:
            self.session.close()

    def on_resize(self) -> None:
        self.redraw()

    def on_screen_resume(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        """However many changes come before it, there is one frame for them all."""
        if not self._stale:
            self.call_later(self.draw_frame)
        self._stale = True

    def draw_now(self) -> None:
        self._stale = True
        self.draw_frame()

    def draw_frame(self) -> None:
        if not (self.is_current and self.key_bar.is_attached):
            return
        with self.app.reporting():
            if self._follows_a_session and (frame := self.session.take_frame()) is not self.frame:
                before, self.frame, self._stale = self.frame, frame, True
                self.note_frame(before)
            self.tick()
            if self.note and 0 < self._note_ends < time.perf_counter():
                self.say(None)
            if self._stale or (self.animated and time.perf_counter() > self._drawn_at + 0.02):
                self._stale, self._drawn_at = False, time.perf_counter()
                try:
                    self._draw()
                except Exception as error:
                    # Only the timer tries again. A frame asked for by the note would fail too,
                    # and ask for another without end.
                    self._stale = True
                    self.app.report(error)

    def _draw(self) -> None:
        arrangement = self.app.size, self.app.palette, self.shown_note(), self.shape()
        if arrangement != self._arranged_for:
            self._arranged_for, (width, height) = arrangement, self.app.size
            self.header.place(Region(0, 0, width, 1))
            self.key_bar.place(Region(0, height - 1, width, 1))
            self.lay_out(Region(0, 1, width, max(0, height - 2)))
            self.note_panel.show(self.note_panel.wrapped(self.shown_note()))
        self.draw()
        leave = [("esc", "back", "back")] if self.can_leave else []
        always = ("?", "help", "help"), ("q", "quit", "app.quit")
        self.key_bar.show_hints([*leave, *self.hints(), *always])

    @property
    def can_leave(self) -> bool:
        # Textual keeps a screen of its own at the bottom of the stack.
        return self in self.app.screen_stack[2:]

    def shown_note(self) -> Line:
        return self.note

    def note_height(self, width: int) -> int:
        note = spell(self.shown_note(), self.app.palette.ascii_only)
        return len(wrap(note, max(8, width - 2))) if note else 0

    def place_note(self, region: Region) -> Region:
        """Put the note along the bottom of a region, and return the rest."""
        height = min(self.note_height(region.width), region.height)
        rest, box = region.split_horizontal(region.height - height)
        self.note_panel.place(box)
        return rest

    def say(self, note: str | Line | None, ink: str = "warn", seconds: float = 8) -> None:
        """A note of 0 seconds stays until it is replaced or closed."""
        self.note = [(printable(note), ink)] if isinstance(note, str) else note or []
        self.note = [span for span in self.note if span[0]]
        self._note_ends = seconds and time.perf_counter() + seconds
        self.redraw()

    def close_passing_note(self) -> None:
        """One that would go by itself may be about a step that is no longer on show."""
        if self._note_ends:
            self.say(None)

    def report(self, error: Exception) -> None:
        self.app.report(error)

    def busy_label(self) -> Line:
        for job in (self.background, *reversed(self.app.writes.under_way)):
            if job.busy and job.label:
                return busy_line(job.label, job.progress)
        return []

    def action_back(self) -> None:
        if self._follows_a_session and self.frame.status.label:
            self.session.pause()
        elif self.background.busy and self.background.label:
            self.background.cancel()
            self.say("Stopped.", seconds=2)
        elif writes := self.app.writes.under_way:
            question = dialogs.Confirm("A file is still being written.", "Stop, and write nothing")
            self.app.ask(question, lambda _: writes[-1].cancel())
        elif not self.can_leave or (self.note and not self._note_ends):
            self.say(None)  # One that would never go by itself is closed before the screen is.
        else:
            self.leave()

    def leave(self) -> None:
        self.dismiss()

    def action_zoom(self, closer: bool) -> None:
        for view in self.query(MazeView):
            view.zoom(closer)
        self.redraw()

    def action_help(self) -> None:
        self.app.push_screen(dialogs.help_for(self.ABOUT, self.KEY_GROUPS, self.MAIN_KEYS))

    def action_save_screen(self) -> None:
        # Textual's own screenshot is SVG alone, and depends on a font from the web.
        lines = [list(strip) for strip in self.lines_on_show()]

        def write(path: Path) -> None:
            from maze_tui.pictures.screenshot import save_screenshot

            save_screenshot(lines, path)

        def start(path: Path) -> None:
            done = partial(self.say, f"Saved {path}.", "good")
            self.app.writes.start(as_job(partial(write, path)), "saving", done)

        kind = PICTURE._replace(suffixes=(".png", ".svg"))
        dialogs.ask_for_file(
            self.app, "Save the screen", _unused_name("screen", ".png"), kind, start
        )


def _unused_name(stem: str, suffix: str) -> str:
    names = (f"{stem}-{number}{suffix}" for number in range(1, 1000))
    return next((name for name in names if not Path(name).exists()), stem + suffix)
