"""One cell's Q-values over time, and the updates that made them."""

from collections.abc import Iterable

import numpy as np
from textual.widget import Widget

from maze_tui.base.chart import Series
from maze_tui.base.text import counted, number
from maze_tui.history.why import Update, ValueHistory
from maze_tui.maze.grid import ACTIONS, N_ACTIONS
from maze_tui.session.frame import RunFrame
from maze_tui.ui.dialogs.choose import HEADING, Choose, ListEntry
from maze_tui.ui.lines import bold
from maze_tui.ui.widgets.chart_panel import ChartPanel
from maze_tui.ui.widgets.panel import RULE
from maze_tui.views.glyphs import ARROWS, PLANNED

INKS = ("accent", "good", "bad", "violet")
LISTED = 6


class Why(Choose):
    def __init__(self, history: ValueHistory, run: RunFrame) -> None:
        choices: list[ListEntry] = [("Nothing has changed these values yet.", HEADING)]
        if history.updates:
            width = len(f"{history.steps[-1]:,}")
            choices = [
                ("Moved them most", HEADING),
                *(_choice(each, width, run) for each in history.largest[:LISTED]),
            ]
            choices += [
                ("Moved them last", HEADING),
                *(_choice(each, width, run) for each in history.latest),
            ]
        heading = f"Why {history.cell}? {counted(history.updates, 'update')}"
        heading += "" if run.has_q else " of its chances"
        super().__init__(heading, choices, int(history.updates > 0), classes="large why")
        self._keys = "enter jumps to the step · esc closes"
        self.history, self.chart = history, ChartPanel(border=RULE, padding=0)
        self.chart.on_new_size = self._plot

    def body(self) -> Iterable[Widget]:
        yield self.chart
        yield from super().body()

    def _plot(self) -> None:
        history, palette = self.history, self.app.palette
        steps, q = history.steps, history.q
        if (group := len(steps) // (4 * self.chart.inner.width + 1)) > 1:
            # Drawn in full, the noise of one action would hide the other three.
            firsts = np.arange(0, len(steps), group)
            means = np.add.reduceat(q, firsts) / np.diff(firsts, append=len(steps))[:, None]
            steps, q = np.append(steps[firsts], steps[-1]), np.vstack([means, q[-1]])
        series = [
            Series(
                steps, q[:, a], palette.style(INKS[a]), glyph="" if palette.colours else ARROWS[a]
            )
            for a in range(N_ACTIONS)
        ]
        legend = [
            bold(f"{ARROWS[a]} {name} {number(history.q[-1, a])}  ", INKS[a])
            for a, name in enumerate(ACTIONS)
        ]
        self.chart.show(self.chart.plotted(series, axis="step"), legend)

    def on_chart_panel_picked(self, event: ChartPanel.Picked) -> None:
        self.action_answer(round(event.x))


def _choice(update: Update, width: int, run: RunFrame) -> ListEntry:
    cell, action = update.source
    source = f"{cell} {ARROWS[ACTIONS.index(action)]}"
    if not run.settings.kind.has_agent:
        how = "by a backup"
    elif update.planned:
        how = f"{PLANNED} planned"
    elif not run.settings.kind.is_live:
        how = "after that move" if update.direct else f"after the move {source}"
    elif update.direct:
        how = "lived" if "plan" in run.settings.method.hooks else "direct"
    else:
        how = f"by trace from {source}" if run.has_traces else f"once {source} was taken"
    change = f"{number(update.after - update.before, True):>8}, to {number(update.after):>7}"
    return f"step {update.step:>{width},} {update.action:<5} by {change}  {how}", update.step
