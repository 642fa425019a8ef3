"""The mazes in a text, and what it says around each: a title, a legend, a size, coordinates."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from itertools import groupby

from maze_tui.maze.formats.coordinates import empty_grid, in_order, without_labelled_lines
from maze_tui.maze.formats.families import KNOWN_SYMBOLS
from maze_tui.maze.formats.layouts import grid_of_lines, lines_of, moving_ai
from maze_tui.maze.formats.legends import KIND_OF_WORD, without_legend, words_of
from maze_tui.maze.formats.symbol_grid import (
    COLUMN_FIRST,
    FileError,
    Line,
    Meaning,
    NamedGrids,
    Stated,
    SymbolGrid,
)

_WORD = re.compile(r"[^\W\d_]{3,}|[\u3040-\ud7af]{2,}")
_RULING = re.compile(r"\s*(```\w*|#|={3,}|-{3,}|~{3,}|sep=.)[\s,;]*")
_NUMBERS = re.compile(r"(?:# +(?=\d+\D+\d))?\(?(?!0\d)\d{1,4}(?:[\s,;()x×X]+\d{1,4}){0,5}\)?")
_PAIR = re.compile(r"\s*\d+ ?[, x×] ?\d+\s*")
_TITLE_NUMBER = re.compile(r"^\W*(\w+ \d+\b)?")
_PLACE = re.compile(r"(?i)\d|\b(top|bottom|left|right|corner|centre|center)\b")
_ABOUT_COORDINATES = re.compile(r"(?i)\(\w+, ?\w+\)|\bfrom 1\b|\b1-(based|indexed)")
_PADDING = ' \t,;"'


def grids_in_text(text: str) -> NamedGrids:
    lines = lines_of(text)
    if grid := moving_ai(lines):
        return [("", lambda: grid)]
    lines, legend, remarks = without_legend(lines)
    is_prose = _prose_test(lines)
    return [
        (title, partial(_grid_among, part, legend, remarks, is_prose))
        for title, part in _several_mazes(lines, is_prose) or [("", lines)]
    ]


def _grid_among(
    lines: list[Line],
    legend: Mapping[str, Meaning],
    remarks: list[Line],
    is_prose: Callable[[str], bool],
) -> SymbolGrid:
    lines, stated, size = without_labelled_lines(lines)
    filled = [line for line in lines if line.text.strip(_PADDING)]
    rows = [line for line in filled if not is_prose(line.text)]
    if size and stated.cells and not rows:
        return replace(empty_grid(size), stated=stated, doubt=_not_understood(filled, {}))
    rows, numbers = _without_number_lines(rows or filled)
    if not rows:
        raise FileError("there is no grid in it")
    # Empty rows between such lines and the grid are a gap, not floor.
    top = rows[0].number if rows[0] != filled[0] else 0
    bottom = rows[-1].number if rows[-1] != filled[-1] else lines[-1].number
    grid = grid_of_lines([line for line in lines if top <= line.number <= bottom])
    if skipped := [line for line in filled if not top <= line.number <= bottom]:
        listed = ", ".join(str(line.number) for line in skipped[:9])
        grid.notes.insert(0, f"Not part of the grid: line {listed}.")
    prose = [line for line in skipped if is_prose(line.text)]
    grid.doubt = _not_understood(prose + remarks, grid.counts())
    grid.stated, grid.legend = _size_and_ends(numbers, grid) or stated, legend
    return grid


def _not_understood(prose: list[Line], symbols: Collection[str]) -> str:
    """A title can be skipped. A sentence that names a symbol or a place may change the maze."""
    for number, text in prose:
        sentence = _TITLE_NUMBER.sub("", text)
        words = re.findall(r"[^\s,;:()'\"]+", sentence.rstrip(_PADDING + "."))
        names_symbol = any(
            each.removesuffix("s") in symbols and not each.isdigit() and each not in "aA-"
            for each in words
        )
        names_place = _PLACE.search(sentence) and {*KIND_OF_WORD, "reward", "cost"} & {
            *words_of(sentence)
        }
        if names_symbol or names_place or _ABOUT_COORDINATES.search(sentence):
            return (
                f"line {number} is not understood, and is left out: {text.strip(_PADDING)[:70]!r}"
            )
    return ""


def _prose_test(lines: list[Line]) -> Callable[[str], bool]:
    """A line is prose if it has a word, and is mostly of other symbols than the grid's."""
    filled = [line.text[:400] for line in lines if line.text.strip(_PADDING)]
    sample = filled[:40] + filled[40:][-40:]
    plain = [text for text in sample if not _has_word(text)] or sample
    tally = Counter("".join(text for text in plain if not _RULING.fullmatch(text)).upper())
    common = [s for s, times in tally.most_common(4) if s not in _PADDING and times > 1]
    widths = {len(text.strip()) for text in plain}

    def is_prose(text: str) -> bool:
        if _RULING.fullmatch(text):
            return text.strip()[0] not in tally or (text.strip() == "#" and max(widths) > 1)
        text = text[:400]
        fields = [field for field in re.split(r"[,;\t|]", text) if field.strip()]
        if text.lstrip().startswith("|"):
            return False
        if len(fields) >= 3 and 2 * sum(len(field.strip()) == 1 for field in fields) > len(fields):
            return False
        symbols = [symbol for symbol in text.upper() if symbol not in _PADDING]
        capitalised = any(word.istitle() for word in _WORD.findall(text))
        foreign = set(symbols) - set(common[: 2 if capitalised else None])
        # A line as wide as the grid needs stronger evidence: it may be a row with a slip in it.
        may_be_row = len(text.strip()) in widths and not capitalised
        doubted = foreign - KNOWN_SYMBOLS if may_be_row else foreign
        unlike_grid = 2 * sum(symbol in foreign for symbol in symbols) >= len(symbols)
        return _has_word(text) and len(doubted) >= 2 and unlike_grid

    return is_prose


def _has_word(text: str) -> bool:
    if re.fullmatch(r"\s*[\dA-F]+\s*", text):  # A row of hex digits.
        return False
    return any(len(set(word.upper())) >= min(3, len(word)) for word in _WORD.findall(text))


def _several_mazes(
    lines: list[Line], is_prose: Callable[[str], bool]
) -> list[tuple[str, list[Line]]]:
    """Parts are mazes of their own if each has a title, the same two marks, or an outer wall."""
    parts, titles, blocks = list[list[Line]](), list[str](), list[list[str]]()
    waiting: list[Line] = []
    for is_grid, group in groupby(lines, lambda e: bool(e.text.strip()) and not is_prose(e.text)):
        run = list(group)
        rows = [text.strip() for _, text in run if not _PAIR.fullmatch(text)]
        if is_grid and len(rows) > 1:
            prose, *_ = without_labelled_lines(waiting)
            titles.append(next((t.strip(" \t,;#:") for _, t in prose if _has_word(t)), ""))
            parts.append(waiting + run)
            blocks.append(rows)
            waiting = []
        elif is_grid and len(rows) == len(run):
            return []
        else:
            waiting += run
    if len(parts) < 2:
        return []
    parts[-1] += waiting
    marks = ({s for s, times in Counter("".join(rows)).items() if times == 1} for rows in blocks)
    are_whole = all(titles) or len(set.intersection(*marks)) >= 2 or all(map(_is_walled, blocks))
    return list(zip(titles, parts, strict=True)) if are_whole else []


def _is_walled(rows: list[str]) -> bool:
    """With two gaps at most."""
    wall = rows[0][0]
    border = rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows)
    return len(rows) > 2 and len(re.sub(rf"[{re.escape(wall)}\s,;]", "", border)) <= 2


def _without_number_lines(rows: list[Line]) -> tuple[list[Line], list[tuple[int, Line]]]:
    """Short lines of numbers above and below the grid, which are unlike its rows."""
    if len(rows) > 3 and re.fullmatch(r"\s*[NESW]+\s*", rows[-1].text) and "," in rows[-2].text:
        rows = rows[:-1]  # The solution, as some generators add it.
    middle = rows[len(rows) // 2].text.strip(_PADDING) if rows else ""
    fields = len(re.findall(r"[^\s,;]+", middle)) if re.search(r"\d", middle) else 0

    def numbers_in(line: Line) -> list[tuple[int, Line]]:
        text = line.text.strip(_PADDING)
        numbers = [*map(int, re.findall(r"\d+", text))] if _NUMBERS.fullmatch(text) else []
        is_as_wide = len(text) == len(middle) and (fields > 1 or len(numbers) == 1)
        # A row that is merely short has more than a pair, and only the usual codes.
        is_short_row = len(numbers) > 2 and (len(numbers) >= fields - 1 or max(numbers) <= 4)
        is_row = is_as_wide or (fields > 1 and (len(numbers) == fields or is_short_row))
        return [] if is_row else [(number, line) for number in numbers]

    first, last = 0, len(rows)
    while first < min(4, last - 1) and numbers_in(rows[first]):
        first += 1
    while last > max(first + 1, len(rows) - 3) and numbers_in(rows[last - 1]):
        last -= 1
    return rows[first:last], [n for line in rows[:first] + rows[last:] for n in numbers_in(line)]


def _size_and_ends(found: list[tuple[int, Line]], grid: SymbolGrid) -> Stated | None:
    """The numbers are a size, or a start and a goal, or both. A size may count rooms."""
    numbers, (rows, cols) = [number for number, _ in found], grid.codes.shape
    size, ends = (numbers[:-4], numbers[-4:]) if len(numbers) >= 4 else (numbers, [])
    shapes = [rows, cols], [rows // 2, cols // 2]
    if size and not any(size in (shape, shape[::-1], shape[:1]) for shape in shapes):
        number, text = found[0][1]
        cause = f"this line gives the size {text.strip(_PADDING)}, but the grid is {rows}×{cols}"
        raise FileError(cause, number)
    if not ends:
        return None
    cells = {"start": [(ends[0], ends[1])], "goal": [(ends[2], ends[3])]}
    stated = Stated(cells, is_order_sure=False)
    return in_order(stated, COLUMN_FIRST) if len(size) == 2 and size not in shapes else stated
