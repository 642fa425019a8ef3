"""The chart of a comparison, and its figure."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints
from maze_tui.base.figures import default_style

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_MARKERS, MOST_KEYS_INSIDE = 25, 4


class Curve(NamedTuple):
    label: str
    x: Ints | Floats
    mean: Floats
    low: Floats
    high: Floats
    break_even: float | None = None


class ChartData(NamedTuple):
    title: str
    x_label: str
    y_label: str
    curves: Sequence[Curve]
    # A running total holds until the next point. Other curves are drawn straight between theirs.
    is_total: bool

    def y_range(self) -> tuple[float, float] | None:
        """Given if a few extreme points would flatten the rest, and are better left out."""
        values = np.concatenate([curve.mean for curve in self.curves])
        if self.is_total or len(values) < 20:
            return None
        low, high = np.quantile(values, [0.05, 0.9])
        reach = 2 * max(high - low, min(abs(low), abs(high)) / 4)
        kept = values[(low - reach <= values) & (values <= high + reach)]
        return (
            None
            if np.ptp(values) < 3 * np.ptp(kept) or not np.ptp(kept)
            else (kept.min(), kept.max())
        )


@default_style()
def figure_of_chart(chart: ChartData) -> Figure:
    from matplotlib.figure import Figure  # Slow to import, and few commands need it.

    figure = Figure(figsize=(7.5, 4.5), dpi=130, layout="constrained")
    axes = figure.subplots()
    if chart.is_total:
        axes.axhline(0, color="0.6", linewidth=0.8)
    lines = []
    for label, x, mean, low, high, break_even in chart.curves:
        label += f": break-even {break_even:,.0f}" if break_even else ""
        style = "steps-post" if chart.is_total else "default"
        marker = "o" if len(x) <= MOST_MARKERS and not chart.is_total else ""
        (line,) = axes.plot(x, mean, label=label, drawstyle=style, marker=marker, ms=4)
        lines.append(line)
        colour = line.get_color()
        axes.fill_between(
            x, low, high, step="post" if chart.is_total else None, color=colour, alpha=0.2, lw=0
        )
        if break_even:
            axes.plot(break_even, 0, "D", color=colour)
    if limits := chart.y_range():
        margin = 0.06 * (limits[1] - limits[0])
        axes.set_ylim(limits[0] - margin, limits[1] + margin)
    figure.suptitle(chart.title, parse_math=False)
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
    axes.spines[["top", "right"]].set_visible(False)
    outside = {"loc": "center left", "bbox_to_anchor": (1, 0.5), "fontsize": 8}
    placement: dict[str, Any] = outside if len(lines) > MOST_KEYS_INSIDE else {}
    # The labels are set afterwards, since a legend drops any that begins with an underscore.
    legend = axes.legend(lines, [""] * len(lines), frameon=False, **placement)
    for text, line in zip(legend.get_texts(), lines, strict=True):
        text.set(text=line.get_label(), parse_math=False)
    return figure
