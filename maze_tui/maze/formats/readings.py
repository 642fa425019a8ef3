"""Giving a grid its meaning: the one reading that can be solved, or a choice among several."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from maze_tui.base.errors import InputError
from maze_tui.maze.formats.alphabets import known_legends, strangest_symbols
from maze_tui.maze.formats.guessing import has_spare_symbols, likely_legends
from maze_tui.maze.formats.marking import Marked, cells_of, marked
from maze_tui.maze.formats.overrides import AmbiguousError, Choice, Legend, Overrides
from maze_tui.maze.formats.reward_grids import as_rewards
from maze_tui.maze.formats.start_and_goal import WALLED, largest_region, ring_of
from maze_tui.maze.formats.symbol_grid import FileError, SymbolGrid
from maze_tui.maze.grid import KINDS, WALL, Maze

MOST_UNKNOWN_SYMBOLS = 12
# Guesses are tried until they fall this far below the best that can be solved.
SCORE_MARGIN, MOST_GUESSES, MOST_CHOICES = 1.2, 16, 4


class Reading(NamedTuple):
    legend: Legend
    marked: Marked


class Reader:
    def __init__(self, grid: SymbolGrid, blank: Maze, given: Overrides) -> None:
        """`blank` has all that the maze will have but its cells."""
        self._grid, self._blank, self._given = grid, blank, given
        legend, counts = given.legend or {}, grid.counts()
        loose = {symbol.upper(): kind for symbol, kind in legend.items()}
        self._said = {s: kind for s in counts if (kind := legend.get(s) or loose.get(s.upper()))}
        tiles = {tile.symbol: f"tile {tile.symbol}" for tile in blank.tiles}
        self._fixed = {
            s: k for s, k in {**grid.meanings, **tiles, **self._said}.items() if s in counts
        }
        self._failure: InputError | None = None

    def draft(self) -> Maze:
        """For the editor, which takes a maze that cannot be solved."""
        known = known_legends(self._grid, self._fixed)
        if len(known) != 1 or self._grid.stated.cells:
            return self.maze()
        ((legend, family),) = known.items()
        return cells_of(self._grid, dict(legend), family, self._blank, self._given)

    def maze(self) -> Maze:
        known = known_legends(self._grid, self._fixed)
        readings = [
            r for legend, family in known.items() for r in self._tried(dict(legend), family)
        ]
        if len(known) == 1 and readings:
            return self._unless_in_doubt(readings, *known.values())
        if readings:
            return self._one_of(readings, "can be read in more than one way")
        rules = self._given.rules or {}
        found = None if self._said else as_rewards(self._grid, self._blank, rules)
        if found and (readings := self._tried(found[0], "rewards", found[1])):
            return self._one_of(readings, "")
        failure, is_told = self._failure, len(self._said) == len(self._grid.counts())
        is_settled = (
            is_told or self._given.start or self._given.goal or self._blank.format == "toml"
        )
        if failure and (is_settled or "plain" in known.values()):
            raise failure
        return self._guessed(failure if known else None, dict(next(iter(known), ())))

    def _tried(self, legend: Legend, family: str, blank: Maze | None = None) -> list[Reading]:
        try:
            maze = cells_of(self._grid, legend, family, blank or self._blank, self._given)
            return [Reading(legend, each) for each in marked(maze, self._grid, self._given)]
        except InputError as error:
            self._failure = self._failure or error
            return []

    def _unless_in_doubt(self, readings: list[Reading], family: str) -> Maze:
        """Digits and colours mean different things to different people."""
        legend, (maze, _, is_in_scraps) = readings[0]
        ground = [symbol for symbol in ("0", "1", "dark", "light") if symbol in legend]
        if len(ground) == 2 and not self._said.keys() & ground and maze.format != "toml":
            swapped = {**legend, ground[0]: legend[ground[1]], ground[1]: legend[ground[0]]}
            looks_inside_out = is_in_scraps or _is_moated(maze) or _has_walled_corners(readings[0])
            others = self._tried(swapped, family) if looks_inside_out else []
            if (
                others
                and not _is_moated(others[0].marked.maze)
                and _is_joined(others[0].marked.maze)
            ):
                cause = "may be floor or wall"
                return self._one_of(others if is_in_scraps else others + readings, cause, ground[0])
        has_lone_four = family == "numeric" and self._grid.counts().get("4") == 1
        may_be_start = has_lone_four and "4" not in self._fixed and "start" not in legend.values()
        is_unstated = not (self._given.start or "start" in self._grid.stated.cells)
        if (
            may_be_start
            and is_unstated
            and (others := self._tried({**legend, "4": "start"}, family))
        ):
            return self._one_of(others + readings, "may be the start or a trap", "4")
        return self._one_of(readings, "")

    def _guessed(self, failure: InputError | None, usual: Legend) -> Maze:
        """`failure` is why the `usual` meaning of these symbols does not do."""
        strays = strangest_symbols(self._grid, self._fixed)
        if len(strays) > MOST_UNKNOWN_SYMBOLS:
            cause = (
                f"unknown symbol {strays[0][:20]!r}, and {len(strays) - 1} more. Is this a maze?"
            )
            raise FileError(cause, *self._grid.place(self._grid.first(*strays)))
        guesses, readings, best = likely_legends(self._grid, self._fixed), list[Reading](), -np.inf
        # Any maze can be solved once its start is taken away.
        marks = [symbol for symbol, kind in usual.items() if kind in ("start", "goal")]
        guesses = [g for g in guesses if all(g.legend[s] in ("start", "goal") for s in marks)]
        for score, legend in guesses[: MOST_GUESSES if self._grid.codes.size < 10**5 else 4]:
            if score < best - SCORE_MARGIN:
                break
            for each in self._tried(legend, "guessed"):
                if not (each.marked.is_in_scraps or (failure and _is_moated(each.marked.maze))):
                    readings, best = [*readings, each], max(best, score)
        if failure and not readings:
            raise failure
        is_sure = len(readings) == 1 and not has_spare_symbols(readings[0].legend, self._fixed)
        if is_sure and (not failure or self._is_evident(readings[0].marked.maze)):
            return readings[0].marked.maze
        symbol = (strays or [*self._grid.counts()])[0]
        cause = f"unknown symbol {symbol[:20]!r}"
        if failure or not strays:
            cause = (
                f"read as usual, {failure}".rstrip(".") if failure else "its symbols are unusual"
            )
        first = self._grid.first(*strays or [symbol])
        question = self._question(cause, readings, first, guesses[0].legend if guesses else {})
        if isinstance(failure, FileError):
            question.place = failure.place
        raise question

    def _is_evident(self, maze: Maze) -> bool:
        """Whether the file itself speaks for a reading that goes against the usual one."""
        has_walls_at_the_edge = (ring_of(maze.kinds) == WALL).mean() > 0.15
        return _is_walled(maze) or bool(self._grid.stated.cells and has_walls_at_the_edge)

    def _one_of(self, readings: list[Reading], doubt: str, symbol: str | None = None) -> Maze:
        if len(readings) == 1:
            return readings[0].marked.maze
        legends = [each.legend for each in readings]
        disputed = symbol or next(
            (s for s in legends[0] if len({each[s] for each in legends}) > 1), None
        )
        if disputed is None:
            cause = "its start and goal fit as row, column and also as x, y"
            raise self._question(cause, readings, (0, 0), {})
        raise self._question(f"{disputed[:20]!r} {doubt}", readings, self._grid.first(disputed), {})

    def _question(
        self, cause: str, readings: Iterable[Reading], cell: tuple[int, int], fallback: Legend
    ) -> AmbiguousError:
        choices = []
        for legend, (maze, ends, _) in list(readings)[:MOST_CHOICES]:
            kinds = {symbol: kind for symbol, kind in legend.items() if kind in KINDS}
            choices.append(Choice(ends._replace(legend=kinds), maze))
        symbols = choices[0].overrides.legend if choices else fallback
        if len(choices) > 1 and all(each.overrides.legend == symbols for each in choices):
            choices = [Choice(overrides._replace(legend=None), maze) for overrides, maze in choices]
        return AmbiguousError(cause, self._grid.place(cell), choices, symbols)


def _is_walled(maze: Maze) -> bool:
    return bool((ring_of(maze.kinds) == WALL).mean() >= WALLED)


def _is_moated(maze: Maze) -> bool:
    """Floor all round and much wall inside is what a walled maze looks like inside out."""
    walls = maze.kinds == WALL
    return bool(min(walls.shape) > 3 and ring_of(walls).mean() < 0.15 and walls.mean() >= 0.28)


def _has_walled_corners(reading: Reading) -> bool:
    """An unmarked maze with no outer wall usually runs from corner to corner."""
    maze = reading.marked.maze
    corners_are_walls = maze.kinds[0, 0] == maze.kinds[-1, -1] == WALL
    is_marked = {"start", "goal"} & {*reading.legend.values()}
    return bool(corners_are_walls and not is_marked and not _is_walled(maze))


def _is_joined(maze: Maze) -> bool:
    floor = maze.kinds != WALL
    return bool((largest_region(maze, floor) >= 0).sum() >= 0.75 * floor.sum())
