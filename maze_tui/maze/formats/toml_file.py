"""Our own format: a grid with a name, rules, tiles and learning options."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any

from maze_tui.base.errors import InputError, unknown
from maze_tui.base.options import spelled_plainly
from maze_tui.maze.formats.layouts import find_grid
from maze_tui.maze.formats.symbol_grid import FileError, SymbolGrid
from maze_tui.maze.grid import Maze
from maze_tui.maze.rules import Rules, Tile

KEYS: dict[str, type] = {
    "name": str,
    "about": str,
    "grid": str,
    "rules": dict,
    "tiles": dict,
    "learning": dict,
    # Read by the game alone, so that any level also opens as a maze.
    "level": dict,
}
MOST_TILES = 100
# Python cannot read or print such a number. No row of a grid is as long.
_OVERLONG_NUMBER = re.compile(r"[=\[,]\s*[+-]?[0-9][xo]?[0-9a-fA-F_]{2100}")


def looks_like_toml(text: str) -> bool:
    key = r"(?i)(^|[\r\n])[ \t]*(grid *= *[\"']|\[(rules|learning|tiles|level)\])"
    return bool(re.search(key, text))


@dataclass
class Document:
    """A parsed file that can say where each of its keys stands."""

    text: str
    content: dict[str, Any]

    @classmethod
    def parse(cls, text: str) -> "Document":
        text = "\n".join(text.splitlines())
        if too_long := _OVERLONG_NUMBER.search(text):
            line = text.count("\n", 0, too_long.end()) + 1
            raise FileError("this number has far too many digits", line)
        try:
            document = cls(text, tomllib.loads(text))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            cause, *place = re.split(r" \(at line (\d+), column (\d+)\)", str(error))
            raise FileError(f"not valid TOML: {cause}", *map(int, place[:2])) from None
        for key in list(document.content):
            with document.blaming(key):
                name = spelled_plainly(key)
                if name not in KEYS:
                    raise unknown("entry", key, KEYS)
                value = document.content[name] = document.content.pop(key)
                if name == "grid" and isinstance(value, list):
                    document.content[name] = value = repr(value)
                if not isinstance(value, KEYS[name]):
                    wanted = "text in quotes" if KEYS[name] is str else f"a table, under [{name}]"
                    raise InputError(f"{name} must be {wanted}")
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
        return find_grid(self.content["grid"], line + opens_on_next_line, titles=False)

    def rules(self) -> Rules:
        rules = Rules()
        for key, value in self.content.get("rules", {}).items():
            with self.blaming(key, "rules"):
                rules = rules.changed({key: value})
        return rules

    def tiles(self) -> tuple[Tile, ...]:
        tiles: list[Tile] = []
        for symbol, entry in self.content.get("tiles", {}).items():
            with self.blaming(symbol, "tiles"):
                if not isinstance(entry, dict) or {"reward"} != entry.keys() - {"kind"}:
                    raise InputError('a tile is written like g = { kind = "goal", reward = 1 }')
                if len(tiles) == MOST_TILES:
                    raise InputError(f"a maze can have {MOST_TILES} tiles at most")
                tiles.append(Tile.checked(symbol, entry.get("kind", "floor"), entry["reward"]))
        return tuple(tiles)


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
    document[spelling(document, "grid")] = tomlkit.value(f'"""\n{maze}\n"""')
    old_rules = asdict(old.rules())
    tables: dict[str, dict[str, Any]] = {
        "rules": {k: v for k, v in asdict(maze.rules).items() if v != old_rules[k]},
        "tiles": {
            t.symbol: {"kind": t.kind, "reward": t.reward} for t in maze.tiles if not original
        },
        "learning": {} if original else dict(maze.learning),
    }
    for name, entries in tables.items():
        for key, value in entries.items():
            table = document.setdefault(spelling(document, name), tomlkit.table())
            whole = isinstance(value, float) and value.is_integer()
            table[key if name == "tiles" else spelling(table, key)] = int(value) if whole else value
    return tomlkit.dumps(document)
