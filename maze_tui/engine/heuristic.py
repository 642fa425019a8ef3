"""The user's own H and bonus, evaluated once into tables."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from pathlib import Path

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.base.errors import InputError
from maze_tui.base.user_code import heartbeat, load_module, running
from maze_tui.maze.grid import ACTIONS, N_ACTIONS, Cell, Maze
from maze_tui.maze.rules import REWARD_BOUNDS

Advice = Callable[[Maze, Cell, int], float]


@dataclass(frozen=True, eq=False)
class Heuristic:
    """Tables of shape (rows, cols, 4). Each one given replaces the algorithm's own."""

    name: str
    h: Floats | None = None
    bonus: Floats | None = None

    @classmethod
    def from_functions(
        cls, maze: Maze, h: Advice | None = None, bonus: Advice | None = None, name: str = "custom"
    ) -> Heuristic:
        return cls(name, _tabulate(maze, h, "h"), _tabulate(maze, bonus, "bonus"))

    @classmethod
    def from_file(cls, maze: Maze, path: Path) -> Heuristic:
        """Run a Python file that defines `h(maze, cell, action)`, `bonus(...)` or both."""
        with running(path):
            module = load_module(path)
            h, bonus = module.get("h") or module.get("H"), module.get("bonus")
            if not (callable(h) or callable(bonus)):
                raise InputError("define h(maze, cell, action), bonus(maze, cell, action) or both")
            return cls.from_functions(maze, h, bonus, path.stem)


HeuristicLike = Heuristic | str | Path | None


def heuristic_for(maze: Maze, given: HeuristicLike) -> Heuristic | None:
    if callable(given):
        raise InputError("pass a function as Heuristic.from_functions(maze, h=..., bonus=...)")
    return Heuristic.from_file(maze, Path(given)) if isinstance(given, str | Path) else given


def _tabulate(maze: Maze, function: Advice | None, name: str) -> Floats | None:
    if function is None:
        return None
    table = np.zeros((maze.rows, maze.cols, N_ACTIONS))
    for row, col in np.argwhere(maze.standable).tolist():
        heartbeat()
        for action in range(N_ACTIONS):
            value = function(maze, (row, col), action)
            if not (isinstance(value, Real | np.bool_) and math.fabs(value) <= REWARD_BOUNDS[1]):
                raise InputError(
                    f"{name} must return a number within ±1e12, but for cell ({row}, {col}) "
                    f"and action {action} ({ACTIONS[action]}) it returned {repr(value)[:40]}"
                )
            table[row, col, action] = value
    return table
