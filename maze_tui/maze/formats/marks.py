"""Putting a start, a goal and listed cells on a maze: the user's, the file's, or the default."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from maze_tui.base.errors import InputError
from maze_tui.maze.formats.coordinates import in_order
from maze_tui.maze.formats.overrides import ORDERS
from maze_tui.maze.formats.start_and_goal import default_ends, gaps_in_outer_wall
from maze_tui.maze.formats.symbol_grid import DoubtError, FileError, SymbolGrid
from maze_tui.maze.grid import FLOOR, GOAL, KINDS, START, WALL, Cell, Maze

type Marks = Mapping[str, Sequence[Cell]]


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
    if has(maze, GOAL) and not has(maze.with_cells(cells), GOAL):
        raise InputError("the start would be on the only goal")
    return maze.with_cells(cells)


def with_stated_cells(maze: Maze, grid: SymbolGrid, order: str | None) -> Maze:
    """A start or a goal that is already marked stands. `order` is the user's, if they gave one."""
    stated, marks = grid.stated, {}
    for each in ORDERS:
        marks[each] = {
            kind: [on_grid(cell, grid) for cell in cells]
            for kind, cells in in_order(stated, each).cells.items()
            if kind in ("wall", "trap") or not has(maze, KINDS.index(kind))
        }
    chosen, (other,) = marks.pop(order or stated.order), marks.values()
    if misplaced := _misplaced(maze, chosen):
        raise DoubtError(f"the file puts {misplaced}")
    differs = any({*chosen[kind]} != {*other[kind]} for kind in chosen)
    if differs and not (stated.is_order_sure or order or _misplaced(maze, other)):
        raise DoubtError("its pairs of numbers fit as row,col and also as x,y")
    parts = (f"the {k} {v[0]}" if len(v) == 1 else f"{len(v)} {k}s" for k, v in chosen.items())
    return _noted(maze, f"{stated.source} {' and '.join(parts)}.", chosen) if chosen else maze


def with_missing_ends(maze: Maze, grid: SymbolGrid) -> Maze:
    has_start, has_goal, is_own = has(maze, START), has(maze, GOAL), maze.format == "toml"
    missing = "goal" if has_start else "start"
    if has_start and has_goal:
        return maze
    if grid.has_unread_parts:
        raise DoubtError(f"no {missing} is marked in the grid or written out beside it")
    if not (has_start or has_goal):
        start, goal, how = default_ends(maze.kinds == FLOOR, grid.has_thin_walls)
        note = f"No start or goal is marked, so they are {how}: {start} and {goal}."
        return _noted(maze, note, {"start": [start], "goal": [goal]})
    gaps = [gap for gap in gaps_in_outer_wall(maze.kinds == WALL) or () if maze.kinds[gap] == FLOOR]
    if len(gaps) == 1 and not is_own:
        note = f"No {missing} is marked, so it is the one gap in the border: {gaps[0]}."
        return _noted(maze, note, {missing: gaps})
    if has_start:
        error = FileError if is_own else DoubtError
        raise error("the maze has no goal", *grid.place(maze.starts[0]))
    return _noted(maze, "No start is marked, so starts are random.", {})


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
                return f"a {kind} at {row, col}, outside the maze of {maze.rows}×{maze.cols}"
            if kind != "wall" and (maze.cells[row, col] == WALL or (row, col) in walls):
                return f"a {kind} at {row, col}, on a wall"
            if kind == "start" and (row, col) in goals:
                return f"the start and the goal on the same cell, {row, col}"
    return ""


def has(maze: Maze, kind: int) -> bool:
    return bool((maze.kinds == kind).any())


def _noted(maze: Maze, note: str, marks: Marks) -> Maze:
    return with_marks(replace(maze, notes=(*maze.notes, note)), marks)
