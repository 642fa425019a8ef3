"""A plain sentence on what the agent has just done, unless there is a note to show."""

from maze_tui.base.text import amount, printable
from maze_tui.engine.settings import Settings
from maze_tui.maze.bundled import is_bundled
from maze_tui.maze.grid import Maze
from maze_tui.session.frame import Frame, RunFrame
from maze_tui.study.narration import sentences_about, sentences_about_lately, sentences_about_sweeps
from maze_tui.ui.lines import Line, bold, key_name, line
from maze_tui.ui.widgets.panel import BARE, Panel
from maze_tui.views.glyphs import AGENT, GOAL

# Faster than this, a sentence for each step could not be read.
FASTEST_NARRATED = 5
INTRODUCED_STEPS = 3


class Caption(Panel):
    def __init__(self) -> None:
        super().__init__("caption", BARE)

    def draw(self, frame: Frame, note: Line) -> None:
        versions = [self.wrapped(each) for each in ([note] if note else _sentences(frame))]
        self.show(next((v for v in versions if len(v) <= self.inner.height), versions[-1]))


def _sentences(frame: Frame) -> list[Line]:
    run = frame.run
    sweeps = run.settings.method.sweeps
    if not (run.position.steps or sweeps):
        return _opening(run)
    if run.step and frame.status.is_at_most(FASTEST_NARRATED):
        said = [line(each) for each in sentences_about(run.step)]
        if frame.status.automatic and run.position.steps <= INTRODUCED_STEPS and not sweeps:
            task = line(bold(AGENT, "accent"), " is learning the way to ", bold(GOAL, "warn"), ". ")
            return [task + each for each in said]
        return said
    if sweeps:
        return [line(each) for each in sentences_about_sweeps(run.recent_episodes, run.stage)]
    return [
        line(each)
        for each in sentences_about_lately(run.recent_episodes, run.position.episode_steps)
    ]


def _opening(run: RunFrame) -> list[Line]:
    learning = line(
        "The agent ",
        bold(AGENT, "accent"),
        " must find the way to the goal ",
        bold(GOAL, "warn"),
        " by trial and error.",
    )
    about = printable(run.maze.about)
    if about and run.maze.name != "paper":
        return [line(*learning, f" {about}"), line(about), learning]
    return [learning]


def introduction(maze: Maze, settings: Settings) -> Line:
    """How the user's own file was understood. A bundled maze needs no such note."""
    if settings.method.path:
        running = printable(f"Running {settings.algorithm}. ")
        return line(running, key_name("L"), " loads it again after a change.")
    if maze.path and is_bundled(maze.path):
        return []
    limits = f"γ {amount(settings.gamma)}, max {settings.max_steps:,} steps"
    said = printable(f"Read as {maze.format}; {limits}. {maze.assumptions}".strip())
    return line(said, " Press ", key_name("I"), " for more.")
