"""A class's files, and the table of what the check said of each."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from maze_tui.base.errors import InputError
from maze_tui.base.files import FileKind, begins_with, writing_table
from maze_tui.base.text import inert
from maze_tui.observing.source import SUFFIXES, read_program, top_level_names
from maze_tui.study.homework.report import Report

COLUMNS = "file", "algorithm", "result", "update", "exploring", "mistakes", "notes", "details"
MARKS = FileKind("a table of marks", begins_with(",".join(COLUMNS)))
_NOT_HOMEWORK = re.compile(r"\..*|__pycache__|__MACOSX|venv|site-packages|__init__\.py")


def files_in(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for the Python files and notebooks in it, at any depth."""
    found = []
    for path in paths:
        if not path.is_dir():
            found.append(path)
            continue
        inside = [
            each
            for each in sorted(path.rglob("*"))
            if each.suffix.lower() in SUFFIXES
            and each.is_file()
            and not any(map(_NOT_HOMEWORK.fullmatch, each.relative_to(path).parts))
        ]
        if not inside:
            raise InputError(f"{path}: there is no .py file or notebook in this folder")
        found += _without_helpers(inside)
    return list(dict.fromkeys(found))


def _without_helpers(files: list[Path]) -> list[Path]:
    """A helper has no `train`, and is imported by a file beside it."""
    sources = dict.fromkeys(files, "")
    for each in files:
        with suppress(InputError, OSError):
            sources[each] = read_program(each)
    imported = {
        each.with_name(f"{name}.py")
        for each, source in sources.items()
        for name in re.findall(r"(?m)^\s*(?:from|import)\s+(\w+)", source)
    }
    return [
        each for each in files if each not in imported or "train" in top_level_names(sources[each])
    ]


def write_marks(path: Path, reports: Sequence[Report]) -> None:
    with writing_table(path, MARKS) as writer:
        writer.writerow(COLUMNS)
        for report in reports:
            update = {True: "right", False: "wrong", None: ""}[report.update_is_right]
            exploring = {True: "sound", False: "not sound", None: ""}[report.exploring_is_sound]
            notes = "; ".join(each.name for each in report.notes)
            details = report.error or " ".join(each.strip() for each in report.details)
            row = report.file, report.algorithm, report.result, update, exploring
            writer.writerow(map(inert, (*row, report.diagnosis or "", notes, details)))
