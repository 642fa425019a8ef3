"""What the user has answered about each maze file, kept in the data folder."""

from pathlib import Path
from typing import Any, NamedTuple

from maze_tui.base.files import real_path
from maze_tui.base.store import JsonStore
from maze_tui.maze.formats.overrides import ORDERS, Overrides
from maze_tui.maze.grid import KINDS, Cell, Maze


class _Answer(NamedTuple):
    file_digest: str
    legend: dict[str, str]
    pairs: str | None
    start: Cell | None
    goal: Cell | None


def remember_answer(maze: Maze, answer: Overrides) -> None:
    """If the store cannot be written, the question is asked again next time."""
    if maze.path is None:
        return
    store, legend = JsonStore("answers", _checked), dict(answer.legend or {})
    kept = _Answer(maze.file_digest, legend, answer.pairs, answer.start, answer.goal)
    store.update(_key(maze.path, answer), lambda _: kept)


def with_earlier_answer(given: Overrides, path: Path, file_digest: str) -> Overrides:
    """What is given now wins. An edit of the file keeps its legend, but not the cells placed."""
    earlier = JsonStore("answers", _checked).entries.get(_key(path, given))
    if earlier is None:
        return given
    if earlier.file_digest != file_digest:
        earlier = earlier._replace(start=None, goal=None)
    return given._replace(
        legend=earlier.legend | dict(given.legend or {}) or None,
        pairs=given.pairs or earlier.pairs,
        start=given.start or earlier.start,
        goal=given.goal or earlier.goal,
    )


def _key(path: Path, given: Overrides) -> str:
    return f"{real_path(path)}\n{given.maze}" if given.maze else str(real_path(path))


def _checked(stored: Any) -> _Answer:
    digest, legend, pairs, *ends = stored
    if not set(legend.values()) <= set(KINDS) or pairs not in (None, *ORDERS):
        raise ValueError("not an answer")
    start, goal = ((int(cell[0]), int(cell[1])) if cell else None for cell in ends)
    return _Answer(str(digest), legend, pairs, start, goal)
