"""A plain sentence on what the agent has just done, unless there is a note to show."""

import numpy as np

from maze_tui.base.text import amount, number, printable
from maze_tui.engine.settings import Settings
from maze_tui.maze.bundled import is_bundled
from maze_tui.maze.grid import ACTIONS, Maze
from maze_tui.session.frame import CellValues, Frame
from maze_tui.study.narration import sentences_about
from maze_tui.ui.lines import Line, bold, key_name, line
from maze_tui.ui.panels.displays import display_for
from maze_tui.ui.panels.opening import introduction_to, the_task
from maze_tui.ui.widgets.panel import BARE, Panel

# Faster than this, a sentence for each step could not be read.
FASTEST_NARRATED = 5


class Caption(Panel):
    def __init__(self) -> None:
        super().__init__("caption", BARE)

    def draw(self, frame: Frame, note: Line) -> None:
        versions = [self.wrapped(each) for each in ([note] if note else _sentences(frame))]
        self.show(next((v for v in versions if len(v) <= self.inner.height), versions[-1]))


def _sentences(frame: Frame) -> list[Line]:
    run = frame.run
    if run.expected_q is not None and run.has_ended and frame.cursor:
        return _about_the_difference(run.inspected)
    if run.topic:
        return introduction_to(run.topic, run)
    if run.settings.kind.has_agent and not run.position.steps:
        return the_task(run)
    if run.step and frame.status.is_at_most(FASTEST_NARRATED):
        return [line(each) for each in sentences_about(run.step)]
    return [line(each) for each in display_for(run).summaries(run)]


def _about_the_difference(values: CellValues) -> list[Line]:
    """The homework check opens with the cursor on it."""
    assert values.q is not None
    ours = np.array(values.others["ours"], float)
    action = int(np.abs(values.q - ours).argmax())
    if np.allclose(values.q, ours, rtol=1e-3, atol=1e-3):
        return [line("This step is the first at which your Q differs from ours.")]
    pair, theirs = f"{values.cell} {ACTIONS[action]}", bold(number(values.q[action]), "warn")
    said = line(
        "your Q for ",
        pair,
        " is ",
        theirs,
        ", and should be ",
        bold(number(ours[action]), "good"),
        ".",
    )
    return [line(bold("The first difference: "), *said), line(bold("Here "), *said)]


def introduction(maze: Maze, settings: Settings) -> Line:
    """How the user's own file was understood. A bundled maze needs no such note."""
    if settings.method.path:
        running = printable(f"Running {settings.algorithm}. ")
        return line(running, key_name("L"), " loads it again after a change.")
    if not settings.kind.is_live or (maze.path and is_bundled(maze.path)):
        return []
    limits = f"γ {amount(settings.gamma)}, max {settings.max_steps:,} steps"
    if settings.is_default_learner:
        limits = "the learner's settings are derived for it"
    said = printable(f"Read as {maze.format}; {limits}. {maze.assumptions}".strip())
    return line(said, " Press ", key_name("I"), " for more.")
