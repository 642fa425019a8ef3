"""What a file says that its symbols mean, as in `X = pit (-10)` or `walls are 1`."""

import re
from collections.abc import Iterable

from maze_tui.maze.formats.symbol_grid import BLANK, Line, Meaning, tidy

_WORDS = {
    "start": "start starts starting entry entrance begin source src origin initial init player "
    "agent",
    "goal": "goal goals end exit exits finish target dest destination treasure cheese",
    "trap": "trap traps hole holes pit pits lava cliff hazard hazards bomb bombs mine mines fire",
    "wall": "wall walls block blocks blocked obstacle obstacles barrier barriers",
    "floor": "floor path paths empty free open space road passage walkable frozen",
}
KIND_OF_WORD = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_NEGATIONS = {"no", "not", "non", "without"}
# `0 = up, 1 = right` is about actions.
_DIRECTIONS = {"up", "down", "left", "right", "north", "east", "south", "west"}

_SYMBOL = r"""(?:(?P<quote>["'`])(?P<quoted>.)(?P=quote)|(?P<bare>space|[-+]?\d+|[^\s|]))"""
_VERB = r"s?\s(?:is|are|means?|for|represents?|marks?)\s|\s(?=the )"
_LINK = rf"\s?(?:\s*+(?:=>?|:|->|→|[-–—]\s)\s*|{_VERB})"
_PHRASE = r"(?P<words>(?:an? )?(?:[A-Za-z]{2,}|[^\0-\x7f\W]+)(?:[ /-](?:a|[A-Za-z]{2,})\b){0,8})"
_KIND = rf"(?P<words>{'|'.join(KIND_OF_WORD)})\b"
_REWARD = r"(?:\s*\((?:reward\W*?)?(?P<reward>[-+−]?\d+\.?\d*)\))?"
_BEGINNING = r"(?<![^\s,;(])"
_NEW_FIELD = r"(?:^[ #]*+|(?<=[ ,;\t]{2})|(?<=[a-z], ))"
# The forms of an entry, of which a line has one: X = pit; pit = X; X pit; pit,X.
_FORMS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_BEGINNING}{_SYMBOL}{_LINK}{_PHRASE}{_REWARD}",
        rf"{_BEGINNING}{_KIND}(?: cells?)?{_LINK}{_SYMBOL}(?![^\s,;.)]|[\s,;]+-?\d){_REWARD}",
        rf"{_NEW_FIELD}{_SYMBOL}(?: +|[,;\t]){_KIND}(?![,;\t]\w){_REWARD}",
        rf"^{_KIND}[,;\t]{_SYMBOL}{_REWARD}[,;\t]*$",
    )
]
LONGEST_LEGEND = 300
_LETTERS = re.compile(r"[A-Za-z]{2}|[^\0-\x7f\W]")
_TITLE = re.compile(r"[A-Za-z] +\w+ *[:–—-][^:]*$")
_HEADING = re.compile(r"(?i)(?:legend|key)\W*$")
_TABLE_HEADER = re.compile(r"(?i)\| *(symbol|char|code|tile)")
_GAP = re.compile(r"(?:  |[,;\t])\s*\(?$")


def words_of(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def kind_described(phrase: str) -> str | None:
    """A `blocked path` is a wall and `the start of the path` a start, so floor counts last."""
    words = words_of(phrase)
    kinds = {KIND_OF_WORD[word] for word in words if word in KIND_OF_WORD}
    kinds = kinds - {"floor"} or kinds
    return kinds.pop() if len(kinds) == 1 and not _NEGATIONS.intersection(words) else None


def legend_of(entries: Iterable[tuple[str, Meaning]]) -> dict[str, Meaning]:
    """An entry that is understood beats one that is not. Two that disagree settle nothing."""
    said: dict[str, dict[str | None, Meaning]] = {}
    for symbol, meaning in entries:
        said.setdefault(symbol, {}).setdefault(meaning.kind, meaning)
    legend = {}
    for symbol, by_kind in said.items():
        first, *others = [each for each in by_kind.values() if each.kind] or by_kind.values()
        legend[symbol] = Meaning(None, f"{first.words} and {others[0].words}") if others else first
    return legend


def entries_in(text: str) -> list[tuple[str, Meaning]]:
    return [_entry(found) for line in text.splitlines() for found in _matches(line)]


def without_legend(lines: list[Line]) -> tuple[list[Line], dict[str, Meaning], list[Line]]:
    """A legend may have lines of its own, or stand to the right of the grid's rows.

    Returns the other lines, the legend, and whatever its lines say after their last entry.
    """
    kept, entries, is_beside = list[Line](), list[tuple[str, Meaning]](), False
    is_in_table, remarks = False, list[Line]()
    for number, text in lines:
        is_in_table = text.startswith("|") and (is_in_table or bool(_TABLE_HEADER.match(text)))
        if is_in_table:
            symbol, words, reward, *_ = map(str.strip, f"{text}||".split("|")[1:])
            entries += entries_in(f"{symbol} = {words} ({reward})")
            continue
        found = _matches(text)
        entries += map(_entry, found)
        remarks += [Line(number, text[each.end() :].lstrip(" .,;")) for each in found[-1:]]
        if not (first := found[0] if found else _HEADING.search(text, len(text) - 20)):
            kept.append(Line(number, text))
        elif _GAP.search(row := text[: first.start()], len(row) - 9) and row.strip("( ") != "#":
            kept.append(Line(number, _HEADING.sub("", row).rstrip("( ")))
            is_beside = True
    if is_beside:  # A spreadsheet pads every row to the legend's last column.
        kept = [Line(number, text.rstrip(",;\t")) for number, text in kept]
    return kept, legend_of(entries), remarks


def _matches(line: str) -> list[re.Match[str]]:
    # Most lines are rows with no word in them, and a legend beside a row is at its end.
    if not _LETTERS.search(line, tail := max(0, len(line) - LONGEST_LEGEND)):
        return []
    found = max(([*form.finditer(line, tail)] for form in _FORMS), key=len)
    # `Level 1: the wall` is a title.
    if len(found) == 1 and _TITLE.match(line, max(0, found[0].start() - 2)):
        return []
    return [each for each in found if not _DIRECTIONS.issuperset(words_of(each["words"]) or "?")]


def _entry(found: re.Match[str]) -> tuple[str, Meaning]:
    symbol = found["quoted"] or (BLANK if found["bare"].lower() == "space" else found["bare"])
    reward = float(tidy(found["reward"])) if found["reward"] else None
    return tidy(symbol), Meaning(kind_described(found["words"]), found["words"], reward)
