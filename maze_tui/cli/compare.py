"""`maze-tui compare`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from maze_tui import api
from maze_tui.algorithms import COMPARED
from maze_tui.base.errors import InputError
from maze_tui.base.figures import PLOT
from maze_tui.base.files import check_writable, real_path
from maze_tui.cli import options
from maze_tui.cli.comparison_report import print_comparison
from maze_tui.cli.output import Outputs, print_json, progress_bar
from maze_tui.study.episode_table import EPISODES_OF_COMPARISON
from maze_tui.study.metrics import METRICS
from maze_tui.study.results import COMPARISON_TABLE, Comparison


def declare(parser: ArgumentParser) -> None:
    options.declare_maze(parser)
    add = parser.add_argument
    add("--algorithm", dest="algorithms", action="append", default=[], metavar="NAME",
        help='a name or FILE.py, with any settings of its own, as in "sarsa alpha=0.5"; can be '
        f"repeated (default: those that the maze names, or {', '.join(COMPARED)})")  # fmt: skip
    add("--seeds", type=options.count, metavar="N", help="runs of each (default: 30)")
    add("--episodes", type=options.count, metavar="N", help="of each run (default: 5000)")
    add("--steps", type=options.count, metavar="N", help="of each run, in place of episodes")
    add("--metric", action=options.Once, metavar="NAME",
        help=f"what to chart: {', '.join(METRICS)} (default: one that suits the maze)")  # fmt: skip
    add("--episodes-csv", action=options.Once, type=Path, metavar="FILE",
        help="write a row for each episode of each run")  # fmt: skip
    add("--sweep", action="append", default=[], metavar="NAME=A,B", help="vary an option or a rule")
    add("--csv", action=options.Once, type=Path, metavar="FILE", help="write a row for each run")
    add(
        "--plot",
        action=options.Once,
        type=Path,
        metavar="FILE",
        help="draw the curves as .png, .svg or .pdf",
    )
    add("--workers", type=options.count, metavar="N", help="cores to use (default: all)")
    options.declare_json(parser)
    options.declare_learning(parser, without="algorithm")


def run(arguments: Namespace) -> None:
    kinds = COMPARISON_TABLE, EPISODES_OF_COMPARISON, PLOT
    paths = arguments.csv, arguments.episodes_csv, arguments.plot
    files = [(path, kind) for path, kind in zip(paths, kinds, strict=True) if path]
    if len({real_path(path) for path, _ in files}) < len(files):
        raise InputError("two of --csv, --episodes-csv and --plot name the same file")
    for path, kind in files:
        check_writable(path, kind)
    maze, saved_heuristic = options.maze_and_heuristic_from(arguments)
    with progress_bar("Comparing") as show:
        found = api.compare(
            maze,
            [name for given in arguments.algorithms for name in given.split(",")],
            seeds=arguments.seeds,
            episodes=arguments.episodes,
            steps=arguments.steps,
            metric=arguments.metric,
            episodes_csv=arguments.episodes_csv,
            sweep=options.parse_sweeps(arguments.sweep),
            heuristic=arguments.heuristic or saved_heuristic,
            workers=arguments.workers,
            progress=show,
            **options.learning_options(arguments),
        )
    with Outputs() as outputs:
        for path, write in ((arguments.csv, found.to_csv), (arguments.plot, found.plot)):
            if path:
                with outputs.attempt():
                    write(path)
        if arguments.json:
            _print_json(found)
        else:
            print_comparison(found)


def _print_json(found: Comparison) -> None:
    results = [r.summary() | {"runs": [t.figures() for t in r.trials]} for r in found.results]
    sizes: dict[str, object] = {
        "seeds": found.seeds,
        "episodes": found.episodes,
        "steps": found.steps,
    }
    sizes |= {"metric": found.metric.name}
    print_json({"maze": found.maze.name, **sizes, "results": results})
