"""Importing this registers `maze_tui/Maze-v0` with Gymnasium."""

import sys
from pathlib import Path

import gymnasium
from gymnasium.envs.registration import WrapperSpec
from gymnasium.wrappers import TimeLimit

from maze_tui.engine.settings import Settings
from maze_tui.maze.environment import MazeEnv
from maze_tui.maze.grid import Maze
from maze_tui.maze.library import load_maze

__all__ = ["MazeEnv", "make_env"]

# Gymnasium registers one limit for all mazes, so this stands in until the maze is known.
_PLACEHOLDER_LIMIT = sys.maxsize


def make_env(
    maze: Maze | str | Path = "paper", max_steps: int | None = None, render_mode: str | None = None
) -> MazeEnv:
    """The unwrapped environment. It has no limit on steps unless `max_steps` is given."""
    loaded = maze if isinstance(maze, Maze) else load_maze(maze)
    return MazeEnv(loaded, None if max_steps is None else _limit(loaded, max_steps), render_mode)


def apply_default_limit(env: gymnasium.Env[int, int]) -> gymnasium.Env[int, int]:
    """Truncates where training would, unless `gymnasium.make` was given `max_episode_steps`."""
    if not isinstance(env, TimeLimit) or env._max_episode_steps != _PLACEHOLDER_LIMIT:
        return env
    inner = env.unwrapped
    assert isinstance(inner, MazeEnv)
    return TimeLimit(env.env, _limit(inner.maze, inner.max_steps))


def _limit(maze: Maze, max_steps: int | None) -> int:
    return Settings.for_maze(maze, {"max_steps": max_steps}).max_steps


# Gymnasium reads the render modes from the entry point.
make_env.metadata = MazeEnv.metadata  # type: ignore[attr-defined]
gymnasium.register(
    "maze_tui/Maze-v0",
    entry_point="maze_tui.gym:make_env",
    max_episode_steps=_PLACEHOLDER_LIMIT,
    additional_wrappers=(WrapperSpec("DefaultLimit", "maze_tui.gym:apply_default_limit", {}),),
)
