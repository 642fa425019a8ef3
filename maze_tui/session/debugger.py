"""Commands that search one run's past, change its course, or put another run in its place."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import replace
from functools import partial

from maze_tui.base.arrays import Records
from maze_tui.base.jobs import Job
from maze_tui.base.text import counted
from maze_tui.history.bookmark import Bookmark
from maze_tui.history.breakpoints import Breakpoint
from maze_tui.history.moments import Moment
from maze_tui.history.run import Run
from maze_tui.history.searching import continuing, listing, reversing
from maze_tui.history.why import ValueHistory, tracing
from maze_tui.maze.draft import same_maze
from maze_tui.maze.grid import ACTIONS, Maze
from maze_tui.session.launch_options import LaunchOptions
from maze_tui.session.observer import inspected_cell
from maze_tui.session.pace import Pace
from maze_tui.session.replaced_runs import Replaced, ReplacedRuns
from maze_tui.session.session import Session, command
from maze_tui.study.advice import changed_run, needs_restart
from maze_tui.views.catalogue import VIEW_NAMES, view_named
from maze_tui.views.reader import RunReader

LISTED_STEPS = 300


class Debugger:
    def __init__(self, session: Session, options: LaunchOptions) -> None:
        self.session, self.worker, self.options = session, session.worker, options
        self._replaced, session.gives_advice = ReplacedRuns(), True
        self._restore(self.run.bookmark)
        session.publisher.frame = session.frame_now()

    @property
    def run(self) -> Run:
        return self.session.runs[0]

    def bookmarked(self) -> Run:
        """The run, ready to be saved with how it is being looked at."""
        focus = self.session.focus
        self.run.bookmark = Bookmark(focus.view.name, focus.cursor, tuple(focus.breakpoints))
        return self.run

    def all_runs(self) -> list[Run]:
        """The one on screen, and then those that can be brought back."""
        return [self.bookmarked(), *self._replaced.runs]

    def _restore(self, bookmark: Bookmark) -> None:
        if bookmark != Bookmark():
            # A later release may have saved a view that this one lacks.
            if bookmark.view in VIEW_NAMES:
                self.session.show_view(view_named(bookmark.view))
            self.session.put_cursor(bookmark.cursor)
            self.session.focus = self.session.focus._replace(breakpoints=bookmark.breakpoints)

    @command
    def begin(self, playing: bool, at: Moment | None = None) -> None:
        """A loaded run first replays its past."""
        navigator = self.run.navigator
        if not self.run.settings.method.has_code:
            return
        if at:
            self.session.travel(
                [at.seeking(self.run), navigator.recovering(), navigator.recording()]
            )
        elif navigator.earliest:
            self.session.travel([navigator.recovering(), navigator.recording()])
        elif playing:
            self.session.play()

    @command
    def toggle_inside(self) -> None:
        if self.session.focus.inside:
            self.session.leave_step()
        else:
            self.session.pause()
            self.session.pace.skip_opening()
            self.session.enter_step(0)

    @command
    def ask_why(self, then: Callable[[ValueHistory], object]) -> None:
        self.session.pause()
        run, focus = self.run, self.session.focus
        cell = focus.cursor or inspected_cell(RunReader(run, focus.inside))
        if not run.maze.standable[cell]:
            self.session.say("No move is made from this cell, so it has no values.")
            return

        def explaining() -> Job[ValueHistory]:
            yield from run.navigator.recovering()
            return (yield from tracing(run.navigator.second_learner(), cell, run.steps))

        self._look_back(explaining(), "tracing", then)

    @command
    def list_steps(self, then: Callable[[Records], object]) -> None:
        self.session.pause()
        self._look_back(listing(self.run, LISTED_STEPS), "replaying", then)

    def _look_back[T](self, job: Job[T], label: str, then: Callable[[T], object]) -> None:
        def finish(found: T) -> None:
            # A dialog opens next, and freezes the screen behind it as it then is.
            self.session.publisher.publish(self.session.frame_now())
            self.session.tell(partial(then, found))

        self.session.work(job, label, finish)

    @command
    def toggle_breakpoint(self) -> None:
        focus = self.session.focus
        here = Breakpoint("cell", focus.cursor or self.run.cell)
        if here in focus.breakpoints:
            self.session.set_breakpoints([each for each in focus.breakpoints if each != here])
            self.session.say("Breakpoint removed.", seconds=4)
        else:
            self.session.set_breakpoints([*focus.breakpoints, here])
            self.session.say(f"Breaks on {here}. ] continues to it.", seconds=4)

    @command
    def continue_to_breakpoint(self, forwards: bool) -> None:
        def arrived(hit: str | None) -> None:
            self.session.stopped_on(hit)
            if not hit:
                self.session.say("No earlier step meets a breakpoint.", "bold warn")

        if not (breakpoints := self.session.focus.breakpoints):
            self.session.say("No breakpoint is set. x marks a cell; X lists the other kinds.")
        elif forwards:
            self.session.play(to_breakpoint=True)
        else:
            self.session.work(reversing(self.run, breakpoints), "searching", arrived)

    @command
    def change(self, options: Mapping[str, object], afresh: bool = False) -> None:
        self.options = replace(self.options, learning={**self.options.learning, **options})
        if afresh or self.run.settings.needs_new_run(options):
            self.restart(options)
        elif options:
            self._intervene(lambda: self.run.change(**options), " r restarts with it.")

    @command
    def force(self, action: int) -> None:
        self.session.pause()
        self._intervene(lambda: self.run.force(ACTIONS[action]))
        if self.session.focus.inside:
            self.session.enter_step()
        else:
            self.run.step()

    @command
    def edit(self, maze: Maze, playing: bool) -> None:
        self.session.announce("applying")
        if maze.cells.shape != self.run.maze.cells.shape:
            self.adopt(self.options.run_on(maze), playing=False)
            self.session.say("The maze has a new size, so learning starts again.")
        elif not (self.run.settings.kind.is_live or same_maze(maze, self.run.maze)):
            self.adopt(Run(maze, self.run.settings), playing=False)
            self.session.say("Your loop starts again on the new maze.")
        elif not same_maze(maze, self.run.maze):
            self._intervene(lambda: self.run.edit(maze), " The agent keeps what it knew.")
        if playing:
            self.session.play()

    @command
    def take_advice(self) -> None:
        """Make the change and train for as long as the try was."""
        assessor = self.session.publisher.observers[0].assessor
        if not (advice := assessor.advice) or (change := advice.change) is None:
            self.session.say("There is no advice. It appears when the policy keeps failing.")
            return
        self.session.pause()
        if needs_restart(self.run, change):
            self.adopt(changed_run(self.run, change, afresh=True), playing=False)
        else:
            self._intervene(lambda: changed_run(self.run, change, afresh=False))
        assessor.advice, last = None, self.run.episodes + advice.episodes
        self.session.travel([continuing(self.run, [], last)], "training")

    def _intervene(self, change: Callable[[], object], advice: str = "") -> None:
        """Make a change by hand, and say what it did to the timeline."""
        was_playing = self.session.is_playing
        self.session.pause()
        run, events = self.run, self.run.timeline.events
        lost = run.navigator.furthest - run.steps
        before = copy(run) if lost else None
        change()
        if run.timeline.events is not events:
            if before:
                self._replaced.keep(Replaced(before, self.options))
                later = counted(lost, "later step")
                advice = f" A new future starts here. U brings back the {later}."
            self.session.say(f"Step {run.steps:,}: {run.timeline.events[-1]}.{advice}")
        if was_playing:
            self.session.play()

    @command
    def restart(self, options: Mapping[str, object] | None = None) -> None:
        run, settings = self.run, self.run.settings.changed(options or {})
        self.session.announce("preparing")
        self.adopt(Run(run.maze_for_restart, settings, run.heuristic), self.session.is_playing)
        self.session.say(f"Restarted with seed {settings.seed}. U undoes that.", "text", 5)

    @command
    def adopt(self, run: Run, playing: bool, options: LaunchOptions | None = None) -> None:
        """Show another run in place of this one, which can be brought back."""
        self._replaced.keep(Replaced(self.run, self.options))
        self.options = options or self.options
        if self.session.pace.automatic:
            self.session.pace = Pace(automatic=True)
            self.session.pace.skip_opening()
        self._show(run, playing)
        self._restore(run.bookmark)

    @command
    def bring_back(self) -> None:
        if not self._replaced:
            self.session.say("No run has been replaced.", seconds=3)
            return
        self.session.pause()
        run, self.options = self._replaced.swap(Replaced(self.run, self.options))
        self._show(run, playing=False)
        self.session.say(f"Back at step {run.steps:,} of the run that was replaced.", "text", 4)

    def _show(self, run: Run, playing: bool) -> None:
        session, focus = self.session, self.session.focus
        if not same_maze(run.maze, self.run.maze):
            anywhere = tuple(each for each in focus.breakpoints if not each.cell)
            focus = focus._replace(cursor=None, breakpoints=anywhere)
        session.focus = focus._replace(inside=None)
        session.show_run(run)
        session.publisher.observers[0].assessor.advice = None
        self.begin(playing)
