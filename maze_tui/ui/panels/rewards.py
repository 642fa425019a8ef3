"""Charts of how a run has done, episode by episode."""

from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints, Records
from maze_tui.base.chart import Mark, Series
from maze_tui.base.text import amount
from maze_tui.history.run import Run
from maze_tui.ui.lines import bold, dim, first_that_fits, line, signed
from maze_tui.ui.look import EVEN, Look
from maze_tui.ui.widgets.chart_panel import ChartPanel


class Plot(NamedTuple):
    title: str
    # The running total that is drawn, or whose rise in each episode is.
    column: str
    cumulative: bool = False


PLOTS = (
    Plot("Cumulative reward", "total", cumulative=True),
    Plot("Reward per episode", "total"),
    Plot("Steps per episode", "end_step"),
)


def curve(results: Records, plot: Plot, points: int) -> tuple[Ints, Floats]:
    """At a cost that does not grow with the run. Between points, a value per episode is a mean."""
    stride = max(1, len(results) // points)
    picked = np.append(np.arange(stride - 1, len(results) - stride, stride), -1)[: len(results)]
    x, y = (np.append(0, results[name][picked]) for name in ("episode", plot.column))
    if plot.cumulative:
        return x, y.astype(float)
    # Each episode's value lies level over the stretch that leads up to its number.
    means = np.diff(y) / np.diff(x)
    return (x, np.append(means, means[-1])) if len(means) else (x[:0], means)


def curve_so_far(run: Run, plot: Plot, points: int, last_episode: int) -> tuple[Ints, Floats]:
    """A total includes the episode under way, so that it moves from the very first step."""
    x, y = curve(run.log.upto(min(last_episode, run.episodes)), plot, points)
    if plot.cumulative and run.position.episode_steps and last_episode > run.episodes:
        return np.append(x, run.episodes + 1), np.append(y, run.total_reward)
    return x, y


def even_mark(run: Run, look: Look, ink: str, label: str = "") -> list[Mark]:
    even = run.break_even_episode
    return [Mark(even, 0, EVEN + label, look.style(f"bold {ink}"))] if even else []


def show_rewards(panel: ChartPanel, run: Run, plot: Plot) -> None:
    look, points = panel.look, max(16, 2 * panel.inner.width)
    x, y = curve_so_far(run, plot, points, run.episodes + 1)
    series = [Series(x, y, look.style("accent"))]
    marks = [
        Mark(event.episodes, None, "▴", look.style("bold warn"))
        for event in run.timeline.events[-200:]
    ]
    if len(run.log.upto()) > len(run.results):
        series.insert(0, Series(*curve(run.log.upto(), plot, points), look.style("border")))
        marks.append(
            Mark(x[-1] if len(x) else 0, y[-1] if len(y) else 0, "◉", look.style("bold accent"))
        )
    corner = foot = None
    if plot.cumulative:
        even = run.break_even_episode
        marks += even_mark(run, look, "warn")
        corner = [signed(run.total_reward, amount(run.total_reward, True))]
        names = (f"{EVEN} break-even {even or 0:,}  ", f"{EVEN}even {even or 0:,} ", "")
        choices = ([(name * bool(even), "warn"), *corner] for name in names)
        corner = first_that_fits(panel.box.width - len(plot.title) - 6, *choices)
    elif run.episodes:
        latest = run.learner.recent[-1]["reward" if plot.column == "total" else "steps"]
        corner = [dim(f"last {amount(latest)}")]
    if run.timeline.events:
        event = next(
            (e for e in reversed(run.timeline.events) if e.step <= run.steps),
            run.timeline.events[0],
        )
        foot = line(bold("▴", "warn"), dim(f" step {event.step:,}: {event}"))
    panel.plot(series, marks, plot.title, corner, foot)
