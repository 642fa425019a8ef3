"""From the bytes of a file to a checked maze."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from maze_tui.base.errors import InputError, unknown
from maze_tui.base.text import printable
from maze_tui.maze.formats.alphabets import known_legends
from maze_tui.maze.formats.containers import grids_in
from maze_tui.maze.formats.layouts import find_grid
from maze_tui.maze.formats.marking import codes_of
from maze_tui.maze.formats.overrides import AmbiguousError, Choice, Overrides
from maze_tui.maze.formats.readings import Reader
from maze_tui.maze.formats.symbol_grid import FileError, Place, SymbolGrid
from maze_tui.maze.formats.toml_file import Document
from maze_tui.maze.grid import ACTIONS, Cells, Maze, check_size

MOST_MAZES_LISTED = 50


def read_maze(
    data: bytes,
    label: str,
    path: Path | None = None,
    given: Overrides | None = None,
    draft: bool = False,
) -> Maze:
    """`label` names the file in messages. A `draft` is for the editor and need not be solvable."""
    given = given or Overrides()

    def maze_of(grid: SymbolGrid) -> Maze:
        check_size(*grid.codes.shape)
        blank = replace(
            _described(document, grid, label, given),
            path=path,
            file_digest=digest_of(data),
            overridden=bool(given.legend or given.start or given.goal or len(grids) > 1),
        )
        stated = given._replace(rules={**document.content.get("rules", {}), **(given.rules or {})})
        reader = Reader(grid, blank.with_rules(given.rules), stated)
        return reader.draft() if draft else reader.maze()

    try:
        grids, document = grids_in(data)
        names = [grid.name for grid in grids]
        names = [n if n and names.count(n) == 1 else str(place) for place, n in enumerate(names, 1)]
        if given.maze:
            return maze_of(grids[_place_of(given.maze, names)])
        if len(grids) == 1:
            return maze_of(grids[0])
        choices = []
        for name, grid in zip(names, grids[:MOST_MAZES_LISTED], strict=False):
            with suppress(InputError):
                try:
                    choices.append(Choice(Overrides(maze=name), maze_of(grid)))
                except AmbiguousError as further:
                    choices += [Choice(Overrides(maze=name), None)] if further.choices else []
        if len(choices) < 2:  # The others are no mazes.
            return maze_of(grids[names.index(str(choices[0].overrides.maze)) if choices else 0])
        second = Place(grids[1].lines[0]) if grids[1].has_lines else Place()
        raise AmbiguousError(f"it holds {len(grids)} mazes", second, choices)
    except InputError as error:
        place = error.place if isinstance(error, FileError) else ""
        error.args = (f"{label}{place}: {error}",)
        raise


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _place_of(wanted: str, names: list[str]) -> int:
    for spelled in (
        names,
        [name.lower() for name in names],
        [str(n + 1) for n in range(len(names))],
    ):
        if found := {wanted, wanted.lower()}.intersection(spelled):
            return spelled.index(wanted if wanted in found else found.pop())
    raise unknown("maze", wanted, names)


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
    fixed = {tile.symbol: f"tile {tile.symbol}" for tile in maze.tiles} | {**(given.legend or {})}

    def codes(each: SymbolGrid) -> Cells:
        if len(known := known_legends(each, fixed)) != 1:
            raise InputError(
                "the grids of a maze that changes must use #, ., S, G, T and its tiles"
            )
        return codes_of(each, dict(*known), maze)

    line = document.place("changes")[0]
    changes = document.changes(codes(grid), lambda text: codes(find_grid(text, line, titles=False)))
    return replace(maze, changes=changes)
