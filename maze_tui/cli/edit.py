"""`maze-tui edit`"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from maze_tui.base.files import check_writable, with_home
from maze_tui.cli import options
from maze_tui.maze.bundled import bundled
from maze_tui.maze.draft import blank_maze
from maze_tui.maze.grid import parse_size
from maze_tui.maze.library import load_maze
from maze_tui.maze.rules import parse_rules


def declare(parser: ArgumentParser) -> None:
    options.declare_maze(parser, None, "a maze file, which need not exist yet, or a bundled maze")
    parser.add_argument("--size", default="10x15", metavar="ROWSxCOLS", help="of a new maze")
    options.declare_display(parser)


def run(arguments: Namespace) -> None:
    source = arguments.maze
    if source and (with_home(source).exists() or source.lower() in bundled()):
        maze = load_maze(source, options.overrides_from(arguments), draft=True)
    else:
        maze = blank_maze(*parse_size(arguments.size))
        maze = replace(maze, rules=maze.rules.changed(parse_rules(arguments.rules)))
        if source:
            check_writable(path := with_home(source))
            maze = replace(maze, name=path.stem, path=path)
    from maze_tui.ui import launch

    launch.edit_maze(maze, launch.Display(arguments.ascii, arguments.light))
