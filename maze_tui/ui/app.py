"""The app: its themes, its command palette and the engine's warm-up."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, ClassVar, NamedTuple

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.command import CommandList, CommandPalette
from textual.filter import LineFilter, NoColor
from textual.screen import Screen
from textual.theme import Theme

from maze_tui.base.errors import InputError, explain
from maze_tui.base.jit import Kernel
from maze_tui.ui import dialogs
from maze_tui.ui.ascii import AsciiFilter
from maze_tui.ui.commands import commands_of
from maze_tui.ui.file_writes import FileWrites
from maze_tui.ui.look import Look, look_for
from maze_tui.ui.warm_up import warm_up

_COLOUR_COUNTS = {"truecolor": 2**24, "256": 256}
# The first frames get the processor to themselves.
WARM_UP_DELAY = 0.25


class Display(NamedTuple):
    ascii_only: bool = False
    light: bool = False


class MazeApp(App[Any]):
    TITLE = "maze-tui"
    CSS_PATH = "styles.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("ctrl+z", "suspend_process", priority=True),
    ]

    def __init__(
        self, first_screen: Callable[[], Screen[Any]], display: Display | None = None
    ) -> None:
        super().__init__()
        self._first_screen = first_screen
        ascii_only, light = display or Display()
        colours = 0 if self.no_color else _COLOUR_COUNTS.get(self.console.color_system or "", 16)
        self._looks = {dark: look_for(dark, colours, ascii_only) for dark in (True, False)}
        self._own_filters = [AsciiFilter()] * ascii_only + [NoColor()] * self.no_color
        for look in self._looks.values():
            self.register_theme(_theme(look))
        self.theme = "maze-light" if light else "maze-dark"
        self.warming: threading.Thread | None = None
        self.writes = FileWrites()
        # Exceptions that are no fault of the user's, and that the app has outlived.
        self.faults: list[Exception] = []
        self.stopped_by_signal = False
        # The screens that were open when the app was told to end.
        self.last_screens: list[Screen[Any]] = []

    @property
    def look(self) -> Look:
        return self._looks[self.theme != "maze-light"]

    def get_line_filters(self) -> Sequence[LineFilter]:
        # Our colours are all given in full, so Textual's own filters would only cost time.
        return self._own_filters

    def on_mount(self) -> None:
        self.push_screen(self._first_screen())
        Kernel.in_background = True
        self.set_timer(WARM_UP_DELAY, self._warm_up)

    def _warm_up(self) -> None:
        self.warming = threading.Thread(target=warm_up, daemon=True)
        self.warming.start()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """A failure becomes a note on the nearest screen that has notes."""
        try:
            yield
        except Exception as error:
            if not isinstance(error, InputError | OSError):
                self.faults = [*self.faults[-9:], error]
            for screen in reversed(self.screen_stack):
                if hasattr(screen, "say"):
                    screen.say(explain(error), "bold bad", seconds=0)
                    break

    async def run_action(self, *args: Any, **kwargs: Any) -> bool:
        with self.reporting():
            return await super().run_action(*args, **kwargs)
        return True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # In the editor, ctrl+z undoes.
        return action != "suspend_process" or not hasattr(self.screen, "action_undo")

    def action_command_palette(self) -> None:
        if not CommandPalette.is_open(self):
            self.push_screen(Palette(id="--command-palette"))

    def stop_without_asking(self) -> None:
        if not self.stopped_by_signal:
            self.stopped_by_signal, self.last_screens = True, list(self.screen_stack)
            self.exit()

    def _handle_exception(self, error: Exception) -> None:
        self.last_screens = self.last_screens or list(self.screen_stack)
        super()._handle_exception(error)

    def on_unmount(self) -> None:
        Kernel.in_background = False

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for binding in (each for _, group in commands_of(screen) for each in group):
            if "arrows" not in (binding.key_display or ""):
                run = partial(screen.run_action, binding.action)
                yield SystemCommand(binding.description, f"key: {binding.key_display}", run)

    def action_toggle_theme(self) -> None:
        self.theme = "maze-light" if self.look.dark else "maze-dark"

    async def action_quit(self) -> None:
        """At once, unless that would lose a maze. Asked twice, at once even so."""
        asking = self.screen.id == "quit"
        if asking or not any(getattr(screen, "unsaved", False) for screen in self.screen_stack):
            self.exit()
        else:
            question = dialogs.Confirm(
                "The edited maze is not saved.", "Quit and lose it", id="quit"
            )
            self.push_screen(question, lambda sure: self.exit() if sure else None)


class Palette(CommandPalette):
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # Textual's list fails on a page key until its lines have been laid out.
        commands = self.query_one(CommandList)
        return action != "command_list" or commands.virtual_size.height >= commands.option_count > 0


def _theme(look: Look) -> Theme:
    colour = look.colour
    return Theme(
        "maze-dark" if look.dark else "maze-light",
        primary=colour["accent"],
        accent=colour["warn"],
        error=colour["bad"],
        foreground=colour["text"],
        background=colour["paper"],
        surface=colour["paper"],
        panel=colour["bar"],
        dark=look.dark,
        variables={
            "text-muted": colour["dim"],
            "scrollbar": colour["border"],
            "scrollbar-background": colour["bar"],
            "block-cursor-foreground": colour["paper"],
            "block-cursor-text-style": "bold" if look.colours else "bold reverse underline",
            "input-cursor-text-style": "none" if look.colours else "reverse",
        },
    )
