"""`maze-tui play --list` and `--score`, which need no screen."""

from pathlib import Path

from maze_tui.base.errors import InputError
from maze_tui.base.files import check_writable
from maze_tui.base.jobs import finish
from maze_tui.base.text import counted, printable
from maze_tui.cli.output import print_json, progress_bar
from maze_tui.game.campaign import (
    Chapter,
    campaign,
    campaign_levels,
    levels_of,
    own_course,
    short_name,
)
from maze_tui.game.grading import GRADES, grading, result_files, write_grades
from maze_tui.game.level import MOST_STARS, Level
from maze_tui.game.progress import Progress


def list_levels(named: list[Chapter], as_json: bool) -> None:
    """With no chapters named, all that are in the menu."""
    chapters, progress = named or [*campaign(), *own_course().chapters], Progress()

    def described(level: Level, chapter: Chapter) -> dict[str, object]:
        facts = {"name": level.name, "kind": level.kind, "stars": progress.stars(level)}
        where = {"chapter": chapter.title, "file": _file_name(level)}
        return facts | where | {"about": level.maze.about, "optional": level.optional}

    if as_json:
        levels = [described(level, chapter) for chapter in chapters for level in chapter.levels]
        print_json({"levels": levels, "unreadable": _troubles(chapters)})
        return
    width = max(map(len, map(_file_name, levels_of(chapters))), default=0)
    for chapter in chapters:
        print(chapter.title)
        for level in chapter.levels:
            stars = f"{progress.stars(level)}/{MOST_STARS}"
            name = f"{level.name} (optional)" if level.optional else level.name
            print(printable(f"  {_file_name(level):<{width}}  {stars}  {level.kind:<9}  {name}"))
    if troubles := _troubles(chapters):
        raise InputError("; ".join(troubles))


def _troubles(chapters: list[Chapter]) -> list[str]:
    return [each for chapter in chapters for each in chapter.troubles]


def _file_name(level: Level) -> str:
    """As `play` takes it."""
    path = level.maze.path or Path()
    return short_name(path) if level in campaign_levels().values() else path.name


def score_results(paths: list[Path], named: list[Chapter], csv: Path | None, as_json: bool) -> None:
    if csv:
        check_writable(csv, GRADES)
    if troubles := _troubles(named):
        raise InputError("; ".join(troubles))
    by_key = {each.key: each for each in levels_of([*campaign(), *own_course().chapters, *named])}
    files, grades = result_files(paths), []
    with progress_bar("Scoring") as show:
        for path in files:
            grades.append(finish(grading(path, list(by_key.values()))))
            show(len(grades) / len(files))
    if as_json:
        print_json({"results": [grade._asdict() for grade in grades]})
    else:
        for grade in grades:
            stars = "not scored" if grade.stars is None else counted(grade.stars, "star")
            parts = grade.level, stars, grade.remark
            print(printable(f"{grade.file}: {', '.join(filter(None, parts))}"))
    if csv:
        write_grades(csv, grades)
