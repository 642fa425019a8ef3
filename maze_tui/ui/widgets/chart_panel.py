"""A chart in a panel."""

from collections.abc import Sequence

from textual import events
from textual.message import Message
from textual.strip import Strip

from maze_tui.base.chart import Chart, Mark, Series, draw_chart
from maze_tui.ui.lines import Line
from maze_tui.ui.widgets.panel import Panel


class ChartPanel(Panel):
    class Picked(Message):
        def __init__(self, x: float) -> None:
            super().__init__()
            self.x = x

    chart = Chart([])

    def plot(
        self,
        series: Sequence[Series],
        marks: Sequence[Mark],
        title: Line | str,
        corner: Line | None = None,
        foot: Line | None = None,
        unit: str = "episode",
    ) -> None:
        if self.display:
            self.chart = draw_chart(series, marks, *self.inner.size, self.look.style("dim"), unit)
            self.show(
                [Strip(each, self.inner.width) for each in self.chart.lines], title, corner, foot
            )

    def on_click(self, event: events.Click) -> None:
        if self.chart.lines and event.y >= self.inner.y:
            self.post_message(self.Picked(self.chart.x_at(event.x - self.inner.x)))
