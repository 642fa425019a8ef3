"""What the user asked for on the command line or in the app, kept for reloading and restarting."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from maze_tui.learning.run import Run, new_run
from maze_tui.learning.saving import is_saved_run, load_run
from maze_tui.maze.grid import Maze
from maze_tui.maze.library import Overrides, load_maze


@dataclass(frozen=True)
class Wishes:
    options: Mapping[str, object] = field(default_factory=dict)
    overrides: Overrides = field(default_factory=Overrides)
    # Named on the command line, which is the only place that code can come from.
    heuristic: Path | None = None

    def run_on(self, maze: Maze) -> Run:
        return new_run(maze, self.options, self.heuristic)

    def open(self, path: Path) -> Run:
        return (
            load_run(path) if is_saved_run(path) else self.run_on(load_maze(path, *self.overrides))
        )
