"""The ways in which a grid is laid out as text. Each reader declines by returning None."""

import csv
import math
import re
from collections.abc import Callable

from maze_tui.maze.formats.margins import counts_up, drop_labels, trim
from maze_tui.maze.formats.symbol_grid import BLANK, NUMBER, FileError, Line, SymbolGrid, tidy
from maze_tui.maze.formats.thin_walls import thin_walls
from maze_tui.maze.grid import MAX_SIDE, check_size

MOST_LINES, LONGEST_LINE = 100_000, 50_000
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_MARKDOWN_RULE = re.compile(r"\|?( ?:?-+:? ?\|)+( ?:?-+:?)?")


def lines_of(text: str, first_line: int = 1) -> list[Line]:
    if text.count("\n") > MOST_LINES:
        raise FileError(f"it has more lines than the limit of {MOST_LINES:,}")
    lines = [Line(number, each) for number, each in enumerate(text.split("\n"), first_line)]
    for number, each in lines:
        if len(each) > LONGEST_LINE:
            raise FileError(f"this line is past the limit of {LONGEST_LINE:,} characters", number)
    return lines


def grid_of_text(text: str, first_line: int = 1) -> SymbolGrid:
    """For a text that is a grid and nothing else."""
    return grid_of_lines(lines_of(text, first_line))


def grid_of_lines(lines: list[Line]) -> SymbolGrid:
    # Thin walls may take several lines for a row.
    if (filled := sum(bool(text.strip()) for _, text in lines)) > 2 * MAX_SIDE:
        check_size(filled, max(len(text) for _, text in lines))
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


def markdown(lines: list[Line]) -> SymbolGrid | None:
    """Its header is the first row of cells, unless it is empty or has words or labels."""
    filled = [Line(number, text.strip()) for number, text in lines if text.strip()]
    if len(filled) < 3 or "|" not in filled[0].text or not _MARKDOWN_RULE.fullmatch(filled[1].text):
        return None
    del filled[1]
    fields = (text.removeprefix("|").removesuffix("|").split("|") for _, text in filled)
    rows = [[tidy(_unformatted(field.strip())) or BLANK for field in row] for row in fields]
    below = {symbol for row in rows[1:] for symbol in row}
    first = int(all(each == BLANK or (len(each) > 1 and each not in below) for each in rows[0]))
    grid = SymbolGrid.of(rows[first:], [n for n, _ in filled[first:]], "as a Markdown table")
    drop_labels(grid)
    return grid


def _unformatted(field: str) -> str:
    return re.sub(r"^(\*\*|`)(.+)\1$", r"\2", field).removeprefix("\\")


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
    is_table = _is_evenly_spaced(filled) or (
        len({len(text.split()) for text in texts}) == 1 < len(texts)
        and all(len(word) == 1 or NUMBER.fullmatch(word) for word in sample)
        and not {".", "_"}.isdisjoint(sample)
    )
    if (
        len(sample) >= 2 * len(texts[:9])
        and not has_runs
        and (is_table or 2 * len(numbers) > len(sample))
    ):
        rows = [text.split() for text in texts]
        # A printed data frame has no label over its index.
        if counts_up(rows[0], 2) and len(rows[-1]) == len(rows[0]) + 1:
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


def _is_evenly_spaced(lines: list[Line]) -> bool:
    """Whether all rows have as many symbols, and most have one space between each two."""
    texts = [text.strip() for _, text in lines]
    tidy_rows = sum(bool(re.fullmatch(r"\S( \S){2,}+", text)) for text in texts)
    if 2 * tidy_rows < len(texts) or len({len(text) - text.count(" ") for text in texts}) > 1:
        return False
    for number, text in lines:
        if joined := re.search(r"\S\S", text):
            raise FileError(f"a space is missing in {joined[0]!r}", number, joined.end())
    return True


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
    drop_labels(grid)
    return grid


LAYOUTS: tuple[Callable[[list[Line]], SymbolGrid | None], ...] = (
    markdown,
    thin_walls,
    separated,
    spaced,
    packed,
)
