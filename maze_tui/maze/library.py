"""Finding, opening and saving maze files, the bundled ones among them."""

import io
import json
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

import numpy as np

from maze_tui.base.errors import InputError, unknown
from maze_tui.base.files import FileKind, with_home, write_text
from maze_tui.base.shell import command_line
from maze_tui.maze.answers import with_earlier_answer
from maze_tui.maze.bundled import bundled, is_bundled
from maze_tui.maze.formats.code import IS_A_SCRIPT
from maze_tui.maze.formats.containers import MAX_BYTES, decode
from maze_tui.maze.formats.overrides import Overrides
from maze_tui.maze.formats.reader import digest_of, read_maze
from maze_tui.maze.formats.toml_file import as_toml
from maze_tui.maze.grid import SYMBOLS, Maze
from maze_tui.maze.rules import Rules


def locate(source: str | Path) -> Path:
    """The file with this path, or else the bundled maze with this name."""
    path = with_home(source)
    if not path.is_file() and str(source).lower() in bundled():
        return bundled()[str(source).lower()]
    if path.is_dir():
        raise InputError(f"{source}: it is a folder, not a maze file")
    if not path.exists():
        if path.suffix or len(path.parts) > 1:
            raise InputError(f"{source}: no such file")
        raise unknown("maze", str(source), bundled())
    return path


def read_bytes(path: Path) -> bytes:
    """No more than it takes to see that a file is past the limit."""
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


def load_maze(
    source: str | Path, given: Overrides | None = None, draft: bool = False, ask: bool = False
) -> Maze:
    """With whatever the user has answered about this file before."""
    path, given = locate(source), given or Overrides()
    data = read_bytes(path)
    if is_bundled(path):
        return read_maze(data, str(source), path, given, draft, ask)
    answered = with_earlier_answer(given, path, digest_of(data))
    maze = read_maze(data, str(path), path, answered, draft, ask)
    if answered == given:
        return maze
    note = f"It is read as you answered before: {command_line(answered.flags())}."
    return replace(maze, notes=(*maze.notes, note))


def as_file(grid: object) -> bytes:
    """A grid that a program holds, as a file would hold it: text, a list of rows, or an array."""
    if isinstance(grid, str):
        return dedent(grid).encode()
    try:
        array = np.asarray(grid)
    except ValueError:
        raise InputError("the rows of this maze differ in length") from None
    if array.dtype.kind in "SO":
        array = array.astype(str)
    if array.ndim == 1 and array.dtype.kind == "U":
        return json.dumps(array.tolist(), ensure_ascii=False).encode()
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def changed_on_disk(maze: Maze) -> bool:
    """Whether the maze's file holds anything but what was last read from it or written to it."""
    if maze.path is None or not maze.path.is_file():
        return False
    return digest_of(read_bytes(maze.path)) != maze.file_digest


def _holds_a_maze(path: Path) -> bool:
    """And nothing else that would be lost, as a script or a picture does."""
    with suppress(InputError):
        maze = read_maze(data := read_bytes(path), "", draft=True)
        return not (
            maze.format.startswith("picture") or IS_A_SCRIPT.search(data.decode(errors="ignore"))
        )
    return False


MAZE_FILE = FileKind("a maze", _holds_a_maze)


def save_maze(maze: Maze, path: Path) -> Maze:
    """As TOML if the name ends so, keeping the comments of the maze's own file; else as a grid.

    Returns the maze as belonging to that file.
    """
    if path.suffix.lower() in (".npz", ".npy"):
        raise InputError(f"cannot write {path}: a maze is saved as text, such as .toml or .txt")
    # Comments are kept only from the file as it was read: a later one may say anything.
    source = maze.path if maze.format == "toml" and not changed_on_disk(maze) else None
    if path.suffix.lower() == ".toml" or (maze.format == "toml" and path == maze.path):
        original = decode(read_bytes(source)) if source and source.is_file() else ""
        text, family = as_toml(maze, original), "toml"
    elif needs_toml(maze):
        raise InputError("a plain grid cannot hold rules or settings: end the name in .toml")
    else:
        text, family = f"{maze}\n", "plain"
    write_text(path, text, None if path == maze.path else MAZE_FILE)
    digest = digest_of(text.encode())
    return replace(maze, path=path, format=family, notes=(), file_digest=digest, overridden=False)


def own_file(maze: Maze) -> Path | None:
    """The maze's file, if saving there loses nothing: no other family, title, rule or end."""
    if maze.path is None or is_bundled(maze.path) or maze.overridden:
        return None
    if maze.format == "toml" or (maze.path.suffix.lower() == ".toml" and not maze.path.exists()):
        return maze.path
    try:
        only_a_grid = not set(decode(read_bytes(maze.path))) - set(f"{SYMBOLS} \r\n")
    except InputError, OSError:
        only_a_grid = not maze.path.exists()
    return maze.path if only_a_grid and maze.format == "plain" and not needs_toml(maze) else None


def needs_toml(maze: Maze) -> bool:
    return maze.rules != Rules() or bool(maze.tiles or maze.learning or maze.changes)


def file_stem(maze: Maze) -> str:
    """A safe name for files that come from this maze."""
    return re.sub(r"\W+", "-", maze.path.stem if maze.path else maze.name).strip("-")[:40] or "maze"
