"""`maze-tui race`"""

from argparse import ArgumentParser, Namespace

from maze_tui.base.errors import InputError
from maze_tui.cli import options
from maze_tui.engine.heuristic import heuristic_for
from maze_tui.history.moments import Moment
from maze_tui.study.entrants import Named, racers
from maze_tui.views.catalogue import view_named


def declare(parser: ArgumentParser) -> None:
    options.declare_maze(parser, what="a maze file, a bundled maze or a saved run (default: paper)")
    add = parser.add_argument
    add("--algorithm", dest="algorithms", action="append", default=[], metavar="NAME",
        help='a name or FILE.py, with any settings of its own, as in "sarsa alpha=0.5"; twice for '
        "the left side and the right")  # fmt: skip
    add("--sweep", action="append", default=[], metavar="NAME=A,B",
        help="an option or a rule, with a value for each side")  # fmt: skip
    add("--episodes", type=options.count, metavar="N", help="stop once both have played so many")
    add("--paused", action="store_true", help="wait before the first step")
    options.declare_moment(parser, repeated=True)
    options.declare_display(parser)
    options.declare_learning(parser, without="algorithm")


def run(arguments: Namespace) -> None:
    names = [name for given in arguments.algorithms for name in given.split(",")]
    launch_options = options.launch_options(
        arguments, [str(Named.parse(n).algorithm) for n in names]
    )
    view = view_named("policy" if arguments.view is None else arguments.view)
    at = [Moment.parse(each) for each in arguments.at or ()]
    if len(at) > 2:
        raise InputError("a race has two sides, so give --at twice at most")
    maze, saved_heuristic = options.maze_and_heuristic_from(arguments)
    heuristic = heuristic_for(maze, arguments.heuristic or saved_heuristic)
    sweeps = options.parse_sweeps(arguments.sweep)
    sides = racers(maze, names, sweeps, heuristic, launch_options.learning)
    runs = [s._replace(settings=s.settings.lasting(arguments.episodes)).start() for s in sides]
    from maze_tui.ui import launch

    display = launch.Display(arguments.ascii, arguments.light)
    launch.race(
        runs, display, launch_options, view, at, arguments.episodes or None, arguments.paused
    )
