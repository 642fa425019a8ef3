"""The mazes that come with the package."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the mazes inside the package; a checkout has them beside it.
BUNDLED_FOLDER = _PACKAGE / "mazes" if (_PACKAGE / "mazes").is_dir() else _PACKAGE.parent / "mazes"
TOPICS = ("To begin with", "Prediction", "Control", "Planning", "Heuristics")


class Listing(NamedTuple):
    name: str
    path: Path
    about: str


def bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted(BUNDLED_FOLDER.glob("*.toml"))}


def is_bundled(path: Path) -> bool:
    """Whether the file is one of ours: a maze or a level."""
    return path.parent == BUNDLED_FOLDER or _PACKAGE in path.parents


@cache
def bundled_by_topic() -> dict[str, list[Listing]]:
    topics: dict[str, list[Listing]] = {topic: [] for topic in TOPICS}
    for name, path in bundled().items():
        content = tomllib.loads(path.read_text(encoding="utf-8"))
        topics[content["topic"]].append(Listing(name, path, content["about"]))
    return topics
