"""Giving a grid its meaning: by the user's word, then the file's, then a known family's.

Whatever those leave open raises `DoubtError`. No other reading is ever tried in its place.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from maze_tui.base.errors import InputError
from maze_tui.maze.formats import start_and_goal as ends
from maze_tui.maze.formats.coordinates import in_order
from maze_tui.maze.formats.families import PICTURE, PLAIN, legends_by_family, strangest_symbols
from maze_tui.maze.formats.legends import KIND_OF_WORD
from maze_tui.maze.formats.overrides import ORDERS, Legend, Overrides, spell_legend
from maze_tui.maze.formats.reward_grids import numbers_as_rewards, with_rewards
from maze_tui.maze.formats.symbol_grid import BLANK, MISSING, DoubtError, FileError, SymbolGrid
from maze_tui.maze.formats.toy_text import LAKE_ACTIONS
from maze_tui.maze.grid import FLOOR, GOAL, KINDS, START, WALL, Cell, Maze
from maze_tui.maze.mdp import flaw

type Marks = Mapping[str, Sequence[Cell]]

CUSTOM = "custom legend"
_FAMILY_NOTES = {
    "FrozenLake": "For FrozenLake's own task, add --rule slip=0.666667 --rule goal=1 "
    "--rule trap=0 --rule wall=0 --max-steps 100.",
    "Pacman": "Every pellet is a goal, so the first one that is eaten ends the episode.",
}
# Symbols for floor in one file and for wall in the next.
_UNSURE_FLOORS = {"0", "light"}


@dataclass(frozen=True)
class Reading:
    """`blank` has all that the maze will have but its cells, and `rules` those that were stated."""

    grid: SymbolGrid
    blank: Maze
    given: Overrides
    rules: Mapping[str, object]

    @cached_property
    def told(self) -> dict[str, str]:
        """The kinds that the user and the file give to the grid's symbols."""
        counts = self.grid.counts()
        own = {
            symbol: KIND_OF_WORD[symbol.lower()]
            for symbol in counts
            if symbol.lower() in KIND_OF_WORD
        }
        own |= {symbol: each.kind for symbol, each in self.grid.legend.items() if each.kind}
        tiles = {t.symbol: f"tile {t.symbol}" for t in self.blank.tiles if t.symbol in counts}
        return _present(own, counts) | tiles | _present(self.given.legend or {}, counts)

    @cached_property
    def legend_and_family(self) -> tuple[dict[str, str], str]:
        grid, told, counts = self.grid, self.told, self.grid.counts()
        if grid.doubt and not self.given.legend:
            raise DoubtError(grid.doubt)
        for symbol, meaning in _present(grid.legend, counts).items():
            if symbol not in told:
                raise self._doubt(f"the file calls {symbol!r} {meaning.words!r}", symbol)
        if told.keys() == counts.keys():
            return told, CUSTOM
        found = legends_by_family(grid, told)
        if len(found) != 1:
            strange = strangest_symbols(grid, told)[0]
            raise self._doubt(f"the file does not say what {strange[:20]!r} means", strange)
        ((family, rest),) = found.items()
        legend = {symbol: (rest | told)[symbol] for symbol in counts}
        floors = [s for s in legend if legend[s] == "floor" and (s in rest or s.isdigit())]
        has_walls = "wall" in legend.values() or self._is_own_format
        if len(floors) > 1 and rest.keys() & floors and not has_walls:
            raise self._doubt(f"{floors[0]!r} or {floors[1]!r} may be a wall", floors[1])
        return legend, family

    def draft(self) -> Maze:
        """With the user's start and goal, and no other that the grid does not mark."""
        grid, (legend, family) = self.grid, self.legend_and_family
        paid = numbers_as_rewards(grid, legend, family)
        written = _present(grid.legend, legend).items()
        rewards = paid or {
            symbol: each.reward
            for symbol, each in written
            if each.reward is not None and each.kind == legend[symbol]
        }
        maze, with_tiles = with_rewards(self.blank, grid, legend, rewards, bool(paid))
        own = [*KINDS, *(f"tile {tile.symbol}" for tile in maze.tiles)]
        codes = np.array([own.index(with_tiles.get(s, "floor")) for s in grid.symbols], np.uint8)
        maze = replace(
            maze,
            cells=np.ascontiguousarray(codes[grid.codes]),
            rules=maze.rules.changed(self.rules),
            notes=(*grid.notes, *self._notes(), *["Its numbers are rewards."] * bool(paid)),
        )
        if not self._is_own_format:
            form = PICTURE if grid.family == PICTURE else f"{family}, {grid.layout}".rstrip(", ")
            order = LAKE_ACTIONS if family == "FrozenLake" else maze.action_order
            maze = replace(maze, format=form, action_order=order)
        start, goal = self.given.start, self.given.goal
        return with_marks(maze, {"start": [start] if start else [], "goal": [goal] if goal else []})

    def maze(self) -> Maze:
        maze, (legend, family) = self.draft(), self.legend_and_family
        is_marked, stated = _has(maze, START) or _has(maze, GOAL), self.stated_cells(maze)
        if stated:
            said = f"{self.grid.stated.source} {_in_words(stated)}."
            maze = with_marks(_noted(maze, said), stated)
        maze, how = self._with_ends(maze)
        walls, floor = maze.kinds == WALL, _UNSURE_FLOORS & legend.keys() - self.told.keys()
        if floor and walls.any() and not stated and "wall" not in self.told.values():
            has_no_sign = how == ends.FAR_APART and ends.gaps_in_outer_wall(walls) is None
            if not self._is_own_format and (ends.looks_inside_out(walls) or has_no_sign):
                raise self._doubt(f"{min(floor)!r} may be floor or wall", min(floor))
        if problem := flaw(maze):
            cause, cell = problem
            is_settled = family in (PLAIN, CUSTOM) or self._is_own_format or not is_marked
            place = self.grid.place(cell) if cell and not cause.startswith("after") else ()
            cause = " ".join([f"{cause}.", *self.grid.notes]) if self.grid.notes else cause
            raise (FileError if is_settled else DoubtError)(cause.rstrip("."), *place)
        return maze

    @property
    def _is_own_format(self) -> bool:
        return self.blank.format == "toml"

    def _doubt(self, cause: str, symbol: str) -> DoubtError:
        doubt = DoubtError(cause, *self.grid.place(self.grid.first(symbol)))
        doubt.symbol = symbol
        return doubt

    def _notes(self) -> list[str]:
        legend, family = self.legend_and_family
        kinds = {f"tile {tile.symbol}": f"{tile.kind} tile" for tile in self.blank.tiles}
        spelled = (spell_legend({s: kinds.get(kind, kind)}) for s, kind in legend.items())
        notes = [*_on_short_rows(self.grid, legend), f"Symbols: {', '.join(spelled)}."]
        if _present(self.grid.legend, legend.keys() - (self.given.legend or {}).keys()):
            notes.append("The file's own legend was followed.")
        if family == "numeric" and "1" in legend and "0" not in self.told:
            notes.append("0 is taken for floor. --legend can say otherwise.")
        if family in _FAMILY_NOTES and not self._is_own_format:
            notes.append(_FAMILY_NOTES[family])
        return notes

    def stated_cells(self, maze: Maze) -> Marks:
        """The cells that the file lists. A start or a goal that is already marked stands."""
        stated, marks = self.grid.stated, {}
        for order in ORDERS:
            marks[order] = {
                kind: [on_grid(cell, self.grid) for cell in cells]
                for kind, cells in in_order(stated, order).cells.items()
                if kind in ("wall", "trap") or not _has(maze, KINDS.index(kind))
            }
        chosen = marks.pop(self.given.pairs or stated.order)
        (other,) = marks.values()
        if misplaced := _misplaced(maze, chosen):
            raise DoubtError(f"the file puts {misplaced}")
        differs = any({*chosen[kind]} != {*other[kind]} for kind in chosen)
        if differs and not (stated.is_order_sure or self.given.pairs or _misplaced(maze, other)):
            raise DoubtError("its pairs of numbers fit as row,col and also as x,y")
        return chosen

    def _with_ends(self, maze: Maze) -> tuple[Maze, str]:
        """Also says how they were chosen, if the file has neither."""
        has_start, has_goal = _has(maze, START), _has(maze, GOAL)
        missing = "goal" if has_start else "start"
        if has_start and has_goal:
            return maze, ""
        if self.grid.has_unread_parts:
            raise DoubtError(f"no {missing} is marked in the grid or written out beside it")
        if not (has_start or has_goal):
            start, goal, how = ends.default_ends(maze.kinds == FLOOR, self.grid.has_thin_walls)
            maze = _noted(
                maze, f"No start or goal is marked, so they are {how}: {start} and {goal}."
            )
            return with_marks(maze, {"start": [start], "goal": [goal]}), how
        gaps = ends.gaps_in_outer_wall(maze.kinds == WALL) or []
        gaps = [gap for gap in gaps if maze.kinds[gap] == FLOOR and not self._is_own_format]
        if len(gaps) == 1:
            note = f"No {missing} is marked, so it is the one gap in the border: {gaps[0]}."
            return with_marks(_noted(maze, note), {missing: gaps}), ""
        if has_start:
            error = FileError if self._is_own_format else DoubtError
            raise error("the maze has no goal", *self.grid.place(maze.starts[0]))
        return _noted(maze, "No start is marked, so starts are random."), ""


def with_marks(maze: Maze, marks: Marks) -> Maze:
    """Starts and goals replace the maze's own."""
    if not any(marks.values()):
        return maze
    if misplaced := _misplaced(maze, marks):
        raise InputError(f"that would put {misplaced}")
    cells = maze.cells.copy()
    for kind in (START, GOAL):
        if marks.get(KINDS[kind]):
            cells[maze.kinds == kind] = FLOOR
    for name in ("wall", "trap", "start", "goal"):
        for row, col in marks.get(name, ()):
            cells[row, col] = KINDS.index(name)
    if _has(maze, GOAL) and not _has(maze.with_cells(cells), GOAL):
        raise InputError("the start would be on the only goal")
    return maze.with_cells(cells)


def on_grid(cell: Cell, grid: SymbolGrid) -> Cell:
    """Rooms between thin walls are every other cell. −1 is the last, as in Python."""
    scale = 2 if grid.has_thin_walls else 1
    sides = (side // scale for side in grid.codes.shape)
    row, col = (
        scale * (n + side if n < 0 else n) + scale - 1 for n, side in zip(cell, sides, strict=True)
    )
    return row, col


def _misplaced(maze: Maze, marks: Marks) -> str:
    """Words for the first mark that cannot be where it is, if any."""
    walls, goals = ({*map(tuple, marks.get(kind, ()))} for kind in ("wall", "goal"))
    for kind, cells in marks.items():
        for row, col in cells:
            if not (0 <= row < maze.rows and 0 <= col < maze.cols):
                return f"a {kind} at {row, col}, outside the {maze.rows}×{maze.cols} maze"
            if kind != "wall" and (maze.cells[row, col] == WALL or (row, col) in walls):
                return f"a {kind} at {row, col}, on a wall"
            if kind == "start" and (row, col) in goals:
                return f"the start and the goal on the same cell, {row, col}"
    return ""


def _present[T](said: Mapping[str, T], symbols: Iterable[str]) -> dict[str, T]:
    """For the grid's symbols, in whichever case they were written."""
    loose = {symbol.upper(): each for symbol, each in said.items()}
    return {s: each for s in symbols if (each := said.get(s) or loose.get(s.upper()))}


def _on_short_rows(grid: SymbolGrid, legend: Legend) -> list[str]:
    """A short row ends in floor only where floor is left blank."""
    if not (is_missing := grid.holds(MISSING)).any():
        return []
    if BLANK not in legend and "floor" in legend.values():
        lengths = (~is_missing).sum(axis=1)
        usual = int(np.bincount(lengths).argmax())
        row = int((lengths != usual).argmax())
        cause = f"this row has {lengths[row]} cells, where others have {usual}"
        raise FileError(cause, *grid.place((row, min(usual, lengths[row]))))
    return ["Short rows end in floor."]


def _has(maze: Maze, kind: int) -> bool:
    return bool((maze.kinds == kind).any())


def _noted(maze: Maze, note: str) -> Maze:
    return replace(maze, notes=(*maze.notes, note))


def _in_words(cells: Marks) -> str:
    parts = (f"the {k} {v[0]}" if len(v) == 1 else f"{len(v)} {k}s" for k, v in cells.items())
    return " and ".join(parts)
