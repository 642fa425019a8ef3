"""`maze-tui check`"""

import shutil
import textwrap
from argparse import ArgumentParser, Namespace
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from maze_tui.algorithms import BASELINE
from maze_tui.base.errors import InputError, explain
from maze_tui.base.files import check_writable, write_text
from maze_tui.base.text import counted, printable
from maze_tui.cli import options
from maze_tui.cli.output import Outputs, print_json, print_source, progress_bar
from maze_tui.study.homework.check import OPTIONS, Terms, check_file, check_files
from maze_tui.study.homework.debugging import run_up_to
from maze_tui.study.homework.marks import MARKS, files_in, write_marks
from maze_tui.study.homework.report import Report
from maze_tui.study.homework.template import template_for
from maze_tui.study.homework.update_rules import CHECKABLE

RIGHT, WRONG, NOT_JUDGED = 0, 1, 3


def declare(parser: ArgumentParser) -> None:
    parser.epilog = (
        "This runs the code in each file, with your rights. Each gets a process of its\n"
        "own, with limits on time and memory, but that is no sandbox: check only files\n"
        "that you trust."
    )
    add = parser.add_argument
    about = "programs or notebooks that learn in Gymnasium, or folders of them"
    add("files", nargs="*", action=options.Files, metavar="FILE_OR_FOLDER", help=about)
    add("--template", action="store_true", help="write a file to start from")
    add("--strict", action="store_true", help="fail a file that has a note on a habit")
    add("--debug", action="store_true", help="open the app at the first difference")
    add("--csv", action=options.Once, type=Path, metavar="FILE", help="write a row for each file")
    described = (
        each
        if each.default is None
        else replace(each, help=f"{each.help} Default: {each.default}.")
        for each in OPTIONS
    )
    options.declare_options(parser, described, "check options")
    options.declare_json(parser)
    options.declare_display(parser)
    if "--json" in parser.get_default("typed"):
        refuse = parser.error

        def refuse_in_json(message: str) -> NoReturn:
            print_json(Report("", "", error=message).as_json())
            refuse(message)

        parser.error = refuse_in_json  # type: ignore[method-assign]


def run(arguments: Namespace) -> int:
    try:
        given = {each.name: getattr(arguments, each.name) for each in OPTIONS}
        terms = Terms.parse(arguments.strict, **given)
        if arguments.template:
            _write_template(template_for(CHECKABLE[terms.algorithm or BASELINE]), arguments.files)
            return RIGHT
        files = _files_to_check(arguments)
    except (InputError, OSError) as error:
        if arguments.json:
            print_json(Report("", "", error=explain(error)).as_json())
        raise
    is_one = files == arguments.files[:1]
    reports = (
        [check_file(files[0], terms, shows_output=True)] if is_one else _check_all(files, terms)
    )
    with Outputs() as outputs:
        if arguments.csv:
            with outputs.attempt():
                write_marks(arguments.csv, reports)
        ok = all(each.ok for each in reports)
        if arguments.json:
            several = {"ok": ok, "files": [each.as_json() for each in reports]}
            print_json(reports[0].as_json() if is_one else several)
        if is_one and reports[0].error:
            raise InputError(reports[0].error)
        if not arguments.json:
            _print_report(reports[0]) if is_one else _print_class(reports)
            if is_one and reports[0].first_difference and not arguments.debug:
                print("\nTo see that step in the app, add --debug.")
    if arguments.debug:
        _debug(reports[0], arguments)
    if is_one and not reports[0].is_judged:
        return NOT_JUDGED
    return RIGHT if ok else WRONG


def _files_to_check(arguments: Namespace) -> list[Path]:
    if not arguments.files:
        raise InputError("name the file to check, or use --template to get one to start from")
    if arguments.csv:
        check_writable(arguments.csv, MARKS)
    files = files_in(arguments.files)
    if arguments.debug and files != arguments.files[:1]:
        raise InputError("--debug shows one file, so name just that")
    return files


def _check_all(files: list[Path], terms: Terms) -> list[Report]:
    reports = []
    with progress_bar("Checking") as show:
        for report in check_files(files, terms):
            reports.append(report)
            show(len(reports) / len(files))
    return reports


def _print_report(report: Report) -> None:
    width = min(100, shutil.get_terminal_size().columns)
    for number, lines in enumerate(filter(None, report.paragraphs())):
        print(end="\n" if number else "")
        for line in map(printable, lines):
            is_sum = line.startswith(" ")
            print(line if is_sum else textwrap.fill(line, width, break_on_hyphens=False))


def _print_class(reports: list[Report]) -> None:
    rows = [(each.file, each.result, each.algorithm, _summary(each)) for each in reports]
    widths = [min(50, max(map(len, column))) for column in zip(*rows, strict=True)]
    for row in rows:
        print(printable("  ".join(map(str.ljust, row, widths, strict=True))).rstrip())
    counts = Counter(each.result for each in reports)
    undecided = f", {counts['not judged']} showed too little" if counts["not judged"] else ""
    print(
        f"\nOf {counted(len(reports), 'file')}, {counts['pass']} passed, {counts['fail']} failed"
        f"{undecided} and {counts['error']} could not be run."
    )


def _summary(report: Report) -> str:
    if report.error:
        return report.error.removeprefix(report.file).lstrip(":, ")
    if report.diagnosis:
        return report.diagnosis
    if report.update_is_right is False:
        return "the update is wrong"
    if report.exploring_is_sound is False:
        return "the exploring is not sound"
    if not report.is_judged:
        return report.details[0]
    return "; ".join(f"note: {note.name}" for note in report.notes).replace("; note:", ";")


def _debug(report: Report, arguments: Namespace) -> None:
    if not (difference := report.first_difference):
        return
    from maze_tui.ui import launch

    run = run_up_to(difference, Path(report.file).name)
    launch.watch_run(run, True, launch.Display(arguments.ascii, arguments.light))


def _write_template(text: str, paths: list[Path]) -> None:
    if not paths:
        print_source(text)
    elif len(paths) > 1:
        raise InputError("--template writes one file, so name just that")
    elif paths[0].exists():
        raise InputError(f"{paths[0]} exists, and the template would replace it")
    else:
        write_text(paths[0], text)
        print(f"Wrote {paths[0]}. Fill in the two gaps, then check it.")
