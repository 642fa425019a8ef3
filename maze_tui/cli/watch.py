"""`maze-tui [MAZE]`"""

from argparse import ArgumentParser, Namespace

from maze_tui.cli import options
from maze_tui.history.bookmark import Bookmark
from maze_tui.history.breakpoints import parse_all
from maze_tui.history.moments import Moment
from maze_tui.history.run import Run
from maze_tui.maze.grid import parse_cell
from maze_tui.views.catalogue import view_named


def declare(parser: ArgumentParser) -> None:
    options.declare_maze(parser, what="a maze file, a bundled maze or a saved run (default: paper)")
    parser.add_argument("--paused", action="store_true", help="wait before the first step")
    options.declare_moment(parser)
    parser.add_argument("--cursor", action=options.Once, metavar="R,C", help="inspect this cell")
    options.declare_display(parser)
    options.declare_breakpoints(parser)
    options.declare_learning(parser)


def run(arguments: Namespace) -> None:
    launch_options = options.launch_options(arguments, [arguments.algorithm])
    at = None if arguments.at is None else Moment.parse(arguments.at)
    from maze_tui.ui import launch

    display = launch.Display(arguments.ascii, arguments.light)
    opened = options.run_from(arguments)
    if at:
        opened.settings.method.require_code()
    opened.bookmark = _bookmark(arguments, opened)
    launch.watch_run(opened, arguments.paused, display, launch_options, at)


def _bookmark(arguments: Namespace, opened: Run) -> Bookmark:
    """An option beats what was saved with the run."""
    view, cursor, breakpoints = opened.bookmark
    if arguments.view is not None:
        view = view_named(arguments.view).name
    if arguments.cursor is not None:
        cursor = opened.maze.cell(opened.maze.state(parse_cell(arguments.cursor)))
    return Bookmark(
        view,
        cursor,
        tuple(parse_all(arguments.breakpoints, opened.learner)) or breakpoints,
    )
