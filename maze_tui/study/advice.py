"""Advice for a run that has stalled. A change is advised only once it has been seen to work."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from maze_tui.base.errors import InputError
from maze_tui.base.jobs import Job, part_of, within
from maze_tui.history.replay import FOREVER
from maze_tui.history.run import Run
from maze_tui.study.performance import Performance, evaluating, figure, percent
from maze_tui.study.stalls import (
    WITHOUT_HEURISTIC,
    Change,
    Stall,
    diagnosing,
    general_remedies,
    has_failed,
    is_good,
    never_arrived,
)

# A cure brings the chance of arriving to this share of the best, or the return to the best.
CURED = 0.95
FEWEST_EPISODES = 1000
LONGER = 10
MOST_STEPS_IN_A_TRY = 4_000_000
# Of processor time, not counting the compiler's. After half of the whole, only last resorts remain.
SECONDS_FOR_A_TRY, SECONDS_FOR_ALL = 1.5, 6.0
LAST_RESORTS = 3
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
    # The episodes in the try, whether that was more than were asked for, and what it came to.
    episodes: int = 0
    longer: bool = False
    arrival_chance: float = 0.0
    expected_return: float = 0.0
    tried: bool = True

    def line(self, as_flags: bool = True) -> str:
        if self.change is None:
            return f"Stuck: {self.why}." + " No cure was found in the time allowed." * self.tried
        outcome = f"it arrives in {percent(self.arrival_chance, 0)} of episodes"
        outcome += f" and earns {figure(self.expected_return)}"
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
    stall = yield from stall_in(run, performance)
    return stall and (yield from curing(run, performance, stall, length, afresh))


def stall_in(run: Run, performance: Performance) -> Job[Stall | None]:
    if not has_failed(run.learner, performance):
        return None
    if not _can_be_rerun(run):  # Other causes lie in settings, which such a loop need not follow.
        return never_arrived(run.learner)
    return (yield from diagnosing(run.learner, performance))


def _can_be_rerun(run: Run) -> bool:
    return run.settings.kind.is_live and run.settings.method.has_code


def without_cure(stall: Stall) -> Advice:
    return Advice(stall.cause, stall.why, None, tried=False)


def curing(
    run: Run, performance: Performance, stall: Stall, length: Length | None, afresh: bool
) -> Job[Advice]:
    if run.maze.cells.size > MOST_CELLS_TRIED or not _can_be_rerun(run):
        return without_cure(stall)
    length = length or Length(FOREVER, max(FEWEST_EPISODES, run.episodes))
    tries, spent = _tries(run, stall, length), 0.0
    for index, (change, its_length) in enumerate(tries):
        is_last_resort = index >= len(tries) - LAST_RESORTS
        if spent > SECONDS_FOR_ALL / (1 if is_last_resort else 2):
            continue
        try:
            trial = changed_run(run if afresh else run.without_past(), change, afresh)
            trial.learner.compile()
        except InputError:  # The change does not suit this run.
            continue
        began, first_episode = time.thread_time(), trial.episodes
        job = within(_trying(trial, its_length), SECONDS_FOR_A_TRY)
        found = yield from part_of(job, index, len(tries))
        spent += time.thread_time() - began
        keeps_return = found and found.expected_return >= performance.expected_return
        if found and keeps_return and is_good(found, run.maze, CURED):
            episodes, is_longer = trial.episodes - first_episode, its_length is not length
            return Advice(stall.cause, stall.why, change, episodes, is_longer, *found[:2])
    return Advice(stall.cause, stall.why, None)


def _tries(run: Run, stall: Stall, length: Length) -> list[tuple[Change, Length]]:
    longer = Length(FOREVER, max(FEWEST_EPISODES, LONGER * min(run.episodes, length.episodes)))
    # No other change counts while episodes are too short, as the best chance itself is then low.
    needed = stall.remedies[0] if stall.cause == "short" else {}
    remedies = [each | needed for each in (*stall.remedies, *general_remedies(run.learner))]
    changes = list(_new_changes(run, remedies))
    tries = [(change, length) for change in changes]
    # More of the same is the least to ask, unless something is known to be wrong.
    tries.insert(len(stall.remedies), (needed, longer))
    if run.episodes < FEWEST_EPISODES:
        tries += [(change, longer) for change in changes[-LAST_RESORTS:]]
    return tries


def _trying(trial: Run, length: Length) -> Job[Performance | None]:
    """None if the values run away, the user's code fails, or no goal is reached."""
    before = trial.position
    try:
        steps = min(length.steps, MOST_STEPS_IN_A_TRY)
        yield from trial.navigator.forward(before.steps + steps, before.episodes + length.episodes)
        trial.check_bounded()
    except InputError:
        return None
    has_arrived = trial.position.goals > before.goals or trial.position.settled > before.settled
    return (yield from evaluating(trial.learner)) if has_arrived else None


def _new_changes(run: Run, changes: list[Change]) -> Iterator[Change]:
    """Each once, and without the options that it would leave as they are or that go unused."""
    settings, seen = run.settings_now, []
    now = settings.options()
    for change in changes:
        real = {
            name: value
            for name, value in change.items()
            if name == WITHOUT_HEURISTIC or (settings.uses(name) and now[name] != value)
        }
        if real and real not in seen:
            seen.append(real)
            yield real


def needs_restart(run: Run, change: Change) -> bool:
    return WITHOUT_HEURISTIC in change or run.settings.needs_new_run(change)


def changed_run(run: Run, change: Change, afresh: bool) -> Run:
    """The run itself with the change, or a new one."""
    options = {k: v for k, v in change.items() if k != WITHOUT_HEURISTIC}
    if afresh or needs_restart(run, change):
        heuristic = None if WITHOUT_HEURISTIC in change else run.heuristic
        return Run(run.maze_for_restart, run.settings.as_if_given(options), heuristic)
    run.change(**options)
    return run
