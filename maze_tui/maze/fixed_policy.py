"""A policy that the user draws as a grid like the maze's."""

import re
from pathlib import Path

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.base.errors import InputError
from maze_tui.base.files import with_home
from maze_tui.maze.formats.containers import decode
from maze_tui.maze.grid import N_ACTIONS, Maze, cells_where
from maze_tui.maze.library import read_bytes

ARROWS, ANY_MOVE = "^>v<", "?"
_OTHER_SPELLINGS = str.maketrans("↑→↓←▴▸▾◂V", f"{ARROWS}{ARROWS}v", ' \t,;"')
# A line with a word in it is a title, and one with a figure comes after the grid.
_ROW = re.compile(r"(?!.*[a-uw-z]{3}|.*\d\.\d).*[\^>v<?#GT].*")


class FixedPolicy(str):
    """The rows of the grid, with no separators. `path` is the file that they came from."""

    path: Path | None = None

    @classmethod
    def parse(cls, text: object) -> FixedPolicy:
        if isinstance(text, FixedPolicy):
            return text
        lines = str(text).translate(_OTHER_SPELLINGS).splitlines()
        rows = [line for line in lines if _ROW.fullmatch(line)]
        if not any(set(row) & {*ARROWS, ANY_MOVE} for row in rows):
            raise InputError(f"a policy is a grid of {' '.join(ARROWS)}, with ? for any move")
        return cls("\n".join(rows))

    @classmethod
    def given(cls, source: object) -> FixedPolicy:
        """From the name of a file, or from text with a line for each row."""
        if isinstance(source, FixedPolicy) or "\n" in str(source):
            return cls.parse(source)
        path = with_home(str(source))
        try:
            policy = cls.parse(decode(read_bytes(path)))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        policy.path = path
        return policy

    def chances(self, maze: Maze) -> Floats:
        """A row for each cell. Where there is no arrow, the four moves are equally likely."""
        arrows = self._symbols(maze).reshape(-1, 1) == np.array([*ARROWS])
        return np.where(arrows.any(axis=1, keepdims=True), arrows, 1 / N_ACTIONS)

    def check_covers(self, maze: Maze) -> None:
        symbols = self._symbols(maze)
        missing = maze.standable & ~maze.exits & ~np.isin(symbols, [*ARROWS, ANY_MOVE])
        for cell in cells_where(missing)[:1]:
            raise self._error(f"cell {cell} has {str(symbols[cell])!r}, and needs an arrow or ?")

    def _symbols(self, maze: Maze) -> np.ndarray:
        rows = self.split("\n")
        if len(rows) != maze.rows:
            raise self._error(f"it has {len(rows):,} rows, and the maze has {maze.rows:,}")
        for number, row in enumerate(rows):
            if len(row) != maze.cols:
                raise self._error(f"row {number} has {len(row):,} cells, not {maze.cols:,}")
        return np.array(rows).view("U1").reshape(maze.cells.shape)

    def _error(self, problem: str) -> InputError:
        return InputError(f"{self.path or 'the policy'}: {problem}")
