"""Starting the app on one screen or another."""

import gc
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from signal import SIGINT
from threading import Event, Thread
from typing import TYPE_CHECKING, Any

from textual import constants
from textual.screen import Screen

from maze_tui.base.errors import InputError, explain
from maze_tui.base.process import (
    OBJECTS_BETWEEN_COLLECTIONS,
    for_terminal,
    interrupt,
    is_terminal,
    on_stop_signal,
)
from maze_tui.base.text import printable
from maze_tui.base.windows import WINDOWS
from maze_tui.history.moments import Moment
from maze_tui.history.run import Run
from maze_tui.maze.formats.overrides import Overrides
from maze_tui.maze.formats.questions import QuestionError
from maze_tui.maze.grid import Maze
from maze_tui.session.launch_options import LaunchOptions
from maze_tui.ui.app import MazeApp
from maze_tui.ui.base_app import Display as Display
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.rescue import rescue
from maze_tui.ui.screens.watch import WatchScreen
from maze_tui.views.catalogue import View

if TYPE_CHECKING:
    from maze_tui.game.campaign import Course
    from maze_tui.game.duel import Duel
    from maze_tui.game.level import Level

# The engine's thread needs the interpreter only for moments, and should not wait long for it.
SWITCH_SECONDS = 0.0005
WATCH_SECONDS = 0.1
# Where Textual draws: the descriptor, and its stream in `sys`.
SCREEN, SCREEN_STREAM = (1, "__stdout__") if WINDOWS else (2, "__stderr__")


def has_terminal() -> bool:
    # `textual serve` names a driver of its own, which talks to a browser through pipes.
    return bool(constants.DRIVER) or (is_terminal(0) and is_terminal(SCREEN))


def watch_run(
    run: Run,
    paused: bool = False,
    display: Display | None = None,
    options: LaunchOptions | None = None,
    at: Moment | None = None,
) -> Run:
    screen = WatchScreen(run, paused or run.steps > 0, options, at)
    _run(lambda: screen, display)
    screen.session.close(wait=True)
    return screen.debugger.bookmarked()


def race(
    runs: Sequence[Run],
    display: Display,
    options: LaunchOptions,
    view: View,
    at: Sequence[Moment],
    last_episode: int | None,
    paused: bool,
) -> None:
    from maze_tui.ui.screens.race import RaceScreen

    _run(lambda: RaceScreen(runs, options, view, at, last_episode, paused), display)


def edit_maze(maze: Maze, display: Display) -> None:
    from maze_tui.ui.screens.editor import EditorScreen

    _run(lambda: EditorScreen(maze), display)


def play(what: Level | Duel | Course | None, display: Display) -> None:
    """A course appears in the menu."""
    from maze_tui.game.duel import Duel
    from maze_tui.game.level import Level
    from maze_tui.ui.screens.duel import DuelScreen
    from maze_tui.ui.screens.levels import level_screen
    from maze_tui.ui.screens.title import TitleScreen

    def first_screen() -> BaseScreen:
        if isinstance(what, Level):
            return level_screen(what)
        return DuelScreen(what) if isinstance(what, Duel) else TitleScreen(folder=what)

    _run(first_screen, display)


def asking[T](
    question: QuestionError, answered: Callable[[Overrides], T], display: Display | None = None
) -> T:
    """Asks until the file opens. With no terminal or no answer, the question is raised."""
    from maze_tui.ui.dialogs.questions import dialog_for

    answer = _run(lambda: dialog_for(question), display) if has_terminal() else None
    if answer is None:
        raise question
    try:
        return answered(answer)
    except QuestionError as further:
        return asking(further, answered, display)


def _run(first_screen: Callable[[], Screen[Any]], display: Display | None) -> Any:
    if not has_terminal():
        raise InputError(
            "the app needs a terminal. Without one, use train, show, solve or compare."
        )
    with _screen_prepared():
        app = MazeApp(first_screen, display)
        with _sharing_the_process(app):
            result = app.run()
    _settle(app)
    if app.stopped_by_signal:
        raise KeyboardInterrupt
    if app.return_code:
        raise SystemExit(app.return_code)
    return result


@contextmanager
def _screen_prepared() -> Iterator[None]:
    """Textual counts the colours as the app is made, and waits for ever after a failed write."""
    usual = getattr(sys, SCREEN_STREAM)
    setattr(sys, SCREEN_STREAM, usual and for_terminal(usual))
    try:
        yield
    finally:
        setattr(sys, SCREEN_STREAM, usual)


@contextmanager
def _sharing_the_process(app: MazeApp) -> Iterator[None]:
    """Short turns for threads, and an orderly end on a signal or when the terminal has gone."""
    usual_interval, ended, signalled = sys.getswitchinterval(), Event(), Event()

    def watch() -> None:
        while not ended.wait(WATCH_SECONDS):
            if signalled.is_set() or not has_terminal():
                with suppress(RuntimeError):  # The app has not begun yet, or has ended.
                    app.call_from_thread(app.stop_without_asking)

    sys.setswitchinterval(SWITCH_SECONDS)
    usual_thresholds = gc.get_threshold()
    # The middle generation is collected while it is small, or its pause would be felt.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS, 1, 60)
    Thread(target=watch, daemon=True).start()
    try:
        with on_stop_signal(lambda _: signalled.set()):
            yield
    finally:
        ended.set()
        sys.setswitchinterval(usual_interval)
        gc.set_threshold(*usual_thresholds)


def _settle(app: MazeApp) -> None:
    """Finish the files that are being written, and keep what an abrupt end would lose."""
    # A closing terminal signals twice. Only Ctrl+C gives up on the files.
    with on_stop_signal(lambda received: interrupt(received) if received == SIGINT else None):
        work = [
            each
            for screen in app.last_screens
            if isinstance(screen, BaseScreen)
            for each in screen.unsaved_work(crashed=bool(app.return_code))
        ]
        said = [*rescue(work), *map(explain, app.writes.wait())]
    for line in dict.fromkeys(app.parting_lines):
        print(printable(line))
    for sentence in said:
        print(f"maze-tui: {printable(sentence)}", file=sys.stderr)
