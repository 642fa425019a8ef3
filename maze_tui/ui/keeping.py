"""Saving and exporting the run that is on screen."""

from collections.abc import Callable
from copy import copy
from functools import partial
from pathlib import Path

from maze_tui.base.jobs import Job
from maze_tui.history import export
from maze_tui.history.run import Run
from maze_tui.history.saving import SAVED_RUN, writer_of
from maze_tui.history.searching import listing
from maze_tui.maze.library import file_stem
from maze_tui.ui import dialogs
from maze_tui.ui.driver import as_job
from maze_tui.ui.recent import remember
from maze_tui.ui.screens.debugger import LISTED_STEPS
from maze_tui.ui.screens.framed import Framed

EXPORTS = {
    "steps": (f"The last {LISTED_STEPS} steps, as l lists them", export.STEP_LOG),
    "q": ("The Q-table, with H", export.Q_TABLE),
    "episodes": ("The episode results", export.EPISODE_TABLE),
}


def ask_to_save(screen: Framed, run: Run, on_saved: Callable[[], object]) -> None:
    def saved(path: Path) -> None:
        remember(path)
        screen.say(f"Saved {path}.", "good")
        on_saved()

    def save(path: Path) -> None:
        screen.app.writes.start(as_job(writer_of(run, path)), "saving", partial(saved, path))

    dialogs.ask_for_file(screen, "Save the run", f"{file_stem(run.maze)}.npz", SAVED_RUN, save)


def ask_to_export(screen: Framed, run: Run) -> None:
    def write(what: str, path: Path) -> None:
        # A copy stays at this step, whatever keys are pressed meanwhile.
        job = _writing(copy(run), what, path)
        screen.app.writes.start(job, "exporting", partial(screen.say, f"Wrote {path}.", "good"))

    def choose_file(what: str) -> None:
        suggestion = f"{file_stem(run.maze)}-{what}.csv"
        dialogs.ask_for_file(screen, "Export", suggestion, EXPORTS[what][1], partial(write, what))

    choices = [(label, what) for what, (label, _) in EXPORTS.items()]
    screen.ask(dialogs.Choose("Export as CSV", choices), choose_file)


def _writing(run: Run, what: str, path: Path) -> Job[None]:
    if what == "steps":
        rows = yield from listing(run, LISTED_STEPS)
        yield from export.writing_steps(path, [(1.0, rows)], run.maze.cols)
    elif what == "q":
        yield from export.writing_q(path, run.maze, run.q, run.h)
    else:
        yield from export.writing_episodes(path, run)
