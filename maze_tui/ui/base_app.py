"""What widgets, dialogs and screens can ask of the app, without knowing one another."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from textual.app import App
from textual.color import Color
from textual.filter import LineFilter, NoColor
from textual.geometry import Region
from textual.message import Message
from textual.screen import Screen
from textual.strip import Strip
from textual.theme import Theme

from maze_tui.base.errors import InputError, explain
from maze_tui.history.run import Run
from maze_tui.maze.draft import Edited
from maze_tui.ui.acyclic_strip import AcyclicStrip
from maze_tui.ui.ascii import AsciiFilter
from maze_tui.ui.file_writes import FileWrites
from maze_tui.views.palette import TRUE_COLOUR, Palette, palette_for

_COLOUR_COUNTS = {"truecolor": TRUE_COLOUR, "256": 256}


class Display(NamedTuple):
    ascii_only: bool = False
    light: bool = False


class BaseApp(App[Any]):
    def __init__(self, display: Display | None = None) -> None:
        super().__init__()
        # We use neither, and each screen would mount a widget for each.
        self._disable_tooltips = self._disable_notifications = True
        ascii_only, light = display or Display()
        colours = 0 if self.no_color else _COLOUR_COUNTS.get(self.console.color_system or "", 16)
        self._palettes = {dark: palette_for(dark, colours, ascii_only) for dark in (True, False)}
        self._own_filters: list[LineFilter] = [AsciiFilter()] if ascii_only else []
        if self.no_color:
            self._own_filters.append(NoColor())
        for palette in self._palettes.values():
            self.register_theme(_theme(palette))
        self._use_theme(dark=not light)
        self.writes = FileWrites(self._call_and_report)
        # Exceptions that are no fault of the user's, and that the app has outlived.
        self.faults: list[Exception] = []
        # Printed once the terminal is the shell's again.
        self.parting_lines: list[str] = []

    def debugger_for(self, run: Run, draft: Edited | None = None) -> Screen[Any]:
        """The main screen, which opens the screens that ask for it."""
        raise NotImplementedError

    def _use_theme(self, dark: bool) -> None:
        self.palette = self._palettes[dark]
        self.theme = "maze-dark" if dark else "maze-light"

    def get_line_filters(self) -> Sequence[LineFilter]:
        # Our colours are all given in full, so Textual's own filters would only cost time.
        return self._own_filters

    def cropped(self, lines: Sequence[Strip], crop: Region) -> list[Strip]:
        """For `render_lines`, without the borders and padding that Textual would look for."""
        blank, cropped = Strip.blank(crop.right, self.palette.style("text")), list[Strip]()
        for y in crop.line_range:
            line = lines[y] if y < len(lines) else blank
            line = line.crop_extend(crop.x, crop.right, self.palette.style("text"))
            for each in self._own_filters:
                line = line.apply_filter(each, Color(0, 0, 0))
            cropped.append(AcyclicStrip.of(line))
        return cropped

    def action_toggle_theme(self) -> None:
        self._use_theme(dark=not self.palette.dark)

    def ask(self, dialog: Screen[Any], then: Callable[[Any], object]) -> None:
        """`then` is called with the answer, unless the dialog is closed without one."""

        def answered(answer: Any) -> None:
            if answer is not None:
                with self.reporting():
                    then(answer)

        # The dialog freezes the screen behind it, which may still show work that has ended.
        if isinstance(self.screen, GuardedScreen):
            self.screen.draw_now()
        self.push_screen(dialog, answered)

    def report(self, error: Exception) -> None:
        """A failure becomes a note on the nearest screen that has notes."""
        if not isinstance(error, InputError | OSError):
            self.faults = [*self.faults[-9:], error]
        for screen in reversed(self.screen_stack):
            if hasattr(screen, "say"):
                screen.say(explain(error), "bold bad", seconds=0)
                break

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.report(error)

    def _call_and_report(self, function: Callable[[], object]) -> None:
        self.call_later(self.reporting()(function))


class GuardedScreen(Screen[Any]):
    """One failed handler does not end the app, and with it the run."""

    app: BaseApp

    backdrop: Sequence[Strip] = ()

    def render_lines(self, crop: Region) -> list[Strip]:
        return self.app.cropped(self.backdrop, crop)

    def draw_now(self) -> None:
        """For a screen that draws by frames."""

    def lines_on_show(self) -> list[Strip]:
        return self._compositor.render_strips()

    async def _dispatch_message(self, message: Message) -> None:
        # Textual has no public hook for this: it ends the app on any exception in a handler.
        with self.app.reporting():
            await super()._dispatch_message(message)


def _theme(palette: Palette) -> Theme:
    colour = palette.colour
    return Theme(
        "maze-dark" if palette.dark else "maze-light",
        primary=colour["accent"],
        accent=colour["warn"],
        error=colour["bad"],
        foreground=colour["text"],
        background=colour["paper"],
        surface=colour["paper"],
        panel=colour["bar"],
        dark=palette.dark,
        variables={
            "text-muted": colour["dim"],
            "scrollbar": colour["border"],
            "scrollbar-background": colour["bar"],
            "block-cursor-foreground": colour["paper"],
            "block-cursor-text-style": "bold" if palette.colours else "bold reverse underline",
            "input-cursor-text-style": "none" if palette.colours else "reverse",
        },
    )
