"""The note with which a run opens."""

from maze_tui.base.text import amount, printable
from maze_tui.history.run import Run
from maze_tui.maze.bundled import is_bundled
from maze_tui.ui.lines import Line, bold, line
from maze_tui.ui.look import AGENT, GOAL


def introduction(run: Run) -> Line:
    maze, settings = run.maze, run.settings
    if settings.method.path:
        running = printable(f"Running {settings.algorithm}. ")
        return line(running, bold("L", "accent"), " loads it again after a change.")
    if maze.path is None or not is_bundled(maze.path):
        limits = f"γ {amount(settings.gamma)}, max {settings.max_steps:,} steps"
        said = printable(f"Read as {maze.format}; {limits}. {maze.assumptions}".strip())
        return line(said, " Press ", bold("I", "accent"), " for more.")
    if maze.name == "paper":
        learning = line(bold(AGENT, "accent"), " is learning the way to ", bold(GOAL, "warn"))
        return line(*learning, " by trial and error. ", bold("+", "accent"), " speeds it up.")
    return line(printable(maze.about))
