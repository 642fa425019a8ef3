"""The lines of a terminal's screen as a PNG or an SVG."""

import io
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo
from rich.cells import cell_len
from rich.color import Color
from rich.console import Console
from rich.segment import Segment, SegmentLines
from rich.style import Style

from maze_tui.base.chart import DOT_BITS
from maze_tui.base.figures import PICTURE, SIGNATURE
from maze_tui.base.files import atomic_write
from maze_tui.views.glyphs import QUADRANTS

WIDTH, HEIGHT, FONT_SIZE, BASELINE = 12, 24, 20, 19
Lines = Sequence[list[Segment]]


def save_screenshot(lines: Lines, path: Path) -> None:
    with atomic_write(path, PICTURE, binary=True) as file:
        if path.suffix.lower() == ".svg":
            file.write(_svg_of(lines).encode())
        else:
            signature = PngInfo()
            signature.add_text("Comment", SIGNATURE)
            image_of(lines).save(file, "png", pnginfo=signature)


def _svg_of(lines: Lines) -> str:
    width = Segment.get_line_length(lines[0])
    console = Console(file=io.StringIO(), width=width, record=True, color_system="truecolor")
    console.print(SegmentLines(lines, new_lines=True))
    return f"<!-- {SIGNATURE} -->\n{console.export_svg(title='maze-tui')}"


def image_of(lines: Lines) -> Image.Image:
    """Each character in its own cell, so that no font can break the alignment."""
    image = Image.new("RGB", (Segment.get_line_length(lines[0]) * WIDTH, len(lines) * HEIGHT))
    for row, line in enumerate(lines):
        column = 0
        for text, style, _ in line:
            for character in filter(cell_len, text):
                image.paste(_tile(character, style or Style()), (column * WIDTH, row * HEIGHT))
                column += cell_len(character)
    return image


@lru_cache(maxsize=4096)
def _tile(character: str, style: Style) -> Image.Image:
    ink, paper = _rgb(style.color, (220, 220, 220)), _rgb(style.bgcolor, (0, 0, 0))
    if style.reverse:
        ink, paper = paper, ink
    tile = Image.new("RGB", (WIDTH * cell_len(character), HEIGHT), paper)
    pen = ImageDraw.Draw(tile)
    if character in QUADRANTS:
        for bit in range(4):
            if QUADRANTS.index(character) >> bit & 1:
                x, y = bit % 2 * WIDTH // 2, bit // 2 * HEIGHT // 2
                pen.rectangle((x, y, x + WIDTH // 2 - 1, y + HEIGHT // 2 - 1), ink)
    elif "\u2800" <= character <= "\u28ff":
        for place, bit in enumerate(DOT_BITS.ravel().tolist()):
            if ord(character) & bit:
                x, y = place % 2 * WIDTH // 2 + 1, place // 2 * HEIGHT // 4 + 1
                pen.rectangle((x, y, x + 3, y + 3), ink)
    else:
        # The monospaced face has no ↯.
        face = "DejaVuSans" if character == "↯" else "DejaVuSansMono"
        is_bold = style.bold and not "\u2500" <= character <= "\u257f"
        font = _font(f"{face}-Bold" if is_bold else face)
        pen.text((tile.width / 2, BASELINE), character, ink, font, anchor="ms")
    return tile


def _rgb(colour: Color | None, default: tuple[int, int, int]) -> tuple[int, int, int]:
    return default if colour is None or colour.is_default else colour.get_truecolor()


@cache
def _font(name: str) -> ImageFont.FreeTypeFont:
    """One of those that come with matplotlib, which would be slow to import for this."""
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    folder = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf"
    return ImageFont.truetype(str(folder / f"{name}.ttf"), FONT_SIZE)
