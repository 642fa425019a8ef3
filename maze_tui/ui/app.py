"""The app: its first screen, its command palette, and how it ends."""

import threading
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from typing import Any, ClassVar

from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.command import CommandList, CommandPalette
from textual.screen import Screen

from maze_tui.base.jit import Kernel
from maze_tui.history.run import Run
from maze_tui.maze.bundled import bundled_by_topic
from maze_tui.maze.draft import Edited
from maze_tui.ui import dialogs
from maze_tui.ui.base_app import BaseApp, Display
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.screens.watch import WatchScreen

# These are imported in the background, once the first frames have been drawn.
LATER_MODULES = (
    "dialogs.choose",
    "dialogs.forms",
    "dialogs.open",
    "dialogs.text",
    "dialogs.why",
    "screens.title",
    "screens.race",
    "screens.editor",
)
IMPORTING_DELAY = 0.2


class MazeApp(BaseApp):
    TITLE = "maze-tui"
    CSS_PATH = "styles.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("ctrl+z", "suspend_process", priority=True),
    ]

    def __init__(
        self, first_screen: Callable[[], Screen[Any]], display: Display | None = None
    ) -> None:
        super().__init__(display)
        self._first_screen = first_screen
        self.stopped_by_signal = False
        # The screens that were open when the app was told to end.
        self.last_screens: list[Screen[Any]] = []

    def debugger_for(self, run: Run, draft: Edited | None = None) -> Screen[Any]:
        return WatchScreen(run, paused=draft is None, draft=draft, from_a_game=draft is None)

    def on_mount(self) -> None:
        Kernel.in_background = True
        first = self._first_screen()
        # A dialog that stands alone ends the app with its answer.
        self.push_screen(first, self.exit if first.is_modal else None)
        importing = threading.Thread(target=_import_later_modules, daemon=True)
        self.set_timer(IMPORTING_DELAY, importing.start)

    def on_unmount(self) -> None:
        Kernel.in_background = False

    async def run_action(
        self, action: Any, default_namespace: Any = None, namespaces: Any = None
    ) -> bool:
        """An action such as `playback.step` goes to the screen's controls of that name."""
        controls = getattr(default_namespace, "controls", None)
        with self.reporting():
            return await super().run_action(action, default_namespace, namespaces or controls)
        return True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # In the editor, ctrl+z undoes.
        return action != "suspend_process" or not hasattr(self.screen, "action_undo")

    def action_command_palette(self) -> None:
        if not CommandPalette.is_open(self):
            self.push_screen(ActionFinder(id="--command-palette"))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for group in screen.KEY_GROUPS if isinstance(screen, BaseScreen) else ():
            for binding in group.listed:
                if "arrows" not in (binding.key_display or ""):
                    run = partial(screen.run_action, binding.action)
                    yield SystemCommand(binding.description, f"key: {binding.key_display}", run)

    def stop_without_asking(self) -> None:
        if not self.stopped_by_signal:
            self.stopped_by_signal, self.last_screens = True, list(self.screen_stack)
            self.exit()

    def _handle_exception(self, error: Exception) -> None:
        self.last_screens = self.last_screens or list(self.screen_stack)
        super()._handle_exception(error)

    async def action_quit(self) -> None:
        """At once, unless that would lose a maze. Asked twice, at once even so."""
        unsaved = any(isinstance(each, BaseScreen) and each.unsaved for each in self.screen_stack)
        if unsaved and self.screen.id != "quit":
            question = dialogs.Confirm("The edited maze is not saved.", "Quit and lose it", "quit")
            self.ask(question, lambda _: self.exit())
        else:
            self.exit()


class ActionFinder(CommandPalette):
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # Textual's list fails on a page key until its lines have been laid out.
        commands = self.query_one(CommandList)
        return action != "command_list" or commands.virtual_size.height >= commands.option_count > 0


def _import_later_modules() -> None:
    for name in LATER_MODULES:
        import_module(f"maze_tui.ui.{name}")
    import_module("maze_tui.game.campaign").campaign()
    bundled_by_topic()
