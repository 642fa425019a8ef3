"""A maze that is being edited, with undo and redo."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from maze_tui.maze.grid import FLOOR, GOAL, START, Cell, Cells, Maze, MazeChange
from maze_tui.maze.rules import Rules

UNDO_BYTES = 128 * 2**20


def blank_maze(rows: int, cols: int) -> Maze:
    cells = np.full((rows, cols), FLOOR, np.uint8)
    cells[0, 0], cells[-1, -1] = START, GOAL
    return Maze(cells, name="untitled")


def same_maze(one: Maze, other: Maze) -> bool:
    return one is other or (one.rules == other.rules and np.array_equal(one.cells, other.cells))


class Edited(NamedTuple):
    maze: Maze
    # Whether it has edits that are in no file.
    unsaved: bool


class _Version(NamedTuple):
    cells: Cells
    rules: Rules
    changes: tuple[MazeChange, ...]


class Draft:
    def __init__(self, maze: Maze) -> None:
        self.maze = maze
        self._undone: list[_Version] = []
        self._done: list[_Version] = []
        self._in_stroke = False

    def paint(self, cells: Iterable[Cell], code: int, same_stroke: bool = False) -> None:
        """A whole stroke of the mouse is undone at once."""
        painted = self.maze.cells.copy()
        for cell in cells:
            painted[cell] = code
        self._in_stroke &= same_stroke
        self._in_stroke |= self.change(painted, self.maze.rules, remember=not self._in_stroke)

    def resize(self, size: tuple[int, int], rules: Rules) -> None:
        """The top left corner stays where it is, and the wind is cut or filled out to fit."""
        rows, cols = size
        cells, kept = np.full(size, FLOOR, np.uint8), self.maze.cells[:rows, :cols]
        cells[: kept.shape[0], : kept.shape[1]] = kept
        self.change(cells, replace(rules, wind=rules.wind and (*rules.wind, *[0] * cols)[:cols]))

    def change(self, cells: Cells, rules: Rules, remember: bool = True) -> bool:
        changed = replace(self.maze, cells=cells, rules=rules)
        if cells.shape != self.maze.cells.shape:
            changed = replace(changed, changes=())
        if same_maze(changed, self.maze):
            return False
        if remember:
            self._done.append(self._version())
            del self._done[: -(UNDO_BYTES // cells.size)]
        self._undone.clear()
        self.maze = changed
        return True

    def undo(self) -> None:
        self._move(self._done, self._undone)

    def redo(self) -> None:
        self._move(self._undone, self._done)

    def _move(self, source: list[_Version], target: list[_Version]) -> None:
        if source:
            target.append(self._version())
            self.maze, self._in_stroke = replace(self.maze, **source.pop()._asdict()), False

    def _version(self) -> _Version:
        return _Version(self.maze.cells, self.maze.rules, self.maze.changes)
