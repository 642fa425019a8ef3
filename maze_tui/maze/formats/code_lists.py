"""Grids written in JSON, Python or the like: lists of lists, or lists of strings."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from maze_tui.maze.formats.symbol_grid import BLANK, MISSING, FileError, SymbolGrid, tidy
from maze_tui.maze.grid import MAX_SIDE, check_size

_LOOKS_LIKE_CODE = re.compile(
    r"(?m)^[ \t]*([\w.: ]+=[\w. ]*)?([\[({]|[\"'][^\"'\n]{2,}[\"'],?\s*$)"
)
_STRING = r"\"[^\"\n]*\"|'[^'\n]*'"
_TOKEN = re.compile(rf"{_STRING}|(?:#|//)[^\n]*|[\[\](){{}}]")
_ITEM = re.compile(rf"({_STRING})|(?:#|//)[^\n]*|([^\s,\"']+)")
_NAMED_END = re.compile(r"(?i)\b(start|goal|end)\w*[\"']?\s*[:=]\s*[\[({]")

# Where a row begins in the text, and its symbols.
Row = tuple[int, Sequence[str]]


@dataclass
class _Brackets:
    start: int
    end: int = 0
    inner: list["_Brackets"] = field(default_factory=list)
    # The strings directly inside that are longer than one symbol.
    words: list[Row] = field(default_factory=list)


def code_lists(text: str, first_line: int) -> SymbolGrid | None:
    if not _LOOKS_LIKE_CODE.search(text[:8000]):
        return None
    line_ends = list(accumulate(map(len, text.splitlines(keepends=True))))

    def line_of(position: int) -> int:
        return first_line + bisect_right(line_ends, position)

    everything, unclosed = _parse(text)
    grids = sorted(_grids(everything, text), key=_area, reverse=True)
    if not grids or _area(grids[0]) < 2:
        return None
    if unclosed:
        raise FileError("a bracket is opened and never closed", line_of(unclosed.start))
    rows, *others = grids
    if others and len(others[0]) > 1 and _area(others[0]) > 8:
        second = line_of(max(rows[0][0], others[0][0][0]))
        raise FileError("a second maze seems to begin here. Keep one in a file.", second)
    grid = SymbolGrid.of([row for _, row in rows], [line_of(at) for at, _ in rows], "as a list")
    if MISSING in grid.counts():
        raise FileError(
            "this row of the list is shorter than others", *grid.place(grid.first(MISSING))
        )
    grid.respell([tidy(symbol) for symbol in grid.symbols])
    if _NAMED_END.search(text):
        grid.notes.append("Only the grid was read. Give a start or goal with --start and --goal.")
    return grid


def _area(rows: list[Row]) -> int:
    return sum(len(row) for _, row in rows)


def _parse(text: str) -> tuple[_Brackets, _Brackets | None]:
    """The nesting of the brackets, and one that is left open if there is any."""
    stack = [_Brackets(-1, len(text))]
    for token in _TOKEN.finditer(text):
        first, around = token[0][0], stack[-1]
        if first in "[({":
            around.inner.append(opened := _Brackets(token.start(), len(text)))
            stack.append(opened)
        elif first in "])}" and len(stack) > 1:
            stack.pop().end = token.start()
        elif first in "\"'" and len(token[0]) > 3:
            around.words.append((token.start(), token[0][1:-1]))
        if len(stack) > 20:
            raise FileError("its brackets are nested too deeply for a maze")
        if (count := len(around.inner) + len(around.words)) > 2 * MAX_SIDE:
            check_size(count, 1)
    return stack[0], stack[-1] if len(stack) > 1 else None


def _grids(brackets: _Brackets, text: str) -> Iterator[list[Row]]:
    """Everything in the brackets that could be a grid."""
    inner = brackets.inner
    keyed = (
        ":" in text[brackets.start + 1 : inner[0].start if inner else brackets.end].split("#")[0]
    )
    if not inner:
        if brackets.words and not keyed:
            yield brackets.words
    elif not keyed and not any(each.inner or len(each.words) > 1 for each in inner):
        yield [
            each.words[0] if _is_one_word(each, text) else (each.start, _items(each, text))
            for each in inner
        ]
    else:
        for each in inner:
            yield from _grids(each, text)


def _is_one_word(brackets: _Brackets, text: str) -> bool:
    return bool(brackets.words) and len(_items(brackets, text)) == 1


def _items(brackets: _Brackets, text: str) -> list[str]:
    inside = text[brackets.start + 1 : brackets.end]
    if not any(mark in inside for mark in "\"'#/"):
        return inside.replace(",", " ").split()
    found = _ITEM.findall(inside)
    return [bare or quoted[1:-1] or BLANK for quoted, bare in found if quoted or bare]
