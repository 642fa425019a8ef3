"""`maze-tui [MAZE]`"""

from argparse import ArgumentParser, Namespace

from maze_tui.base.errors import InputError
from maze_tui.base.files import with_home
from maze_tui.cli import options
from maze_tui.engine.algorithm import names_a_file
from maze_tui.history.breakpoints import parse_all
from maze_tui.maze.formats.alphabets import SymbolError, spell_legend


def declare(parser: ArgumentParser) -> None:
    options.declare_maze(parser, what="a maze file, a bundled maze or a saved run (default: paper)")
    parser.add_argument("--paused", action="store_true", help="wait before the first step")
    options.declare_display(parser)
    options.declare_breakpoints(parser)
    options.declare_learning(parser)


def run(arguments: Namespace) -> None:
    if arguments.maze == "-":
        raise InputError("the app needs the keyboard, so it cannot read a maze from standard input")
    from maze_tui.ui import launch

    display = launch.Display(arguments.ascii, arguments.light)
    given = options.learning_options(arguments)
    own = with_home(arguments.algorithm) if names_a_file(arguments.algorithm) else None
    wishes = launch.Wishes(given, options.overrides_from(arguments), arguments.heuristic, own)
    try:
        opened = options.run_from(arguments)
    except SymbolError as error:
        if not launch.has_terminal() or not (legend := launch.ask_for_legend(error, display)):
            raise
        arguments.legend = [spell_legend(legend)]
        return run(arguments)
    breakpoints = parse_all(arguments.breakpoints, opened.maze)
    launch.watch_run(opened, arguments.paused, display, breakpoints, wishes)
