"""A comparison as a chart and a table in the terminal."""

from itertools import cycle

import numpy as np
from rich.color import Color, blend_rgb
from rich.color_triplet import ColorTriplet
from rich.console import Console
from rich.segment import Segments
from rich.style import Style
from rich.table import Table
from rich.text import Text

from maze_tui.base.chart import Mark, Series, draw_chart
from maze_tui.base.text import amount, counted, printable
from maze_tui.study.metrics import ERROR, TOTAL
from maze_tui.study.performance import figure, percent
from maze_tui.study.plot import ChartData, Curve
from maze_tui.study.results import Comparison, Result

COLOURS = ("#4da3ff", "#ff9f43", "#2ec4a0", "#d980fa", "#e6c229", "#ff6b81", "#9aa7b8", "#a3d977")
GLYPHS = "o+x*#%@&"
SLOPE_POINTS = 400


def print_comparison(found: Comparison) -> None:
    console, chart = Console(highlight=False, markup=False), found.chart()
    plain = console.color_system is None or console.no_color
    keys = [
        Text(f"{glyph if plain else '━'} {curve.label}", Style(color=colour))
        for curve, colour, glyph in zip(chart.curves, cycle(COLOURS), cycle(GLYPHS))
    ]
    console.print(f"{chart.y_label} on {chart.title}", style="bold")
    _print_chart(
        console, chart, plain, max(8, min(24, console.height - min(8, len(found.results)) - 9))
    )
    if [curve.label for curve in chart.curves] != [printable(each.label) for each in found.results]:
        console.print(Text("  ").join(keys))
        keys = [Text(printable(result.label)) for result in found.results]
    console.print()
    console.print(_table(found, keys))
    if _has_break_even(found):
        key = "◊ Break-even is the median episode; 'never' counts the runs with none."
        console.print(key, style="dim")
    for result in found.results:
        if diverged := sum(trial.diverged for trial in result.trials):
            console.print(
                f"{printable(result.label)}: {counted(diverged, 'run')} diverged and stopped "
                "early. Lower alpha or lambda."
            )


def _print_chart(console: Console, chart: ChartData, plain: bool, height: int) -> None:
    bands, series, marks = [], [], []
    for curve, colour, glyph in zip(chart.curves, cycle(COLOURS), cycle(GLYPHS)):
        style = Style(color=colour)
        _, x, mean, low, high, break_even = curve if chart.is_total else _sloping(curve)
        shade = blend_rgb(Color.parse(colour).get_truecolor(), ColorTriplet(30, 30, 30), 0.7)
        if plain:
            bands += [Series(x, edge, style, glyph=".") for edge in (low, high)]
        series.append(
            Series(x, mean, style, (low, high, Style(bgcolor=shade.hex)), glyph if plain else "")
        )
        marks += [Mark(break_even, 0, "◊", style + Style(bold=True))] if break_even else []
    lowest = None if chart.is_total else min(float(curve.mean.min()) for curve in chart.curves)
    floor, ceiling = chart.y_range() or (lowest, None)
    width, unit = min(140, console.width - 1), chart.x_label.lower()
    drawn = draw_chart(
        bands + series, marks, width, height, Style(dim=True), unit, (), floor, ceiling
    )
    for line in drawn.lines:
        console.print(Segments(line), end="")
        console.print()


def _sloping(curve: Curve) -> Curve:
    """The terminal's chart holds each value until the next, so a slope needs many points."""
    x = np.union1d(np.linspace(curve.x[0], curve.x[-1], SLOPE_POINTS), curve.x)
    mean, low, high = (np.interp(x, curve.x, each) for each in (curve.mean, curve.low, curve.high))
    return Curve(curve.label, x, mean, low, high)


def _has_break_even(found: Comparison) -> bool:
    return found.metric is not ERROR and any(result.can_break_even for result in found.results)


def _table(found: Comparison, keys: list[Text]) -> Table:
    rows = [_figures(found, result) for result in found.results]
    table = Table(box=None, pad_edge=False, header_style="bold", collapse_padding=True)
    table.add_column("", overflow="fold")
    for heading in rows[0]:
        table.add_column(heading.replace(" ", "\n"), justify="right", no_wrap=True)
    next_best = [*(result.best for result in found.results[1:]), None]
    for result, key, row, following in zip(found.results, keys, rows, next_best, strict=True):
        table.add_row(key, *row.values())
        if result.best and result.best != following and "greedy earns" in row:
            best = dict.fromkeys(row, "") | _earnings(*result.best)
            table.add_row("  best possible", *best.values(), style="dim")
    return table


def _figures(found: Comparison, result: Result) -> dict[str, str]:
    figures, row = result.summary(), {}
    wrong = figures["wrong_arrows"]
    arrows = {"wrong arrows": "n/a" if wrong is None else f"{wrong:.0%}"}
    if found.metric is ERROR:
        errors = {f"{name} error": figure(figures[f"{name}_error"]) for name in ("mean", "final")}
        return errors | {"steps": f"{figures['steps']:,.0f}"}
    if _has_break_even(found):
        even, never = result.break_even_episode, f"{figures['never_broke_even']}/{found.seeds}"
        shown = (
            (amount(even) if even else "never", never) if result.can_break_even else ("n/a", "n/a")
        )
        row = dict(zip(("break- even", "never"), shown, strict=True))
    length = "episodes" if found.steps else "steps"
    row[length] = f"{figures[length]:,.0f}"
    if _has_break_even(found) and found.metric is TOTAL:
        row["lowest total"] = amount(round(figures["lowest_total"], 1))
    else:
        name = "total reward" if found.metric is TOTAL else f"mean {found.metric.name}"
        row[name] = figure(float(result.overall[found.metric].mean[0]))
    row["final return"] = f"{figures['final_return']:z.2f}".replace("-", "−")
    return row | _earnings(figures["arrival_chance"], figures["expected_return"]) | arrows


def _earnings(chance: float | None, reward: float | None) -> dict[str, str]:
    if chance is None or reward is None:
        return {"greedy arrives": "n/a", "greedy earns": "n/a"}
    return {"greedy arrives": percent(chance, 0), "greedy earns": figure(reward)}
