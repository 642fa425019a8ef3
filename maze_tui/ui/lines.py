"""Styled text as plain data. Nothing here is markup, so a user's text is only ever text."""

import re

from rich.cells import cell_len, set_cell_size

from maze_tui.base.ascii import spelled
from maze_tui.base.text import number

# Text with the name of its style, as `Palette.style` takes it.
Span = tuple[str, str]
Line = list[Span]


def line(*parts: str | Span) -> Line:
    return [(part, "text") if isinstance(part, str) else part for part in parts]


def dim(text: str) -> Span:
    return text, "dim"


def bold(text: str, ink: str = "text") -> Span:
    return text, f"bold {ink}"


def key_name(text: str) -> Span:
    return text, "bold accent"


def signed(value: float, text: str | None = None) -> Span:
    """A number in the colour of its sign."""
    ink = "good" if value > 0 else "bad" if value < 0 else "text"
    return text or number(value, signed=True), ink


def width_of(spans: Line) -> int:
    return sum(cell_len(text) for text, _ in spans)


def spell(spans: Line, ascii_only: bool) -> Line:
    return [(spelled(text), style) for text, style in spans] if ascii_only else spans


def shorten(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, max(0, width - 1)) + "…"


def centred(lines: list[Line], width: int) -> list[Line]:
    """As one block."""
    margin = " " * max(0, (width - max(map(width_of, lines), default=0)) // 2)
    return [[(margin, "text"), *each] for each in lines]


def first_that_fits(width: int, *choices: Line) -> Line:
    return next((choice for choice in choices if width_of(choice) <= width), choices[-1])


def wrap(spans: Line, width: int, indent: str = "") -> list[Line]:
    """Break at spaces, but not within a cell's name. Lines after the first begin with `indent`."""
    if width_of(spans) <= width:
        return [spans]
    lines: list[Line] = [[]]
    used = 0
    for text, style in spans:
        for word in re.findall(
            rf"\(\d+, \d+\)\S? *|\S{{1,{max(1, width - len(indent))}}} *| +", text
        ):
            if used > len(indent) and word.strip() and used + cell_len(word.rstrip()) > width:
                lines.append([(indent, "text")])
                used = len(indent)
            lines[-1].append((word, style))
            used += cell_len(word)
    return lines
