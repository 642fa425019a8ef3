"""`maze-tui list`"""

from argparse import ArgumentParser, Namespace

from maze_tui.cli.output import print_facts, print_json
from maze_tui.maze.bundled import bundled, lesson_of


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the list as one JSON object")


def run(arguments: Namespace) -> None:
    lessons = {name: lesson_of(path) for name, path in bundled().items()}
    if arguments.json:
        print_json({"mazes": [{"name": name, "about": about} for name, about in lessons.items()]})
    else:
        print_facts(lessons)
