"""What the user asked for on the command line or in the app, kept for reloading and restarting."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from maze_tui.engine.algorithm import loaded
from maze_tui.engine.heuristic import heuristic_for
from maze_tui.engine.settings import Settings, with_code_loaded
from maze_tui.history.loading import load_run
from maze_tui.history.run import Run
from maze_tui.history.saving import is_saved_run
from maze_tui.maze.formats.overrides import Overrides
from maze_tui.maze.grid import Maze
from maze_tui.maze.library import load_maze


@dataclass(frozen=True)
class LaunchOptions:
    learning: Mapping[str, object] = field(default_factory=dict)
    overrides: Overrides = field(default_factory=Overrides)
    # Named on the command line, which is the only place that code can come from.
    heuristic: Path | None = None
    algorithm_file: Path | None = None
    # The file that the run was loaded from, if it is a saved one.
    saved_run: Path | None = None

    def for_another_maze(self) -> LaunchOptions:
        """The user's own code goes along, and the other options stay behind."""
        own = {"algorithm": self.algorithm_file} if self.algorithm_file else {}
        return LaunchOptions(own, Overrides(), self.heuristic, self.algorithm_file)

    def run_on(self, maze: Maze) -> Run:
        """The algorithm's file is read afresh."""
        chosen = self.learning.get("algorithm")
        options = {**self.learning, "algorithm": getattr(chosen, "path", None) or chosen}
        settings = Settings().knowing(loaded(self.algorithm_file))
        settings = settings.on_maze(maze, with_code_loaded(options))
        return Run(maze, settings, heuristic_for(maze, self.heuristic))

    def open(self, path: Path, ask: bool = False) -> Run:
        if is_saved_run(path):
            return load_run(path, loaded(self.algorithm_file))
        return self.run_on(load_maze(path, self.overrides, ask=ask))
