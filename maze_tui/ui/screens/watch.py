"""The main screen: the debugger, with files and the way to the other screens."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.binding import BindingType

from maze_tui.base.jobs import Job
from maze_tui.engine.algorithm import loaded
from maze_tui.engine.settings import FIXED_AT_START
from maze_tui.history.breakpoints import Breakpoint
from maze_tui.history.run import Run
from maze_tui.history.searching import continuing
from maze_tui.maze.draft import Edited, same_maze
from maze_tui.maze.formats.alphabets import SymbolError
from maze_tui.maze.grid import Maze
from maze_tui.study.advice import changed_run, needs_restart
from maze_tui.ui import dialogs
from maze_tui.ui import look as looks
from maze_tui.ui.commands import command
from maze_tui.ui.driver import as_job
from maze_tui.ui.file_watcher import FileWatcher
from maze_tui.ui.keeping import ask_to_export, ask_to_save
from maze_tui.ui.panels.introduction import introduction
from maze_tui.ui.recent import remember
from maze_tui.ui.replaced_runs import Replaced, ReplacedRuns
from maze_tui.ui.screens.debugger import Debugger
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.wishes import Wishes


class WatchScreen(Debugger):
    ABOUT = (
        f"The agent {looks.AGENT} learns by trial and error to reach the goal {looks.GOAL} and "
        f"avoid walls and traps {looks.TRAP}. Q is its estimate of the reward that a move leads "
        "to. Arrows show each cell's best move, and colour its value. H is a heuristic that is "
        "added to Q when it chooses, and e is the trace through which earlier moves share in an "
        "update."
    )
    KEY_GROUP = "Mazes, files and other screens"
    BINDINGS: ClassVar[list[BindingType]] = [
        command("o", "open", "Open a maze or a saved run"),
        command("L,f5", "reload", "Load the maze's file again, and your own algorithm's"),
        command("U", "bring_back", "Undo a restart, or bring back another replaced run"),
        command("A", "take_advice", "Apply the advice for a run that is stuck"),
        command("m", "make", "Make a random maze"),
        command("e", "edit", "Edit the maze, keeping what was learned"),
        command("I", "info", "Show the maze's rules and how it was read"),
        command("ctrl+s,S", "save", "Save the run"),
        command("E", "export", "Export steps, Q-values or episodes as CSV"),
        command("R", "race", "Race two learners"),
        command("p", "play", "Play the game"),
    ]

    def __init__(
        self,
        run: Run,
        paused: bool = False,
        breakpoints: Sequence[Breakpoint] = (),
        wishes: Wishes | None = None,
        draft: Edited | None = None,
    ) -> None:
        """Given the editor's `draft`, this screen answers with what has become of it."""
        super().__init__(run)
        self.breakpoints, self.wishes = (
            list(breakpoints),
            wishes or Wishes(algorithm_file=run.settings.method.path).for_another_maze(),
        )
        # The maze as the editor last left it, which knows what its file holds now.
        self.edited, self._returns_draft = draft, draft is not None
        self.replaced = ReplacedRuns()
        self._begins_paused = paused
        self._files = FileWatcher(run)

    @property
    def unsaved(self) -> bool:
        return self.edited is not None and self.edited.unsaved

    def unsaved_work(self, crashed: bool) -> list[Maze | Run]:
        work: list[Maze | Run] = [self.edited.maze] if self.edited and self.unsaved else []
        with self.driver.held():
            return [*work, self.run] if crashed or self.run.timeline.events else work

    def leave(self) -> None:
        if self._returns_draft:
            self.dismiss(self.edited)
        else:
            self._unless_edits_matter(self.dismiss)

    def on_mount(self) -> None:
        self.call_after_refresh(self._begin, self._begins_paused)
        self._introduce()

    def _begin(self, paused: bool) -> None:
        remember(self.run.origin.maze.path)
        with self.acting():
            if not self.run.settings.method.hooks:
                return
            if self.run.navigator.earliest:
                self.travel(self._recovering)
            elif not paused:
                self.play()

    @staticmethod
    def _recovering(run: Run) -> Job[None]:
        yield from run.navigator.recovering()
        yield from run.navigator.recording()

    def _introduce(self) -> None:
        self.say(introduction(self.run), seconds=10)
        with self.app.reporting():
            self.run.settings.method.require_code()

    def hints(self) -> list[Hint]:
        if self.inside:
            walking = [
                ("n", "next phase", "step"),
                ("b", "previous", "step_back"),
                ("i", "leave", "inside"),
            ]
            return [
                *walking,
                ("u", "changes", "changes"),
                ("v", "view", "view(1)"),
                ("w", "why", "why"),
            ]
        here = [("w", "why", "why"), ("x", "break here", "break_here")] * bool(self.cursor)
        stops = [("]", "continue", "continue(True)")] * bool(self.breakpoints)
        return [
            *self.playback_hints(),
            *here,
            *stops,
            *(("a", "learner", "algorithm"), ("v", "view", "view(1)"), ("o", "open", "open")),
            *(("i", "inside", "inside"), ("R", "race", "race"), ("p", "play", "play")),
            *(("s", "settings", "settings"), ("e", "edit", "edit"), ("f", "flat out", "flat_out")),
            *(
                ("c", "chart", "chart"),
                ("r", "restart", "restart"),
                (":", "all", "app.command_palette"),
            ),
        ]

    def tick(self) -> None:
        super().tick()
        if news := self._files.news(self.run):
            self.say(news, seconds=0)

    def adopt(self, run: Run, playing: bool = True) -> None:
        """Show another run in place of this one, which U can bring back."""
        with self.acting():
            self.keep_replaced(self.run)
            self._show(run, playing)

    def keep_replaced(self, run: Run) -> None:
        self.replaced.keep(Replaced(run, self.wishes))

    def action_bring_back(self) -> None:
        if self.replaced:
            self.pause()
            run, self.wishes = self.replaced.swap(Replaced(self.run, self.wishes))
            self._show(run, playing=False)
            self.say(f"Back at step {run.steps:,} of the run that was replaced.", "text", 4)
        else:
            self.say("No run has been replaced.", seconds=3)

    def _show(self, run: Run, playing: bool) -> None:
        with self.acting():
            self.driver.cancel()
            if not same_maze(run.maze, self.run.maze):
                self.cursor, self.breakpoints = None, [b for b in self.breakpoints if not b.cell]
            self.run, self.inside, self.assessor.advice = run, None, None
            self._files = FileWatcher(run)
            self._begin(paused=not playing)

    def action_restart(self, options: dict[str, object] | None = None) -> None:
        run, playing = self.run, self.playing
        maze, settings = run.maze, run.settings.changed(options or {})
        self.prepare(
            lambda: Run(maze, settings, run.heuristic), lambda new: self.adopt(new, playing)
        )
        self.say(f"Restarted with seed {settings.seed}. U undoes that.", "text", 5)

    def change(self, options: dict[str, object]) -> None:
        self.wishes = replace(self.wishes, options={**self.wishes.options, **options})
        if options.keys() & FIXED_AT_START:
            self.action_restart(options)
        else:
            super().change(options)

    def action_take_advice(self) -> None:
        """Make the change and train for as long as the try was."""
        advice = self.assessor.advice
        if not advice or advice.change is None:
            self.say("There is no advice. It appears when the policy keeps failing.", seconds=4)
            return
        change = advice.change
        with self.acting():
            self.pause()
            if needs_restart(change):
                self.adopt(changed_run(self.run, change, afresh=True), playing=False)
            else:
                self.intervene(lambda: changed_run(self.run, change, afresh=False))
            self.assessor.advice, last = None, self.run.episodes + advice.episodes
            self.travel(lambda run: continuing(run, [], last), "training")

    def _unless_edits_matter(self, then: Callable[[], object]) -> None:
        if self.unsaved:
            self.ask(
                dialogs.Confirm("The edited maze is not saved.", "Go on and lose it"),
                lambda _: then(),
            )
        else:
            then()

    def action_open(self) -> None:
        fresh = self.wishes.for_another_maze()
        self._unless_edits_matter(
            lambda: self.ask(dialogs.Open(), lambda path: self._open(path, fresh))
        )

    def action_reload(self) -> None:
        maze, settings, wishes = self.run.maze, self.run.settings, self.wishes
        self._files = FileWatcher(self.run)
        if settings.method.path and (self.edited or not maze.path):
            # The maze on screen is in no file, and stays.
            def restarted() -> Run:
                code = loaded(settings.method.path)
                return Run(maze, settings.changed({"algorithm": code}), self.run.heuristic)

            self.errand.start(as_job(restarted), "loading", self._reloaded)
        elif path := maze.path:
            self._unless_edits_matter(lambda: self._open(path, wishes))
        else:
            self.say("This maze has no file.")

    def _reloaded(self, run: Run) -> None:
        self.adopt(run)
        self._introduce()

    def _open(self, path: Path, wishes: Wishes) -> None:
        """Whatever goes wrong, the run in progress stays."""

        def opening() -> Run | SymbolError:
            try:
                return wishes.open(path)
            except SymbolError as error:
                return error

        def with_legend(legend: dict[str, str]) -> None:
            self._open(path, replace(wishes, overrides=wishes.overrides._replace(legend=legend)))

        def opened(result: Run | SymbolError) -> None:
            if isinstance(result, SymbolError):
                self.ask(dialogs.legend_form(result), with_legend)
            else:
                remember(path)
                self._start_afresh(result, wishes)

        self.errand.start(as_job(opening), "opening", opened)

    def _start_afresh(self, run: Run, wishes: Wishes) -> None:
        self.adopt(run)
        self.wishes, self.edited, self._returns_draft = wishes, None, False
        self._introduce()

    def action_make(self) -> None:
        def make(recipe: Callable[[], Maze]) -> None:
            wishes = self.wishes.for_another_maze()
            job = as_job(lambda: wishes.run_on(recipe()))
            self.errand.start(job, "making", lambda run: self._start_afresh(run, wishes))

        self._unless_edits_matter(lambda: self.ask(dialogs.generate_form(self.run.maze), make))

    def action_edit(self) -> None:
        from maze_tui.ui.screens.editor import EditorScreen

        was_playing = self.playing

        def apply(edited: Edited) -> None:
            self.edited, self._files = edited, FileWatcher(self.run)
            if edited.maze.cells.shape != self.run.maze.cells.shape:
                self.adopt(self.wishes.run_on(edited.maze), was_playing)
                self.say("The maze has a new size, so learning starts again.")
            elif not same_maze(edited.maze, self.run.maze):
                self.intervene(lambda: self.run.edit(edited.maze), " The agent keeps what it knew.")
            if was_playing:
                self.play()

        def edit(draft: Edited) -> None:
            self.ask(EditorScreen(draft.maze, in_training=True, unsaved=draft.unsaved), apply)

        self.pause()
        draft = self.edited or Edited(self.run.maze, unsaved=False)
        if not same_maze(draft.maze, self.run.maze):  # The run has been rewound or replaced.
            self._unless_edits_matter(partial(edit, Edited(self.run.maze, unsaved=False)))
        else:
            edit(draft)

    def action_info(self) -> None:
        self.app.push_screen(dialogs.maze_facts(self.run, self.assessor.performance))

    def action_save(self) -> None:
        self.pause()
        run, edited = self.run, self.edited

        def saved() -> None:
            mazes = [run.origin.maze, *(each.maze for each in run.timeline.events if each.maze)]
            if edited is self.edited and edited and not self._returns_draft:
                held = any(same_maze(edited.maze, maze) for maze in mazes)
                self.edited = edited._replace(unsaved=edited.unsaved and not held)

        ask_to_save(self, run, saved)

    def action_export(self) -> None:
        self.pause()
        ask_to_export(self, self.run)

    def action_race(self) -> None:
        from maze_tui.ui.screens.race import RaceScreen

        self.pause()
        self.prepare(
            lambda: RaceScreen.runs_for(self.run),
            lambda runs: self.app.push_screen(RaceScreen(runs)),
        )

    def action_play(self) -> None:
        from maze_tui.ui.screens.menu import MenuScreen

        self.app.push_screen(MenuScreen(self.run.maze))
