"""A scene as rows of cells, and those as lines of the terminal."""

import math
from collections import defaultdict
from itertools import groupby, repeat
from operator import itemgetter
from typing import Any

import numpy as np
from rich.segment import Segment

from maze_tui.maze.grid import Cell, cells_where
from maze_tui.ui.widgets.cell_size import CellSize
from maze_tui.ui.widgets.cells import draw_cell, draw_pixels
from maze_tui.ui.widgets.shapes import Geometry
from maze_tui.views.palette import TINTS, Palette
from maze_tui.views.scene import Marker, Scene

# Equal rows look the same, so a row that has not changed is not drawn again.
Row = list[tuple[Any, ...]]
# A marker is drawn in so many strengths, so that few of its cells are ever drawn twice.
STRENGTHS = 10
_TINT_NAMES = np.array(TINTS, object)


class Canvas:
    def __init__(self, scene: Scene, size: CellSize, palette: Palette) -> None:
        self.scene, self.size, self.palette = scene, size, palette
        self.geometry = geometry = _geometry(size, palette, scene.has_four_values)
        width, height = geometry.text_width, geometry.text_height
        # Where there is no gap, a number leaves one.
        self._label_width = min(6, width - (not geometry.gap_right))
        if scene.has_four_values:
            self._label_width = min(6, (width - 1) // 2)
            self.shows_numbers = height >= 3 and self._label_width >= 4
        else:
            self.shows_numbers = height >= 3 if scene.arrows is not None else self._label_width >= 4
        self.shows_digits = not (palette.has_shades or self.shows_numbers or size.overview)
        if scene.has_four_values:
            self.shows_digits &= height >= 3
        elif scene.arrows is not None and scene.scale and scene.scale.ramp == "value":
            self.shows_digits &= size.width >= 3

    def rows(self) -> list[Row]:
        scene = self.scene
        if self.size.overview:
            return self._rows_of_pixels()
        tints = [list(map(tuple, row)) for row in scene.tints.tolist()]
        zeros = repeat(repeat(0))
        arrows = zeros if scene.arrows is None else scene.arrows.tolist()
        corrections = zeros if scene.corrections is None else scene.corrections.tolist()
        layers = (
            tints,
            scene.terrain.tolist(),
            self._symbols(),
            self._spread(scene.floor_tiles, ""),
            arrows,
            corrections,
            self._labels(),
            self._spread(self._markers(), ()),
        )
        return [list(zip(*row, strict=False)) for row in zip(*layers, strict=False)]

    def lines(self, row: Row) -> list[list[Segment]]:
        palette, style = self.palette, self.palette.style
        if self.size.overview:
            lines = [[draw_pixels(palette, *pair) for pair in row]]
        else:
            cells = [draw_cell(palette, self.geometry, cell) for cell in row]
            lines = [[s for part in parts for s in part] for parts in zip(*cells, strict=True)]
        return [
            [
                Segment("".join([text for text, _ in run]), style(name))
                for name, run in groupby(line, itemgetter(1))
            ]
            for line in lines
        ]

    def _rows_of_pixels(self) -> list[Row]:
        names = _TINT_NAMES[self.scene.tints.max(axis=-1)]
        for spot, markers in self._markers().items():
            for marker in markers:
                if marker.kind in ("agent", "cursor"):
                    names[spot] = marker.kind
                elif marker.colour:
                    names[spot] = self.palette.blend(names[spot], marker.colour, marker.strength)
        rows = [*names.tolist(), ["paper"] * self.scene.window.cols]
        return [list(zip(*pair, strict=True)) for pair in zip(rows[::2], rows[1::2], strict=False)]

    def _spread(self, sparse: dict[Cell, Any], otherwise: object) -> list[list[Any]]:
        rows = [[otherwise] * self.scene.window.cols for _ in range(self.scene.window.rows)]
        for (row, col), value in sparse.items():
            rows[row][col] = value
        return rows

    def _markers(self) -> dict[Cell, tuple[Marker, ...]]:
        found: dict[Cell, tuple[Marker, ...]] = defaultdict(tuple)
        for marker in self.scene.markers:
            if spot := self.scene.window.spot(marker.cell):
                strength = round(marker.strength * STRENGTHS) / STRENGTHS
                found[spot] += (marker._replace(cell=(0, 0), strength=strength),)
        return found

    def _symbols(self) -> list[list[str]]:
        scene = self.scene
        symbols = {spot: s for spot, s in scene.symbols.items() if spot not in scene.floor_tiles}
        for highlight in scene.highlights:
            if highlight.glyph:
                for spot in cells_where(highlight.where):
                    symbols.setdefault(spot, highlight.glyph)
        return self._spread(symbols, "")

    def _labels(self) -> list[list[tuple[str, ...]]]:
        scene, width = self.scene, self._label_width
        labels: dict[Cell, tuple[str, ...]] = {}
        shown = scene.values if self.shows_numbers else scene.shares if self.shows_digits else None
        if scene.scale and shown is not None:
            shown = shown.reshape(scene.tints.shape)
            known, scale = np.isfinite(shown).sum(axis=-1) > 0, scene.scale

            def label(value: float) -> str:
                if math.isnan(value):
                    return ""
                return (
                    scale.label(value, width)
                    if self.shows_numbers
                    else str(min(9, 1 + int(9 * value)))
                )

            for spot, values in zip(cells_where(known), shown[known].tolist(), strict=True):
                labels[spot] = tuple(map(label, values))
        if self.geometry.text_height >= 2:
            room = self.geometry.text_width - (not self.geometry.gap_right)
            labels |= {spot: (text,) for spot, text in scene.prizes().items() if len(text) <= room}
        return self._spread(labels, ())


def _geometry(size: CellSize, palette: Palette, triangles: bool) -> Geometry:
    """Gaps part cells that are large enough. Without block characters they take a whole line."""
    width, height, fine = size.width, max(1, int(size.height)), not palette.ascii_only
    half_lines = fine and palette.has_shades
    if height >= 3 or (triangles and height == 2):
        below = 1 if half_lines else 2 if height >= 4 else 0
        return Geometry(width, height, 2 if width > 4 or not half_lines else 1, below, fine)
    return Geometry(width, height, 0, 0, fine)
