"""`maze-tui algorithms`"""

from argparse import ArgumentParser, Namespace

from maze_tui.algorithms import TOPICS
from maze_tui.cli.output import print_grouped, print_json, print_source
from maze_tui.engine.algorithm import built_ins, source_of


def declare(parser: ArgumentParser) -> None:
    about = "print this one's file. Change a copy, and run it with --algorithm FILE.py"
    parser.add_argument("name", nargs="?", metavar="NAME", help=about)
    parser.add_argument("--json", action="store_true", help="print the list as one JSON object")


def run(arguments: Namespace) -> None:
    if arguments.name:
        print_source(source_of(arguments.name))
    elif arguments.json:
        listed = [
            {"name": name, "title": each.title, "about": each.about, "options": list(each.options)}
            for name, each in built_ins().items()
        ]
        print_json({"algorithms": listed})
    else:
        known = built_ins()
        print_grouped(
            {t: {name: known[name].about for name in names} for t, names in TOPICS.items()}
        )
