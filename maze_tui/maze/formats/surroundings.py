"""Telling a grid from what people put around it: titles, size lines, margins, empty rows."""

import re
from collections import Counter

import numpy as np

from maze_tui.base.arrays import Flags
from maze_tui.maze.formats.alphabets import KNOWN_SYMBOLS
from maze_tui.maze.formats.sheet import BLANK, MISSING, FileError, Line, Sheet

_WORD = re.compile(r"[^\W\d_]{3,}|[\u3040-\ud7af]{2,}")
_SIZE = re.compile(r"\s*(\d{1,4})(?:(?:\s*[x×X,;]\s*|\s+)(\d{1,4}))?[\s,;]*")
_RULING = re.compile(r"\s*(```\w*|={3,}|~{3,}|sep=.)[\s,;]*")
_PADDING = ' \t,;"'


def strip_prose(lines: list[Line]) -> tuple[list[Line], list[str]]:
    """Drop the lines of text above and below the grid, and say which they were."""
    filled = [line for line in lines if line.text.strip(_PADDING)]
    edges = filled[:40] + filled[40:][-40:]
    plain = [line.text for line in edges if not _has_word(line.text)] or [e.text for e in edges]
    tally = Counter("".join(text[:400] for text in plain).upper())
    common = {symbol for symbol, _ in tally.most_common(8) if symbol not in _PADDING}
    widths = {len(text.strip()) for text in plain}

    def is_prose(text: str) -> bool:
        if _RULING.fullmatch(text):
            return not set(text.strip()) <= set("".join(e.text for e in filled[2:-2][:3]))
        fields = [field for field in re.split(r"[,;\t]", text[:400]) if field.strip()]
        if len(fields) >= 3 and 2 * sum(len(field.strip()) == 1 for field in fields) > len(fields):
            return False
        symbols = [symbol for symbol in text.upper() if symbol not in _PADDING]
        foreign = set(symbols) - common
        # A line as wide as the grid needs stronger evidence: it may be a row with a slip in it.
        doubted = foreign - KNOWN_SYMBOLS if len(text.strip()) in widths else foreign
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
    found = _SIZE.fullmatch(filled[0].text) if len(filled) == 2 else None
    return (filled[0], [int(side) for side in found.groups() if side]) if found else None


def trim(sheet: Sheet, separated: bool) -> None:
    """Cut off margins and drop empty rows, where they cannot be floor."""
    inked = ~sheet.holds(BLANK, MISSING)
    rows, cols = np.flatnonzero(inked.any(axis=1)), np.flatnonzero(inked.any(axis=0))
    if not rows.size:
        raise FileError("there is no grid in it")
    box = inked[rows][:, cols[0] : cols[-1] + 1]
    blank_is_floor = bool(sheet.holds(BLANK)[rows][:, cols[0] : cols[-1] + 1].any())
    if not blank_is_floor or _is_walled(box):
        sheet.keep(rows, slice(cols[0], cols[-1] + 1))
        return
    # Blanks are floor, and no outer wall shows where the maze ends.
    spelled_out = ~sheet.holds(MISSING)[:, cols[-1]]
    kept = inked.any(axis=1) | spelled_out
    gaps = np.flatnonzero(~kept[rows[0] : rows[-1]]) + rows[0]
    double_spaced = len(gaps) > 1 and (np.diff(np.flatnonzero(kept)) == 2).all()
    if gaps.size and not separated and not double_spaced:
        raise FileError(
            "this empty line may be a row of floor or a gap. Delete it or fill it with dots.",
            sheet.lines[gaps[0]],
        )
    # A spreadsheet writes nothing past its last filled cell, so what is empty there is not floor.
    sheet.keep(np.flatnonzero(kept[: rows[-1] + 1]), slice(cols[-1] + 1))
    if kept[rows[-1] + 1 :].any() or cols[-1] + 1 < inked.shape[1]:
        sheet.notes.append("Empty rows or columns at the end were left out.")
    if kept[: rows[0]].any() or cols[0]:
        sheet.notes.append("Empty rows or columns at the beginning were read as floor.")


def _is_walled(inked: Flags) -> bool:
    sides = (inked[0], inked[-1], inked[:, 0], inked[:, -1])
    gaps = sum(int((~side).sum()) for side in sides)
    return min(inked.shape) >= 3 and gaps <= max(2, sum(inked.shape) // 10)
