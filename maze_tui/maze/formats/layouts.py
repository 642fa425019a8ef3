"""The ways in which a grid is laid out as text. Each reader declines by returning None."""

import csv
import math
import re
import string
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from maze_tui.maze.formats.margins import size_line, strip_prose, trim
from maze_tui.maze.formats.stated import labelled_lines, numbered_lines, swapped
from maze_tui.maze.formats.symbol_grid import (
    BLANK,
    NUMBER,
    FileError,
    Line,
    Stated,
    SymbolGrid,
    tidy,
)
from maze_tui.maze.formats.thin_walls import thin_walls
from maze_tui.maze.grid import MAX_SIDE, Cell, check_size

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}


def find_grid(text: str, first_line: int = 1, titles: bool = True) -> SymbolGrid:
    texts = text.splitlines()
    filled = sum(1 for each in texts if each.strip())
    # Thin walls take two lines for a row, but they also make two rows of it.
    if filled > 2 * MAX_SIDE:
        check_size(filled, max(map(len, texts)))
    lines = [Line(number, each) for number, each in enumerate(texts, first_line)]
    if len(lines) > 16 * MAX_SIDE:
        lines = [line for line in lines if line.text]
    if grid := moving_ai(lines):
        return grid
    if not titles:
        return _after_size_line(lines) or _plain_layout(lines)
    lines, stated = labelled_lines(lines)
    rest, pairs = numbered_lines(lines)
    lines, notes = strip_prose(rest)
    if notes and not pairs:
        lines, pairs = numbered_lines(lines)
    grid = _after_size_line(lines) or _plain_layout(lines)
    grid.notes[:0] = notes
    grid.stated = _start_and_goal_among(pairs, grid) if pairs else stated
    return grid


def _start_and_goal_among(pairs: list[Cell], grid: SymbolGrid) -> Stated:
    """They may follow the size, which then shows whether the width comes first."""
    rows, cols = (side // 2 if grid.family else side for side in grid.codes.shape)
    is_size = sorted(pairs[0]) == sorted((rows, cols))
    ends = pairs[1:] if is_size else pairs
    if len(ends) > 2:
        raise FileError("it has lines of numbers that are not its size, its start and its goal")
    stated = Stated(
        {kind: [cell] for kind, cell in zip(("start", "goal"), ends, strict=False)}, True
    )
    return swapped(stated) if is_size and pairs[0] != (rows, cols) else stated


def _plain_layout(lines: list[Line]) -> SymbolGrid:
    lines = _first_indent_restored(lines)
    indent = _common_indent(lines)
    dedented = [Line(number, text[indent:]) for number, text in lines]
    if not any(text.strip() for _, text in dedented):
        raise FileError("there is no grid in it")
    grid = next(filter(None, (layout(dedented) for layout in LAYOUTS)))
    if indent and not grid.layout:
        grid.columns = [column + indent for column in grid.columns]
        if BLANK in grid.counts():
            grid.notes.append("The spaces that begin every line were read as an indent.")
    return grid


def _first_indent_restored(lines: list[Line]) -> list[Line]:
    """A selection often begins at the first symbol, which leaves out that one line's indent."""
    filled = [line for line in lines if line.text.strip()]
    if len(filled) < 3 or filled[0].text[0].isspace():
        return lines
    (number, text), indent = filled[0], _common_indent(filled[1:])
    if {len(each.text.rstrip()) - indent for each in filled[1:]} != {len(text.rstrip())}:
        return lines
    return [Line(number, " " * indent + text) if line is filled[0] else line for line in lines]


def _common_indent(lines: list[Line]) -> int:
    texts = [text for _, text in lines if text.strip()]
    # In a table split by tabs, those that begin a line are empty fields.
    indenting = " " if _is_tabbed(texts) else None
    return min((len(text) - len(text.lstrip(indenting)) for text in texts), default=0)


def _is_tabbed(texts: list[str]) -> bool:
    """Whether tabs separate fields, rather than indent or pad whole rows."""
    between = any("\t" in text.strip() for text in texts)
    return between or all("\t" in text and len(text.strip()) <= 1 for text in texts)


def _after_size_line(lines: list[Line]) -> SymbolGrid | None:
    """The grid below a line of one or two numbers, if they are its size and not its first row."""
    if not (found := size_line(lines)):
        return None
    line, sides = found
    rest = [each for each in lines if each.number > line.number]
    second = size_line(rest) if len(sides) == 1 else None
    if second and len(second[1]) == 1 and 2 <= second[1][0] <= len(rest) * 50:
        with suppress(FileError):
            grid = _plain_layout([each for each in rest if each.number > second[0].number])
            if sorted(sides + second[1]) == sorted(grid.codes.shape):
                grid.notes.append(f"Lines {line.number} and {second[0].number} give the size.")
                return grid
    grid = _plain_layout(rest)
    rows, cols = grid.codes.shape
    written = line.text.strip(" \t,;")
    numeric = any(symbol.isdigit() for symbol in grid.counts())
    if numeric and max(map(int, re.findall(r"\d", written))) <= 4:
        is_row = (len(sides) == 1 and len(written) == cols) or len(sides) == cols
        if is_row:
            return None
    shapes = [(rows, cols), (rows // 2, cols // 2)] if grid.family else [(rows, cols)]
    if not any(sorted(sides) in ([shape[0]], sorted(shape)) for shape in shapes):
        raise FileError(
            f"this line gives the size {written}, but the grid is {rows}×{cols}", line.number
        )
    grid.notes.append(f"Line {line.number} gives the size.")
    return grid


def moving_ai(lines: list[Line]) -> SymbolGrid | None:
    filled = [Line(number, text.strip()) for number, text in lines if text.strip()]
    heads = [text.lower().split() for _, text in filled[:12]]
    if ["type", "octile"] not in heads or ["map"] not in heads:
        return None
    body = filled[heads.index(["map"]) + 1 :]
    grid = SymbolGrid.of([text for _, text in body], [number for number, _ in body])
    stated = {words[0]: words[-1] for words in heads}
    for name, side in zip(("height", "width"), grid.codes.shape, strict=True):
        if stated.get(name, str(side)) != str(side):
            raise FileError(f"the header gives {name} {stated[name][:20]}, but the map's is {side}")
    grid.family = "Moving AI"
    return grid


def separated(lines: list[Line]) -> SymbolGrid | None:
    """CSV and its kin. An empty field is floor."""
    filled = [text for _, text in lines if text.strip()]
    counts = {mark: sum(mark in text for text in filled) for mark in _SEPARATORS}
    counts["\t"] *= _is_tabbed(filled)
    mark = max(counts, key=lambda each: counts[each] + (each == ";") / 2)
    if 2 * counts[mark] <= len(filled) or (mark == "|" and counts[mark] < len(filled)):
        return None
    fields_in_longest = max(text.count(mark) for text in filled)
    if fields_in_longest > 2 * MAX_SIDE:
        check_size(len(filled), fields_in_longest)
    try:
        rows = [next(csv.reader([t], delimiter=mark, skipinitialspace=True), []) for _, t in lines]
    except csv.Error as error:
        raise FileError(f"not a table: {error}") from None
    if mark == "|" and any(len(field.strip()) > 1 for row in rows[:9] for field in row):
        return None
    # `SymbolGrid` keeps the empty string for fields that are not there at all.
    rows = [[field or BLANK for field in row] if "" in row else row for row in rows]
    grid = SymbolGrid.of(rows, [number for number, _ in lines], f"split by {_SEPARATORS[mark]}")
    return _as_table(grid)


def spaced(lines: list[Line]) -> SymbolGrid | None:
    """Symbols with spaces between them."""
    filled = [line for line in lines if line.text.strip()]
    texts = [text.rstrip() for _, text in filled]
    sample = [word for text in texts[:9] for word in text.split()]
    numbers = [word for word in sample if NUMBER.fullmatch(word) and len(tidy(word)) <= 2]
    lines_used = [number for number, _ in filled]
    # A run such as 0000 is a wall of digits, between which spaces are floor.
    has_runs = any(len(word) > 2 and len(set(word)) == 1 for word in sample)
    is_table = len({len(text.split()) for text in texts[:40]}) == 1 and len(texts) > 1
    is_table &= all(len(word) == 1 or NUMBER.fullmatch(word) for word in sample) and "." in sample
    if (
        len(sample) >= 2 * len(texts[:9])
        and not has_runs
        and (is_table or 2 * len(numbers) > len(sample))
    ):
        rows = [text.split() for text in texts]
        # A printed data frame has no label over its index.
        if _counts_up(rows[0], 2) and len(rows[-1]) == len(rows[0]) + 1:
            rows[0].insert(0, BLANK)
        return _as_table(SymbolGrid.of(rows, lines_used, "split by spaces"))
    pitch = math.gcd(*(found.start() for text in texts[:9] for found in re.finditer(r"\S", text)))
    is_aligned = pitch > 1 and all(
        t.count(" ") - t[::pitch].count(" ") == len(t) - len(t[::pitch]) for t in texts
    )
    if is_aligned and min(map(len, texts)) > 2 and (len(texts) > 1 or "  " not in texts[0]):
        grid = SymbolGrid.of([t[::pitch] for t in texts], lines_used, "split by spaces")
        grid.columns = range(1, pitch * len(grid.columns), pitch)
        return _as_table(grid)
    return None


def packed(lines: list[Line]) -> SymbolGrid:
    """One character for each cell."""
    texts = [text.rstrip("\t").replace("\N{VARIATION SELECTOR-16}", "") for _, text in lines]
    width = max((len(text.rstrip()) for text in texts), default=0)
    grid = SymbolGrid.of([text[:width] for text in texts], [number for number, _ in lines])
    grid.respell([BLANK if each in ("\xa0", "\u3000") else each for each in grid.symbols])
    trim(grid, separated=False)
    if BLANK in grid.counts() and all(len(text) > width for text in texts if text.strip()):
        grid.notes.append("The spaces that end every line were read as padding, not as floor.")
    return grid


def _as_table(grid: SymbolGrid) -> SymbolGrid:
    grid.respell([tidy(symbol) for symbol in grid.symbols])
    trim(grid, separated=True)
    top, left = (
        np.array(grid.symbols, object)[s].tolist() for s in (grid.codes[0], grid.codes[:, 0])
    )
    if top[0] == BLANK and _counts_up(top[1:], 2) and _counts_up(left[1:], 2):
        grid.keep(slice(1, None), slice(1, None))
        grid.notes.append("The first row and column are labels.")
    elif _are_labels(top, grid) and len(left) > 2:
        grid.keep(rows=slice(1, None))
        grid.notes.append("The first row is a header.")
    elif _are_labels(left, grid) and len(top) > 2:
        grid.keep(cols=slice(1, None))
        grid.notes.append("The first column is an index.")
    return grid


def _are_labels(symbols: list[str], grid: SymbolGrid) -> bool:
    """As cells, 0, 1, 2 are a floor, a wall and a start, which a goal elsewhere may need."""
    counts = grid.counts()
    holds_the_start = len(symbols) == 3 and counts.get("2") == 1 and "3" in counts
    return _counts_up(symbols, 3) and not holds_the_start


def _counts_up(labels: list[str], fewest: int) -> bool:
    size = len(labels)
    series = (
        [*map(str, range(size))],
        [*map(str, range(1, size + 1))],
        [*string.ascii_uppercase[:size]],
    )
    return size >= fewest and labels in series


LAYOUTS: tuple[Callable[[list[Line]], SymbolGrid | None], ...] = (
    thin_walls,
    separated,
    spaced,
    packed,
)
