"""Telling a grid from what people put around it: titles, size lines, margins, empty rows."""

import re
from collections import Counter

import numpy as np

from maze_tui.base.arrays import Flags, Ints
from maze_tui.maze.formats.alphabets import KNOWN_SYMBOLS
from maze_tui.maze.formats.symbol_grid import BLANK, MISSING, FileError, Line, SymbolGrid

_WORD = re.compile(r"[^\W\d_]{3,}|[\u3040-\ud7af]{2,}")
_SIZE = re.compile(r"\s*(?:# +(?=\d+\D+\d))?(\d{1,4})(?:(?:\s*[x×X,;]\s*|\s+)(\d{1,4}))?[\s,;]*")
_RULING = re.compile(r"\s*(```\w*|#|={3,}|-{3,}|~{3,}|sep=.)[\s,;]*")
_FLOORS = set(".0OF-")
_PADDING = ' \t,;"'


def strip_prose(lines: list[Line]) -> tuple[list[Line], list[str]]:
    """Drop the lines of text above and below the grid, and say which they were."""
    filled = [line for line in lines if line.text.strip(_PADDING)]
    edges = filled[:40] + filled[40:][-40:]
    plain = [line.text for line in edges if not _has_word(line.text)] or [e.text for e in edges]
    tally = Counter("".join(text[:400] for text in plain).upper())
    common = [s for s, times in tally.most_common(4) if s not in _PADDING and times > 1]
    widths = {len(text.strip()) for text in plain}

    def is_prose(text: str) -> bool:
        if _RULING.fullmatch(text):
            rest = "".join(each.text for each in edges if not _RULING.fullmatch(each.text))
            return text.strip()[0] not in rest if len(text.strip()) > 1 else first > 0
        fields = [field for field in re.split(r"[,;\t]", text[:400]) if field.strip()]
        if len(fields) >= 3 and 2 * sum(len(field.strip()) == 1 for field in fields) > len(fields):
            return False
        symbols = [symbol for symbol in text.upper() if symbol not in _PADDING]
        capitalised = any(word.istitle() for word in _WORD.findall(text[:200]))
        foreign = set(symbols) - set(common[: 2 if capitalised else None])
        # A line as wide as the grid needs stronger evidence: it may be a row with a slip in it.
        doubted = (
            foreign - KNOWN_SYMBOLS if len(text.strip()) in widths and not capitalised else foreign
        )
        unlike_grid = 2 * sum(symbol in foreign for symbol in symbols) >= len(symbols)
        return _has_word(text) and len(doubted) >= 2 and unlike_grid

    first, last = 0, len(filled)
    while first < last - 1 and is_prose(filled[first].text):
        first += 1
    while first < last - 1 and is_prose(filled[last - 1].text):
        last -= 1
    # Empty rows between such text and the grid are a gap, not floor.
    top = filled[first].number if first else 0
    bottom = filled[last - 1].number if last < len(filled) else np.inf
    skipped = [str(line.number) for line in filled[:first] + filled[last:]]
    notes = [f"Skipped as text, not grid: line {', '.join(skipped[:9])}."] if skipped else []
    return [line for line in lines if top <= line.number <= bottom], notes


def _has_word(text: str) -> bool:
    return any(len(set(w.upper())) >= min(3, len(w)) for w in _WORD.findall(text[:200]))


def size_line(lines: list[Line]) -> tuple[Line, list[int]] | None:
    """The first line, if it could be giving the size."""
    filled = [line for line in lines if line.text.strip(_PADDING)][:2]
    is_possible = len(filled) == 2 and not re.search(r"\b0", filled[0].text)
    found = _SIZE.fullmatch(filled[0].text) if is_possible else None
    return (filled[0], [int(side) for side in found.groups() if side]) if found else None


def trim(grid: SymbolGrid, separated: bool) -> None:
    """Cut off margins and drop empty rows, where they cannot be floor."""
    inked = ~grid.holds(BLANK, MISSING)
    rows, cols = np.flatnonzero(inked.any(axis=1)), np.flatnonzero(inked.any(axis=0))
    if not rows.size:
        raise FileError("there is no grid in it")
    span = slice(cols[0], cols[-1] + 1)
    has_other_floor = any(symbol.upper() in _FLOORS for symbol in grid.counts())
    if has_other_floor and not grid.holds(BLANK)[rows][:, span].any():
        grid.keep(rows, span)
        return
    # Blanks are floor. A row of them counts if it is written out to the full width.
    kept = inked.any(axis=1) | ~grid.holds(MISSING)[:, cols[-1]]
    if _is_walled(grid.codes[rows][:, span], inked[rows][:, span]):
        grid.keep(np.flatnonzero(kept[rows[0] : rows[-1] + 1]) + rows[0], span)
        return
    gaps = np.flatnonzero(~kept[rows[0] : rows[-1]]) + rows[0]
    double_spaced = len(gaps) > 1 and (np.diff(np.flatnonzero(kept)) == 2).all()
    if gaps.size and not separated and not double_spaced:
        raise _doubt("this empty line", grid.lines[gaps[0]])
    # A spreadsheet writes nothing past its last filled cell, so this is someone else's work.
    if separated and kept[rows[-1] + 1 :].any():
        raise _doubt("this empty row", grid.lines[int(np.flatnonzero(kept)[-1])])
    if separated and cols[-1] + 1 < inked.shape[1]:
        raise _doubt("this empty column", grid.lines[rows[0]], inked.shape[1])
    grid.keep(np.flatnonzero(kept))


def _doubt(what: str, line: int, column: int = 1) -> FileError:
    return FileError(
        f"{what} may be floor or padding. Delete it or fill it with dots.", line, column
    )


def _is_walled(codes: Ints, inked: Flags) -> bool:
    """Whether one symbol runs all the way round, but for a few gaps."""
    if min(codes.shape) < 3:
        return False
    edge = np.ones(codes.shape, bool)
    edge[1:-1, 1:-1] = False
    others = edge.sum() - np.bincount(codes[edge & inked], minlength=1).max()
    return bool(others <= max(2, edge.sum() // 12))
