"""What the screens of all kinds of level share: the story, the maze, the stars and moving on."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import partial
from pathlib import Path
from typing import NamedTuple

from textual.geometry import Region

from maze_tui.base.jobs import Job
from maze_tui.base.text import printable
from maze_tui.game.attempts import Attempt
from maze_tui.game.level import GUIDE, MOST_STARS, Level, Score, Stage
from maze_tui.game.progress import Progress
from maze_tui.game.results import RESULT_FILE, BestResult, write_result
from maze_tui.history.run import Run
from maze_tui.maze.grid import Cell
from maze_tui.maze.library import file_stem
from maze_tui.session.frame import Frame
from maze_tui.session.session import Session
from maze_tui.ui import dialogs
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.keys import Controls, KeyGroup, key
from maze_tui.ui.lines import Line, bold, dim, key_name, line, shorten, spell, wrap
from maze_tui.ui.panels.stars import stars_span
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.panel import BARE, Panel
from maze_tui.ui.widgets.run_view import RunView, fit_views
from maze_tui.views.scene import Scene

NARROWEST_MAZE = 22
STAGE_KEYS = KeyGroup(
    "Every level",
    [
        key("h", "stage.hint", "Show the hint, or the story again"),
        key("tab", "stage.next", "Go on to the next stage, or along the main path"),
        key("E", "stage.export", "Export your best result, to hand in"),
    ],
)


class Visit(NamedTuple):
    level: Level
    stage_index: int
    # Puts whatever comes next in the place of this stage's screen.
    go_on: Callable[[], object]

    @property
    def stage(self) -> Stage:
        return self.level.stages[self.stage_index]


class StageControls(Controls):
    def __init__(self, screen: BaseScreen, visit: Visit, run: Run) -> None:
        self.screen, self.visit, self.level, self.stage = screen, visit, visit.level, visit.stage
        self.progress, self.best = Progress(), BestResult(visit.level)
        self.session = Session([run], screen)
        screen.follow(self.session)
        screen.controls["stage"] = self
        # It measures the stage as it is given, while the player reads.
        self.baseline_job = screen.new_job()
        self.story, self.maze_view = Panel("story", BARE), RunView(prefers_overview=True)
        self.shows_lesson = self._shows_hint = False
        # The run that is being replayed, or was last.
        self.played: Run | None = None
        self.falls: Mapping[Cell, int] = {}
        # Scores the try that is being replayed, once the player has seen it.
        self._held_score: Callable[[], Score] | None = None

    @property
    def frame(self) -> Frame:
        return self.screen.frame

    @property
    def stars(self) -> int:
        return self.progress.stage_stars(self.level, self.visit.stage_index)

    @property
    def is_replaying(self) -> bool:
        return self._held_score is not None or self.frame.status.playing

    @property
    def shows_result(self) -> bool:
        """After a skip, the frame is of an early step until the session has caught up."""
        if not self.played or self.is_replaying:
            return False
        return self.frame.run.position.steps == self.played.steps

    def measure_baseline(self, job: Job[Attempt], then: Callable[[float], object]) -> None:
        def measured(attempt: Attempt) -> None:
            then(attempt.figure)
            self.screen.redraw()

        self.baseline_job.start(job, "", measured)

    def start_try(self, job: Job[Attempt], score: Callable[[float], Score], seconds: float) -> None:
        """Its typical run is replayed in about so many seconds, and its figure is then scored."""

        def judged(attempt: Attempt) -> None:
            self.played, self.falls = attempt.typical, attempt.falls
            self.session.show_run(copy(attempt.typical), seconds)
            self._held_score = partial(score, attempt.figure)
            self.screen.redraw()

        if not self.screen.background.busy:
            self.skip_replay()
            self.screen.background.start(job, "running", judged)
            self.screen.redraw()

    def skip_replay(self) -> None:
        if self.played and self.is_replaying:
            self.session.show_run(copy(self.played))
        self.release_score()

    def release_score(self) -> None:
        """For when the replay ends, is skipped or is left."""
        score, self._held_score = self._held_score, None
        if score:
            self.note(score())

    def note(self, score: Score) -> None:
        self._shows_hint = False
        # One star lets a player go on along the path, who should not leave without the idea.
        needed = 1 if self.level.kind == GUIDE else MOST_STARS
        self.shows_lesson |= self.stage.stars_for(score.figure) >= needed
        self.progress.note_stage(self.level, self.visit.stage_index, score)
        self.best.note(self.visit.stage_index, score)
        self.screen.say(self.progress.trouble)

    def lay_out(self, body: Region, side_width: int) -> Region:
        """Place the story and the maze, and return the column beside the maze."""
        stage, ascii_only = self.stage, self.screen.app.palette.ascii_only

        def height(spans: Line) -> int:
            return len(wrap(spell(spans, ascii_only), max(8, body.width - 2)))

        texts = line(stage.text), line(stage.lesson), self._hint(), self.screen.note
        lines = max(map(height, texts)) + height(self._task())
        story, rest = body.split_horizontal(min(lines + (body.height >= 30), body.height // 2))
        width = max(side_width, min(2 * side_width - 12, body.width * 3 // 8))
        maze, side = rest.split_vertical(max(0, body.width - width))
        if maze.width < NARROWEST_MAZE:
            maze, side = rest.split_horizontal(rest.height // 2)
        self.story.place(story)
        self.maze_view.place(maze)
        self.screen.note_panel.place(None)
        return side

    def draw(self, status: Line | None = None) -> Scene | None:
        """Draw all but the maze, and return its scene if that is ready."""
        if not (self.session.worker.has_commands or self.session.worker.has_job):
            self.release_score()
        level, screen, count = self.level, self.screen, len(self.level.stages)
        title = line(bold(shorten(printable(level.name), 40)))
        kind = f"optional {level.kind}" if level.optional else level.kind
        part = f" · stage {self.visit.stage_index + 1} of {count}" if count > 1 else ""
        best = line(dim("best "), stars_span(self.stars))
        right = [screen.busy_label() or line(*(status or []), "  ", *best), best]
        screen.header.show_ends([[*title, dim(f" · {kind}{part}")], title], right)
        text = line(self.stage.text)
        if self._shows_hint:
            text = self._hint()
        elif self.shows_lesson and self.stage.lesson:
            text = line((self.stage.lesson, "good"))
        task = self.story.wrapped(self._task())
        told = self.story.wrapped(screen.note or text)[: self.story.inner.height - len(task)]
        self.story.show([*told, *task])
        fit_views(self.session, [self.maze_view], self.frame)
        run = self.frame.run
        if not self.maze_view.is_ready_for(run):
            return None
        # In a replay the agent has long moved on before the flash of a bump would end.
        hurried = self.played and run.step and not run.step.terminated and self.is_replaying
        return run.scene if hurried else self.maze_view.in_motion(run, self.frame)

    def _hint(self) -> Line:
        return line(bold("Hint: ", "warn"), (self.stage.hint or "this level has none.", "warn"))

    def _task(self) -> Line:
        return [bold(self.stage.task, "accent")]

    def replay_status(self) -> Line:
        run = self.frame.run.position
        episode = min(run.episodes + 1, self.stage.episodes)
        return line(dim("episode "), f"{episode:,}", dim(f" of {self.stage.episodes:,}"))

    def skipping(self) -> Line:
        return line(key_name("enter"), dim(" skips"))

    def hints(self, first: Sequence[Hint], later: Sequence[Hint] = ()) -> list[Hint]:
        onward = [("tab", "next", "stage.next")] if self.stars else []
        export = [("E", "export", "stage.export")] if self.stars else []
        return [*first, *onward, ("h", "hint", "stage.hint"), *later, *export]

    def debug(self, run: Run) -> None:
        self.skip_replay()
        self.screen.app.push_screen(self.screen.app.debugger_for(copy(run)))

    def action_hint(self) -> None:
        self._shows_hint = not self._shows_hint
        self.screen.say(None)

    def action_next(self) -> None:
        self.skip_replay()
        if self.stars:
            self.visit.go_on()
        else:
            self.screen.say("Earn a star here first. The map lets you open any level.", seconds=3)

    def action_export(self) -> None:
        def write(path: Path) -> None:
            write_result(path, self.best.result)
            self.screen.say(f"Saved {path}. It holds your best solution.", "good")

        if not any(self.best.scores):
            self.screen.say("There is no result to export yet. Play the level first.", seconds=3)
            return
        name = f"{file_stem(self.level.maze).lstrip('0123456789-')}-result.json".lstrip("-")
        dialogs.ask_for_file(self.screen.app, "Export your result", name, RESULT_FILE, write)
