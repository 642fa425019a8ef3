"""`maze-tui play`"""

from argparse import ArgumentParser, Namespace

from maze_tui.base.errors import InputError
from maze_tui.cli import options
from maze_tui.engine.heuristic import heuristic_for
from maze_tui.engine.settings import Settings, with_code_loaded
from maze_tui.game.level import Level, is_level, load_level
from maze_tui.game.match import DEFAULT_EPISODES, Match, fresh_maze
from maze_tui.maze.library import locate


def declare(parser: ArgumentParser) -> None:
    options.declare_maze(
        parser, None, "a maze to race on or a level file; --seed alone makes a maze"
    )
    parser.add_argument(
        "--episodes",
        type=options.count,
        default=DEFAULT_EPISODES,
        metavar="N",
        help="episodes in a match",
    )
    options.declare_display(parser)
    options.declare_learning(parser)


def run(arguments: Namespace) -> None:
    if arguments.maze == "-":
        raise InputError(
            "the game needs the keyboard, so it cannot read a maze from standard input"
        )
    from maze_tui.ui import launch

    launch.play(_game(arguments), launch.Display(arguments.ascii, arguments.light))


def _game(arguments: Namespace) -> Level | Match | None:
    if arguments.maze and is_level(path := locate(arguments.maze)):
        if any(options.overrides_from(arguments)):
            raise InputError("a level is played as it is written, so maze options do not apply")
        return load_level(path)
    if not (arguments.maze or arguments.seed):
        if arguments.rules:
            raise InputError("--rule needs a maze, or a --seed to make one from")
        return None
    if arguments.maze:
        maze = options.maze_from(arguments)
    else:
        maze = fresh_maze(arguments.seed).with_rules(options.overrides_from(arguments).rules)
    settings = Settings.for_maze(maze, with_code_loaded(options.learning_options(arguments)))
    return Match(maze, settings, arguments.episodes, heuristic_for(maze, arguments.heuristic))
