"""The mazes that come with the package."""

import tomllib
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the mazes inside the package; a checkout has them beside it.
BUNDLED_FOLDER = _PACKAGE / "mazes" if (_PACKAGE / "mazes").is_dir() else _PACKAGE.parent / "mazes"


def bundled() -> dict[str, Path]:
    paths = sorted(BUNDLED_FOLDER.glob("*.toml"))
    paths.sort(key=lambda path: path.stem not in ("paper", "tiny"))
    return {path.stem: path for path in paths}


def is_bundled(path: Path) -> bool:
    """Whether the file is one of ours: a maze or a level."""
    return path.parent == BUNDLED_FOLDER or _PACKAGE in path.parents


def lesson_of(path: Path) -> str:
    """What a bundled maze teaches."""
    return str(tomllib.loads(path.read_text(encoding="utf-8"))["about"])
