"""Reading a level: a maze file with a [level] table."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from maze_tui.algorithms import MAPPER
from maze_tui.base.errors import InputError, unknown
from maze_tui.base.options import Option, spelled_plainly
from maze_tui.base.text import printable
from maze_tui.engine.settings import Settings
from maze_tui.game.bugs import BUGS
from maze_tui.game.level import DETECTIVE, GUIDE, GUIDE_VIEWS, PREDICT, TUNE, Level, Stage
from maze_tui.game.level_key import earlier_key_of, key_of
from maze_tui.game.measures import MEASURES
from maze_tui.game.pieces import PIECES
from maze_tui.game.questions import QUESTIONS
from maze_tui.maze.formats.containers import decode
from maze_tui.maze.formats.symbol_grid import FileError
from maze_tui.maze.formats.toml_file import Document
from maze_tui.maze.grid import Maze
from maze_tui.maze.library import load_maze, locate, read_bytes

_TEXTS = ("text", "task", "hint", "lesson")
_COMMON = (*_TEXTS, "kind", "stars", "learning", "stages", "measure", "episodes", "seeds")
_NUMBERS = {
    "episodes": Option("episodes", "", "", (1, 100_000), whole=True, default=200),
    "seeds": Option("seeds", "", "", (1, 1000), whole=True, default=15),
    "par": Option("par", "", "", (1, 1000), whole=True),
    "aim": Option("aim", "", "", (-1e15, 1e15)),
    "signpost": Option("signpost", "", "", (-1e6, 1e6), default=1),
    "crumb": Option("crumb", "", "", (-1e6, 1e6), default=1),
    "stair": Option("stair", "", "", (-1e6, 1e6), default=1),
}
_TYPES: dict[str, type] = {
    **dict.fromkeys((*_TEXTS, "kind", "measure", "view", "obvious"), str),
    **dict.fromkeys(("stars", "stages", "questions", "bugs"), list),
    **dict.fromkeys(("learning", "change", "pieces"), dict),
    "optional": bool,
}
_TYPE_NAMES: dict[type, str] = {
    str: "text in quotes",
    list: "a list",
    dict: "a table",
    bool: "true or false",
}
_LEVEL_TABLE = re.compile(r"(?i)(^|[\r\n])[ \t]*(\[+ *level *[.\]]|level *[.=])")
_STAR = Option("stars", "", "", (-1e15, 1e15))
_PIECE_COUNT = Option("the number of pieces", "", "", (1, 99), whole=True)
# The measure by which a level says that it is one of predicting, if it names no kind.
_PREDICTION = "prediction"


class _Table:
    """The entries of one stage. A wrong one is reported with its line."""

    def __init__(self, document: Document, entries: dict[str, Any]) -> None:
        self.document, self.entries = document, entries

    def read(self, name: str, parse: Callable[[Any], Any], default: Any = None) -> Any:
        value = self.entries.get(name, default)
        with self.document.blaming(name if name in self.entries else "level", "level"):
            if name in _TYPES and not isinstance(value, _TYPES[name]):
                need = "must be" if name in self.entries else "is missing. It is"
                raise InputError(f"{name} {need} {_TYPE_NAMES[_TYPES[name]]}")
            return None if value is None else parse(value)

    def number(self, name: str) -> Any:
        return self.read(name, _NUMBERS[name].parse, _NUMBERS[name].default)

    def names(self, name: str, known: Iterable[str], default: list[str] | None = None) -> Any:
        def parse(values: list[Any]) -> tuple[str, ...]:
            if not 0 < len(values) <= 20:
                raise InputError(f"{name} must list from 1 to 20 of: {', '.join(known)}")
            return tuple(_word(name.removesuffix("s"), str(each), known) for each in values)

        return self.read(name, parse, default)


def _word(what: str, text: str, known: Iterable[str]) -> str:
    for name in known:
        if spelled_plainly(text).replace(" ", "_") == spelled_plainly(name).replace(" ", "_"):
            return name
    raise unknown(what, text, known)


def _measured(table: _Table) -> dict[str, Any]:
    measure = table.read("measure", lambda text: _word("measure", text, MEASURES))
    return {"measure": measure, "aim": table.number("aim"), "par": table.number("par")}


def _tune(table: _Table, settings: Settings) -> dict[str, Any]:
    choices = {}
    for name, values in table.read("change", dict, {}).items():
        with table.document.blaming(name, "level"):
            option = settings.option(name)
            if not isinstance(values, list) or not values:
                raise InputError(f"list the values to choose from, such as {name} = [0.1, 0.5]")
            choices[option.name] = list(dict.fromkeys(map(option.parse, values)))
            if (first := settings.options()[option.name]) not in choices[option.name]:
                choices[option.name].insert(0, first)
    return _measured(table) | {"choices": choices}


def _guide(table: _Table, settings: Settings) -> dict[str, Any]:
    def parse(given: dict[str, Any]) -> dict[str, int]:
        if not given:
            raise InputError("give some pieces, such as pieces = { signposts = 3 }")
        settings.method.require_agent("be guided")
        named = {_word("piece", k.lower().removesuffix("s"), PIECES): v for k, v in given.items()}
        return {name: _PIECE_COUNT.parse(named[name]) for name in PIECES if name in named}

    sizes = {name: table.number(name) for name in ("signpost", "crumb", "stair")}
    view = table.read("view", lambda text: _word("view", text, GUIDE_VIEWS), "visits")
    shown = {"view": view, "obvious": table.read("obvious", _one_line, "")}
    return _measured(table) | sizes | shown | {"pieces": table.read("pieces", parse)}


def _predict(table: _Table, settings: Settings) -> dict[str, Any]:
    table.read("learning", lambda _: settings.method.require_agent("be predicted"), {})
    questions = table.names("questions", QUESTIONS, ["amount"] * 3)
    marks = [max(1, len(questions) - missed) for missed in (2, 1, 0)]
    return {"questions": questions, "measure": _PREDICTION, "stars": tuple(marks)}


def _detective(table: _Table, settings: Settings) -> dict[str, Any]:
    bugs = tuple(dict.fromkeys(table.names("bugs", BUGS)))
    with table.document.blaming("bugs", "level"):
        if len(bugs) < 2:
            raise InputError("bugs must list at least two, or there is nothing to find out")
        for name in bugs:
            if (wanted := BUGS[name].algorithm) != settings.algorithm:
                raise InputError(f'{name} is a bug in {wanted}, so set algorithm = "{wanted}"')
    return {"bugs": bugs, "stars": (3, 1, 0)}


class _Kind(NamedTuple):
    entries: tuple[str, ...]
    # Gives the fields of a stage that belong to this kind, and any default for `stars`.
    read: Callable[[_Table, Settings], dict[str, Any]]


_KINDS = {
    GUIDE: _Kind(("pieces", "signpost", "crumb", "stair", "view", "obvious", "par", "aim"), _guide),
    DETECTIVE: _Kind(("bugs",), _detective),
    # A file whose measure is "prediction" may have a `change`, which means nothing.
    PREDICT: _Kind(("questions", "change"), _predict),
    TUNE: _Kind(("change", "par", "aim"), _tune),
}


def is_level(path: Path) -> bool:
    return path.suffix.lower() == ".toml" and bool(_LEVEL_TABLE.search(_text(path)))


def load_level(path: Path, key: str = "") -> Level:
    """With no `key`, its stars are kept under a digest of what it says."""
    maze = load_maze(locate(path))
    document = Document.parse(_text(path))
    try:
        shared = _plain_names(document, document.content.get("level", {}))
        kind = _kind_of(_Table(document, shared), _likeliest_kind(shared))
        optional = _Table(document, shared).read("optional", bool, False)
        shared.pop("optional", None)  # It belongs to the level, and no stage may have it.
        own_tables = _Table(document, shared).read("stages", list, []) or [{}]
        tables = [_Table(document, shared | _plain_names(document, own)) for own in own_tables]
        stages = [_stage(table, maze, kind) for table in tables]
    except FileError as error:
        # A fault in the maze's own settings comes with its place.
        place = "" if str(error).startswith(f"{path}, line") else f"{path}{error.place}: "
        raise InputError(f"{place}{error}") from None
    if key:
        return Level(kind, maze, stages, f"level {key}", optional=optional)
    earlier = earlier_key_of(maze, stages, [table.entries for table in tables])
    return Level(kind, maze, stages, key_of(document.content), earlier, optional)


def _text(path: Path) -> str:
    try:
        return decode(read_bytes(path))
    except FileError as error:
        raise InputError(f"{path}: {error}") from None


def _plain_names(document: Document, table: object) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise FileError("a stage is a table, under [[level.stages]]", *document.place("stages"))
    return {spelled_plainly(name): value for name, value in table.items()}


def _kind_of(table: _Table, otherwise: str) -> str:
    return str(table.read("kind", lambda text: _word("kind", text, _KINDS), otherwise))


def _likeliest_kind(shared: dict[str, Any]) -> str:
    """Of a level that names none."""
    stages = shared.get("stages")
    first = stages[0] if isinstance(stages, list) and stages and isinstance(stages[0], dict) else {}
    entries = shared | first
    signs = {
        GUIDE: "pieces" in entries,
        DETECTIVE: "bugs" in entries,
        PREDICT: "questions" in entries or entries.get("measure") == _PREDICTION,
    }
    return next((kind for kind, is_shown in signs.items() if is_shown), TUNE)


def _stage(table: _Table, maze: Maze, kind: str) -> Stage:
    allowed = (*_COMMON, *_KINDS[kind].entries)
    for name in table.entries:
        with table.document.blaming(name, "level"):
            if name not in allowed:
                raise unknown(f"entry of a {kind} level", name, allowed)
    if _kind_of(table, kind) != kind:
        raise FileError("every stage of a level is of one kind", *table.document.place("kind"))
    settings = table.read("learning", lambda given: Settings.for_maze(maze, given, MAPPER), {})
    fields = {name: table.read(name, _one_line, "") for name in _TEXTS}
    fields |= {name: table.number(name) for name in ("episodes", "seeds")}
    fields |= _KINDS[kind].read(table, settings)
    if "stars" in table.entries or "stars" not in fields:
        fields["stars"] = table.read("stars", lambda marks: _stars(marks, "aim" in table.entries))
    return Stage(settings=settings, **fields)


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def _stars(given: list[Any], has_aim: bool) -> tuple[float, ...]:
    marks = tuple(map(_STAR.parse, given))
    if len(set(marks)) != 3 or len(marks) != 3 or marks[1] != sorted(marks)[1]:
        raise InputError("stars must be three numbers that rise, or fall if less is better")
    if has_aim and marks[0] < marks[-1]:
        raise InputError("with an aim, stars say how far from it the figure may be, and so fall")
    return marks
