"""A level: a maze file with a [level] table of text, choices and objectives."""

import hashlib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from maze_tui.base.errors import InputError, unknown
from maze_tui.base.options import Option, spelled_plainly
from maze_tui.base.text import printable
from maze_tui.engine.algorithm import field_name
from maze_tui.engine.settings import Settings, gamma_by_distance
from maze_tui.game.measures import MEASURES, PREDICTION
from maze_tui.maze.formats.containers import decode
from maze_tui.maze.formats.symbol_grid import FileError
from maze_tui.maze.formats.toml_file import Document
from maze_tui.maze.grid import Maze
from maze_tui.maze.library import load_maze, locate, read_bytes

LEVEL_FOLDER = Path(__file__).parent / "levels"
_DEFAULTS: dict[str, Any] = {
    **{"text": "", "task": "", "hint": "", "lesson": "", "measure": "", "stars": [], "change": {}},
    **{"learning": {}, "episodes": 200, "seeds": 15, "stages": []},
}
_COUNTS = {
    "episodes": Option("episodes", "", "", (1, 100_000), whole=True),
    "seeds": Option("seeds", "", "", (1, 1000), whole=True),
}
_FORMAT_1_OPTIONS = (
    *("algorithm", "epsilon", "alpha", "gamma", "lambda", "trace", "beta", "theta"),
    *("epsilon_decay", "max_steps", "initial_q", "seed"),
)
_STAR = Option("stars", "", "", (-1e15, 1e15))


@dataclass(frozen=True)
class Stage:
    text: str
    task: str
    hint: str
    # Takes the place of the text once three stars are earned.
    lesson: str
    measure: str
    # The figures that earn one, two and three stars. If they fall, less is better.
    stars: tuple[float, ...]
    settings: Settings
    choices: dict[str, list[Any]]
    episodes: int
    seeds: int

    @property
    def less_is_better(self) -> bool:
        return self.stars[0] > self.stars[-1]

    def stars_for(self, value: float) -> int:
        return sum(value <= mark if self.less_is_better else value >= mark for mark in self.stars)


@dataclass(frozen=True)
class Level:
    maze: Maze
    stages: list[Stage]
    key: str


@cache
@cache
def bundled_levels() -> list[Level]:
    return [load_level(path) for path in sorted(LEVEL_FOLDER.glob("*.toml"))]


def is_level(path: Path) -> bool:
    return path.suffix.lower() == ".toml" and "[level" in _text(path).lower()


def load_level(path: Path) -> Level:
    maze = load_maze(locate(path))
    document = Document.parse(_text(path))
    shared = document.content.get("level", {})
    try:
        stages = [
            _stage(document, maze, shared, own)
            for own in _entries(document, shared)["stages"] or [{}]
        ]
    except FileError as error:
        raise InputError(f"{path}{error.place}: {error}") from None
    own_tables = _entries(document, shared)["stages"] or [{}]
    texts = (
        _identity(maze, stage, shared | own) for stage, own in zip(stages, own_tables, strict=True)
    )
    digest = hashlib.sha256(f"{maze}[{', '.join(texts)}]".encode()).hexdigest()[:16]
    return Level(maze, stages, f"level {path.stem if path.parent == LEVEL_FOLDER else digest}")


def _identity(maze: Maze, stage: Stage, table: dict[str, Any]) -> str:
    """Stars are kept under a digest of this text, so it must never change for the same file."""
    options = stage.settings.options()
    if "gamma" not in map(spelled_plainly, [*maze.learning, *table.get("learning", ())]):
        options["gamma"] = gamma_by_distance(maze)
    named = [f"{field_name(name)}={options[name]!r}" for name in _FORMAT_1_OPTIONS]
    return repr(replace(stage, settings=None)).replace(  # type: ignore[arg-type]
        "settings=None", f"settings=Settings({', '.join(named)})"
    )


def _text(path: Path) -> str:
    try:
        return decode(read_bytes(path))
    except FileError as error:
        raise InputError(f"{path}: {error}") from None


def _entries(document: Document, table: object) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise FileError("a stage is a table, under [[level.stages]]", *document.place("stages"))
    for key, value in table.items():
        with document.blaming(key, "level"):
            if key not in _DEFAULTS:
                raise unknown("level entry", key, _DEFAULTS)
            if not isinstance(value, type(_DEFAULTS[key])):
                kinds = {str: "text", list: "a list", dict: "a table", int: "a whole number"}
                raise InputError(f"{key} must be {kinds[type(_DEFAULTS[key])]}")
    return _DEFAULTS | table


def _stage(document: Document, maze: Maze, shared: dict[str, Any], own: Any) -> Stage:
    _entries(document, own)
    entries = _entries(document, shared | own)
    with document.blaming("measure", "level"):
        if entries["measure"] not in (*MEASURES, PREDICTION):
            raise unknown("measure", entries["measure"], (*MEASURES, PREDICTION))
    with document.blaming("stars", "level"):
        stars = tuple(map(_STAR.parse, entries["stars"]))
        if len(set(stars)) != 3 or len(stars) != 3 or stars[1] != sorted(stars)[1]:
            raise InputError("stars must be three numbers that rise, or fall if less is better")
    with document.blaming("learning", "level"):
        settings = Settings.for_maze(maze, entries["learning"])
    choices = {}
    for name, values in entries["change"].items():
        with document.blaming(name, "level"):
            option = settings.option(name)
            if not isinstance(values, list) or not values:
                raise InputError(f"list the values to choose from, such as {name} = [0.1, 0.5]")
            choices[option.name] = [option.parse(value) for value in values]
            if (first := settings.options()[option.name]) not in choices[option.name]:
                choices[option.name].insert(0, first)
    counts = []
    for name, option in _COUNTS.items():
        with document.blaming(name, "level"):
            counts.append(option.parse(entries[name]))
    text, task, hint, lesson = (
        " ".join(printable(entries[key]).split()) for key in ("text", "task", "hint", "lesson")
    )
    return Stage(text, task, hint, lesson, entries["measure"], stars, settings, choices, *counts)
