"""One cell of a scene as pieces of styled text."""

from functools import lru_cache
from typing import NamedTuple

from maze_tui.kit.choosing import MEMBERS
from maze_tui.maze.grid import GOAL, START, TRAP, WALL
from maze_tui.ui.lines import Span
from maze_tui.ui.widgets import shapes
from maze_tui.ui.widgets.shapes import DISC, GAP, Character, Geometry
from maze_tui.views import glyphs
from maze_tui.views.glyphs import ARROWS
from maze_tui.views.palette import TINTS, Palette
from maze_tui.views.scene import UNSEEN, Marker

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
    # The symbol of a floor that has a reward of its own.
    tile: str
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
    is_large = geometry.fine and geometry.height >= 3 and geometry.width >= 4
    outlined = "cursor" in marked and is_large and palette.colours > 0
    fills = [TINTS[tint] for tint in cell.tints] * (4 // len(cell.tints))
    flash, has_disc = marked.get("flash"), False
    agent_colour = flash.colour if flash and "agent" in marked else "agent"
    glyph = _glyph(cell, palette, geometry)
    if token := marked.get("token"):
        fills, glyph = [token.colour] * 4, token.glyph
        # A piece on the floor keeps its number if there is a line for each.
        has_room = geometry.middle_row < geometry.text_height - 1
        is_floor = cell.terrain not in (WALL, GOAL, TRAP)
        labels = cell.labels if token.keeps_number and is_floor and has_room else ()
        cell = cell._replace(labels=labels, symbol="", tile="")
    if flash and "agent" not in marked:
        fills = [flash.colour] * 4
    if "breakpoint" in marked:
        glyph = glyphs.BREAKPOINT + glyph
    if "agent" in marked or "move" in marked:
        glyph = _agent_glyph(marked, geometry, cell.tile or _TERRAIN_GLYPHS.get(cell.terrain, ""))
    if "agent" in marked:
        has_disc = is_large and palette.has_shades and not _is_crowded(cell, geometry)
        if not has_disc:
            fills, cell = [agent_colour] * 4, cell._replace(tile="")
    if "cursor" in marked and not outlined:
        sign = "" if token else "#" if cell.terrain == WALL else "+"
        fills, glyph = ["cursor"] * 4, glyph or sign
    grid = shapes.pieces(geometry, len(cell.tints) == 4 and palette.has_shades, has_disc, outlined)
    painter = _Painter(palette, grid, [*fills, "paper", "cursor", agent_colour], geometry)
    if fills[0] == "wall" and not (palette.colours and geometry.fine):
        for row in range(geometry.text_height):
            painter.write(row, "░" * geometry.text_width, "dim")
    if fills[0] not in ("cursor", agent_colour):
        _mark_reached(painter, [each for each in cell.markers if each.kind == "reached"])
    _mark_tile(painter, cell.tile)
    is_raised = ("agent" in marked or "move" in marked) and fills[0] != "cursor"
    _write_glyph_and_labels(painter, cell, glyph, "agent" in marked, is_raised)
    if token and token.label and fills[0] == "cursor" and len(glyph) < geometry.text_width:
        # The cursor is too small for an outline, so the piece keeps its colour behind its glyph.
        painter.write(geometry.middle_row, glyph, "bold", background=token.colour)
    return tuple(map(tuple, painter.lines))


def _is_crowded(cell: CellContent, geometry: Geometry) -> bool:
    """Whether the number on the left or the right reaches into the middle three characters."""
    return any(len(label) > (geometry.text_width - 3) // 2 for label in cell.labels[1::2])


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


def _agent_glyph(marked: dict[str, Marker], geometry: Geometry, underfoot: str) -> str:
    """The agent and what it stands on, its move, or after a bump both.

    What matters least is left out first."""
    move = marked.get("move") or marked["agent"]
    agent = glyphs.AGENT if "agent" in marked else ""
    arrow = "" if move.action is None else ARROWS[move.action]
    stop = glyphs.BREAKPOINT if "breakpoint" in marked else ""
    beside = move.glyph + arrow or underfoot
    choices = agent + beside + stop, agent + beside, agent + arrow
    return next((each for each in choices if len(each) <= geometry.text_width), agent or arrow)


def _mark_reached(painter: _Painter, markers: list[Marker]) -> None:
    """In a corner, which leaves the cell's value to be seen."""
    if not markers:
        return
    geometry, strength = painter.geometry, max(each.strength for each in markers)
    for col in range(geometry.text_width - 1 - (geometry.height >= 4), geometry.text_width):
        painter.tint(0, col, "reached", strength, whole=geometry.height >= 3)
    for sign in (each.glyph for each in markers if each.glyph):
        painter.write(0, sign, "bold", ">", "reached")


def _mark_tile(painter: _Painter, symbol: str) -> None:
    """With a band along the top or the bottom, or in a low cell beside the arrow."""
    geometry = painter.geometry
    if symbol and geometry.height > 1:
        row = 0 if geometry.middle_row else geometry.text_height - 1
        painter.write(row, symbol.ljust(geometry.text_width), align="<", background="tile")
    elif symbol and geometry.width > 1:
        painter.write(0, symbol, align=">", background="tile")


def _write_glyph_and_labels(
    painter: _Painter, cell: CellContent, glyph: str, has_agent: bool, is_raised: bool
) -> None:
    """A glyph that `is_raised` stands on the colour of the agent or of its move."""
    geometry = painter.geometry
    middle, last = geometry.middle_row, geometry.text_height - 1
    room = geometry.text_width
    if len(cell.labels) == 4:
        inset = int(geometry.height >= 9)
        room -= 2 * max(len(cell.labels[1]), len(cell.labels[3]))
        if len(glyph) + 2 > room:
            glyph = glyph[:1] if has_agent else glyph[-1:] if is_raised else ""
        rows = inset, middle, last - inset, middle
        for action, (row, label, align) in enumerate(zip(rows, cell.labels, "^>^<", strict=True)):
            margin = " " * max(0, min(3, (geometry.text_width - 11) // 4))
            is_best = cell.arrows == 1 << action
            # A number that ran over two shades would be hard to read.
            behind = "" if margin or geometry.text_width > 12 else painter.colours[action]
            painter.write(row, f"{margin}{label}{margin}", "bold" if is_best else "", align, behind)
    elif cell.labels and not (has_agent and geometry.height < 4):
        (label,) = cell.labels
        is_digit = len(label) == 1 and not painter.palette.has_shades and geometry.text_height < 3
        if geometry.height == 1 or is_digit:
            glyph += "" if is_raised else label
        elif cell.terrain in (GOAL, TRAP) or cell.symbol:
            middle = min(middle, last - 1)
            painter.write(middle + 1, label)
        elif (cell.arrows or glyph or has_agent) and last > middle:
            painter.write(last, label)
        elif not is_raised:
            glyph = label
    if cell.terrain == START and geometry.height >= 3 and "S" not in glyph:
        painter.write(0, "S", "bold", "<")
    if is_raised:
        behind = painter.colours[DISC] if has_agent else "move"
        padded = f" {glyph} " if len(glyph) + 2 < room and not has_agent else glyph
        painter.write(middle, padded, "bold", background=behind)
    else:
        is_faint = glyph == glyphs.TIE and TINTS[cell.tints[0]] == "floor"
        painter.write(middle, glyph, "border" if is_faint else "bold")


class _Painter:
    def __init__(
        self, palette: Palette, grid: list[list[Character]], colours: list[str], geometry: Geometry
    ) -> None:
        self.palette, self.geometry, self._grid, self.colours = palette, geometry, grid, colours
        self.lines = [[self._span(piece) for piece in row] for row in grid]
        # The colour behind any text that is written there.
        self._behind = [
            [colours[DISC if piece.ink == DISC else piece.background] for piece in row]
            for row in grid
        ]
        if not palette.has_shades:
            self._draw_gaps_as_lines()

    def _span(self, piece: Character) -> Span:
        ink, background = self.colours[piece.ink], self.colours[piece.background]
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

    def tint(self, row: int, col: int, colour: str, strength: float, whole: bool) -> None:
        """One character, or a small square in it."""
        behind = self._behind[row][col]
        ink = self.palette.blend(behind, colour, strength) if self.palette.has_shades else colour
        if whole and self.palette.has_shades:
            self.lines[row][col], self._behind[row][col] = (" ", f"text on {ink}"), ink
        else:
            self.lines[row][col] = glyphs.REACHED, f"{ink} on {behind}"

    def write(
        self, row: int, text: str, style: str = "", align: str = "^", background: str = ""
    ) -> None:
        """In black or white, whichever can be read there, unless `style` names a colour.

        Spaces leave the cell as it is, unless a `background` is given.
        """
        width = self.geometry.text_width
        first = {"<": 0, "^": (width - len(text)) // 2, ">": width - len(text)}[align]
        for col, character in enumerate(text[:width], max(0, first)):
            if background or character != " ":
                behind = self._behind[row][col] = background or self._behind[row][col]
                ink = self.palette.ink_on(behind)
                words = style if style not in ("", "bold") else f"{style} {ink}".strip()
                self.lines[row][col] = character, f"{words} on {behind}"


@lru_cache(maxsize=4096)
def draw_pixels(palette: Palette, upper: str, lower: str) -> Span:
    """Two cells of an overview, one above the other."""
    if palette.colours and not palette.ascii_only:
        return "▀", f"{upper} on {lower}"
    shown = next((tint for tint in _PLAIN_PIXELS if tint in (upper, lower)), upper)
    return _PLAIN_PIXELS.get(shown, " "), f"{palette.ink_on(shown)} on {shown}"
