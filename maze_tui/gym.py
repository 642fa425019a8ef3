"""Importing this registers `maze_tui/Maze-v0` with Gymnasium."""

from pathlib import Path

import gymnasium

from maze_tui.learning.settings import Settings
from maze_tui.maze.environment import MazeEnv
from maze_tui.maze.grid import Maze
from maze_tui.maze.library import load_maze

__all__ = ["MazeEnv", "make_env"]


def make_env(
    maze: Maze | str | Path = "paper", max_steps: int | None = None, render_mode: str | None = None
) -> MazeEnv:
    """Episodes are truncated where training would truncate them, unless `max_steps` is given."""
    loaded = maze if isinstance(maze, Maze) else load_maze(maze)
    return MazeEnv(
        loaded, Settings.for_maze(loaded, {"max_steps": max_steps}).max_steps, render_mode
    )


# Gymnasium reads the render modes from the entry point.
make_env.metadata = MazeEnv.metadata  # type: ignore[attr-defined]
gymnasium.register("maze_tui/Maze-v0", entry_point="maze_tui.gym:make_env")
