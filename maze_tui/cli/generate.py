"""`maze-tui generate`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from maze_tui.base.errors import InputError
from maze_tui.cli import options
from maze_tui.maze.generate import KIND, SEED, TRAPS, generate
from maze_tui.maze.library import save_maze


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--size", default="20x20", metavar="ROWSxCOLS", help="default: 20x20")
    parser.add_argument("--random-starts", action="store_true", help="mark no start")
    parser.add_argument(
        "--output", "-o", type=Path, metavar="FILE", help="a .toml or plain grid file"
    )
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")
    options.declare_options(parser, (KIND, TRAPS, SEED), "generator options")
    parser.set_defaults(kind="scattered", seed=0)


def run(arguments: Namespace) -> None:
    if (
        arguments.output
        and arguments.output.is_file()
        and arguments.output.stat().st_size
        and not arguments.force
    ):
        raise InputError(f"{arguments.output} exists. Use --force to replace it.")
    maze = generate(
        arguments.kind, arguments.size, arguments.seed, arguments.traps, arguments.random_starts
    )
    if arguments.output:
        save_maze(maze, arguments.output)
    else:
        print(maze)
