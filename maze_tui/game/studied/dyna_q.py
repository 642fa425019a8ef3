"""Dyna-Q with a model of the map from the start."""

from maze_tui.algorithms.dyna_q import act, learn, plan
from maze_tui.game.studied import HOPE, model_of_the_map
from maze_tui.kit import PLANNING_STEPS, Maze, Memory, Options

__all__ = ["act", "learn", "plan"]
OPTIONS = [PLANNING_STEPS, HOPE]
OFF_POLICY = True


def memory(maze: Maze, options: Options) -> Memory:
    return {"model": model_of_the_map(maze, options)}
