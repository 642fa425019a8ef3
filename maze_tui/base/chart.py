"""Line charts in braille, with round ticks, bands and marks, for the screen and for commands."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
from rich.segment import Segment
from rich.style import Style

from maze_tui.base.arrays import Flags, Floats, Ints, Records
from maze_tui.base.axis import Axis, even_axis
from maze_tui.base.text import brief

DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
_BRAILLE = np.array([" ", *map(chr, range(0x2801, 0x2900))], object)


class Series(NamedTuple):
    """Each value holds until the next x. A slope between them would show what never happened."""

    x: Floats | Ints
    y: Floats
    style: Style
    # The low and high edges of a band, and its background.
    band: tuple[Floats, Floats, Style] | None = None
    # Drawn in place of dots, to tell the line apart where there is no colour.
    glyph: str = ""
    takes_turns: bool = False
    # Whether the ticks are whole numbers, although x has fractions.
    is_counted: bool = False


class Mark(NamedTuple):
    """Text that begins at a point, or at the foot of the plot if `y` is None."""

    x: float
    y: float | None
    text: str
    style: Style


class ReferenceLine(NamedTuple):
    """A horizontal line to measure the series against."""

    y: float
    label: str
    style: Style


@dataclass(frozen=True)
class Chart:
    lines: list[list[Segment]]
    left: int = 0
    x_axis: Axis | None = None

    def x_at(self, column: int) -> float:
        return self.x_axis.value(max(0, column - self.left)) if self.x_axis else 0


def draw_chart(
    series: Sequence[Series],
    marks: Sequence[Mark],
    width: int,
    height: int,
    axes: Style,
    unit: str | None,
    levels: Sequence[ReferenceLine] = (),
    floor: float | None = None,
    ceiling: float | None = None,
) -> Chart:
    """`unit` names the x axis, which is left out if there is none. Later series lie on top.

    The y axis takes in 0, unless it is to begin at a `floor`. Values beyond that, or beyond a
    `ceiling`, are drawn on it.
    """
    series = [each for each in series if len(each.x)]
    rows = height - bool(unit)
    if rows < 1 or width < 12:
        return Chart([])
    shown = [each for one in series for each in (one.y, *(one.band or ())[:2])]
    values = np.concatenate([[floor or 0.0], [level.y for level in levels], *shown])
    low = float(np.nanmin(values)) if floor is None else floor
    y_axis = even_axis(
        low, float(np.nanmax(values)) if ceiling is None else ceiling, rows, 1 if rows < 6 else 2
    )
    sheet = _Sheet(width, height, y_axis, axes)
    whole = all(each.is_counted or each.x.dtype.kind in "iu" for each in series)
    ends = [float(end) for each in series for end in each.x[[0, -1]]] + ([0, 1] if whole else [])
    x_axis = even_axis(min(ends), max(ends), width - sheet.left, min(8, width // 3), whole)
    for level in levels:
        sheet.draw_level(level)
    for each in series:
        sheet.draw_series(each, x_axis)
    for level in levels:
        if 4 * len(level.label) <= x_axis.cells:
            sheet.write(sheet.row_of(level.y), 0, level.label, level.style)
    if unit:
        sheet.draw_x_ticks(x_axis, unit)
    for mark in marks:
        sheet.draw_mark(mark, x_axis)
    return Chart(sheet.lines(), sheet.left, x_axis)


class _Sheet:
    """A chart's characters, each with the number of its style and of its background."""

    def __init__(self, width: int, height: int, y_axis: Axis, axes: Style) -> None:
        self.y_axis, self.rows = y_axis, y_axis.cells
        self.text = np.full((height, width), " ", object)
        self.ink, self.shade = np.zeros((2, height, width), np.int64)
        self.inks, self.shades = [axes], [Style.null()]
        labels = {self.rows - 1 - cell: brief(y) for cell, y in y_axis.ticks().items()}
        self.left = min(width - 4, max([2, *map(len, labels.values())]) + 1)
        self._has_line = np.zeros((self.rows, width - self.left), bool)
        self.text[: self.rows, self.left - 1] = "│"
        for row, label in labels.items():
            self.text[row, : self.left] = list(f"{label:>{self.left - 1}}┤"[-self.left :])
            if label == "0":
                self.text[row, self.left - 1 :] = "─"
                self.text[row, self.left - 1] = "┼"

    def write(self, row: int, column: int, text: str, style: Style | None = None) -> None:
        width = self.text.shape[1]
        column = max(self.left, min(column, width - len(text)))
        self.text[row, column : column + len(text)] = list(text[: width - column])
        if style:
            self.ink[row, column : column + len(text)] = len(self.inks)
            self.inks.append(style)

    def draw_level(self, level: ReferenceLine) -> None:
        row, room = self.row_of(level.y), self.text.shape[1] - self.left
        dashes = _BRAILLE[DOT_BITS[self._dot_rows(np.array([level.y]))[0] % 4, 0]]
        self.write(row, self.left, dashes * room, level.style)

    def row_of(self, y: float) -> int:
        return self.rows - 1 - self.y_axis.cell(y)

    def draw_series(self, series: Series, x_axis: Axis) -> None:
        rows, area = self.rows, np.s_[: self.rows, self.left :]
        edges = (np.arange(2 * x_axis.cells + 1) / 2 - 0.5 + x_axis.first) * x_axis.per_cell
        if series.band:
            bottom, top = (_held(edges[1::2], series.x, edge) for edge in series.band[:2])
            inside = _between(self._dot_rows(top) // 4, self._dot_rows(bottom) // 4, rows)
            self.shade[area][inside & (top - bottom > self.y_axis.per_cell / 2)] = len(self.shades)
            self.shades.append(series.band[2])
        least, most = _extremes(series, edges)
        lit = _between(self._dot_rows(most), self._dot_rows(least), 4 * rows) & np.isfinite(least)
        drawn = (characters := braille(lit)) != " "
        # Where two lines share a character, they take turns, so that neither is hidden.
        drawn &= ~(self._has_line & (np.arange(x_axis.cells) % 2 == 0) & series.takes_turns)
        self._has_line |= drawn
        self.text[area][drawn] = series.glyph or characters[drawn]
        self.ink[area][drawn] = len(self.inks)
        self.inks.append(series.style)

    def draw_x_ticks(self, x_axis: Axis, unit: str) -> None:
        for cell, x in x_axis.ticks().items():
            if cell + len(brief(x)) // 2 + 2 < x_axis.cells - len(unit):
                self.write(self.rows, self.left + cell - len(brief(x)) // 2, brief(x))
        self.write(self.rows, self.text.shape[1], unit)

    def draw_mark(self, mark: Mark, x_axis: Axis) -> None:
        row = self.rows - 1 if mark.y is None else self.row_of(mark.y)
        cell = x_axis.cell(mark.x)
        fits = cell + len(mark.text) <= x_axis.cells
        self.write(row, self.left + cell, mark.text if fits else mark.text[0], mark.style)

    def _dot_rows(self, y: Floats) -> Ints:
        return 4 * self.rows - 1 - self.y_axis.dots(np.nan_to_num(y), 4)

    def lines(self) -> list[list[Segment]]:
        count, lines = len(self.shades), []
        keys = (self.ink * count + self.shade).tolist()
        for characters, row in zip(self.text.tolist(), keys, strict=True):
            line, column = [], 0
            for key, run in groupby(row):
                end = column + len(list(run))
                style = self.inks[key // count] + self.shades[key % count]
                line.append(Segment("".join(characters[column:end]), style))
                column = end
            lines.append(line)
        return lines


def braille(dots: Flags) -> Records:
    """A character for each four rows of two dots."""
    bits = dots.reshape(len(dots) // 4, 4, -1, 2) * DOT_BITS[:, None]
    characters: Records = _BRAILLE[bits.sum(axis=(1, 3))]
    return characters


def _held(at: Floats, x: Floats | Ints, y: Floats) -> Floats:
    """The latest value at each place. NaN before the first x and after the last."""
    return np.where((at < x[0]) | (at > x[-1]), np.nan, y[np.searchsorted(x, at, "right") - 1])


def _extremes(series: Series, edges: Floats) -> tuple[Floats, Floats]:
    """The least and greatest value in each column of dots; NaN where the line is absent."""
    at_edges = _held(edges, series.x, series.y)
    least, most = np.fmin(at_edges[:-1], at_edges[1:]), np.fmax(at_edges[:-1], at_edges[1:])
    column = np.clip(np.searchsorted(edges, series.x) - 1, 0, len(least) - 1)
    np.fmin.at(least, column, series.y)
    np.fmax.at(most, column, series.y)
    return least, most


def _between(top: Ints, bottom: Ints, rows: int) -> Flags:
    index = np.arange(rows)[:, None]
    return (index >= top) & (index <= bottom)
