"""Line charts in braille, with round ticks, bands and marks, for the screen and for commands."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
from rich.segment import Segment
from rich.style import Style

from maze_tui.base.arrays import Flags, Floats, Ints
from maze_tui.base.text import brief

_DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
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


class Mark(NamedTuple):
    """Text that begins at a point, or on the bottom axis if `y` is None."""

    x: float
    y: float | None
    text: str
    style: Style


@dataclass(frozen=True)
class Chart:
    lines: list[list[Segment]]
    left: int = 0
    width: int = 1
    x_max: float = 0

    def x_at(self, column: int) -> float:
        return min(1, max(0, (column - self.left) / max(1, self.width - 1))) * self.x_max


def round_ticks(low: float, high: float, most: int) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten that lie in a range."""
    rough = (high - low) / max(1, most)
    power = 10.0 ** math.floor(math.log10(rough))
    gap = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [index * gap for index in range(math.ceil(low / gap), math.floor(high / gap + 1e-9) + 1)]


def draw_chart(
    series: Sequence[Series], marks: Sequence[Mark], width: int, height: int, axes: Style, unit: str
) -> Chart:
    """`unit` names the x axis. Later series are drawn over earlier ones."""
    series = [each for each in series if len(each.x)]
    rows = height - 1
    if rows < 1 or width < 16:
        return Chart([])
    x_max = max([1.0, *(float(each.x[-1]) for each in series)])
    values = np.concatenate([[0.0], *(v for s in series for v in (s.y, *(s.band or ())[:2]))])
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    high = high if high - low > 1e-300 else 1.0

    def dot_row(y: Floats) -> Ints:
        return np.rint((high - y) / (high - low) * (4 * rows - 1)).astype(np.int64)

    def text_row(y: float) -> int:
        return round((high - y) / (high - low) * (4 * rows - 1)) // 4

    ticks = round_ticks(low, high, max(2, min(rows - 1, rows // 3 + 2)))
    labels = {text_row(y): brief(y) for y in ticks} | {text_row(0): "0"}
    if len(labels) == 1:
        labels = {0: brief(float(f"{high:.2g}")), rows - 1: brief(float(f"{low:.2g}"))} | labels
    left = max(3, *map(len, labels.values())) + 1
    cols = width - left
    text = np.full((height, width), " ", object)
    paint = np.zeros((height, width), np.int64)
    styles = [axes]
    text[:rows, left - 1] = "│"
    text[text_row(0), left:] = _BRAILLE[_DOT_BITS[dot_row(np.zeros(1))[0] % 4, 0]]
    for row, label in labels.items():
        text[row, :left] = list(f"{label:>{left - 1}}┤")

    edges = np.linspace(0, x_max, 2 * cols + 1)
    shade = np.zeros((height, width), np.int64)
    shades = [Style.null()]
    for each in series:
        if each.band:
            bottom, top = (_held(edges[1::2], each.x, edge) for edge in each.band[:2])
            inside = _between(
                dot_row(np.nan_to_num(top)) // 4, dot_row(np.nan_to_num(bottom)) // 4, rows
            )
            shade[:rows, left:][inside & (top - bottom > (high - low) / rows / 2)] = len(shades)
            shades.append(each.band[2])
        least, most = _extremes(each, edges)
        drawn = np.isfinite(least)
        lit = _between(
            dot_row(np.where(drawn, most, 0)), dot_row(np.where(drawn, least, 0)), 4 * rows
        )
        cells = ((lit & drawn).reshape(rows, 4, cols, 2) * _DOT_BITS[:, None]).sum(axis=(1, 3))
        text[:rows, left:][cells > 0] = each.glyph or _BRAILLE[cells[cells > 0]]
        paint[:rows, left:][cells > 0] = len(styles)
        styles.append(each.style)

    def write(row: int, x: float, label: str, centred: bool = False) -> slice:
        column = left + min(cols - 1, int(x / x_max * cols)) - (len(label) // 2 if centred else 0)
        column = max(left, min(column, width - len(label)))
        span = slice(column, min(width, column + len(label)))
        text[row, span] = list(label[: span.stop - column])
        return span

    whole_ticks = [x for x in round_ticks(0, x_max, max(1, cols // 10)) if x == round(x)]
    for x in whole_ticks:
        if x / x_max * cols + 4 < cols - len(unit):
            write(rows, x, brief(x), centred=True)
    write(rows, x_max, unit)
    for mark in marks:
        row = rows if mark.y is None else min(rows - 1, max(0, text_row(mark.y)))
        fits = mark.x / x_max * cols + len(mark.text) <= cols
        paint[row, write(row, mark.x, mark.text if fits else mark.text[0])] = len(styles)
        styles.append(mark.style)

    lines = []
    for characters, keys in zip(text.tolist(), (paint * len(shades) + shade).tolist(), strict=True):
        line, column = [], 0
        for key, run in groupby(keys):
            end = column + len(list(run))
            style = styles[key // len(shades)] + shades[key % len(shades)]
            line.append(Segment("".join(characters[column:end]), style))
            column = end
        lines.append(line)
    return Chart(lines, left, cols, x_max)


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
