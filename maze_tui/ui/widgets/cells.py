"""One cell of a scene as pieces of styled text."""

from functools import lru_cache
from typing import NamedTuple

from maze_tui.kit.choosing import MEMBERS
from maze_tui.maze.grid import GOAL, START, TRAP, WALL
from maze_tui.ui.lines import Span
from maze_tui.ui.widgets import shapes
from maze_tui.ui.widgets.shapes import DISC, FIGURE, GAP, Character, Geometry
from maze_tui.views import glyphs
from maze_tui.views.glyphs import ARROWS
from maze_tui.views.palette import TINTS, Palette
from maze_tui.views.scene import UNSEEN, Marker

# From this height on, a cell's arrow is drawn in blocks and not in braille.
BLOCK_ARROWS = 6
# Tuples, which the garbage collector need not look through, since thousands are kept.
Lines = tuple[tuple[Span, ...], ...]
_TERRAIN_GLYPHS = {GOAL: glyphs.GOAL, TRAP: glyphs.TRAP}
# Short of colour, an overview shows only the first of these that is in a character.
_PLAIN_PIXELS = {"agent": glyphs.AGENT, "cursor": "+", "goal": glyphs.GOAL}
_PLAIN_PIXELS |= {"route": "o", "wrong": "x", "trap": glyphs.TRAP, "wall": "░"}


class CellContent(NamedTuple):
    """Everything that decides how a cell looks."""

    tints: tuple[int, ...]
    terrain: int
    symbol: str
    arrows: int
    corrections: int
    # A number to go under the glyph, or four to go around it.
    labels: tuple[str, ...]
    markers: tuple[Marker, ...]


@lru_cache(maxsize=2**14)
def draw_cell(palette: Palette, geometry: Geometry, key: tuple[object, ...]) -> Lines:
    """`key` is a `CellContent`, as a plain tuple because thousands are made for each frame."""
    cell = CellContent(*key)  # type: ignore[arg-type]
    if cell.corrections and geometry.text_height >= 3 and geometry.text_width >= 6:
        better = f"best {ARROWS[MEMBERS[cell.corrections][0]]}"
        cell = cell._replace(corrections=0, labels=(better,))
    marked = {marker.kind: marker for marker in cell.markers}
    is_large = geometry.fine and geometry.height >= 2 and geometry.width >= 4
    outlined = "cursor" in marked and is_large and geometry.height >= 3 and palette.colours > 0
    fills = _fills(cell, palette)
    figure, figure_colour, glyph = None, palette.ink_on(fills[0]), _glyph(cell, palette, geometry)
    texts: dict[int, str] = {}
    if token := marked.get("token"):
        fills, glyph, cell = [token.colour] * 4, token.glyph, cell._replace(labels=(), symbol="")
        figure_colour = palette.ink_on(token.colour)
    if "slip" in marked:
        fills, glyph = ["loss"] * 4, glyphs.SLIP + ARROWS[marked["slip"].action or 0]
    if "planned" in marked and not palette.has_shades:
        glyph += glyphs.PLANNED
    if "breakpoint" in marked:
        glyph = glyphs.BREAKPOINT + glyph
    if agent := marked.get("agent"):
        glyph = glyphs.AGENT + ("" if agent.action is None else ARROWS[agent.action])
        glyph += glyphs.BREAKPOINT if "breakpoint" in marked else ""
        figure_colour = marked["flash"].colour if "flash" in marked else "agent"
        if is_large and geometry.height >= 3 and palette.has_shades:
            figure = None if _is_crowded(cell, geometry) else DISC
        else:
            fills = [figure_colour] * 4
    elif is_large and glyph in ARROWS and len(glyph) == 1 and len(cell.tints) == 1:
        if geometry.height >= BLOCK_ARROWS:
            figure = ARROWS.index(glyph)
        else:
            first = max(0, geometry.middle_row - 1)
            texts = dict(enumerate(shapes.braille_arrow(ARROWS.index(glyph), geometry), first))
        glyph = ""
    if "cursor" in marked and not outlined:
        sign = "" if "token" in marked else "#" if cell.terrain == WALL else "+"
        fills, glyph = ["cursor"] * 4, glyph or sign
    elif cell.terrain == WALL and not (palette.colours and geometry.fine) and fills[0] == "wall":
        texts = dict.fromkeys(range(geometry.text_height), "░" * geometry.text_width)
    grid = shapes.pieces(geometry, len(cell.tints) == 4 and palette.has_shades, figure, outlined)
    painter = _Painter(palette, grid, [*fills, "paper", "cursor", figure_colour], geometry)
    for row, text in texts.items():
        painter.write(row, text, "dim" if cell.terrain == WALL else "")
    _write_glyph_and_labels(painter, cell, glyph, "agent" in marked)
    return tuple(map(tuple, painter.lines))


def _is_crowded(cell: CellContent, geometry: Geometry) -> bool:
    """Whether the number on the left or the right reaches into the middle three characters."""
    return any(len(label) > (geometry.text_width - 3) // 2 for label in cell.labels[1::2])


def _fills(cell: CellContent, palette: Palette) -> list[str]:
    """The colour of each action's triangle. With one tint, all four are the same."""
    fills = [TINTS[tint] for tint in cell.tints]
    glows = [marker for marker in cell.markers if marker.kind in ("glow", "flash", "planned")]
    for index in range(len(fills)):
        own = [g for g in glows if len(fills) == 1 or g.action in (None, index)]
        for colour in dict.fromkeys(glow.colour for glow in own):
            strength = max(glow.strength for glow in own if glow.colour == colour)
            fills[index] = palette.blend(fills[index], colour, strength)
    return fills * (4 // len(fills))


def _glyph(cell: CellContent, palette: Palette, geometry: Geometry) -> str:
    if cell.terrain == UNSEEN:
        return "" if palette.has_shades else "?"
    if cell.terrain in (WALL, GOAL) or (cell.terrain == TRAP and not cell.symbol):
        return cell.symbol or _TERRAIN_GLYPHS.get(cell.terrain, "")
    best = MEMBERS[cell.arrows]
    room = 1 if cell.corrections or cell.symbol or len(cell.tints) == 4 else geometry.width - 1
    arrows = "".join(ARROWS[action] for action in best)
    arrows = arrows if len(best) <= max(1, min(2, room)) else glyphs.TIE
    if cell.terrain == START and arrows in ("", glyphs.TIE):
        arrows = "S"
    return arrows + "".join(ARROWS[action] for action in MEMBERS[cell.corrections]) + cell.symbol


def _write_glyph_and_labels(
    painter: "_Painter", cell: CellContent, glyph: str, has_agent: bool
) -> None:
    geometry = painter.geometry
    middle, last = geometry.middle_row, geometry.text_height - 1
    if len(cell.labels) == 4:
        inset = int(geometry.height >= 9)
        if len(cell.labels[1]) + len(cell.labels[3]) + len(glyph) + 2 > geometry.text_width:
            glyph = glyph[:1] if has_agent else ""  # The best of the numbers is bold.
        rows = inset, middle, last - inset, middle
        for action, (row, label, align) in enumerate(zip(rows, cell.labels, "^>^<", strict=True)):
            margin = " " * max(0, min(3, (geometry.text_width - 11) // 4))
            is_best = cell.arrows == 1 << action
            painter.write(row, f"{margin}{label}{margin}", "bold" if is_best else "", align)
    elif cell.labels and not (has_agent and geometry.height < 4):
        (label,) = cell.labels
        if geometry.height == 1 or (len(label) == 1 and not painter.palette.has_shades):
            glyph += label
        elif cell.terrain in (GOAL, TRAP) or cell.symbol:
            middle = min(middle, last - 1)
            painter.write(middle + 1, label)
        elif (cell.arrows or glyph or has_agent) and last > middle:
            painter.write(last, label)
        else:
            glyph = label
    if cell.terrain == START and geometry.height >= 3 and "S" not in glyph:
        painter.write(0, "S", "bold", "<")
    is_faint = glyph == glyphs.TIE and TINTS[cell.tints[0]] == "floor"
    lacks_disc = has_agent and painter.palette.has_shades and _is_crowded(cell, geometry)
    painter.write(middle, glyph, "border" if is_faint else "bold", as_figure=lacks_disc)


class _Painter:
    def __init__(
        self, palette: Palette, grid: list[list[Character]], colours: list[str], geometry: Geometry
    ) -> None:
        self.palette, self.geometry, self._grid, self._colours = palette, geometry, grid, colours
        self.lines = [[self._span(piece) for piece in row] for row in grid]
        if not palette.has_shades:
            self._draw_gaps_as_lines()

    def _span(self, piece: Character) -> Span:
        ink, background = self._colours[piece.ink], self._colours[piece.background]
        if piece.block == "█" and not self.palette.colours:
            return "█", "text"
        if piece.block in " █" or ink == background:
            return " ", f"{self.palette.ink_on(background)} on {background}"
        return piece.block, f"{ink} on {background}"

    def _draw_gaps_as_lines(self) -> None:
        width, height = self.geometry.text_width, self.geometry.text_height
        for row, line in enumerate(self.lines):
            for col, piece in enumerate(self._grid[row]):
                if piece.background == GAP:
                    line[col] = "│" if row < height else "─" if col < width else "┼", "border"

    def write(
        self, row: int, text: str, style: str = "", align: str = "^", as_figure: bool = False
    ) -> None:
        """In black or white, whichever can be read there, unless `style` names a colour."""
        width = self.geometry.text_width
        for col, character in enumerate(f"{text:{align}{width}}"[:width]):
            if character != " ":
                piece = self._grid[row][col]
                is_figure = as_figure or piece.ink == FIGURE
                background = self._colours[FIGURE if is_figure else piece.background]
                ink = self.palette.ink_on(background)
                words = style if style not in ("", "bold") else f"{style} {ink}".strip()
                self.lines[row][col] = character, f"{words} on {background}"


@lru_cache(maxsize=4096)
def draw_pixels(palette: Palette, upper: str, lower: str) -> Span:
    """Two cells of an overview, one above the other."""
    if palette.colours and not palette.ascii_only:
        return "▀", f"{upper} on {lower}"
    shown = next((tint for tint in _PLAIN_PIXELS if tint in (upper, lower)), upper)
    return _PLAIN_PIXELS.get(shown, " "), f"{palette.ink_on(shown)} on {shown}"
