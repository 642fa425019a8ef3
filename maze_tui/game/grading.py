"""Scoring a folder of results again, from their solutions alone."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from maze_tui.base.errors import InputError, explain
from maze_tui.base.files import FileKind, begins_with, writing_table
from maze_tui.base.jobs import Job
from maze_tui.base.text import inert
from maze_tui.game import case, guiding, quiz, tuning
from maze_tui.game.level import DETECTIVE, GUIDE, PREDICT, TUNE, Level, Score
from maze_tui.game.results import LevelResult, read_result

RESCORING = {
    GUIDE: guiding.rescoring,
    DETECTIVE: case.rescoring,
    PREDICT: quiz.rescoring,
    TUNE: tuning.rescoring,
}


class Grade(NamedTuple):
    file: str
    level: str = ""
    kind: str = ""
    # None for a file that could not be scored, as `remark` then says.
    stars: int | None = None
    figures: tuple[float | None, ...] = ()
    remark: str = ""


GRADES = FileKind("a table of scores", begins_with(",".join(Grade._fields)))


def result_files(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for the JSON files in it, at any depth."""
    found = []
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        inside = sorted(path.rglob("[!.]*.[jJ][sS][oO][nN]")) if path.is_dir() else [path]
        if not inside:
            raise InputError(f"{path}: there is no .json file in this folder")
        found += inside
    return list(dict.fromkeys(found))


def grading(path: Path, levels: Sequence[Level]) -> Job[Grade]:
    """One bad file spoils no other."""
    grade = Grade(str(path))
    try:
        result = read_result(path)
        grade = grade._replace(level=result.level_name)
        level = _level_of(result, levels)
        grade = grade._replace(kind=level.kind)
        scores = yield from _rescoring(level, result)
    except (InputError, OSError) as error:
        return grade._replace(remark=explain(error))
    stars = _stars(scores)
    remarks = [] if level.key == result.level_key else ["the level has changed since it was played"]
    if stars != _stars(result.scores):
        remarks.append(f"the file claims {_stars(result.scores)}")
    figures = tuple(s.figure if s and math.isfinite(s.figure) else None for s in scores)
    return grade._replace(stars=stars, figures=figures, remark="; ".join(remarks))


def _stars(scores: Sequence[Score | None]) -> int:
    return min((each.stars if each else 0 for each in scores), default=0)


def _level_of(result: LevelResult, levels: Sequence[Level]) -> Level:
    """By its key, or else by a name that only one has."""
    same = [each for each in levels if each.key == result.level_key]
    namesakes = [each for each in levels if each.name == result.level_name]
    if not same and len(namesakes) != 1:
        raise InputError("its level is not known. Name the level's file or folder before --score")
    return (same or namesakes)[0]


def _rescoring(level: Level, result: LevelResult) -> Job[list[Score | None]]:
    scores: list[Score | None] = [None] * len(level.stages)
    for index, (stage, claimed) in enumerate(zip(level.stages, result.scores, strict=False)):
        try:
            if claimed:
                job = RESCORING[level.kind](level.maze, stage, claimed.solution)
                scores[index] = yield from job
        except InputError:
            raise
        except KeyError, TypeError, ValueError, OverflowError:
            raise InputError(f"its solution is not one of a {level.kind} level") from None
    return scores


def write_grades(path: Path, grades: Sequence[Grade]) -> None:
    with writing_table(path, GRADES) as writer:
        writer.writerow(Grade._fields)
        for grade in grades:
            figures = " ".join("none" if each is None else f"{each:g}" for each in grade.figures)
            names = map(inert, (grade.file, grade.level, grade.kind))
            is_number = len(grade.figures) == 1
            row = grade.stars, figures if is_number else inert(figures), inert(grade.remark)
            writer.writerow([*names, *row])
