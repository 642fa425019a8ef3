"""Levels in chapters. Each folder of levels is a chapter, whether ours or a teacher's."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from maze_tui.base.errors import InputError, explain
from maze_tui.base.store import data_folder
from maze_tui.base.text import printable
from maze_tui.game.level import Level
from maze_tui.game.level_file import is_level, load_level

LEVEL_FOLDER = Path(__file__).parent / "levels"
MOST_FILES = 500
OWN_TITLE = "Your levels"
# Progress in format 1 has the first eight levels under the names that their files had then.
_FORMAT_1_KEYS = {
    "one-update": "1-one-update",
    "the-far-prize": "2-explore",
    "light-the-path": "3-traces",
    "worth-the-walk": "4-discount",
    "the-cliff": "5-cliff",
    "corridors": "6-corridors",
    "too-much-of-a-good-thing": "7-bonus",
    "the-paper": "8-paper",
}


class Chapter(NamedTuple):
    title: str
    levels: list[Level]
    # A line for each file that could not be read.
    troubles: list[str]


def short_name(path: Path) -> str:
    """Without the number that puts it in order."""
    stem = path.name if path.is_dir() else path.stem
    return re.sub(r"^\d+[-_. ]+(?=.)", "", stem)


class Course(NamedTuple):
    """A folder of levels, or of folders of them."""

    title: str
    chapters: list[Chapter]


@cache
def campaign() -> list[Chapter]:
    return course_in(LEVEL_FOLDER).chapters


def levels_of(chapters: Iterable[Chapter]) -> list[Level]:
    return [level for chapter in chapters for level in chapter.levels]


def main_path(levels: Sequence[Level]) -> list[Level]:
    """Without the optional exercises, unless there is nothing else."""
    return [level for level in levels if not level.optional] or list(levels)


def campaign_levels() -> dict[str, Level]:
    """By the names that `maze-tui play` takes."""
    return {
        short_name(level.maze.path): level for level in levels_of(campaign()) if level.maze.path
    }


def own_course() -> Course:
    """Those that have been put into the data folder."""
    folder = data_folder() / "levels"
    return course_in(folder, OWN_TITLE) if folder.is_dir() else Course(OWN_TITLE, [])


def course_in(folder: Path, title: str = "") -> Course:
    """A chapter for the folder's own levels, and one for each folder in it that has any."""
    folder = folder.absolute()
    inner = (each for each in _in_order(folder.iterdir()) if each.is_dir())
    chapters = [_chapter(folder, title), *map(_chapter, inner)]
    return Course(chapters[0].title, [each for each in chapters if each.levels or each.troubles])


def _chapter(folder: Path, title: str = "") -> Chapter:
    words = printable(re.sub(r"[-_]+", " ", short_name(folder.resolve())))
    chapter = Chapter(title or words[:1].upper() + words[1:], [], [])
    files = _in_order(folder.glob("*.[tT][oO][mM][lL]"))
    if len(files) > MOST_FILES:
        raise InputError(f"{folder}: a chapter can have {MOST_FILES} files at most")
    for path in files:
        try:
            chapter.levels.extend([level_in(path)] if is_level(path) else [])
        except (InputError, OSError) as error:
            chapter.troubles.append(explain(error).removeprefix(f"{folder}{os.sep}"))
    return chapter


def level_in(path: Path) -> Level:
    name = short_name(path)
    is_ours = path.resolve().is_relative_to(LEVEL_FOLDER.resolve())
    return load_level(path, _FORMAT_1_KEYS.get(name, name) if is_ours else "")


def _in_order(paths: Iterable[Path]) -> list[Path]:
    """As people count, with 2 before 10. Hidden files are left out."""

    def rank(path: Path) -> list[object]:
        parts = re.split(r"(\d+)", path.name.lower())
        return [int(part) if index % 2 else part for index, part in enumerate(parts)]

    return sorted((each for each in paths if not each.name.startswith(".")), key=rank)
