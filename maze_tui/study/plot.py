"""A comparison as a figure."""

from pathlib import Path
from typing import TYPE_CHECKING

from maze_tui.base.errors import require_extra
from maze_tui.base.files import FileKind, atomic_write, check_writable, first_bytes
from maze_tui.base.text import printable

if TYPE_CHECKING:
    from maze_tui.study.results import Comparison


# Both formats name the library that drew them near their start.
PLOT = FileKind("a plot", lambda path: b"Matplotlib" in first_bytes(path), (".png", ".svg"))


def check_plot(path: Path) -> None:
    require_extra("matplotlib", "plot")
    check_writable(path, PLOT)


def save_plot(comparison: "Comparison", path: Path) -> None:
    check_plot(path)
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 4.5), dpi=130, layout="constrained")
    axes = figure.subplots()
    axes.axhline(0, color="0.6", linewidth=0.8)
    for result in comparison.results:
        mean, low, high = result.band()
        even = result.break_even_episode
        label = f"{printable(result.label)}: break-even {f'{even:,.0f}' if even else 'never'}"
        (line,) = axes.plot(comparison.marks, mean, label=label, drawstyle="steps-post")
        axes.fill_between(
            comparison.marks, low, high, step="post", color=line.get_color(), alpha=0.2, lw=0
        )
        if even:
            axes.plot(even, 0, "D", color=line.get_color())
    title = f"{printable(comparison.maze.name)}: mean of {comparison.seeds} seeds, with 95% bands"
    axes.set_title(title, parse_math=False)
    axes.set(xlabel="Episode", ylabel="Cumulative reward")
    axes.spines[["top", "right"]].set_visible(False)
    for text in axes.legend(frameon=False).get_texts():
        text.set_parse_math(False)
    with atomic_write(path, PLOT, binary=True) as file:
        figure.savefig(file, format=path.suffix[1:].lower())
