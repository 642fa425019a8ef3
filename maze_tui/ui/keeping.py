"""Saving and exporting the run that is on screen."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from maze_tui.base.jobs import Job
from maze_tui.learning import export
from maze_tui.learning.run import Run
from maze_tui.learning.saving import arrays_of, write_arrays
from maze_tui.maze.library import file_stem
from maze_tui.ui import dialogs
from maze_tui.ui.driver import as_job
from maze_tui.ui.recent import remember
from maze_tui.ui.screens.debugger import LISTED_STEPS
from maze_tui.ui.screens.framed import Framed

EXPORTS = [
    (f"The last {LISTED_STEPS} steps, as l lists them", "steps"),
    ("The Q-table, with H", "q"),
    ("The episode results", "episodes"),
]


def ask_to_save(screen: Framed, run: Run, on_saved: Callable[[], object]) -> None:
    def saved(path: Path) -> None:
        remember(path)
        screen.say(f"Saved {path}.", "good")
        on_saved()

    def save(path: Path) -> None:
        job = as_job(partial(write_arrays, path, arrays_of(run)))
        screen.errand.start(job, "saving", lambda _: saved(path))

    dialogs.ask_for_file(screen, "Save the run", f"{file_stem(run.maze)}.npz", (".npz",), save)


def ask_to_export(screen: Framed, run: Run) -> None:
    def write(what: str, path: Path) -> None:
        job = _writing(run, what, path)
        screen.work(job, "exporting", lambda _: screen.say(f"Wrote {path}.", "good"))

    def choose_file(what: str) -> None:
        suggestion = f"{file_stem(run.maze)}-{what}.csv"
        dialogs.ask_for_file(screen, "Export", suggestion, (".csv",), partial(write, what))

    screen.ask(dialogs.Choose("Export as CSV", EXPORTS), choose_file)


def _writing(run: Run, what: str, path: Path) -> Job[None]:
    if what == "steps":
        rows = yield from run.listing(LISTED_STEPS)
        yield from export.writing_steps(path, [(1.0, rows)], run.maze.cols)
    elif what == "q":
        yield from export.writing_q(path, run.maze, run.q, run.h)
    else:
        yield from export.writing_episodes(path, run)
