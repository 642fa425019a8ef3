"""Opening, reloading, making and editing the maze on the main screen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from maze_tui.base.jobs import as_job
from maze_tui.engine.algorithm import loaded
from maze_tui.history.run import Run
from maze_tui.history.saving import is_saved_run
from maze_tui.maze.draft import Edited, same_maze
from maze_tui.maze.formats.overrides import Overrides
from maze_tui.maze.formats.questions import QuestionError
from maze_tui.maze.grid import Maze
from maze_tui.session.debugger import Debugger
from maze_tui.session.file_watcher import FileWatcher
from maze_tui.session.launch_options import LaunchOptions
from maze_tui.ui import dialogs
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.keys import Controls, KeyGroup, key
from maze_tui.ui.panels.caption import introduction
from maze_tui.ui.recent import remember

INTRODUCTION_SECONDS = 6
MAZE_KEYS = KeyGroup(
    "Mazes and other screens",
    [
        key("o", "mazes.open", "Open a maze or a saved run"),
        key("L,f5", "mazes.reload", "Load the maze's file again, and your own algorithm's"),
        key("O", "mazes.reread", "Say what the symbols in the maze's file mean"),
        key("m", "mazes.make", "Make a random maze"),
        key("e", "edit", "Edit the maze, keeping what was learned"),
        key("I", "mazes.info", "Show the maze's rules and how it was read"),
        key("R", "race", "Race this learner against another"),
        key("p", "play", "Play the game"),
    ],
)


class Mazes(Controls):
    def __init__(self, screen: BaseScreen, debugger: Debugger, draft: Edited | None) -> None:
        self.screen, self.debugger, self.session = screen, debugger, debugger.session
        # The maze as the editor last left it, which knows what its file holds now.
        self.edited = draft
        # Whether an editor is waiting underneath for what has become of its draft.
        self.returns_draft = draft is not None
        self.files = FileWatcher()

    @property
    def unsaved(self) -> bool:
        return self.edited is not None and self.edited.unsaved

    def note_saved(self, mazes: list[Maze]) -> None:
        edited = self.edited
        if (
            edited
            and not self.returns_draft
            and any(same_maze(edited.maze, each) for each in mazes)
        ):
            self.edited = edited._replace(unsaved=False)

    def unless_edits_matter(self, then: Callable[[], object]) -> None:
        if self.unsaved:
            question = dialogs.Confirm("The edited maze is not saved.", "Go on and lose it")
            self.screen.app.ask(question, lambda _: then())
        else:
            then()

    def introduce(self, run: Run) -> None:
        self.files.forget()
        self.screen.say(introduction(run.maze, run.settings), seconds=INTRODUCTION_SECONDS)
        with self.screen.app.reporting():
            run.settings.method.require_code()

    def action_open(self) -> None:
        open_path = partial(self._open, options=self.debugger.options.for_another_maze())
        self.unless_edits_matter(lambda: self.screen.app.ask(dialogs.Open(), open_path))

    def action_reload(self) -> None:
        shown = self.session.frame.run
        code = shown.settings.method.path
        self.files.forget()
        if code and (self.edited or not shown.maze.path):
            # The maze on screen is in no file, and stays.
            job = as_job(lambda: {"algorithm": loaded(code)})
            self.screen.background.start(job, "loading", self.debugger.restart)
        elif path := shown.maze.path:
            self.unless_edits_matter(lambda: self._open(path, self.debugger.options))
        else:
            self.screen.say("This maze has no file.")

    def action_reread(self) -> None:
        maze = self.session.frame.run.maze
        if (path := maze.path) and maze.format != "toml":
            self.unless_edits_matter(lambda: self._open(path, self.debugger.options, ask=True))
        else:
            self.screen.say("This maze is not from a file of another format. Press e to edit it.")

    def _open(self, path: Path, options: LaunchOptions, ask: bool = False) -> None:
        """Whatever goes wrong, the run in progress stays."""

        def opening() -> Run | QuestionError:
            try:
                return options.open(path, ask)
            except QuestionError as error:
                return error

        def with_answer(answer: Overrides) -> None:
            self._open(path, replace(options, overrides=answer))

        def opened(result: Run | QuestionError) -> None:
            if isinstance(result, QuestionError):
                self.screen.app.ask(dialogs.dialog_for(result), with_answer)
            else:
                remember(path)
                saved_run = path if is_saved_run(path) else None
                self._start_afresh(result, replace(options, saved_run=saved_run))

        self.screen.background.start(as_job(opening), "opening", opened)

    def _start_afresh(self, run: Run, options: LaunchOptions) -> None:
        self.edited, self.returns_draft = None, False
        self.introduce(run)
        self.debugger.adopt(run, playing=True, options=options)

    def action_make(self) -> None:
        def make(recipe: Callable[[], Maze]) -> None:
            options = self.debugger.options.for_another_maze()
            job = as_job(lambda: options.run_on(recipe()))
            self.screen.background.start(
                job, "making", partial(self._start_afresh, options=options)
            )

        form = dialogs.generate_form(self.session.frame.run.maze)
        self.unless_edits_matter(lambda: self.screen.app.ask(form, make))

    def edit_in(self, editor_for: Callable[[Edited], BaseScreen]) -> None:
        frame = self.session.frame
        maze, was_playing = frame.run.maze, frame.status.playing

        def apply(edited: Edited) -> None:
            self.edited = edited
            self.files.forget()
            self.debugger.edit(edited.maze, was_playing)

        def edit(draft: Edited) -> None:
            self.screen.app.ask(editor_for(draft), apply)

        self.session.pause()
        if self.edited and not same_maze(self.edited.maze, maze):  # It was rewound or replaced.
            self.unless_edits_matter(partial(edit, Edited(maze, unsaved=False)))
        else:
            edit(self.edited or Edited(maze, unsaved=False))

    def action_info(self) -> None:
        run = self.session.frame.run
        self.screen.app.push_screen(dialogs.maze_facts(run.maze, run.settings, run.performance))
