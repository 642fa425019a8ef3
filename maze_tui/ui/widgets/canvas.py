"""The cells on screen as a glyph and a tint for each, and how those become lines."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

import numpy as np
from rich.segment import Segment

from maze_tui.base.arrays import Flags, Floats, Ints
from maze_tui.base.text import amount
from maze_tui.maze.grid import GOAL, KINDS, START, TRAP, WALL, Cell, Cells, Maze
from maze_tui.ui import look as looks
from maze_tui.ui.lines import Span
from maze_tui.ui.look import LEVELS, Look
from maze_tui.ui.widgets.viewport import FOUR_VALUES, Viewport

_INK_ON = {
    "trap": "bold white",
    "goal": "bold black",
    "agent": "bold paper",
    "cursor": "bold black",
    "lit": "bold black",
}
_BY_IMPORTANCE = ("agent", "cursor", "goal", "lit", "trap", "wall")
_PLAIN_PIXELS = dict(zip(_BY_IMPORTANCE, f"{looks.AGENT}+{looks.GOAL}∙{looks.TRAP}░", strict=True))


class Canvas:
    """`glyphs` are up to two characters. `tints` and `inks` are names of colours."""

    def __init__(self, maze: Maze, viewport: Viewport, look: Look) -> None:
        self.maze, self.viewport, self.look = maze, viewport, look
        self.states = viewport.states(maze.cells.shape)
        self.kinds = maze.kinds.ravel()[self.states]
        self.open = maze.standable.ravel()[self.states]
        self.glyphs = np.full(self.states.shape, "", object)
        self.tints = np.full(self.states.shape, "floor", object)
        self.inks = np.full(self.states.shape, "text", object)
        # For large cells: a number under the glyph, or four around it.
        self.captions = np.full(self.states.shape, None, object)

    @property
    def has_captions(self) -> bool:
        return self.viewport.zoom.width >= 7

    def heat(self, values: Floats, positive: str = "good", where: Flags | None = None) -> Ints:
        """Tint by size and sign, and return the levels. A square root lets faint values show."""
        shown = (values != 0) & (self.open if where is None else where)
        size = np.abs(values[shown])
        levels = np.zeros(values.shape, np.int64)
        if size.size:
            levels[shown] = np.minimum(LEVELS - 1, np.sqrt(size / size.max()) * LEVELS)
            names = np.array(
                [f"{ramp}{n}" for ramp in (positive, "bad") for n in range(LEVELS)], object
            )
            self.tints[shown] = names[levels[shown] + LEVELS * (values[shown] < 0)]
            self.inks[shown] = "text"
            if not self.look.tinted:
                self.inks[shown] = np.where(values[shown] < 0, "bad", f"bold {positive}")
        return np.where(shown, levels + 1, 0)

    def terrain(self, known: Flags | None = None) -> None:
        """Walls, traps, goals and starts, over whatever a view has drawn."""
        kinds, maze, stride = self.kinds, self.maze, self.viewport.zoom.stride
        if stride > 1:
            kinds = self._summary(stride)
        self.glyphs[(kinds == START) & (self.glyphs == "")] = "S"
        for kind, glyph in ((WALL, ""), (TRAP, looks.TRAP), (GOAL, looks.GOAL)):
            here = kinds == kind
            self.tints[here], self.glyphs[here] = KINDS[kind], glyph
            self.captions[here & ~self.open] = None
        for spot in map(tuple, np.argwhere(maze.cells.ravel()[self.states] >= len(KINDS))):
            tile = maze.tiles[maze.cells.flat[self.states[spot]] - len(KINDS)]
            self.glyphs[spot] = (self.glyphs[spot][:1] + tile.symbol)[-2:]
        if self.viewport.zoom[:2] >= (4, 2):
            paying = maze.entry_rewards.ravel()[self.states] != 0
            for spot in map(tuple, np.argwhere((kinds >= GOAL) & ~self.open & paying)):
                self.captions[spot] = amount(
                    maze.entry_rewards.flat[self.states[spot]], signed=True
                )
        if known is not None:
            hidden = ~known.ravel()[self.states]
            self.tints[hidden], self.captions[hidden] = "fog", None
            self.glyphs[hidden] = "∙" if self.look.tinted else "?"
            self.inks[hidden] = "border"

    def _summary(self, stride: int) -> Cells:
        """Shade each block by how much of it is wall, and return one kind for each."""
        port = self.viewport
        window = np.s_[port.top : port.top + port.rows, port.left : port.left + port.cols]
        walls, goals = (each[window] for each in _blocks(self.maze, stride))
        solid = 0.6 if self.look.tinted else min(0.6, 1.5 * walls.mean())
        shaded = (walls > 0) & (self.tints == "floor")
        levels = (walls[shaded] / walls.max() * (LEVELS - 1)).astype(int)
        self.tints[shaded] = np.array([f"wall{n}" for n in range(LEVELS)], object)[levels]
        return np.where(goals, GOAL, WALL * ((walls > 0) & (walls >= solid))).astype(np.uint8)

    def mark(self, cell: Cell | None, tint: str | None, glyph: str | None = None) -> None:
        if cell and (spot := self.viewport.spot(cell)):
            self.tints[spot] = tint or self.tints[spot]
            self.glyphs[spot] = self.glyphs[spot] if glyph is None else glyph

    def rows(self) -> Iterator[list[tuple[object, ...]]]:
        """What decides how each row of cells looks."""
        if self.viewport.zoom.overview:
            tints = self.tints.tolist() + [["paper"] * self.viewport.cols] * (len(self.tints) % 2)
            return (
                list(zip(*pair, strict=True)) for pair in zip(tints[::2], tints[1::2], strict=True)
            )
        layers = (each.tolist() for each in (self.glyphs, self.tints, self.inks, self.captions))
        return (list(zip(*row, strict=True)) for row in zip(*layers, strict=True))


def draw_row(row: list[tuple[object, ...]], viewport: Viewport, look: Look) -> list[list[Segment]]:
    zoom = viewport.zoom
    cells: list[tuple[Span, ...]]
    if zoom.overview:
        cells = [(_pixel(look, *pair),) for pair in row]
    else:
        cells = [_cell(look, zoom.width, int(zoom.height), *cell) for cell in row]
    return [
        [
            Segment("".join([text for text, _ in run]), look.style(style))
            for style, run in groupby(line, _style_of)
        ]
        for line in zip(*cells, strict=True)
    ]


def _style_of(piece: tuple[str, str]) -> str:
    return piece[1]


@lru_cache(maxsize=4096)
def _pixel(look: Look, upper: str, lower: str) -> tuple[str, str]:
    if look.colours and not look.ascii_only:
        return "▀", f"{upper} on {lower}"
    shown = next((tint for tint in _BY_IMPORTANCE if tint in (upper, lower)), upper)
    return _PLAIN_PIXELS.get(shown, " "), f"{_INK_ON.get(shown, 'dim')} on {shown}"


@lru_cache(maxsize=8192)
def _cell(
    look: Look,
    width: int,
    height: int,
    glyph: str,
    tint: str,
    ink: str,
    caption: str | tuple[str, ...] | None,
) -> tuple[tuple[str, str], ...]:
    style = f"{_INK_ON.get(tint, ink)} on {tint}"
    if tint == "wall" and (not look.colours or look.ascii_only):
        return (("░" * width, "dim on wall"),) * height
    texts = [""] * height
    middle = (height - 1) // 2
    texts[middle] = glyph
    if isinstance(caption, tuple) and width >= FOUR_VALUES.width - 2:
        up, right, down, left = caption
        side = (width - 1) // 2
        texts[middle - 1 : middle + 2] = (
            up,
            f"{left:>{side}}{glyph[:1] or ' '}{right:<{side}}",
            down,
        )
    elif isinstance(caption, str) and len(caption) <= width:
        texts[middle + 1] = caption
    return tuple((f"{text:^{width}}"[:width], style) for text in texts)


@lru_cache(maxsize=4)
def _blocks(maze: Maze, stride: int) -> tuple[Floats, Flags]:
    """For each square of cells, the share that is wall and whether it has a goal."""
    padded = np.pad(maze.kinds, [(0, -side % stride) for side in maze.kinds.shape], mode="edge")
    blocks = padded.reshape(len(padded) // stride, stride, -1, stride)
    walls = (blocks == WALL).sum(axis=1, dtype=np.int32).sum(axis=2) / stride**2
    return walls, (blocks == GOAL).sum(axis=1, dtype=np.int32).sum(axis=2) > 0
