"""Giving a grid its meaning: by the user's word, then the file's, then a known family's.

Whatever those leave open raises `DoubtError`. No other reading is ever tried in its place.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from maze_tui.maze.formats.families import PICTURE, PLAIN, legends_by_family, strangest_symbols
from maze_tui.maze.formats.legends import KIND_OF_WORD
from maze_tui.maze.formats.marks import has, with_marks, with_missing_ends, with_stated_cells
from maze_tui.maze.formats.overrides import Legend, Overrides, spell_legend
from maze_tui.maze.formats.reward_grids import numbers_as_rewards, with_rewards
from maze_tui.maze.formats.start_and_goal import looks_inside_out
from maze_tui.maze.formats.symbol_grid import BLANK, MISSING, DoubtError, FileError, SymbolGrid
from maze_tui.maze.formats.toy_text import LAKE_ACTIONS
from maze_tui.maze.grid import FLOOR, GOAL, KINDS, START, Maze
from maze_tui.maze.mdp import flaw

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
        own = KIND_OF_WORD | {
            symbol: each.kind for symbol, each in self.grid.legend.items() if each.kind
        }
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
        draft, (legend, family) = self.draft(), self.legend_and_family
        stated = with_stated_cells(draft, self.grid, self.given.pairs)
        maze = with_missing_ends(stated, self.grid)
        # Stated cells show which symbol is floor.
        unsure = _UNSURE_FLOORS & legend.keys() - self.told.keys() if stated is draft else ()
        if unsure and "wall" not in self.told.values() and not self._is_own_format:
            is_marked = has(draft, START) or has(draft, GOAL)
            if looks_inside_out(draft.kinds != FLOOR, is_marked):
                raise self._doubt(f"{min(unsure)!r} may be floor or wall", min(unsure))
        if problem := flaw(maze):
            cause, cell = problem
            is_settled = family in (PLAIN, CUSTOM) or self._is_own_format or stated is not draft
            place = self.grid.place(cell) if cell and not cause.startswith("after") else ()
            cause = " ".join([f"{cause}.", *self.grid.notes]).rstrip(".")
            raise (FileError if is_settled else DoubtError)(cause, *place)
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


def _present[T](said: Mapping[str, T], symbols: Iterable[str]) -> dict[str, T]:
    """For the grid's symbols, in whichever case they were written."""
    loose = {symbol.upper(): each for symbol, each in said.items()}
    return {s: each for s in symbols if (each := said.get(s) or loose.get(s.upper()))}


def _on_short_rows(grid: SymbolGrid, legend: Legend) -> list[str]:
    """A short row ends in floor only where floor is left blank."""
    if not (is_missing := grid.holds(MISSING)).any():
        return []
    lengths = (~is_missing).sum(axis=1)
    usual = int(np.bincount(lengths).argmax())
    # In a right-hand wall, one row that is a cell out has a space too many or too few.
    last_symbols = grid.codes[np.arange(len(lengths)), lengths - 1]
    is_slip = np.abs(lengths - usual).sum() == 1 and len({*last_symbols}) == 1 < len(lengths) - 1
    if is_slip or (BLANK not in legend and "floor" in legend.values()):
        row = int((lengths != usual).argmax())
        cause = f"this row has {lengths[row]} cells, where others have {usual}"
        raise FileError(cause, *grid.place((row, min(usual, lengths[row]))))
    return ["Short rows end in floor."]
