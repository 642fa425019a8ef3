"""What every screen has: a header, a key bar, a frame loop, notes, and the common keys."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.geometry import Region
from textual.screen import Screen

from maze_tui.base.jobs import Job, T
from maze_tui.base.text import printable
from maze_tui.history.run import Run
from maze_tui.maze.grid import Maze
from maze_tui.ui import dialogs
from maze_tui.ui.commands import command
from maze_tui.ui.driver import Driver
from maze_tui.ui.guarded import GuardedScreen
from maze_tui.ui.lines import Line, bold, dim, line, spell, wrap
from maze_tui.ui.widgets.bars import Bar, Hint, KeyBar
from maze_tui.ui.widgets.maze_view import MazeView
from maze_tui.ui.widgets.panel import BARE, Panel

FRAME_SECONDS = 1 / 30
# Work this short is done in the key's handler, so that its result is in the very next frame.
AT_ONCE_SECONDS = 0.012


class Framed(GuardedScreen):
    """Handlers change state and call `touch`; only the frame loop draws."""

    ABOUT = ""
    KEY_GROUP = "Everywhere"
    BINDINGS: ClassVar[list[BindingType]] = [
        command("escape", "back", "Stop long work, close a note, or go back"),
        command("z", "zoom(False)", "Zoom out, as far as an overview"),
        command("Z", "zoom(True)", "Zoom in"),
        command("t", "app.toggle_theme", "Switch between the dark and light themes"),
        command("colon,ctrl+p", "app.command_palette", "Find any action by name"),
        command("question_mark,f1", "help", "Help"),
        command("q", "app.quit", "Quit"),
    ]

    def __init__(self) -> None:
        super().__init__()
        # `driver` works on what the screen shows. `errand` works on things of its own.
        self.driver, self.errand = Driver(), Driver()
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

    @property
    def animated(self) -> bool:
        return self.driver.busy or self.errand.busy or bool(self.app.writes.under_way)

    def unsaved_work(self, crashed: bool) -> list[Maze | Run]:
        """What would be lost if the app ended now."""
        return []

    def compose(self) -> ComposeResult:
        yield from (self.header, *self.panels(), self.note_panel, self.key_bar)

    def on_mount(self) -> None:
        self._frame()
        self.set_interval(FRAME_SECONDS, self._frame)
        self.app.theme_changed_signal.subscribe(self, lambda _: self.touch())

    def on_unmount(self) -> None:
        self.driver.cancel()
        self.errand.cancel()

    def on_resize(self) -> None:
        self.touch()

    def on_screen_resume(self) -> None:
        self.touch()

    def touch(self) -> None:
        """Something changed. However many keys are waiting, at most one frame is drawn early."""
        if not self._stale and time.monotonic() - self._drawn_at > FRAME_SECONDS / 2:
            self.call_later(self._frame)
        self._stale = True

    def tick(self) -> None:
        """Called before each frame, whether or not it will be drawn."""

    def _frame(self) -> None:
        if self.is_current and self.key_bar.is_attached:
            with self.app.reporting():
                self._collect()
            with self.app.reporting():
                self._draw_if_stale()

    def _collect(self) -> None:
        self.app.writes.collect()
        self._stale |= self.errand.collect()
        if self.driver.ended:
            with self.acting():
                self.driver.collect()
        self.tick()

    def _draw_if_stale(self) -> None:
        if self.note and 0 < self._note_ends < time.monotonic():
            self.say(None)
        if not (self._stale or self.animated):
            return
        self._stale, self._drawn_at = False, time.monotonic()
        if self._arrangement() != self._arranged_for:
            self._arranged_for, (width, height) = self._arrangement(), self.app.size
            self.header.place(Region(0, 0, width, 1))
            self.key_bar.place(Region(0, height - 1, width, 1))
            self.lay_out(Region(0, 1, width, max(0, height - 2)))
            self.note_panel.show(self.note_panel.wrapped(self.shown_note()))
        with self.driver.held():
            self.draw()
        self._stale |= self._arrangement() != self._arranged_for
        leave = [("esc", "back", "back")] * (len(self.app.screen_stack) > 2 and self.is_active)
        self.key_bar.show_hints(
            [*leave, *self.hints(), ("?", "help", "help"), ("q", "quit", "app.quit")]
        )

    def _arrangement(self) -> object:
        return self.app.size, self.app.look, self.shown_note(), self.shape()

    def shown_note(self) -> Line:
        return self.note

    def note_height(self, width: int) -> int:
        note = spell(self.shown_note(), self.app.look.ascii_only)
        return len(wrap(note, max(8, width - 2))) if note else 0

    def place_note(self, region: Region) -> Region:
        """Put the note along the bottom of a region, and return the rest."""
        height = min(self.note_height(region.width), region.height)
        rest, box = region.split_horizontal(region.height - height)
        self.note_panel.place(box)
        return rest

    def say(self, note: str | Line | None, ink: str = "warn", seconds: float = 8) -> None:
        """A note of 0 seconds stays until it is replaced or closed."""
        self.note = [(printable(note), ink)] * bool(note) if isinstance(note, str) else note or []
        self._note_ends = seconds and time.monotonic() + seconds
        self.touch()

    def busy_label(self) -> Line:
        for driver in (self.errand, self.driver, *self.app.writes.under_way[::-1]):
            if driver.busy and driver.label:
                return line(
                    bold(f"{driver.label} {driver.progress:.0%}", "warn"), dim(" esc stops")
                )
        return []

    @contextmanager
    def acting(self) -> Iterator[None]:
        """For changing what the driver may be working on."""
        with self.driver.held(), self.app.reporting():
            yield
        self.touch()

    def work(self, job: Job[T], label: str, on_done: Callable[[T], object] | None = None) -> None:
        with self.acting():
            self.driver.start(job, label, on_done, AT_ONCE_SECONDS)
            self.driver.collect()

    def ask(self, dialog: Screen[Any], then: Callable[[Any], object]) -> None:
        """`then` is called with the answer, unless the dialog is closed without one."""

        def answered(answer: Any) -> None:
            if answer is not None:
                with self.acting():
                    then(answer)

        self.app.push_screen(dialog, answered)

    def action_back(self) -> None:
        if self.errand.busy and self.errand.label:
            self.errand.cancel()
            self.say("Stopped.", seconds=2)
        elif writes := self.app.writes.under_way:
            question = dialogs.Confirm("A file is still being written.", "Stop, and write nothing")
            latest = writes[-1]
            self.ask(question, lambda _: self.app.writes.stop(latest))
        elif len(self.app.screen_stack) > 2:
            self.leave()
        else:
            self.say(None)

    def leave(self) -> None:
        self.dismiss()

    def action_zoom(self, closer: bool) -> None:
        for view in self.query(MazeView):
            view.zoom(closer)
        self.touch()

    def action_help(self) -> None:
        self.app.push_screen(dialogs.help_for(self))
