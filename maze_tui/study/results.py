"""What a comparison found, and its statistics."""

import csv
import math
from dataclasses import dataclass, field, fields
from pathlib import Path
from statistics import NormalDist, fmean, median
from typing import TYPE_CHECKING, Any

import numpy as np

from maze_tui.base.arrays import Floats, Ints
from maze_tui.base.figures import PLOT, save_figure
from maze_tui.base.files import FileKind, atomic_write, begins_with
from maze_tui.base.notebook import ShownAsPicture
from maze_tui.base.text import inert, printable
from maze_tui.engine.settings import Settings
from maze_tui.maze.grid import Maze
from maze_tui.maze.horizon import Earnings
from maze_tui.study.plot import Curve, curves_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COMPARISON_TABLE = FileKind("the table of a comparison", begins_with("maze,algorithm,label,"))


@dataclass(frozen=True, slots=True)
class Trial:
    """One seed."""

    seed: int
    break_even_episode: int | None
    steps: int
    total_reward: float
    lowest_total: float
    final_return: float
    greedy_success: float
    arrival_chance: float | None
    expected_return: float | None
    wrong_arrows: float | None
    diverged: bool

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

    def margin(self) -> Floats:
        """Half the width of the mean's 95% interval."""
        degrees = max(1, self.count - 1)
        return student_t(degrees) * np.sqrt(self._squares / degrees / self.count)


@dataclass(frozen=True)
class Result:
    label: str
    settings: Settings
    trials: list[Trial] = field(repr=False)
    # The cumulative reward at the comparison's `marks`.
    curve: MeanCurve = field(repr=False, compare=False)
    # The most that any policy can earn within these settings' `max_steps`.
    best: Earnings | None = None
    can_break_even: bool = True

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
        means += " arrival_chance expected_return"
        return {
            "algorithm": self.settings.algorithm,
            "label": self.label,
            "settings": self.settings.options(),
            "break_even_episode": self.break_even_episode,
            "never_broke_even": sum(trial.break_even_episode is None for trial in self.trials),
            "diverged": sum(trial.diverged for trial in self.trials),
            **{figure: self.mean(figure) for figure in means.split()},
            "best_arrival_chance": self.best and self.best.arrival_chance,
            "best_return": self.best and self.best.expected_return,
        }

    def band(self) -> tuple[Floats, Floats, Floats]:
        """The mean cumulative reward, and the low and high ends of its 95% interval."""
        mean, margin = self.curve.mean, self.curve.margin()
        return mean, mean - margin, mean + margin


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
    episodes: int
    marks: Ints = field(repr=False)
    results: list[Result]

    def to_csv(self, path: str | Path) -> None:
        """A row for every run."""
        with atomic_write(Path(path), COMPARISON_TABLE) as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(["maze", "algorithm", "label", *self.results[0].trials[0].figures()])
            for result in self.results:
                names = inert(self.maze.name), result.settings.algorithm, inert(result.label)
                writer.writerows([*names, *trial.figures().values()] for trial in result.trials)

    def figure(self) -> "Figure":
        curves = []
        for result in self.results:
            label, even = printable(result.label), None
            if result.can_break_even:
                even = result.break_even_episode
                label += f": break-even {f'{even:,.0f}' if even else 'never'}"
            curves.append(Curve(label, self.marks, *result.band(), even))
        title = f"{printable(self.maze.name)}: mean of {self.seeds} seeds, with 95% bands"
        return curves_figure(title, curves)

    def plot(self, path: str | Path) -> None:
        """The curves as PNG, SVG or PDF."""
        save_figure(self.figure(), Path(path), PLOT)
