"""How a run has done, episode by episode, as a few hundred points however long it is."""

from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints, Records
from maze_tui.history.run import Run

POINTS = 240
# A figure per episode is a mean over this share of the episodes so far.
SMOOTHED_SHARE = 0.12


class Plot(NamedTuple):
    title: str
    short_title: str
    # The running total that is drawn, or whose rise in each episode is.
    column: str
    cumulative: bool = False


TOTAL = Plot("Cumulative reward", "Total reward", "total", cumulative=True)
REWARD = Plot("Reward per episode", "Per episode", "total")
STEPS = Plot("Steps per episode", "Steps each", "end_step")
PLOTS = (TOTAL, REWARD, STEPS)
# For dynamic programming, whose episodes are sweeps and earn nothing.
CHANGE = Plot("Largest change in each sweep", "Largest change", "reward")


class Curves(NamedTuple):
    """Rows of the episode log."""

    rows: Records
    # The step and the total of the episode under way, if there is one.
    under_way: tuple[int, float] | None = None
    # The total after each of the first steps, from step 0.
    early_totals: Floats = np.zeros(1)
    # How much of the episode under way is done. That is known only in a run that was rewound.
    share_done: float = 1.0

    @classmethod
    def of(cls, run: Run, last_episode: int | None = None) -> Curves:
        if last_episode is not None and last_episode <= run.episodes:
            return cls(_sampled(run.log.upto(last_episode)))
        under_way = (run.steps, run.total_reward) if run.position.episode_steps else None
        coming = run.log.upto(run.episodes + 1)[-1:]
        is_known = under_way and coming["episode"].tolist() == [run.episodes + 1]
        share = run.position.episode_steps / int(coming["steps"][0]) if is_known else 1.0
        return cls(_sampled(run.episode_rows), under_way, share_done=share)

    @classmethod
    def with_future(cls, run: Run) -> Curves | None:
        """Of a run that has been rewound, as far as it had got."""
        whole = run.log.upto()
        return cls(_sampled(whole)) if len(whole) > len(run.episode_rows) else None

    def line(self, plot: Plot) -> tuple[Ints, Floats]:
        x, y = (np.append(0, self.rows[name]) for name in ("episode", plot.column))
        if plot.cumulative:
            if self.under_way is None:
                return x, y.astype(float)
            return np.append(x, x[-1] + 1), np.append(y, self.under_way[1])
        if plot is CHANGE:
            return (x, np.append(y[1:], y[-1])) if len(self.rows) else (x[:0], np.zeros(0))
        later = np.arange(1, len(x))
        earlier = np.maximum(0, later - max(1, round(SMOOTHED_SHARE * len(later))))
        means = (y[later] - y[earlier]) / (x[later] - x[earlier])
        # Each value lies level over the stretch that leads up to its episode.
        return (x, np.append(means, means[-1])) if len(means) else (x[:0], means)

    def charted(self, plot: Plot) -> tuple[Ints | Floats, Floats]:
        return self.total_within_episodes() if plot.cumulative else self.line(plot)

    def total_within_episodes(self) -> tuple[Floats, Floats]:
        """An episode's steps share its width. Where they are not known, the line runs straight."""
        whole, totals = self.line(TOTAL)
        episodes = np.append(whole[:-1], whole[-1] - 1 + self.share_done)
        ends = np.append(0, self.rows["end_step"])
        ends = np.append(ends, self.under_way[0]) if self.under_way else ends
        early = self.early_totals[: ends[-1] + 1]
        early_x, is_later = np.interp(np.arange(len(early)), ends, episodes), ends >= len(early)
        known_x = np.append(early_x[-1], episodes[is_later])
        later_x = np.union1d(known_x, np.linspace(early_x[-1], episodes[-1], POINTS))
        later = np.interp(later_x, known_x, np.append(early[-1], totals[is_later]))
        return np.append(early_x[:-1], later_x), np.append(early[:-1], later)


def floor_for(y: Floats) -> float:
    """A foot for the axis at which a few dreadful early episodes do not flatten all the rest."""
    later = y[len(y) // 5 :]
    reach = max(float(later.max() - later.min()), abs(float(later[-1])))
    return max(float(y.min()), float(later.min()) - 2 * reach) if reach else float(y.min())


def _sampled(rows: Records) -> Records:
    stride = max(1, len(rows) // POINTS)
    picked = np.append(np.arange(stride - 1, len(rows) - stride, stride), -1)[: len(rows)]
    return rows.take(picked)
