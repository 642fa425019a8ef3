"""From the bytes of a file to a checked maze, or to a question about it."""

import hashlib
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from maze_tui.base.errors import InputError, unknown
from maze_tui.base.text import printable
from maze_tui.maze.formats.containers import grids_in
from maze_tui.maze.formats.layouts import grid_of_text
from maze_tui.maze.formats.overrides import Overrides
from maze_tui.maze.formats.questions import MeaningError, WhichMazeError
from maze_tui.maze.formats.reading import Reading
from maze_tui.maze.formats.symbol_grid import DoubtError, FileError, NamedGrids, SymbolGrid
from maze_tui.maze.formats.toml_file import Document
from maze_tui.maze.grid import ACTIONS, Cells, Maze, check_size


def read_maze(
    data: bytes,
    label: str,
    path: Path | None = None,
    given: Overrides | None = None,
    draft: bool = False,
    ask: bool = False,
) -> Maze:
    """`label` names the file in messages.

    A `draft` is for the editor and need not be solvable. With `ask`, even a clear file is asked
    about.
    """
    given = given or Overrides()
    try:
        grids, document = grids_in(data)
        name, grid = _chosen(grids, given, partial(read_maze, data, label, path))
        check_size(*grid.codes.shape)
        is_overridden = bool(given.legend or given.start or given.goal or given.rules or grids[1:])
        blank = _described(document, grid, label, given)
        blank = replace(blank, path=path, file_digest=digest_of(data), overridden=is_overridden)
        blank = replace(blank, name=f"{blank.name}: {printable(name)}") if grids[1:] else blank
        rules = {**document.content.get("rules", {}), **(given.rules or {})}
        return _read(Reading(grid, blank, given, rules), draft, ask)
    except InputError as error:
        place = error.place if isinstance(error, FileError) else ""
        error.args = (f"{label}{place}: {error}",)
        raise


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _read(reading: Reading, draft: bool, ask: bool) -> Maze:
    try:
        if ask:
            raise DoubtError("this is how it is read now")
        is_bare = not (reading.grid.stated.cells or reading.grid.has_unread_parts)
        return reading.draft() if draft and is_bare else reading.maze()
    except DoubtError as doubt:
        question = MeaningError(reading, doubt)
    # A list of cells that fits in no way is a mistake in the file, which no answer mends.
    if reading.grid.stated.cells.keys() & {"wall", "trap"} and not question.opens:
        raise FileError(question.cause, *question.place)
    raise question


def _chosen(
    grids: NamedGrids, given: Overrides, read: Callable[[Overrides], Maze]
) -> tuple[str, SymbolGrid]:
    times = Counter(name.lower() for name, _ in grids)
    numbers = [str(place) for place in range(1, len(grids) + 1)]
    names = [
        name if name and times[name.lower()] == 1 else number
        for (name, _), number in zip(grids, numbers, strict=True)
    ]
    if not given.maze and len(grids) > 1:
        raise WhichMazeError(names, given, read)
    wanted = (given.maze or "1").lower()
    for spellings in ([name.lower() for name in names], numbers):
        if wanted in spellings:
            return names[place := spellings.index(wanted)], grids[place][1]()
    raise unknown("maze", str(given.maze), names[:50])


def _described(document: Document, grid: SymbolGrid, label: str, given: Overrides) -> Maze:
    """All that our own format says beside the grid. Its cells are yet to be filled in."""
    learning = document.content.get("learning", {})
    maze = Maze(
        grid.codes.astype("uint8"),
        document.rules(),
        document.tiles(),
        printable(document.content.get("name") or Path(label).stem),
        printable(document.content.get("about", "")),
        learning,
        "toml" if document.content else "",
        places={
            key: "{}, line {}, column {}".format(label, *document.place(key, "learning"))
            for key in learning
        },
        comparison=document.content.get("compare", {}),
        action_order=document.action_order(ACTIONS),
    )
    if maze.rules.wind and len(maze.rules.wind) != maze.cols:
        with document.blaming("wind", "rules"):
            raise InputError(f"wind needs {maze.cols} numbers, one for each column")
    if "changes" not in document.content:
        return maze

    def codes(each: SymbolGrid) -> Cells:
        try:
            return Reading(each, maze, Overrides(given.legend), {}).draft().cells
        except DoubtError:
            raise InputError(
                "the grids of a maze that changes must use #, ., S, G, T and its tiles"
            ) from None

    line = document.place("changes")[0]
    return replace(
        maze, changes=document.changes(codes(grid), lambda text: codes(grid_of_text(text, line)))
    )
