"""`maze-tui check`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from maze_tui.algorithms import BASELINE
from maze_tui.base.errors import InputError, require_extra
from maze_tui.base.files import write_text
from maze_tui.base.options import Option
from maze_tui.cli import options
from maze_tui.cli.output import print_json, print_source
from maze_tui.study.homework.template import TEMPLATE
from maze_tui.study.homework.update_rules import CHECKABLE

ALGORITHM = Option(
    "algorithm", "", f"What the file implements (default: {BASELINE}).", words=tuple(CHECKABLE)
)


def declare(parser: ArgumentParser) -> None:
    about = "defines train(env, episodes, alpha, gamma, lam, epsilon), which returns Q"
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE.py", help=about)
    parser.add_argument("--template", action="store_true", help="write a file to start from")
    options.declare_options(parser, [ALGORITHM], "check options")
    options.declare_json(parser)
    parser.set_defaults(algorithm=BASELINE)


def run(arguments: Namespace) -> int:
    algorithm, path = ALGORITHM.parse(arguments.algorithm), arguments.file
    if arguments.template:
        _write_template(TEMPLATE.format(algorithm=algorithm), path)
        return 0
    if path is None:
        raise InputError("name the file to check, or use --template to get one to start from")
    require_extra("gymnasium", "gym")
    from maze_tui.study.homework.check import check_file

    report = check_file(path, algorithm)
    if arguments.json:
        print_json({"ok": report.ok, "diagnosis": report.diagnosis, "details": report.lines})
    else:
        print(
            f"This is a correct {algorithm}." if report.ok else f"This differs from {algorithm}.\n"
        )
        print(*report.lines, sep="\n")
        for mistake in report.mistakes:
            print(f"\nMistake: {mistake.name}.\n{mistake.fix}")
    return 0 if report.ok else 1


def _write_template(text: str, path: Path | None) -> None:
    if path is None:
        print_source(text)
    elif path.exists():
        raise InputError(f"{path} exists, and the template would replace it")
    else:
        write_text(path, text)
        print(f"Wrote {path}. Fill in the two gaps, then check it.")
