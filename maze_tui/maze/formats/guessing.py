"""Legends for symbols that no family covers, from what the grid shows and the usual letters."""

from typing import NamedTuple

import numpy as np

from maze_tui.maze.formats.overrides import Legend
from maze_tui.maze.formats.start_and_goal import WALLED, ring_of
from maze_tui.maze.formats.stated import kind_named
from maze_tui.maze.formats.symbol_grid import SymbolGrid

# How much a symbol speaks for a kind.
_USUAL: dict[str, dict[str, float]] = {
    "floor": {". ": 3, "0_-O⬜·░": 2},
    "wall": {"#█": 3, "1XO*%W+|=@⬛🧱▓■": 2},
    "start": {"S": 4, "APIM@R2🐭🐁": 1.5, "4": 1},
    "goal": {"G": 4, "EFB$": 2, "XTCZ*!39🧀🏁": 1.5, "2": 1},
    "trap": {"HLT^~": 1.5, "X!": 1},
}
FOR_THE_BORDER = 6
# Few files have two symbols for one kind.
FOR_A_SECOND = {"wall": 1.5, "floor": 0.25}
KEPT_AT_EACH_SYMBOL = 200


class Guess(NamedTuple):
    score: float
    legend: dict[str, str]


def likely_legends(grid: SymbolGrid, given: Legend) -> list[Guess]:
    """The likeliest first. Whether they can be solved is not yet known."""
    counts = grid.counts()
    ring = np.bincount(ring_of(grid.codes))
    is_walled = min(grid.codes.shape) > 2 and ring.max() >= WALLED * ring.sum()
    border = grid.symbols[ring.argmax()] if is_walled else None
    guesses = [Guess(0, {symbol: given[symbol] for symbol in counts if symbol in given})]
    for rank, symbol in enumerate(sorted(counts, key=counts.__getitem__, reverse=True)):
        if symbol not in given:
            scores = _scores(symbol, counts[symbol], rank, symbol == border)
            guesses = [
                Guess(
                    score + more - FOR_A_SECOND.get(kind, 0) * (kind in legend.values()),
                    legend | {symbol: kind},
                )
                for score, legend in guesses
                for kind, more in scores.items()
                if kind not in ("start", "goal") or kind not in legend.values()
            ]
            guesses = sorted(guesses, key=lambda each: -each.score)[:KEPT_AT_EACH_SYMBOL]
    common = sum(times > 1 for times in counts.values())
    return [
        Guess(score, {symbol: legend[symbol] for symbol in counts})
        for score, legend in guesses
        if "floor" in legend.values() and (common < 2 or {"wall", "trap"} & {*legend.values()})
    ]


def _scores(symbol: str, times: int, rank: int, is_border: bool) -> dict[str, float]:
    usual = {
        kind: max([0, *(n for letters, n in table.items() if symbol.upper() in [*letters])])
        + (4 if len(symbol) > 1 and kind_named(symbol) == kind else 0)
        for kind, table in _USUAL.items()
    }
    if is_border and usual["floor"] < 3:
        usual["wall"] += FOR_THE_BORDER
    # The two commonest symbols are the ground. A rarer one is more often lying on the floor.
    scores = {"floor": 0.0, "wall": 0.0 if rank < 2 else -0.5, "trap": -1.5 if rank < 2 else -0.5}
    if times == 1:
        scores = {kind: score - 1.5 for kind, score in scores.items()} | {"start": 0, "goal": 0}
    elif times <= 4 and usual["goal"] >= 2:
        scores["goal"] = -1.5
    if max(usual["start"], usual["goal"]) >= 4:
        scores = {"start" if usual["start"] >= 4 else "goal": 0}
    return {kind: score + usual[kind] for kind, score in scores.items()}


def has_spare_symbols(legend: Legend, given: Legend) -> bool:
    """Whether it guesses at more than one floor, one wall, a start and a goal."""
    kinds = [
        kind for symbol, kind in legend.items() if symbol not in given and not kind_named(symbol)
    ]
    return "trap" in kinds or len(kinds) > len({*kinds} - {*given.values()})
