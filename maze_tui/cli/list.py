"""`maze-tui list`"""

from argparse import ArgumentParser, Namespace

from maze_tui.cli.output import print_grouped, print_json
from maze_tui.maze.bundled import bundled_by_topic


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the list as one JSON object")


def run(arguments: Namespace) -> None:
    topics = bundled_by_topic()
    if arguments.json:
        mazes = [
            {"name": each.name, "about": each.about, "topic": topic}
            for topic, listed in topics.items()
            for each in listed
        ]
        print_json({"mazes": mazes})
    else:
        print_grouped(
            {t: {each.name: each.about for each in listed} for t, listed in topics.items()}
        )
