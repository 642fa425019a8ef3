"""A policy or a Q-table, numbered as the environment that its maze came from numbers actions."""

import numpy as np

from maze_tui.base.arrays import Floats, Records
from maze_tui.base.errors import InputError
from maze_tui.history.run import Run
from maze_tui.maze.formats.toy_text import is_environment, maze_of_environment
from maze_tui.maze.grid import ACTIONS, N_ACTIONS, Maze
from maze_tui.maze.solver import Solution
from maze_tui.study.performance import greedy_policy, printed_policy


def export_policy(what: Run | Solution, env: object = None, chances: bool = False) -> Records:
    """For each state the greedy action, or with `chances` the chance of each action."""
    policy = greedy_policy(what.learner) if isinstance(what, Run) else printed_policy(what)
    reordered = _reordered(policy, what.maze, env)
    return reordered if chances else reordered.argmax(axis=1)


def export_q(what: Run | Solution, env: object = None) -> Floats:
    """Of shape (states, 4). It leaves out any H, on which the policy may also depend."""
    return _reordered(np.where(what.maze.standable[..., None], what.q, 0.0), what.maze, env)


def _reordered(table: Floats, maze: Maze, env: object) -> Floats:
    if env is not None and not is_environment(env):
        raise InputError("env must be a Gymnasium environment")
    other = maze if env is None else maze_of_environment(env)
    if other.cells.shape != maze.cells.shape:
        raise InputError(f"{other.name} is not of the size of {maze.name}")
    # Our own environment numbers them in our way, wherever its maze came from.
    is_ours = env is not None and hasattr(getattr(env, "unwrapped", None), "maze")
    order = ACTIONS if is_ours else other.action_order
    return table.reshape(-1, N_ACTIONS)[:, [ACTIONS.index(name) for name in order]]
