"""Our own format: a grid with a name, rules, tiles and learning options."""

import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from maze_tui.base.errors import InputError, unknown
from maze_tui.base.options import Option, spelled_plainly
from maze_tui.maze.formats.code import grids_in_code
from maze_tui.maze.formats.layouts import grid_of_text, lines_of
from maze_tui.maze.formats.legends import entries_in, legend_of
from maze_tui.maze.formats.symbol_grid import FileError, SymbolGrid
from maze_tui.maze.grid import ACTIONS, SYMBOLS, Cells, Maze, MazeChange, checked_action_order
from maze_tui.maze.rules import Rules, Tile, checked_rules

KEYS: dict[str, type] = {
    "name": str,
    "about": str,
    "grid": str,
    "rules": dict,
    "tiles": dict,
    "learning": dict,
    "changes": list,
    "compare": dict,
    "actions": str,
    # The heading under which a bundled maze is listed.
    "topic": str,
    # Read by the game alone, so that any level also opens as a maze.
    "level": dict,
}
MOST_TILES, MOST_CHANGES = 100, 100
# After each change of the grid or the wind, every cell is checked for a way to the goal.
MOST_CELLS_REROUTED = 2**24
_KINDS_OF_ENTRY: dict[type, str] = {
    str: "text in quotes",
    dict: "a table, under [{}]",
    list: "tables under [[{}]]",
}
_CHANGE_STEP = Option("step", "", "", (1, 1e15), whole=True)
# Python cannot read or print such a number. No row of a grid is as long.
_OVERLONG_NUMBER = re.compile(r"[=\[,]\s*[+-]?[0-9][xo]?[0-9a-fA-F_]{2100}")
# The parser's time and memory grow with the square of a key's parts.
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = re.compile(rf"(?:^|[\n{{,\[])(?:{_KEY_PART}\.){{8,}}+{_KEY_PART}[=\]]")


def looks_like_toml(text: str) -> bool:
    key = r"(?i)(^|[\r\n])[ \t]*(grid *= *[\"']|\[(rules|learning|tiles|level)\])"
    has_tuple = re.search(r"(?m)^\w+ *= *\(", text[:8000])  # As a script may have.
    return bool(re.search(key, text[:50_000])) and not has_tuple


@dataclass
class Document:
    """A parsed file that can say where each of its keys stands."""

    text: str
    content: dict[str, Any]

    @classmethod
    def parse(cls, text: str) -> Document:
        text = "\n".join(text.splitlines()) if "\r" in text else text
        lines_of(text)  # For its limits.
        if too_deep := _DEEP_KEY.search(text):
            raise FileError(
                "this key has far too many dots", text.count("\n", 0, too_deep.end()) + 1
            )
        if too_long := _OVERLONG_NUMBER.search(text):
            line = text.count("\n", 0, too_long.end()) + 1
            raise FileError("this number has far too many digits", line)
        try:
            document = cls(text, tomllib.loads(text))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            cause, *place = re.split(r" \(at line (\d+), column (\d+)\)", str(error))
            line, column = map(int, place[:2] or (0, 1))
            raise FileError(f"not valid TOML: {cause}", line, column) from None
        for key in list(document.content):
            with document.blaming(key):
                name = spelled_plainly(key)
                if name not in KEYS:
                    raise unknown("entry", key, KEYS)
                value = document.content[name] = document.content.pop(key)
                if name in ("grid", "actions") and isinstance(value, list):
                    document.content[name] = value = repr(value)
                if not isinstance(value, KEYS[name]):
                    raise InputError(f"{name} must be {_KINDS_OF_ENTRY[KEYS[name]].format(name)}")
        return document

    def place(self, key: str, table: str = "") -> tuple[int, int]:
        heading = re.search(rf"(?im)^[ \t]*\[*{table}\b", self.text) if table else None
        pattern = re.compile(
            rf"(?im)(?:^|[\[{{,.])[ \t]*[\"']?({re.escape(key)})[\"']?[ \t]*[=\].]"
        )
        found = pattern.search(self.text, heading.start() if heading else 0)
        at = found.start(1) if found else 0
        return self.text.count("\n", 0, at) + 1, at - self.text.rfind("\n", 0, at)

    @contextmanager
    def blaming(self, key: str, table: str = "") -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise FileError(str(error), *self.place(key, table)) from None

    def grid(self) -> SymbolGrid:
        if "grid" not in self.content:
            raise FileError('there is no grid. Add grid = """ ... """ above the first [table].')
        line = self.place("grid")[0]
        opens_on_next_line = self.text.split("\n", line)[line - 1].endswith(('"""', "'''"))
        text, line = self.content["grid"], line + opens_on_next_line
        listed = grids_in_code(text)
        grid = listed[0][1]() if listed else grid_of_text(text, line)
        comments = re.findall(r"(?m)^ *# (.*)", self.text.replace(text, ""))
        said = legend_of(entries_in("\n".join(comments)))
        grid.legend = {symbol: each for symbol, each in said.items() if symbol not in f"{SYMBOLS} "}
        return grid

    def rules(self) -> Rules:
        rules = Rules()
        for key, value in self.content.get("rules", {}).items():
            with self.blaming(key, "rules"):
                rules = rules.changed({key: value})
        return rules

    def action_order(self, usual: tuple[str, ...]) -> tuple[str, ...]:
        with self.blaming("actions"):
            return checked_action_order(
                re.findall(r"\w+", self.content.get("actions", "")) or usual
            )

    def tiles(self) -> tuple[Tile, ...]:
        tiles: list[Tile] = []
        for symbol, entry in self.content.get("tiles", {}).items():
            with self.blaming(symbol, "tiles"):
                if not isinstance(entry, dict) or {"reward"} != entry.keys() - {"kind", "noise"}:
                    raise InputError('a tile is written like g = { kind = "goal", reward = 1 }')
                if len(tiles) == MOST_TILES:
                    raise InputError(f"a maze can have {MOST_TILES} tiles at most")
                tiles.append(Tile.checked(symbol, **{"kind": "floor"} | entry))
        return tuple(tiles)

    def changes(self, first: Cells, cells_of: Callable[[str], Cells]) -> tuple[MazeChange, ...]:
        """`cells_of` reads a change's grid with the symbols of the first."""
        changes: list[MazeChange] = []
        before = first
        with self.blaming("changes"):
            for entry in self.content.get("changes", []):
                if len(changes) == MOST_CHANGES:
                    raise InputError(f"a maze can have {MOST_CHANGES} changes at most")
                step, grid, rules = _change_entry(entry)
                if changes and step <= changes[-1].step:
                    raise InputError("each change must have a later step than the one before")
                cells = before if grid is None else cells_of(grid)
                if cells.shape != first.shape:
                    raise InputError(f"the grid for step {step:,} is not of the maze's size")
                states = np.flatnonzero(cells != before)
                differing = zip(states.tolist(), cells.flat[states].tolist(), strict=True)
                changes.append(MazeChange(step, tuple(differing), rules))
                before = cells
            rerouting = sum(bool(c.cells or "wind" in c.rules) for c in changes)
            if rerouting * first.size > MOST_CELLS_REROUTED:
                most = MOST_CELLS_REROUTED // first.size
                raise InputError(f"a maze of this size can change its grid or wind {most} times")
        return tuple(changes)


def _change_entry(entry: object) -> tuple[int, str | None, dict[str, object]]:
    given = {spelled_plainly(k): v for k, v in entry.items()} if isinstance(entry, dict) else {}
    step, grid, rules = given.pop("step", None), given.pop("grid", None), given.pop("rules", {})
    if given or step is None or not (grid or rules):
        raise InputError("a change has a step, and a grid, a table of rules or both")
    if not (isinstance(grid, str | None) and isinstance(rules, dict)):
        raise InputError("a change's grid is text in quotes, and its rules are like { slip = 0.2 }")
    return _CHANGE_STEP.parse(step), grid, checked_rules(rules)


def as_toml(maze: Maze, original: str = "") -> str:
    """The maze as TOML. Whatever is unchanged in `original` keeps its spelling and comments."""
    import tomlkit  # Slow to import, and only writing needs it.

    document = tomlkit.parse("".join(f"{line}\n" for line in original.splitlines()))
    old = Document.parse(original) if original else Document("", {})

    def spelling(table: Any, name: str) -> str:
        return next((key for key in table if spelled_plainly(key) == name), name)

    for name, text in (("name", maze.name), ("about", maze.about)):
        if text and not original:
            document[name] = text
    if maze.action_order != old.action_order(ACTIONS):
        document[spelling(document, "actions")] = list(maze.action_order)
    document[spelling(document, "grid")] = tomlkit.value(f'"""\n{maze}\n"""')
    old_rules = asdict(old.rules())
    tables: dict[str, dict[str, Any]] = {
        "rules": {k: v for k, v in asdict(maze.rules).items() if v != old_rules[k]},
        "tiles": {
            t.symbol: {"kind": t.kind, "reward": t.reward} | ({"noise": t.noise} if t.noise else {})
            for t in maze.tiles
            if not original
        },
        "learning": {} if original else dict(maze.learning),
        "compare": {} if original else dict(maze.comparison),
    }
    for name, entries in tables.items():
        for key, value in entries.items():
            table = document.setdefault(spelling(document, name), tomlkit.table())
            whole = isinstance(value, float) and value.is_integer()
            table[key if name == "tiles" else spelling(table, key)] = int(value) if whole else value
    _write_changes(maze, document, spelling(document, "changes"))
    return tomlkit.dumps(document)


def _write_changes(maze: Maze, document: Any, key: str) -> None:
    """Each grid is written afresh, so that an edit made before a change is not undone by it."""
    import tomlkit

    if len(document.get(key, ())) != len(maze.changes):
        document.pop(key, None)
        for change in maze.changes:
            entry = {"step": change.step} | ({"rules": dict(change.rules)} if change.rules else {})
            document.setdefault(key, tomlkit.aot()).append(entry)
    for entry, (change, later) in zip(document.get(key, ()), maze.stages(), strict=True):
        spelled = next((name for name in entry if spelled_plainly(name) == "grid"), None)
        if spelled or change.cells or not change.rules:
            entry[spelled or "grid"] = tomlkit.value(f'"""\n{later}\n"""')
