"""How a run was being looked at, which is saved with it."""

from typing import Any, NamedTuple

from maze_tui.history.breakpoints import Breakpoint
from maze_tui.maze.grid import Cell, Maze, parse_cell


class Bookmark(NamedTuple):
    view: str | None = None
    cursor: Cell | None = None
    breakpoints: tuple[Breakpoint, ...] = ()

    def described(self) -> dict[str, object]:
        """In the words of the command line."""
        return {
            "view": self.view,
            "cursor": self.cursor and "{},{}".format(*self.cursor),
            "breakpoints": [each.spelled() for each in self.breakpoints],
        }

    @classmethod
    def read(cls, described: dict[str, Any], maze: Maze) -> Bookmark:
        view, cursor = described.get("view"), described.get("cursor")
        breakpoints = tuple(map(Breakpoint.parse, described.get("breakpoints", ())))
        bookmark = cls(view and str(view), cursor and parse_cell(cursor), breakpoints)
        for cell in filter(None, [bookmark.cursor, *(each.cell for each in breakpoints)]):
            maze.state(cell)
        return bookmark
