"""Advice for a run that has stalled. A change is advised only once it has been seen to work."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from maze_tui.base.errors import InputError
from maze_tui.base.jobs import Job, part_of
from maze_tui.engine.settings import FIXED_AT_START
from maze_tui.history.replay import FOREVER
from maze_tui.history.run import Run
from maze_tui.study.performance import Performance, evaluating, percent
from maze_tui.study.stalls import (
    WITHOUT_HEURISTIC,
    Change,
    diagnosing,
    general_remedies,
    has_failed,
)

# A cure brings the chance of arriving to this share of the best, or the return to the best.
CURED = 0.95
FEWEST_EPISODES = 1000
LONGER = 10
# About a tenth of a second for one try, and a second or two for all. In steps, as is `Length`.
MOST_STEPS_IN_A_TRY = 4_000_000
MOST_STEPS = 50_000_000
# Setting up and judging a try costs about this many steps for each cell.
STEPS_FOR_A_CELL = 100
# In a larger maze, no try of a bearable length could show a cure.
MOST_CELLS_TRIED = 2**17


class Length(NamedTuple):
    """Training goes on until either is reached."""

    steps: int
    episodes: int


class Advice(NamedTuple):
    cause: str
    why: str
    # The options to change, which may be none if more training is enough. None if nothing helped.
    # `heuristic`, as None, stands for going without the user's own.
    change: Change | None
    # The episodes in the try, whether that was more than were asked for, and the chance it reached.
    episodes: int = 0
    longer: bool = False
    arrival_chance: float = 0.0

    def line(self, as_flags: bool = True) -> str:
        if self.change is None:
            return f"Stuck: {self.why}. No cure was found in the time allowed."
        outcome = f"it arrives in {percent(self.arrival_chance, 0)} of episodes"
        parts = [_spelled(name, value, as_flags) for name, value in self.change.items()]
        if self.longer:
            parts.append(
                f"--episodes {self.episodes}" if as_flags else f"{self.episodes:,} more episodes"
            )
        return f"Stuck: {self.why}. With {(' ' if as_flags else ', ').join(parts)}, {outcome}."


def _spelled(name: str, value: object, as_flag: bool) -> str:
    words = f"--{name.replace('_', '-')}" if as_flag else name.replace("_", " ")
    return (
        f"no {words}" if name == WITHOUT_HEURISTIC else f"{words} {str(value).removesuffix('.0')}"
    )


def advising(
    run: Run, performance: Performance, length: Length | None = None, afresh: bool = True
) -> Job[Advice | None]:
    """Tries are trained for `length`, from the first step or else from where the run stands."""
    if run.settings.method.observed or not run.settings.method.hooks:
        return None  # Changes cannot be tried on it.
    if not has_failed(run.learner, performance):
        return None
    stall = yield from diagnosing(run.learner, performance)
    if run.maze.cells.size > MOST_CELLS_TRIED:
        return Advice(stall.cause, stall.why, None)
    length = length or Length(FOREVER, max(FEWEST_EPISODES, run.episodes))
    longer = Length(FOREVER, max(FEWEST_EPISODES, LONGER * min(run.episodes, length.episodes)))
    # No other change counts while episodes are too short, as the best chance itself is then low.
    needed = stall.remedies[0] if stall.cause == "short" else {}
    remedies = [each | needed for each in (*stall.remedies, *general_remedies(run.learner))]
    changes = list(_new_changes(run, remedies))
    tries = [(change, length) for change in changes]
    # More of the same is the least to ask, unless something is known to be wrong.
    tries.insert(len(stall.remedies), (needed, longer))
    if run.episodes < FEWEST_EPISODES:
        tries += [(change, longer) for change in changes[-3:]]

    setting_up = STEPS_FOR_A_CELL * run.maze.cells.size
    spent = 0
    for index, (change, its_length) in enumerate(tries):
        # Short of time, go straight to the last resorts.
        if spent > MOST_STEPS and (index < len(changes) - 2 or spent > 2 * MOST_STEPS):
            continue
        with suppress(InputError):  # The values may run away, or the user's code fail.
            trial = changed_run(run if afresh else run.without_past(), change, afresh)
            before = trial.position
            steps = before.steps + min(its_length.steps, MOST_STEPS_IN_A_TRY)
            spent += setting_up
            training = trial.navigator.forward(steps, before.episodes + its_length.episodes)
            yield from part_of(training, index, len(tries))
            spent += trial.steps - before.steps
            trial.check_bounded()
            if trial.position.goals == before.goals:
                continue
            found = yield from part_of(evaluating(trial.learner), index, len(tries))
            spent += MOST_STEPS // 4 if found.arrival_chance is None else 0
            if found.arrives(CURED) or (found.arrives(0.5) and found.earns_the_best(run.maze)):
                chance, episodes = found.arrival_chance or 0, trial.episodes - before.episodes
                is_longer = its_length is longer
                return Advice(stall.cause, stall.why, change, episodes, is_longer, chance)
    return Advice(stall.cause, stall.why, None)


def _new_changes(run: Run, changes: list[Change]) -> Iterator[Change]:
    """Each once, and without the options that it would leave as they are."""
    now, seen = run.settings_now.options(), []
    for change in changes:
        real = {k: v for k, v in change.items() if k == WITHOUT_HEURISTIC or now[k] != v}
        if real and real not in seen:
            seen.append(real)
            yield real


def needs_restart(change: Change) -> bool:
    return bool(change.keys() & {*FIXED_AT_START, WITHOUT_HEURISTIC})


def changed_run(run: Run, change: Change, afresh: bool) -> Run:
    """The run itself with the change, or a new one."""
    options = {k: v for k, v in change.items() if k != WITHOUT_HEURISTIC}
    if afresh or needs_restart(change):
        heuristic = None if WITHOUT_HEURISTIC in change else run.heuristic
        return Run(run.maze_for_restart, run.settings.changed(options), heuristic)
    run.change(**options)
    return run
