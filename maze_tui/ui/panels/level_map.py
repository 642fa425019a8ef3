"""Levels along a path, chapter by chapter, with their stars. Exercises lie under the path."""

from collections.abc import Sequence

from maze_tui.base.text import printable
from maze_tui.game.campaign import Chapter
from maze_tui.game.level import Level
from maze_tui.game.progress import Progress
from maze_tui.ui.lines import Line, bold, dim, line, shorten, width_of
from maze_tui.ui.panels.stars import stars_span
from maze_tui.ui.widgets.panel import BARE, Panel
from maze_tui.views.glyphs import ARROWS

IN_A_ROW = 5
# Between two names in a row.
GAP = 2
# Blank lines between two chapters.
WIDEST_SPACING = 4


class LevelMap(Panel):
    def __init__(self, chapters: Sequence[Chapter]) -> None:
        super().__init__("map", BARE)
        self.chapters = chapters
        self.rows = [row for chapter in chapters for row in _rows_of(chapter)]
        # For each line on show, the levels that it belongs to.
        self._shown: list[list[Level]] = []

    def level_at(self, x: int, y: int) -> Level | None:
        column, line_number = (x - self.inner.x) // self._node_width, y - self.inner.y
        row = self._shown[line_number] if 0 <= line_number < len(self._shown) else []
        return row[column] if 0 <= column < len(row) else None

    @property
    def _node_width(self) -> int:
        return max(1, (self.inner.width + GAP) // IN_A_ROW)

    def draw(self, progress: Progress, chosen: Level | None) -> None:
        # The widest spacing that leaves every row on show.
        for spacing in range(WIDEST_SPACING, -1, -1):
            lines = self._lines(progress, chosen, spacing)
            if len(lines) <= self.inner.height:
                break
        last = max((n for n, (_, row) in enumerate(lines) if chosen in row), default=0)
        first = max(0, min(last + 3, len(lines)) - self.inner.height)
        shown = lines[first : first + self.inner.height]
        if first + len(shown) < len(lines) and len(shown) > 3:
            shown[-1] = [dim(f"{ARROWS[2]} more")], []
        self._shown = [row for _, row in shown]
        self.show([each for each, _ in shown], "Map")

    def _lines(
        self, progress: Progress, chosen: Level | None, spacing: int
    ) -> list[tuple[Line, list[Level]]]:
        lines: list[tuple[Line, list[Level]]] = []
        for chapter in self.chapters:
            lines += [([], [])] * (spacing if lines else 0)
            has_exercises = any(level.optional for level in chapter.levels)
            stars = f"  {progress.tally(chapter.levels)}{'   + optional' if has_exercises else ''}"
            lines.append((line(bold(chapter.title, "violet"), dim(stars)), []))
            for row in _rows_of(chapter):
                lines += [([], [])] if spacing > 1 else []
                lines += [(each, row) for each in self._row(row, progress, chosen)]
            for trouble in chapter.troubles:
                lines += [(each, []) for each in self.wrapped([(printable(trouble), "bad")])]
        return lines

    def _row(self, row: list[Level], progress: Progress, chosen: Level | None) -> list[Line]:
        width, path, names = self._node_width, [], []
        for level in row:
            stars = progress.stars(level)
            node = line(stars_span(stars), dim(f" {'+' if level.optional else ''}{level.kind} "))
            link = " " if level.optional or level is row[-1] else "━" if stars else "─"
            path += [
                *node,
                (link * (width - width_of(node) - 1) + " ", "good" if stars else "border"),
            ]
            name = shorten(printable(level.name), width - GAP)
            ink = "dim" if level.optional else "text"
            style = "bold paper on accent" if level is chosen else ink
            names += [(name, style), dim(" " * (width - width_of(line(name))))]
        return [names, path]


def _rows_of(chapter: Chapter) -> list[list[Level]]:
    path = [level for level in chapter.levels if not level.optional]
    exercises = [level for level in chapter.levels if level.optional]
    return [
        levels[first : first + IN_A_ROW]
        for levels in (path, exercises)
        for first in range(0, len(levels), IN_A_ROW)
    ]
