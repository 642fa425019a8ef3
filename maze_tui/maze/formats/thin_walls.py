"""Mazes drawn with posts and thin walls. Walls become cells, so n×n becomes (2n+1)×(2n+1)."""

import math
import re
from functools import lru_cache

from maze_tui.maze.formats.symbol_grid import BLANK, FileError, Line, SymbolGrid

THIN_WALLS = "thin walls"
_POST = re.compile(r"[+oO]")
_TOP_EDGE = re.compile(r"[+oO](?=.*-)[-+oO A-Za-z]*[+oO]\s*")


def thin_walls(lines: list[Line]) -> SymbolGrid | None:
    lines = [line for line in lines if line.text.strip()]
    if not _TOP_EDGE.fullmatch(lines[0].text) or not any("|" in text for _, text in lines):
        return None
    drawn = [n for n, (_, text) in enumerate(lines) if _POST.match(text) or {"+", "-"} & set(text)]
    posts = {post.start() for index in drawn for post in _POST.finditer(lines[index].text)}
    pitch, height = math.gcd(*posts), math.gcd(*drawn)
    if drawn[-1] != len(lines) - 1:
        raise FileError("the bottom row of posts is missing", lines[-1].number)
    if len(posts) == len(drawn) == 2 and pitch > 4:  # A frame, with a grid inside it.
        return None
    if min(pitch, height) < 2:
        raise FileError("the posts are not evenly spaced", lines[drawn[-1]].number)
    spans = [(0, 1)]
    for post in range(0, max(posts), pitch):
        spans += [(post + 1, post + pitch), (post + pitch, post + pitch + 1)]

    rows, numbers = [_row(lines[:1], spans)], [lines[0].number]
    for edge in range(height, len(lines), height):
        between = lines[edge - height + 1 : edge]
        rows += [_row(between, spans), _row([lines[edge]], spans)]
        numbers += [between[0].number, lines[edge].number]
    for row in rows[::2]:
        row[::2] = ["#" if each[0] in "+oO" else each for each in row[::2]]
    grid = SymbolGrid.of(rows, numbers)
    grid.columns = [start + 1 for start, _ in spans]
    return with_walls_as_cells(grid)


def with_walls_as_cells(grid: SymbolGrid) -> SymbolGrid:
    grid.family, grid.has_thin_walls = grid.family or THIN_WALLS, True
    grid.notes.append("Walls became cells, so every path is twice as long as drawn.")
    return grid


def _row(lines: list[Line], spans: list[tuple[int, int]]) -> list[str]:
    """The symbol in each span: a wall, a blank, or whatever else was written there."""
    for number, text in lines:
        if text[spans[-1][1] :].strip():
            raise FileError("this is outside the maze's right wall", number, spans[-1][1] + 1)
    pieces = ([text[start:end] for start, end in spans] for _, text in lines)
    return list(map(_symbol_of, map("".join, zip(*pieces, strict=True))))


@lru_cache(maxsize=256)
def _symbol_of(drawn: str) -> str:
    symbol = drawn.replace(" ", "")
    return BLANK if not symbol else symbol if symbol.strip("-|") else "#"
