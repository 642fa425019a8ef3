"""What a comparison found, and its statistics."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from statistics import NormalDist, fmean, median
from typing import TYPE_CHECKING, Any

import numpy as np

from maze_tui.base.arrays import Floats, Ints
from maze_tui.base.errors import InputError
from maze_tui.base.figures import PLOT, save_figure
from maze_tui.base.files import FileKind, begins_with, writing_table
from maze_tui.base.notebook import ShownAsPicture
from maze_tui.base.text import counted, inert, printable
from maze_tui.engine.settings import Settings
from maze_tui.maze.grid import Maze
from maze_tui.maze.horizon import Earnings
from maze_tui.maze.rules import spell_rule
from maze_tui.study.metrics import ERROR, METRIC, METRICS, REWARD, STEPS, TOTAL, Metric
from maze_tui.study.plot import ChartData, Curve, figure_of_chart

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COMPARISON_TABLE = FileKind(
    "the table of a comparison", begins_with("maze,algorithm,label,seed,break_even")
)


@dataclass(frozen=True, slots=True)
class Trial:
    """One seed."""

    seed: int
    break_even_episode: int | None
    steps: int
    total_reward: float
    lowest_total: float
    final_return: float
    greedy_success: float | None
    arrival_chance: float | None
    expected_return: float | None
    wrong_arrows: float | None
    diverged: bool
    episodes: int
    # Measured only when the error is what is charted.
    final_error: float | None

    def figures(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}


class MeanCurve:
    """The mean and spread of curves that are not kept, by Welford's method."""

    def __init__(self, points: int) -> None:
        self.count, self.mean, self._squares = 0, np.zeros(points), np.zeros(points)

    def add(self, curve: Floats) -> None:
        self.count += 1
        gap = curve - self.mean
        self.mean += gap / self.count
        self._squares += gap * (curve - self.mean)

    def band(self) -> tuple[Floats, Floats, Floats]:
        """The mean, and the low and high ends of its 95% interval."""
        degrees = max(1, self.count - 1)
        margin = student_t(degrees) * np.sqrt(self._squares / degrees / self.count)
        return self.mean, self.mean - margin, self.mean + margin


@dataclass(frozen=True)
class Result:
    label: str
    settings: Settings
    # The most that any policy can earn within these settings' `max_steps`.
    best: Earnings | None
    can_break_even: bool
    swept: Mapping[str, object]
    trials: list[Trial] = field(default_factory=list, repr=False)
    # Each metric at the comparison's `marks`.
    curves: dict[Metric, MeanCurve] = field(default_factory=dict, repr=False, compare=False)
    # And each as one figure for a run.
    overall: dict[Metric, MeanCurve] = field(default_factory=dict, repr=False, compare=False)

    def add(self, trial: Trial, curves: Mapping[Metric, Floats], marks: Ints) -> None:
        self.trials.append(trial)
        episodes = max(1, trial.episodes)
        figures = {TOTAL: trial.total_reward, REWARD: trial.total_reward / episodes}
        figures[STEPS] = trial.steps / episodes
        if ERROR in curves:
            figures[ERROR] = float(np.average(curves[ERROR][1:], weights=np.diff(marks)))
        for metric, curve in curves.items():
            self.curves.setdefault(metric, MeanCurve(len(curve))).add(curve)
            self.overall.setdefault(metric, MeanCurve(1)).add(np.array([figures[metric]]))

    @property
    def break_even_episode(self) -> float | None:
        """The median, with runs that never broke even counted as later than all the others."""
        middle = median(trial.break_even_episode or math.inf for trial in self.trials)
        return middle if math.isfinite(middle) else None

    def mean(self, figure: str) -> float | None:
        values = [getattr(trial, figure) for trial in self.trials]
        return None if None in values else fmean(values)

    def summary(self) -> dict[str, Any]:
        means = "steps total_reward lowest_total final_return greedy_success wrong_arrows"
        means += " arrival_chance expected_return episodes final_error"
        return {
            "algorithm": self.settings.algorithm,
            "label": self.label,
            "settings": self.settings.options(),
            "swept": dict(self.swept),
            **{
                f"mean_{metric.name}": float(each.mean[0])
                for metric, each in self.overall.items()
                if metric is not TOTAL
            },
            "break_even_episode": self.break_even_episode,
            "never_broke_even": sum(trial.break_even_episode is None for trial in self.trials),
            "diverged": sum(trial.diverged for trial in self.trials),
            **{figure: self.mean(figure) for figure in means.split()},
            "best_arrival_chance": self.best and self.best.arrival_chance,
            "best_return": self.best and self.best.expected_return,
        }

    def band(self, metric: str = TOTAL.name) -> tuple[Floats, Floats, Floats]:
        """The metric's mean at each mark, and the low and high ends of its 95% interval."""
        if (chosen := METRICS[METRIC.parse(metric)]) not in self.curves:
            raise InputError('the error is measured only in a comparison with metric="error"')
        return self.curves[chosen].band()


def student_t(degrees: int) -> float:
    """The 97.5% point of Student's t, to 0.1%: tabled, then by the Cornish-Fisher expansion."""
    if degrees <= 6:
        return (12.706, 4.303, 3.182, 2.776, 2.571, 2.447)[degrees - 1]
    z = NormalDist().inv_cdf(0.975)
    terms = [z, (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96]
    terms.append((3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384)
    return sum(term / degrees**power for power, term in enumerate(terms))


@dataclass(frozen=True, eq=False)
class Comparison(ShownAsPicture):
    maze: Maze
    seeds: int
    # One of these two is the length of each run, and the unit of `marks`.
    episodes: int | None
    steps: int | None
    metric: Metric
    marks: Ints = field(repr=False)
    results: list[Result]

    def to_csv(self, path: str | Path) -> None:
        """A row for every run."""
        first = self.results[0]
        with writing_table(Path(path), COMPARISON_TABLE) as writer:
            figures = list(first.trials[0].figures())
            writer.writerow(
                ["maze", "algorithm", "label", *figures, *swept_columns(first, figures)]
            )
            for result in self.results:
                names, swept = names_of(self.maze, result), swept_cells(result)
                writer.writerows([*names, *t.figures().values(), *swept] for t in result.trials)

    def chart(self) -> ChartData:
        """The metric over time or, where a sweep gives several lines, against the swept setting."""
        name, across = printable(self.maze.name), self._setting_across()
        title = f"{name}: mean of {counted(self.seeds, 'seed')}, with 95% bands"
        if across:
            unit = "step" if self.steps else "episode"
            title += f", over {counted(self.steps or self.episodes or 0, unit)}"
            return ChartData(title, across, self.metric.overall, self._lines_across(across), False)
        shown = self._telling_marks()
        lines = []
        for result in self.results:
            even = result.break_even_episode if self._marks_break_even(result) else None
            mean, low, high = (each[shown] for each in result.band(self.metric.name))
            lines.append(Curve(printable(result.label), self.marks[shown], mean, low, high, even))
        return ChartData(
            title,
            "Step"
            if self.steps
            else min(each.settings.kind.episode for each in self.results).title(),
            self.metric.title,
            lines,
            self.metric is TOTAL,
        )

    def _marks_break_even(self, result: Result) -> bool:
        return result.can_break_even and self.metric is TOTAL and not self.steps

    def _telling_marks(self) -> slice:
        """A long stretch in which every line lies level would squeeze out where they differ."""
        if self.metric is TOTAL:
            return slice(None)
        first = 0 if self.metric is ERROR else 1
        means = np.array([result.curves[self.metric].mean[first:] for result in self.results])
        ends = means[:, -max(1, means.shape[1] // 10) :].mean()
        visible = np.clip(0.2 * abs(ends), 0.002 * np.ptp(means), 0.02 * np.ptp(means))
        moving = np.flatnonzero((np.abs(means - ends) > visible).any(axis=0))
        last = 3 * self.marks[first + moving[-1]] if moving.size else self.marks[-1]
        return slice(first, int(np.searchsorted(self.marks, max(10, last), "right")))

    def _setting_across(self) -> str | None:
        """A swept setting of numbers, if the learners differ in one other way too.

        Of two such settings it is the one with more values.
        """
        swept = self.results[0].swept
        values = {name: {result.swept[name] for result in self.results} - {None} for name in swept}
        numeric = [n for n, each in values.items() if all(type(v) in (int, float) for v in each)]
        if len(swept) > 2 or not numeric:
            return None
        across = max(reversed(numeric), key=lambda name: len(values[name]))
        has_lines = len({_label_without(across, result) for result in self.results}) > 1
        return across if len(values[across]) > 1 and has_lines else None

    def _lines_across(self, across: str) -> list[Curve]:
        """A learner that lacks the setting is a level line."""
        values = [each.swept[across] for each in self.results]
        places = sorted({float(str(value)) for value in values if value is not None})
        lines: dict[str, list[list[float]]] = {}
        for result, value in zip(self.results, values, strict=True):
            figures = [float(each[0]) for each in result.overall[self.metric].band()]
            points = [[x, *figures] for x in (places if value is None else [float(str(value))])]
            lines.setdefault(printable(_label_without(across, result)), []).extend(points)
        return [Curve(label, *np.array(sorted(points)).T) for label, points in lines.items()]

    def plot(self, path: str | Path | None = None) -> Figure:
        """The chart as a matplotlib figure, which is also written to any PNG, SVG or PDF named."""
        figure = figure_of_chart(self.chart())
        if path is not None:
            save_figure(figure, Path(path), PLOT)
        return figure


def _label_without(setting: str, result: Result) -> str:
    return result.label.replace(f" {setting}={spell_rule(result.swept[setting])}", "")


def names_of(maze: Maze, result: Result) -> tuple[str, str, str]:
    return inert(maze.name), inert(result.settings.algorithm), inert(result.label)


def swept_columns(result: Result, taken: Sequence[str]) -> list[str]:
    return [f"swept_{name}" if name in taken else name for name in result.swept]


def swept_cells(result: Result) -> list[object]:
    return [
        v if isinstance(v, int | float | None) else inert(spell_rule(v))
        for v in result.swept.values()
    ]
