"""Prioritized sweeping with a model of the map from the start."""

from maze_tui.algorithms.prioritized_sweeping import THRESHOLD, act, learn, plan
from maze_tui.game.studied import HOPE, model_of_the_map
from maze_tui.kit import PLANNING_STEPS, Maze, Memory, Options, priority_queue

__all__ = ["act", "learn", "plan"]
OPTIONS = [PLANNING_STEPS, THRESHOLD, HOPE]
OFF_POLICY = True


def memory(maze: Maze, options: Options) -> Memory:
    return {"model": model_of_the_map(maze, options), "queue": priority_queue(maze)}
