"""What a comparison can chart, and which of those sets its learners apart."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints, Records
from maze_tui.base.options import Option

# The first episodes, in which most happens, each have a point of their own.
EARLY_POINTS, LATER_POINTS, ERROR_POINTS = 100, 400, 100
SMOOTHING = 0.1


class Metric(NamedTuple):
    name: str
    title: str
    # What one figure for a whole run is called.
    overall: str


TOTAL = Metric("total", "Cumulative reward", "Total reward")
REWARD = Metric("reward", "Reward per episode", "Mean reward per episode")
STEPS = Metric("steps", "Steps per episode", "Mean steps per episode")
ERROR = Metric("error", "RMS error of V", "Mean RMS error of V")
METRICS = {metric.name: metric for metric in (TOTAL, REWARD, STEPS, ERROR)}
METRIC = Option("metric", "", "What to chart.", words=tuple(METRICS))


def marks_for(length: int, sparse: bool) -> Ints:
    """The episodes or steps at which curves are measured, from 0."""
    later = np.linspace(0, length, (ERROR_POINTS if sparse else LATER_POINTS) + 1).round()
    early = np.arange(min(length, EARLY_POINTS // 5 if sparse else EARLY_POINTS))
    return np.unique(np.concatenate([early, later]).astype(np.int64))


def curves_from(results: Records, marks: Ints, by_steps: bool) -> dict[Metric, Floats]:
    """At each mark the total so far, and means over the latest tenth of the run up to it."""
    episodes, totals, steps = (np.append(0, results[n]) for n in ("episode", "total", "end_step"))
    if len(episodes) < 2:
        nothing = np.zeros(len(marks))
        return {TOTAL: nothing, REWARD: nothing, STEPS: marks.astype(float)}
    clock = steps if by_steps else episodes
    reached = np.searchsorted(clock, marks, "right") - 1
    # A mean takes in one episode at least. Before any has ended, that is the first.
    last = np.maximum(1, reached)
    first = np.minimum(last - 1, np.searchsorted(clock, (1 - SMOOTHING) * marks))
    counts = episodes[last] - episodes[first]
    return {
        TOTAL: totals[reached].astype(float),
        REWARD: (totals[last] - totals[first]) / counts,
        STEPS: (steps[last] - steps[first]) / counts,
    }


def telling_metric(rewards: Sequence[Floats], can_break_even: bool, by_steps: bool) -> Metric:
    """From each learner's mean reward per episode."""
    if can_break_even or by_steps:
        return TOTAL
    # Where every episode earns the same, only their length can differ.
    return STEPS if np.ptp(rewards) <= 0.05 * np.abs(rewards).max() else REWARD
