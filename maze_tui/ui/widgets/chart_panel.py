"""A chart in a panel."""

from collections.abc import Sequence

from textual import events
from textual.message import Message
from textual.strip import Strip

from maze_tui.base.chart import Chart, Mark, ReferenceLine, Series, draw_chart
from maze_tui.ui.lines import Line
from maze_tui.ui.widgets.panel import Panel


class ChartPanel(Panel):
    class Picked(Message):
        def __init__(self, x: float) -> None:
            super().__init__()
            self.x = x

    chart = Chart([])

    def plotted(
        self,
        series: Sequence[Series],
        marks: Sequence[Mark] = (),
        axis: Line | str = "episode",
        levels: Sequence[ReferenceLine] = (),
        floor: float | None = None,
    ) -> list[Line | Strip]:
        """`axis` is the unit of the x axis, or a line to stand in its place."""
        (width, height), style = self.inner.size, self.palette.style("dim")
        if isinstance(axis, str):
            self.chart = draw_chart(series, marks, width, height, style, axis, levels, floor)
        else:
            self.chart = draw_chart(series, marks, width, height - 1, style, None, levels, floor)
        lines: list[Line | Strip] = [Strip(each, width) for each in self.chart.lines]
        return lines if isinstance(axis, str) else [*lines, axis]

    def on_click(self, event: events.Click) -> None:
        if self.chart.lines and event.y >= self.inner.y:
            self.post_message(self.Picked(self.chart.x_at(event.x - self.inner.x)))
