"""Importing this registers `maze_tui/Maze-v0` with Gymnasium."""

from pathlib import Path

import gymnasium
from gymnasium.utils import RecordConstructorArgs

from maze_tui.engine.settings import Settings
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


class DeferToTimeLimit(gymnasium.Wrapper[int, int, int, int], RecordConstructorArgs):
    """Lets `max_episode_steps` replace the maze's own limit. Only a wrapper gets to see it."""

    def __init__(self, env: gymnasium.Env[int, int]) -> None:
        RecordConstructorArgs.__init__(self)
        super().__init__(env)
        spec, inner = env.spec, env.unwrapped
        if spec and spec.max_episode_steps and not spec.kwargs.get("max_steps"):
            assert isinstance(inner, MazeEnv)
            inner.max_steps = spec.max_episode_steps


# Gymnasium reads the render modes from the entry point.
make_env.metadata = MazeEnv.metadata  # type: ignore[attr-defined]
gymnasium.register(
    "maze_tui/Maze-v0",
    entry_point="maze_tui.gym:make_env",
    additional_wrappers=(DeferToTimeLimit.wrapper_spec(),),
)
