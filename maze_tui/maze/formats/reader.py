"""From the bytes of a file to a checked maze."""

import hashlib
import io
import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from maze_tui.base.errors import InputError
from maze_tui.base.text import printable
from maze_tui.maze.formats.alphabets import Legend, SymbolError, interpret, spell_legend
from maze_tui.maze.formats.layouts import find_grid
from maze_tui.maze.formats.start_and_goal import choose_start_and_goal
from maze_tui.maze.formats.symbol_grid import BLANK, MISSING, FileError, SymbolGrid, tidy
from maze_tui.maze.formats.toml_file import Document, looks_like_toml
from maze_tui.maze.formats.toy_text import LAKE_ACTIONS
from maze_tui.maze.grid import (
    ACTIONS,
    FLOOR,
    GOAL,
    KINDS,
    START,
    WALL,
    Cell,
    Cells,
    Maze,
    check_size,
)
from maze_tui.maze.rules import Tile
from maze_tui.maze.world import flaw

MAX_BYTES = 16 * 2**20
ZERO_IS_FLOOR = "0 is taken for floor. If it is wall, use --legend '0=wall,1=floor'."


def read_maze(
    data: bytes,
    label: str,
    path: Path | None = None,
    legend: Legend | None = None,
    start: Cell | None = None,
    goal: Cell | None = None,
    rules: Mapping[str, object] | None = None,
    draft: bool = False,
) -> Maze:
    """`label` names the file in messages. A `draft` is for the editor and need not be solvable."""
    try:
        maze, grid = _read_cells(data, label, legend or {})
        maze = replace(
            _with_start_and_goal(maze, start, goal),
            path=path,
            file_digest=digest_of(data),
            overridden=bool(legend or start or goal),
        ).with_rules(rules)
        if not (draft or np.isin(maze.kinds, (START, GOAL)).any()):
            start, goal, how, inside_out = choose_start_and_goal(maze)
            if inside_out and ZERO_IS_FLOOR in maze.notes:
                cause = "0 is usually floor, but this maze looks as if it were wall"
                raise _reversed_error(cause, (0, 0), maze, grid)
            note = f"No start or goal is marked, so they are {how}: {start} and {goal}."
            maze = replace(_with_start_and_goal(maze, start, goal), notes=(*maze.notes, note))
        if not (maze.kinds == START).any():
            maze = replace(maze, notes=(*maze.notes, "No start is marked, so starts are random."))
        if not draft and (problem := flaw(maze)):
            raise _flaw_error(*problem, maze, grid)
    except InputError as error:
        place = error.place if isinstance(error, FileError) else ""
        error.args = (f"{label}{place}: {error}",)
        raise
    return maze


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def decode(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise FileError(f"it is larger than the limit of {MAX_BYTES // 2**20} MB")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise FileError(
            "it is not text in UTF-8 or UTF-16. If it is a maze, save it as UTF-8 text."
        )
    if not text.strip():
        raise FileError("it is empty")
    return text


def _read_cells(data: bytes, label: str, legend: Legend) -> tuple[Maze, SymbolGrid]:
    document = Document("", {})
    if data.startswith(np.lib.format.MAGIC_PREFIX) and len(data) <= MAX_BYTES:
        grid = _npy(data)
    elif looks_like_toml(text := decode(data)):
        document = Document.parse(text)
        grid = document.grid()
    else:
        grid = find_grid(text)
    check_size(*grid.codes.shape)
    tiles = document.tiles()
    given = {**{tile.symbol: f"{tile.kind} tile" for tile in tiles}, **legend}
    meanings, family = interpret(grid, given)
    _check_rows(grid, meanings)
    notes = [*grid.notes, f"Symbols: {spell_legend(meanings).replace(',', ', ')}."]
    if family == "numeric" and meanings.get("0") == "floor" and "0" not in legend:
        notes.append(ZERO_IS_FLOOR)
    learning = document.content.get("learning", {})
    cells = _cells(grid, meanings, tiles)

    def cells_of(text: str) -> Cells:
        later = find_grid(text, document.place("changes")[0], titles=False)
        return _cells(later, interpret(later, meanings | given)[0], tiles)

    maze = Maze(
        cells,
        document.rules(),
        tiles,
        printable(document.content.get("name") or Path(label).stem),
        printable(document.content.get("about", "")),
        learning,
        "toml" if document.content else ", ".join(filter(None, (family, grid.layout))),
        tuple(notes),
        places={
            key: "{}, line {}, column {}".format(label, *document.place(key, "learning"))
            for key in learning
        },
        changes=document.changes(cells, cells_of),
        comparison=document.content.get("compare", {}),
        action_order=document.action_order(LAKE_ACTIONS if family == "FrozenLake" else ACTIONS),
    )
    if maze.rules.wind and len(maze.rules.wind) != maze.cols:
        with document.blaming("wind", "rules"):
            raise InputError(f"wind needs {maze.cols} numbers, one for each column")
    _check_single(maze, grid)
    return maze, grid


def _cells(grid: SymbolGrid, meanings: dict[str, str], tiles: tuple[Tile, ...]) -> Cells:
    own = {tile.symbol: len(KINDS) + index for index, tile in enumerate(tiles)}
    kinds = [meanings.get(symbol, "floor") for symbol in grid.symbols]
    codes = [
        KINDS.index(k) if k in KINDS else own[s] for s, k in zip(grid.symbols, kinds, strict=True)
    ]
    return np.ascontiguousarray(np.array(codes, np.uint8)[grid.codes])


def _npy(data: bytes) -> SymbolGrid:
    stream = io.BytesIO(data)
    try:
        newer = np.lib.format.read_magic(stream) > (1, 0)
        header = (
            np.lib.format.read_array_header_2_0 if newer else np.lib.format.read_array_header_1_0
        )
        shape, _, kind = header(stream)
        if len(shape) != 2 or 0 in shape or kind.kind not in "biufU" or kind.itemsize > 64:
            raise InputError(
                f"a maze needs rows and columns of numbers, not {kind} of shape {shape}"
            )
        check_size(*shape)
        values, codes = np.unique(
            np.load(io.BytesIO(data), allow_pickle=False), return_inverse=True
        )
    except InputError:
        raise
    except Exception as error:  # NumPy's header parser raises all sorts.
        raise FileError(f"a damaged .npy file ({error})") from None
    lines, columns = (range(1, side + 1) for side in shape)
    grid = SymbolGrid(codes.reshape(shape), [*map(str, values.tolist())], lines, columns, "as .npy")
    grid.respell([tidy(symbol) or BLANK for symbol in grid.symbols])
    return grid


def _check_rows(grid: SymbolGrid, meanings: dict[str, str]) -> None:
    """A short row ends in floor only where floor is left blank."""
    if MISSING not in grid.counts():
        return
    if BLANK not in meanings and "floor" in meanings.values():
        lengths = (~grid.holds(MISSING)).sum(axis=1)
        usual = int(np.bincount(lengths).argmax())
        row = int((lengths != usual).argmax())
        cause = f"this row has {lengths[row]} cells, where others have {usual}"
        raise FileError(cause, *grid.place((row, min(usual, lengths[row]))))
    grid.notes.append("Short rows end in floor.")


def _check_single(maze: Maze, grid: SymbolGrid) -> None:
    """Refuse two whole mazes with a gap between them."""
    gaps = np.flatnonzero(np.diff(grid.lines) > 1) + 1
    parts = np.split(maze.kinds, gaps)
    if gaps.size and all(len(p) > 1 and (p == START).any() and (p == GOAL).any() for p in parts):
        raise FileError(
            "a second maze seems to begin here. Keep one in a file.", grid.lines[gaps[0]]
        )


def _with_start_and_goal(maze: Maze, start: Cell | None, goal: Cell | None) -> Maze:
    if not (start or goal):
        return maze
    cells = maze.cells.copy()
    for cell, kind in ((start, START), (goal, GOAL)):
        if cell:
            cell = maze.cell(maze.state(cell))
            if kind == START and not goal and maze.goals == [cell]:
                raise InputError(f"the start {cell} would be on the only goal")
            if cells[cell] == WALL:
                raise InputError(f"the {KINDS[kind]} {cell} would be on a wall")
            cells[cells == kind if kind == START else (maze.kinds == GOAL) & (cells != START)] = (
                FLOOR
            )
            cells[cell] = kind
    if start and goal and tuple(start) == tuple(goal):
        raise InputError("the start and the goal cannot be the same cell")
    return maze.with_cells(cells)


def _flaw_error(cause: str, cell: Cell | None, maze: Maze, grid: SymbolGrid) -> FileError:
    if maze.goals and (not cell or cause.startswith("after the change")):
        return FileError(cause)
    if not cell:
        advice = f"{cause}. Mark one with G or give --goal ROW,COL"
        return SymbolError(advice, grid.place(maze.starts[0]), _legend_used(maze, grid))
    if ZERO_IS_FLOOR in maze.notes:
        return _reversed_error(f"{cause}, if 0 is floor", cell, maze, grid)
    assumed = "".join(f" {note}" for note in grid.notes)
    return FileError(f"{cause}.{assumed}" if assumed else cause, *grid.place(cell))


def _reversed_error(cause: str, cell: Cell, maze: Maze, grid: SymbolGrid) -> SymbolError:
    guess = _legend_used(maze, grid) | {"0": "wall", "1": "floor"}
    return SymbolError(cause, grid.place(cell), guess)


def _legend_used(maze: Maze, grid: SymbolGrid) -> dict[str, str]:
    kinds = {s: np.bincount(maze.kinds[grid.holds(s)]).argmax() for s in grid.counts()}
    return {symbol: KINDS[kind] for symbol, kind in kinds.items() if symbol != MISSING}
