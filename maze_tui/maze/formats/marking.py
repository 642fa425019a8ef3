"""A grid under one legend, with its start and goal: as given, as marked, as stated, or chosen."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from maze_tui.base.errors import InputError
from maze_tui.maze.formats.overrides import Legend, Overrides, spell_legend
from maze_tui.maze.formats.start_and_goal import border_gaps, choose_start_and_goal
from maze_tui.maze.formats.stated import placements
from maze_tui.maze.formats.symbol_grid import BLANK, MISSING, FileError, SymbolGrid
from maze_tui.maze.formats.thin_walls import THIN_WALLS
from maze_tui.maze.formats.toy_text import LAKE_ACTIONS
from maze_tui.maze.grid import FLOOR, GOAL, KINDS, START, WALL, Cell, Cells, Maze
from maze_tui.maze.mdp import flaw

_FAMILY_NOTES = {
    "FrozenLake": "For FrozenLake's own task, add --rule slip=0.666667 --rule goal=1 "
    "--rule trap=0 --rule wall=0 --max-steps 100.",
    "rewards": "Its numbers are rewards that end the episode.",
    "guessed": "The symbols are of no known family, and this is the one reading that fits.",
}
_PELLETS = "Every pellet is a goal, so the first one that is eaten ends the episode."


class Marked(NamedTuple):
    maze: Maze
    # The options that put a stated start and goal where they are here, if that was in doubt.
    ends: Overrides
    is_in_scraps: bool = False


def codes_of(grid: SymbolGrid, legend: Legend, blank: Maze) -> Cells:
    own = [*KINDS, *(f"tile {tile.symbol}" for tile in blank.tiles)]
    codes = [own.index(legend.get(symbol, "floor")) for symbol in grid.symbols]
    return np.ascontiguousarray(np.array(codes, np.uint8)[grid.codes])


def cells_of(grid: SymbolGrid, legend: Legend, family: str, blank: Maze, given: Overrides) -> Maze:
    """With the start and goal that the user gave, and with notes on what was assumed."""
    kinds = {tile.symbol: f"{tile.kind} tile" for tile in blank.tiles}
    told = {symbol: kinds.get(kind.removeprefix("tile "), kind) for symbol, kind in legend.items()}
    notes = [
        *grid.notes,
        *_on_short_rows(grid, legend),
        f"Symbols: {', '.join(spell_legend({symbol: kind}) for symbol, kind in told.items())}.",
    ]
    if family == "numeric" and "1" in legend and "0" not in (given.legend or {}):
        notes.append(f"0 is taken for {legend.get('0', 'floor')}. --legend can say otherwise.")
    if family == "Pacman" and grid.counts().get(".", 0) > 1:
        notes.append(_PELLETS)
    is_own = blank.format == "toml"
    notes += [_FAMILY_NOTES[family]] if family in _FAMILY_NOTES and not is_own else []
    family = "picture" if grid.layout == "as a picture" else family
    maze = replace(
        blank,
        cells=codes_of(grid, legend, blank),
        format="toml"
        if is_own
        else ", ".join(filter(None, (family, grid.layout))).replace(", as a picture", ""),
        notes=tuple(notes),
        action_order=LAKE_ACTIONS if family == "FrozenLake" and not is_own else blank.action_order,
    )
    return _with_marks(
        maze, {"start": [*filter(None, [given.start])], "goal": [*filter(None, [given.goal])]}
    )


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


def marked(maze: Maze, grid: SymbolGrid, given: Overrides) -> list[Marked]:
    """Each way in which it can be solved. With none, it raises."""
    present = {KINDS[kind] for kind in np.flatnonzero(np.bincount(maze.kinds.ravel()))}
    stated = grid.stated._replace(
        cells={k: v for k, v in grid.stated.cells.items() if k not in present}
    )
    if not stated.cells:
        return [_completed(maze, grid, Overrides())]
    for equally_likely in placements(stated):
        found: dict[tuple[object, ...], Marked] = {}
        for placement, how in equally_likely:
            try:
                cells = {
                    k: [_on_grid(c, grid) for c in each] for k, each in placement.cells.items()
                }
                said = f"The file states {_in_words(cells)}{how}."
                placed = _with_marks(replace(maze, notes=(*maze.notes, said)), cells)
                start, goal = (next(iter(cells.get(kind, ())), None) for kind in ("start", "goal"))
                ends = Overrides(start=start, goal=goal)
                found[ends] = _completed(
                    placed, grid, ends if stated.order_is_doubtful else Overrides()
                )
            except InputError:
                continue
        if found:
            return list(found.values())
    raise InputError(
        f"the file states {_in_words(stated.cells)}. That is on a wall, outside the maze or cut "
        "off, in either order of row and column. Give --start ROW,COL and --goal ROW,COL."
    )


def _on_grid(cell: Cell, grid: SymbolGrid) -> Cell:
    """A negative number counts from the end, as in Python."""
    scale = 2 if grid.family == THIN_WALLS else 1
    sides = (side // scale for side in grid.codes.shape)
    row, col = (
        scale * (n + side if n < 0 else n) + scale - 1 for n, side in zip(cell, sides, strict=True)
    )
    return row, col


def _in_words(cells: Mapping[str, Sequence[Cell]]) -> str:
    parts = (f"the {k} {v[0]}" if len(v) == 1 else f"{len(v)} {k}s" for k, v in cells.items())
    return " and ".join(parts)


def _completed(maze: Maze, grid: SymbolGrid, ends: Overrides) -> Marked:
    has_start, has_goal = ((maze.kinds == kind).any() for kind in (START, GOAL))
    note, is_in_scraps = "No start is marked, so starts are random.", False
    if not (has_start or has_goal):
        start, goal, how, is_in_scraps = choose_start_and_goal(maze, grid.family == THIN_WALLS)
        note = f"No start or goal is marked, so they are {how}: {start} and {goal}."
        maze = _with_marks(maze, {"start": [start], "goal": [goal]})
    elif has_start != has_goal and maze.format != "toml" and len(gaps := border_gaps(maze)) == 1:
        kind = "goal" if has_start else "start"
        note = f"No {kind} is marked, so it is the one gap in the border: {gaps[0]}."
        maze = _with_marks(maze, {kind: gaps})
    if not (has_start and has_goal):
        maze = replace(maze, notes=(*maze.notes, note))
    if problem := flaw(maze):
        cause, cell = problem
        if not maze.goals:
            raise FileError(
                f"{cause}. Mark one with G or give --goal ROW,COL", *grid.place(maze.starts[0])
            )
        if not cell or cause.startswith("after the change"):
            raise FileError(cause)
        raise FileError(
            " ".join([f"{cause}.", *grid.notes]) if grid.notes else cause, *grid.place(cell)
        )
    return Marked(maze, ends, is_in_scraps)


def _with_marks(maze: Maze, marks: Mapping[str, Sequence[Cell]]) -> Maze:
    """They replace the maze's own starts or goals."""
    if not any(marks.values()):
        return maze
    cells, starts, goals = maze.cells.copy(), marks.get("start"), marks.get("goal")
    if starts and goals and {*map(tuple, starts)} & {*map(tuple, goals)}:
        raise InputError("the start and the goal cannot be the same cell")
    if starts and not goals and maze.goals == [tuple(starts[0])]:
        raise InputError(f"the start {tuple(starts[0])} would be on the only goal")
    for kind, chosen in ((START, starts), (GOAL, goals)):
        if chosen:
            cells[maze.kinds == kind] = FLOOR
    for name, chosen in marks.items():
        for cell in (maze.cell(maze.state(each)) for each in chosen):
            if cells[cell] == WALL:
                raise InputError(f"the {name} {cell} would be on a wall")
            cells[cell] = KINDS.index(name)
    return maze.with_cells(cells)
