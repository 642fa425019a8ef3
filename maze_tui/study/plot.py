"""The curves of a comparison as a figure."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from maze_tui.base.arrays import Floats, Ints

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Curve(NamedTuple):
    label: str
    episodes: Ints
    mean: Floats
    low: Floats
    high: Floats
    break_even: float | None


def curves_figure(title: str, curves: Sequence[Curve]) -> "Figure":
    from matplotlib.figure import Figure  # Slow to import, and few commands need it.

    figure = Figure(figsize=(7.5, 4.5), dpi=130, layout="constrained")
    axes = figure.subplots()
    axes.axhline(0, color="0.6", linewidth=0.8)
    for label, episodes, mean, low, high, break_even in curves:
        (line,) = axes.plot(episodes, mean, label=label, drawstyle="steps-post")
        axes.fill_between(episodes, low, high, step="post", color=line.get_color(), alpha=0.2, lw=0)
        if break_even:
            axes.plot(break_even, 0, "D", color=line.get_color())
    axes.set_title(title, parse_math=False)
    axes.set(xlabel="Episode", ylabel="Cumulative reward")
    axes.spines[["top", "right"]].set_visible(False)
    for text in axes.legend(frameon=False).get_texts():
        text.set_parse_math(False)
    return figure
