"""`maze-tui draw`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from maze_tui import api
from maze_tui.base.figures import PICTURE
from maze_tui.base.files import check_writable
from maze_tui.cli import options
from maze_tui.cli.output import progress_bar


def declare(parser: ArgumentParser) -> None:
    options.declare_maze(parser)
    parser.add_argument(
        "--output",
        "-o",
        action=options.Once,
        type=Path,
        required=True,
        metavar="FILE",
        help="a .png, .svg or .pdf, or a .gif of the learning",
    )
    options.declare_moment(parser)
    parser.add_argument("--dark", action="store_true", help="draw on a dark background")
    options.declare_learning(parser)


def run(arguments: Namespace) -> None:
    check_writable(arguments.output, PICTURE)
    learns = (
        options.learning_options(arguments) or arguments.heuristic or options.names_a_run(arguments)
    )
    what = options.run_from(arguments) if learns else options.maze_from(arguments)
    with progress_bar("Drawing") as show:
        view, at, dark = arguments.view, arguments.at, arguments.dark
        api.draw(what, arguments.output, view=view, at=at, dark=dark, progress=show)
