"""Large letters, shaded as values are when they spread back from a goal."""

from maze_tui.ui.lines import Line, bold
from maze_tui.views.glyphs import AGENT, GOAL
from maze_tui.views.palette import LEVELS, Palette

# Five rows to a letter.
_LETTERS = {
    "M": "#...# ##.## #.#.# #...# #...#",
    "A": ".##. #..# #### #..# #..#",
    "Z": "#### ...# .##. #... ####",
    "E": "#### #... ###. #... ####",
    "T": "### .#. .#. .#. .#.",
    "U": "#..# #..# #..# #..# .##.",
    "I": "# # # # #",
    "H": "#..# #..# #### #..# #..#",
    "O": ".##. #..# #..# #..# .##.",
    " ": ". . . . .",
}
ROWS = 5


def banner(text: str, palette: Palette, width: int, height: int) -> list[Line]:
    """Centred, and as large as fits, with the agent on its first cell and the goal on its last."""
    rows = [".".join(parts) for parts in zip(*(_LETTERS[c].split() for c in text), strict=True)]
    cols = len(rows[0])
    scale = min(width // (2 * cols), height // ROWS, 2)
    if not scale:
        return [[bold(text.center(width), "accent")]]
    ends = {(0, 0): (AGENT, "agent"), (ROWS - 1, cols - 1): (GOAL, "goal")}
    lines = []
    for row in range(ROWS * scale):
        spans: Line = [(" " * ((width - 2 * scale * cols) // 2), "text")]
        for col, symbol in enumerate(rows[row // scale]):
            level = 4 + (LEVELS - 5) * (col + row // scale) // (cols + ROWS - 2)
            glyph, colour = ends.get((row // scale, col), ("", f"value{level}"))
            if symbol == ".":
                spans.append(("  " * scale, "text"))
            elif palette.has_shades or glyph:
                shown = glyph if row % scale == 0 else ""
                spans.append(bold(shown.center(2 * scale), f"{palette.ink_on(colour)} on {colour}"))
            else:
                spans.append(("██" * scale, "accent"))
        lines.append(spans)
    return lines
