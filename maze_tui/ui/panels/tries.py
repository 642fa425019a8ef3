"""The settings of a Tune level, and the chart on which every try stays."""

import math
import re

import numpy as np
from textual.strip import Strip

from maze_tui.base.chart import Mark, ReferenceLine, Series, draw_chart
from maze_tui.engine.algorithm import built_in
from maze_tui.engine.settings import spelled
from maze_tui.game.measures import MEASURES
from maze_tui.game.tuning import SettingValues, Tuning
from maze_tui.ui.lines import Line, bold, dim, line, shorten
from maze_tui.ui.panels.stars import mark_lines, stars_span, verdict_on
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views.glyphs import ARROWS, STAR

INKS = ("accent", "violet", "good", "bad")
POINTS_IN_A_LINE = 200


def named(setting: str, value: object) -> str:
    return built_in(str(value)).title if setting == "algorithm" else spelled(value)


def show_settings(
    panel: Panel, tuning: Tuning, choice: SettingValues, chosen_row: int, is_replaying: bool
) -> None:
    stage, options = tuning.stage, tuning.options_of(choice)
    settings, lines = stage.settings.changed(options), []
    for row, (name, value) in enumerate(options.items()):
        ink = "bold paper on accent" if row == chosen_row else "text"
        unused = dim("" if settings.uses(name) else " unused")
        label = f"{settings.option(name).label:<{12 if len(options) == 1 else 14}}"
        lines.append(line(label, (f"◂ {named(name, value)} ▸", ink), unused))
    result = [dim("Watch how it does.")] if is_replaying else _result(tuning, choice)
    lines += [*mark_lines(stage, "try"), *panel.wrapped(result)]
    panel.show(lines, "Settings", [dim(f"tries: {len(tuning.tries)}")])


def _result(tuning: Tuning, choice: SettingValues) -> Line:
    if choice not in tuning.figures:
        return line(dim("Not tried yet. "), bold("enter", "accent"), dim(" tries it."))
    score = tuning.score_of(choice)
    if math.isnan(score.figure):
        return [bold("The values ran away. Try something gentler.", "bad")]
    figure = bold(MEASURES[tuning.stage.measure].spell(score.figure))
    if choice == tuning.baseline:
        return line(dim("The baseline: "), figure, dim(". Change a setting with ◂ and ▸."))
    verdict = verdict_on(tuning.stage, score.figure, len(score.solution["tries"]), "try")
    return line(figure, " ", stars_span(score.stars), " ", *verdict)


class TriesChart(Panel):
    """The setting with the most values runs along it. The others give a line each."""

    def draw(self, tuning: Tuning, choice: SettingValues) -> None:
        stage = tuning.stage
        if self.is_showing(choice, list(tuning.figures), list(tuning.swept)) or not stage.choices:
            return
        title = MEASURES[stage.measure].label.capitalize()
        axis = tuning.axis
        values = list(stage.choices.values())[axis]
        if any(isinstance(each, str) for each in values):
            self.show(self._bars(tuning, choice), title)
            return
        groups: dict[SettingValues, list[SettingValues]] = {}
        for tried in sorted(tuning.known, key=lambda each: each != tuning.baseline):
            groups.setdefault(tried[:axis] + tried[axis + 1 :], []).append(tried)
        inks = {others: INKS[number % len(INKS)] for number, others in enumerate(groups)}
        names = [name for index, name in enumerate(stage.choices) if index != axis]
        legend = [
            bold(f"━ {' '.join(map(self._labelled, names, others, strict=True))} ", ink)
            for others, ink in inks.items()
            if others
        ]
        curves = [(inks[others], each) for others, each in groups.items()]
        self.show(self._curves(tuning, axis, curves, choice), title, foot=legend)

    def _labelled(self, name: str, value: object) -> str:
        return named(name, value) if isinstance(value, str) else f"{name} {spelled(value)}"

    def _curves(
        self,
        tuning: Tuning,
        axis: int,
        groups: list[tuple[str, list[SettingValues]]],
        choice: SettingValues,
    ) -> list[Line | Strip]:
        stage, style, (width, height) = tuning.stage, self.palette.style, self.inner.size
        values = list(stage.choices.values())[axis]
        scale = 100 if MEASURES[stage.measure].share else 1
        goal = stage.stars[-1] if stage.aim is None else stage.aim
        low, high = _shown_range(tuning, goal)
        # This one draws nothing, and only spans the values.
        series = [Series(np.array([0.0, len(values) - 1]), np.full(2, np.nan), style("dim"))]
        marks, levels = [], [ReferenceLine(scale * goal, f"{STAR * 3} ", style("warn"))]
        for ink, tries in groups:
            tries = sorted(tries, key=lambda each: values.index(each[axis]))
            x = [values.index(each[axis]) for each in tries]
            y = scale * np.nan_to_num([tuning.known[each] for each in tries], nan=low)
            y, between = (
                y.clip(scale * low, scale * high),
                np.linspace(x[0], x[-1], POINTS_IN_A_LINE),
            )
            series.append(Series(between, np.interp(between, x, y), style(ink)))
            for each, across, up in zip(tries, x, y, strict=True):
                if each not in tuning.figures:
                    continue
                is_baseline = each == tuning.baseline
                levels += [ReferenceLine(up, "", style("dim"))] if is_baseline else []
                label = "B" if is_baseline else str(tuning.tries.index(each) + 1)
                marks.append(Mark(across, up, label, style(f"bold paper on {ink}")))
        ends = scale * low, scale * high
        chart = draw_chart(series, marks, width, height - 2, style("dim"), None, levels, *ends)
        if not chart.x_axis:
            return []
        columns = [chart.left + chart.x_axis.cell(index) for index in range(len(values))]
        key = line(bold("B"), dim(" is the baseline, "), bold("1"), dim(" your first try"))
        labels = _axis_labels(values, columns, values.index(choice[axis]), width)
        return [*(Strip(each, width) for each in chart.lines), labels, key]

    def _bars(self, tuning: Tuning, choice: SettingValues) -> list[Line]:
        stage, lines = tuning.stage, []
        figures = (*tuning.known.values(), *stage.stars)
        longest = max(abs(each) for each in figures if math.isfinite(each))
        room = max(1, self.inner.width - 22)
        for tried, figure in tuning.known.items():
            label = shorten(" ".join(map(named, stage.choices, tried, strict=True)), 13).ljust(14)
            length = max(1, round(room * abs(figure) / longest)) if math.isfinite(figure) else room
            ink = "dim" if tried == tuning.baseline else "accent"
            spelled_figure = MEASURES[stage.measure].spell(figure)
            name = bold(label) if tried == choice else (label, "text")
            lines.append(line(name, ("━" * length, ink), f" {spelled_figure}"))
        return lines[-self.inner.height :]


def _shown_range(tuning: Tuning, goal: float) -> tuple[float, float]:
    """A dreadful try is drawn at the edge, so that it does not flatten the rest."""
    stage, baseline = tuning.stage, tuning.figures.get(tuning.baseline, math.nan)
    marks = stage.stars if stage.aim is None else (goal - stage.stars[1], goal + stage.stars[1])
    known = [*marks, *([baseline] if math.isfinite(baseline) else [])]
    low, high = min(known), max(known)
    figures = np.nan_to_num([*known, *tuning.known.values()], nan=low)
    reach = high - low
    return max(figures.min(), low - reach), min(figures.max(), high + reach)


def _axis_labels(values: list[float], columns: list[int], chosen: int, width: int) -> Line:
    """As many as there is room for. The chosen value comes first, and then the two ends."""
    placed: dict[int, tuple[str, str]] = {}
    for index in dict.fromkeys([chosen, 0, len(values) - 1, *range(len(values))]):
        text = re.sub(r"^0\.", ".", spelled(values[index]))
        text = f"{ARROWS[0]}{text}" if index == chosen else text
        left = min(width - len(text), columns[index] - (0 if index == chosen else len(text) // 2))
        if all(left + len(text) < at or at + len(t) < left for at, (t, _) in placed.items()):
            placed[left] = bold(text, "accent") if index == chosen else dim(text)
    labels: Line = []
    for left in sorted(placed):
        labels += [dim(" " * (left - sum(len(text) for text, _ in labels))), placed[left]]
    return labels
