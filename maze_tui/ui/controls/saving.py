"""Taking a run away: as a saved run, as tables, as a worked example or as a command."""

from collections.abc import Callable
from concurrent.futures import Future
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path

from maze_tui.base.files import write_text
from maze_tui.base.jobs import Job, as_job
from maze_tui.base.text import printable
from maze_tui.history import export
from maze_tui.history.run import Run
from maze_tui.history.saving import SAVED_RUN, writer_of
from maze_tui.history.searching import listing
from maze_tui.maze.grid import Maze
from maze_tui.maze.library import file_stem
from maze_tui.session.command_line import command_for
from maze_tui.session.debugger import LISTED_STEPS, Debugger
from maze_tui.session.frame import RunFrame
from maze_tui.ui import dialogs
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.keys import Controls, KeyGroup, key
from maze_tui.ui.lines import bold, dim
from maze_tui.ui.recent import remember
from maze_tui.ui.worked_example import WORKED_EXAMPLE, worked_example

EXPORTS = {
    "steps": (f"The last {LISTED_STEPS} steps, as l lists them", export.STEP_LOG),
    "q": ("The Q-table, with H, the policy and V", export.Q_TABLE),
    "episodes": ("The episode results", export.EPISODE_TABLE),
}
SAVING_KEYS = KeyGroup(
    "Taking it away",
    [
        key("ctrl+s,S", "saving.save", "Save the run"),
        key("y", "saving.command", "Copy the command that opens this moment again"),
        key("W", "saving.worked_example", "Save this update as a worked example in Markdown"),
        key("E", "saving.export", "Export steps, Q-values or episodes as CSV"),
    ],
)


class Saving(Controls):
    def __init__(
        self, screen: BaseScreen, debugger: Debugger, on_saved: Callable[[list[Maze]], object]
    ) -> None:
        """`on_saved` is told of the mazes that a saved run holds."""
        self.screen, self.debugger, self.session = screen, debugger, debugger.session
        self._on_saved = on_saved

    @property
    def _stem(self) -> str:
        return file_stem(self.session.frame.run.maze)

    def action_save(self) -> None:
        self._ask_to_save("Save the run", lambda: None)

    def _ask_to_save(self, heading: str, then: Callable[[], object]) -> None:
        def prepare(path: Path) -> tuple[Callable[[], None], list[Maze]]:
            run = self.debugger.bookmarked()
            self.debugger.options = replace(self.debugger.options, saved_run=path)
            edits = [event.maze for event in run.timeline.events if event.maze]
            return writer_of(run, path), [run.origin.maze, *edits]

        def save(path: Path) -> None:
            def saved() -> None:
                remember(path)
                self.screen.say(f"Saved {path}.", "good")
                self._on_saved(prepared.result()[1])
                then()

            prepared = self.session.submit(partial(prepare, path))
            self.screen.app.writes.start(as_job(lambda: prepared.result()[0]()), "saving", saved)

        self.session.pause()
        dialogs.ask_for_file(self.screen.app, heading, f"{self._stem}.npz", SAVED_RUN, save)

    def _command(self) -> str | None:
        return command_for(self.session.runs, self.debugger.options, self.session.focus)

    def action_command(self, may_save: bool = True) -> None:
        def found(command: str | None) -> None:
            if command:
                offer_command(self.screen, command)
            elif may_save:
                heading = "Options alone cannot repeat this run, so save it"
                self._ask_to_save(heading, partial(self.action_command, may_save=False))

        self.session.pause()
        self.session.read(self._command, found)

    def action_worked_example(self) -> None:
        def choose_file(found: tuple[RunFrame, str | None]) -> None:
            run, command = found
            if not (step := run.step):
                self.screen.say("No step has been taken yet.")
                return
            text, name = worked_example(run, step, command), f"{self._stem}-step-{step.step}.md"

            def write(path: Path) -> None:
                self._write(as_job(partial(write_text, path, text, WORKED_EXAMPLE)), path)

            dialogs.ask_for_file(self.screen.app, "Save this update", name, WORKED_EXAMPLE, write)

        self.session.pause()
        self.session.read(lambda: (self.session.frame_now().run, self._command()), choose_file)

    def action_export(self) -> None:
        def write(what: str, path: Path) -> None:
            # A copy stays at this step, whatever keys are pressed meanwhile.
            run = self.session.submit(lambda: copy(self.debugger.run))
            self._write(_exporting(run, what, path), path)

        def choose_file(what: str) -> None:
            name, kind = f"{self._stem}-{what}.csv", EXPORTS[what][1]
            dialogs.ask_for_file(self.screen.app, "Export", name, kind, partial(write, what))

        self.session.pause()
        choices = [(label, what) for what, (label, _) in EXPORTS.items()]
        self.screen.app.ask(dialogs.Choose("Export as CSV", choices), choose_file)

    def _write(self, job: Job[None], path: Path) -> None:
        done = partial(self.screen.say, f"Wrote {path}.", "good")
        self.screen.app.writes.start(job, "writing", done)


def offer_command(screen: BaseScreen, command: str) -> None:
    """Not every terminal lets a program copy, so it is also shown, and printed at the end."""
    screen.app.copy_to_clipboard(command)
    screen.app.parting_lines.append(command)
    screen.say([dim("Copied, and printed when you quit: "), bold(printable(command))], seconds=15)


def _exporting(copied: Future[Run], what: str, path: Path) -> Job[None]:
    run = copied.result()
    if what == "steps":
        rows = yield from listing(run, LISTED_STEPS)
        yield from export.writing_steps(path, [(1.0, rows)], run.maze.cols)
    elif what == "q":
        yield from export.writing_q(path, run)
    else:
        yield from export.writing_episodes(path, run)
