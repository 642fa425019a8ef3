"""Charts of how one run has done, or two, episode by episode."""

from collections.abc import Sequence
from typing import NamedTuple

from maze_tui.base.chart import Mark, ReferenceLine, Series
from maze_tui.base.text import amount, brief
from maze_tui.session.frame import RunFrame
from maze_tui.study.performance import figure
from maze_tui.ui.lines import Line, bold, dim, line, signed, width_of
from maze_tui.ui.widgets.chart_panel import ChartPanel
from maze_tui.ui.widgets.panel import BOX
from maze_tui.views.curves import CHANGE, REWARD, STEPS, TOTAL, Plot, floor_for
from maze_tui.views.glyphs import AGENT, BREAK_EVEN, BY_HAND

MOST_EVENTS_MARKED = 200


def plot_for(measure: str) -> Plot:
    """The one that best shows what a level is judged on."""
    if measure in ("steps", "final_steps", "timeouts"):
        return STEPS
    return TOTAL if measure == "break_even" else REWARD


class Pen(NamedTuple):
    """How one run's line is drawn. The glyph tells it apart where there is no colour."""

    ink: str
    glyph: str = ""
    label: str = ""


class RewardChart(ChartPanel):
    def draw(
        self,
        plot: Plot,
        runs: Sequence[RunFrame],
        pens: Sequence[Pen] = (Pen("accent"),),
        marks_break_even: bool = True,
    ) -> None:
        charted = [(r.position, r.curves.rows.tobytes(), r.best_return, r.events) for r in runs]
        early = [len(run.curves.early_totals) for run in runs]
        if self.is_showing(plot, pens, charted, early, runs[0].furthest_step, marks_break_even):
            return
        style, series, marks = self.palette.style, [], []
        for run, pen in zip(runs, pens, strict=True):
            x, y = run.curves.charted(plot)
            if run.future and len(runs) == 1:
                series.append(Series(*run.future.charted(plot), style("border"), is_counted=True))
                marks += [Mark(x[-1], y[-1], AGENT, style("bold accent"))] if len(x) else []
            series.append(
                Series(
                    x,
                    y,
                    style(pen.ink),
                    None,
                    "" if self.palette.colours else pen.glyph,
                    takes_turns=len(runs) > 1,
                    is_counted=True,
                )
            )
            if plot.cumulative and marks_break_even and (even := run.break_even_episode):
                ink = style(f"bold {pen.ink if pen.label else 'warn'}")
                marks.append(
                    Mark(
                        even,
                        0,
                        f"{BREAK_EVEN} {even:,}"
                        if pen.label and self.inner.height > 8
                        else BREAK_EVEN,
                        ink,
                    )
                )
            for event in run.events[-MOST_EVENTS_MARKED:]:
                marks.append(Mark(event.episodes, None, BY_HAND, style("bold warn")))
        drawn = [each.y for each in series if len(each.y)]
        floor = min(map(floor_for, drawn)) if drawn and plot is REWARD else None
        bests = {run.best_return for run in runs if plot is REWARD and run.best_return is not None}
        levels = [ReferenceLine(best, "best ", style("good")) for best in bests]
        floor = floor if floor is None else min([floor, *bests])

        title = self.fitting([bold(plot.title)], [bold(plot.short_title)], width=self.box.width - 4)
        figures = self._figures(plot, runs, pens, marks_break_even)
        corner = self.fitting(*figures, [], width=self.border_room - width_of(title))
        foot = self.fitting(*_latest_event(runs[0]), [], width=self.box.width - 4)
        axis: Line | str = "sweep" if plot is CHANGE else "episode"
        if not corner:
            beneath = self.fitting(*figures, self._rounded_totals(plot, runs, pens), [])
            if plot.cumulative and len(runs) == 1:  # A bare number would pass for a tick.
                beneath = self.fitting(line(dim("total "), *beneath), beneath)
            if self.border == BOX and not foot:
                foot = beneath
            else:
                axis = beneath
        self.show(self.plotted(series, marks, axis, levels, floor), title, corner, foot)

    def _key(self, pen: Pen) -> str:
        return "━" if self.palette.colours else f"{pen.glyph}:"

    def _rounded_totals(self, plot: Plot, runs: Sequence[RunFrame], pens: Sequence[Pen]) -> Line:
        """For a race whose exact totals fit nowhere."""
        if len(runs) == 1 or not plot.cumulative:
            return []
        return [
            bold(f" {self._key(pen)} {brief(run.curves.line(plot)[1][-1])}", pen.ink)
            for run, pen in zip(runs, pens, strict=True)
        ]

    def _figures(
        self, plot: Plot, runs: Sequence[RunFrame], pens: Sequence[Pen], with_break_even: bool
    ) -> list[Line]:
        """Where the lines have got to, in longer words and in shorter."""
        ends = [_last_value(run, plot, len(runs) == 1) for run in runs]
        if len(runs) > 1:
            entries = [(self._key(pen), pen, end) for pen, end in zip(pens, ends, strict=True)]
            named = [bold(f" {key} {pen.label} {end[0]}", pen.ink) for key, pen, end in entries]
            return [named, [bold(f" {key} {end[0]}", pen.ink) for key, pen, end in entries]]
        if plot.cumulative:
            even, total = runs[0].break_even_episode, ends[0]
            if even and with_break_even:
                return [[(f"{BREAK_EVEN} break-even {even:,}  ", "warn"), total], [total]]
            return [[total]]
        best = runs[0].best_return
        lately = line(dim("last " if plot is CHANGE else "lately "), ends[0])
        if plot is not REWARD or best is None:
            return [lately if len(runs[0].curves.rows) else [dim("none yet")]]
        at_best = line(dim("best "), (figure(best), "good"))
        if not len(runs[0].curves.rows):
            return [at_best]
        return [line(*lately, dim(", "), *at_best), line(ends[0], dim(", "), *at_best), lately]


def _last_value(run: RunFrame, plot: Plot, whole_run: bool) -> tuple[str, str]:
    y = run.curves.line(plot)[1]
    if plot.cumulative:
        total = run.total_reward if whole_run else float(y[-1])
        return signed(total, amount(round(total, 3), True))
    return (figure(float(y[-1])), "bold text") if len(y) else dim("none")


def _latest_event(run: RunFrame) -> list[Line]:
    """In longer words and in shorter."""
    past = [event for event in run.events if event.step <= run.position.steps]
    for event in past[-1:] or run.events[:1]:
        wordings = f" step {event.step:,}: {event}", f" {event}", f" step {event.step:,}"
        return [line(bold(BY_HAND, "warn"), dim(each)) for each in wordings]
    return []
