"""Starting the app on one screen or another."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from textual.screen import Screen

from maze_tui.base.errors import InputError
from maze_tui.learning.breakpoints import Breakpoint
from maze_tui.learning.run import Run
from maze_tui.maze.formats.alphabets import SymbolError
from maze_tui.maze.grid import Maze
from maze_tui.ui.app import Display as Display
from maze_tui.ui.app import MazeApp
from maze_tui.ui.screens.watch import WatchScreen
from maze_tui.ui.wishes import Wishes as Wishes

if TYPE_CHECKING:
    from maze_tui.game.level import Level
    from maze_tui.game.match import Match

# The engine's thread needs the interpreter only for moments, and should not wait long for it.
SWITCH_SECONDS = 0.0005


def has_terminal() -> bool:
    return os.isatty(0) and os.isatty(2)


def watch_run(
    run: Run,
    paused: bool = False,
    display: Display | None = None,
    breakpoints: Sequence[Breakpoint] = (),
    wishes: Wishes | None = None,
) -> Run:
    screen = WatchScreen(run, paused or run.steps > 0, breakpoints, wishes)
    _run(lambda: screen, display)
    with screen.driver.held(), screen.errand.held():  # Waits for a save that is under way.
        return screen.run


def edit_maze(maze: Maze, display: Display) -> None:
    from maze_tui.ui.screens.editor import EditorScreen

    _run(lambda: EditorScreen(maze), display)


def play(what: "Level | Match | None", display: Display) -> None:
    from maze_tui.ui.screens.menu import screen_for

    _run(lambda: screen_for(what), display)


def ask_for_legend(error: SymbolError, display: Display) -> dict[str, str] | None:
    from maze_tui.ui.dialogs.legend import LegendScreen

    legend: dict[str, str] | None = _run(lambda: LegendScreen(error), display)
    return legend


def _run(first_screen: Callable[[], Screen[Any]], display: Display | None) -> Any:
    if not has_terminal():
        raise InputError(
            "the app needs a terminal. Without one, use train, show, solve or compare."
        )
    app, usual = MazeApp(first_screen, display), sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        result = app.run()
    finally:
        sys.setswitchinterval(usual)
    if app.return_code:
        raise SystemExit(app.return_code)
    return result
