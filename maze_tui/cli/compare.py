"""`maze-tui compare`"""

from argparse import ArgumentParser, Namespace
from itertools import cycle
from pathlib import Path

from rich.color import Color, blend_rgb
from rich.color_triplet import ColorTriplet
from rich.console import Console
from rich.segment import Segments
from rich.style import Style
from rich.table import Table
from rich.text import Text

from maze_tui import api
from maze_tui.algorithms import COMPARED
from maze_tui.base.chart import Mark, Series, draw_chart
from maze_tui.base.errors import InputError
from maze_tui.base.figures import PLOT
from maze_tui.base.files import check_writable, real_path
from maze_tui.base.text import amount, counted, printable
from maze_tui.cli import options
from maze_tui.cli.output import Outputs, print_json, progress_bar
from maze_tui.study.performance import figure, percent
from maze_tui.study.results import COMPARISON_TABLE, Comparison

COLOURS = ("#4da3ff", "#ff9f43", "#2ec4a0", "#d980fa", "#e6c229", "#ff6b81")
GLYPHS = "o+x*#%"


def declare(parser: ArgumentParser) -> None:
    options.declare_maze(parser)
    add = parser.add_argument
    add("--algorithm", dest="algorithms", action="append", default=[], metavar="NAME",
        help=f"a name or FILE.py; can be repeated (default: {', '.join(COMPARED)})")  # fmt: skip
    add("--seeds", type=options.count, default=30, metavar="N", help="runs of each (default: 30)")
    add("--episodes", type=options.count, default=5000, metavar="N", help="default: 5000")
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
    if arguments.csv:
        check_writable(arguments.csv, COMPARISON_TABLE)
        if arguments.plot and real_path(arguments.csv) == real_path(arguments.plot):
            raise InputError("--csv and --plot name the same file")
    if arguments.plot:
        check_writable(arguments.plot, PLOT)
    maze, saved_heuristic = options.maze_and_heuristic_from(arguments)
    with progress_bar("Comparing") as show:
        found = api.compare(
            maze,
            [name for given in arguments.algorithms for name in given.split(",")],
            seeds=arguments.seeds,
            episodes=arguments.episodes,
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
            _print(found)


def _print_json(found: Comparison) -> None:
    results = [r.summary() | {"runs": [t.figures() for t in r.trials]} for r in found.results]
    sizes = {"seeds": found.seeds, "episodes": found.episodes}
    print_json({"maze": found.maze.name, **sizes, "results": results})


def _earnings(chance: float | None, reward: float | None) -> tuple[str, str]:
    return (
        ("n/a", "n/a") if chance is None or reward is None else (percent(chance, 0), figure(reward))
    )


def _print(found: Comparison) -> None:
    console = Console(highlight=False, markup=False)
    plain = console.color_system is None or console.no_color
    table = Table(box=None, pad_edge=False, header_style="bold", collapse_padding=True)
    table.add_column("", overflow="fold")
    for heading in (
        "break-\neven",
        "never",
        "steps",
        "lowest\ntotal",
        "final\nreturn",
        "greedy\narrives",
        "greedy\nearns",
        "wrong\narrows",
    ):
        table.add_column(heading, justify="right", no_wrap=True)
    series, marks = [], []
    next_best = [*(result.best for result in found.results[1:]), None]
    for result, following, colour, glyph in zip(
        found.results, next_best, cycle(COLOURS), cycle(GLYPHS)
    ):
        style, figures, (mean, low, high) = Style(color=colour), result.summary(), result.band()
        shade = blend_rgb(Color.parse(colour).get_truecolor(), ColorTriplet(30, 30, 30), 0.7)
        band = (low, high, Style(bgcolor=shade.hex))
        if plain:
            series += [Series(found.marks, edge, style, glyph=".") for edge in (low, high)]
        series.append(Series(found.marks, mean, style, band, glyph if plain else ""))
        even = result.break_even_episode if result.can_break_even else None
        wrong, never = figures["wrong_arrows"], f"{figures['never_broke_even']}/{found.seeds}"
        breaking = (amount(even) if even else "never", never)
        marks += [Mark(even, 0, "◊", style + Style(bold=True))] if even else []
        table.add_row(
            Text(f"{glyph if plain else '━'} {printable(result.label)}", style),
            *(breaking if result.can_break_even else ("n/a", "n/a")),
            f"{figures['steps']:,.0f}",
            amount(round(figures["lowest_total"], 1)),
            f"{figures['final_return']:.2f}".replace("-", "−"),
            *_earnings(figures["arrival_chance"], figures["expected_return"]),
            "n/a" if wrong is None else f"{wrong:.0%}",
        )
        if result.best and result.best != following:
            table.add_row("  best possible", *[""] * 5, *_earnings(*result.best), "", style="dim")
    title = (
        f"{printable(found.maze.name)}: cumulative reward, mean of {counted(found.seeds, 'seed')}"
    )
    console.print(f"{title} with 95% bands", style="bold")
    height = max(8, min(24, console.height - len(found.results) - 9))
    for line in draw_chart(
        series, marks, min(140, console.width - 1), height, Style(dim=True), "episode"
    ).lines:
        console.print(Segments(line), end="")
        console.print()
    console.print()
    console.print(table)
    if any(result.can_break_even for result in found.results):
        key = "◊ Break-even is the median episode; 'never' counts the runs with none."
        console.print(key, style="dim")
    for result in found.results:
        if diverged := result.summary()["diverged"]:
            console.print(
                f"{printable(result.label)}: {counted(diverged, 'run')} diverged and stopped "
                "early. Lower alpha or lambda."
            )
