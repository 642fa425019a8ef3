"""`maze-tui show`"""

from argparse import ArgumentParser, Namespace

from maze_tui.cli import options
from maze_tui.cli.output import print_facts, print_json
from maze_tui.engine.settings import Settings
from maze_tui.maze.mdp import shortest_path
from maze_tui.study.describe import facts_about


def declare(parser: ArgumentParser) -> None:
    options.declare_maze(parser)
    options.declare_json(parser)


def run(arguments: Namespace) -> None:
    maze = options.maze_from(arguments)
    settings = Settings.for_maze(maze)
    if not arguments.json:
        print(maze, end="\n\n")
        print_facts(facts_about(maze, settings))
        return
    print_json(
        {
            "name": maze.name,
            "rows": maze.rows,
            "cols": maze.cols,
            "format": maze.format,
            "starts": maze.starts,
            "goals": maze.goals,
            "traps": maze.traps,
            "shortest_path": shortest_path(maze),
            "grid": str(maze).splitlines(),
            "rules": vars(maze.rules),
            "tiles": [vars(tile) for tile in maze.tiles],
            "settings": settings.options(),
            "notes": maze.notes,
        }
    )
