"""Letting runs go on at a pace. The pace never changes what they do."""

import math
import time
from collections.abc import Callable, Sequence

from maze_tui.base.jobs import Job, finish
from maze_tui.engine.probe import Probe
from maze_tui.history.breakpoints import Breakpoint, probe_for
from maze_tui.history.replay import FOREVER
from maze_tui.history.run import Run
from maze_tui.history.searching import hit_in
from maze_tui.session.pace import USUAL_SPEED, Pace
from maze_tui.session.worker import IDLE
from maze_tui.views.markers import motion_seconds

# Time lost to a stall is not made up for beyond this.
LONGEST_CATCH_UP = 0.1
FIRST_GOAL_SECONDS = 2.5
# Steps a second, at the start and the end of a replay.
REPLAY_SPEED = 14
# A step is shown with the choice of its action, which the step before it made.
RECORDED_STEPS = 2


def playing(
    runs: Sequence[Run],
    pace: Pace,
    breakpoints: Sequence[Breakpoint],
    last_episode: int,
    frame_is_due: Callable[[], bool],
) -> Job[str | None]:
    """Give every run the same number of steps, until a breakpoint fires or all have had enough.

    A recorded step is slow, so a stretch ends with those only if it may be shown.
    """
    probe, pace.lingering = probe_for(breakpoints, runs[0].maze), False
    is_at_the_start = pace.automatic and not runs[0].steps
    owed, then = -pace.extra_seconds * pace.speed if is_at_the_start else 1.0, time.perf_counter()
    unsettled = [run for run in runs if not (run.settings.kind.has_agent or run.position.settled)]
    for run in runs:
        yield from run.navigator.preparing()
    while going := [run for run in runs if run.episodes < last_episode]:
        going.sort(key=lambda run: run.settings.kind.is_live)  # The slower sets the pace.
        leader, now = going[0], time.perf_counter()
        pace.pass_time(now - then, leader)
        rate, before = pace.speed, leader.position
        owed = min(owed + rate * (now - then), 2 + rate * LONGEST_CATCH_UP)
        owed, then = owed if math.isfinite(rate) else FOREVER, now
        has_agent = leader.settings.kind.has_agent
        awaits_goal = pace.automatic and has_agent and not before.goals
        until = before.episodes + 1 if awaits_goal else last_episode
        _take_steps(leader, owed, rate, until, probe, frame_is_due)
        taken = leader.steps - before.steps
        owed -= taken
        for other in going[1:]:
            target = other.steps + taken
            recorded = RECORDED_STEPS * leader.navigator.is_explained
            finish(other.navigator.forward(target - recorded, last_episode))
            while other.steps < target and other.episodes < last_episode:
                other.step()
        first_goal = awaits_goal and leader.position.goals > 0
        settled = [run for run in unsettled if run.position.settled]
        unsettled = [run for run in unsettled if run not in settled]
        for run in going:
            if probe.hit_step or first_goal or settled or run.episodes == last_episode:
                yield from run.navigator.recording()
        if probe.hit_step:
            return hit_in(leader, breakpoints, probe)
        if settled and not unsettled:
            return f"sweep {settled[0].episodes:,}, since the values have settled"
        step = leader.navigator.record
        ended = taken and step and has_agent and step.event in ("goal", "trap")
        if step and (first_goal or (ended and rate <= USUAL_SPEED and len(runs) == 1)):
            yield from _lingering(pace, FIRST_GOAL_SECONDS if first_goal else motion_seconds(step))
            owed, then = 1.0, time.perf_counter()
        yield IDLE if owed < max(1, rate / 200) and math.isfinite(rate) else 0.0
    return f"the end of episode {last_episode:,}"


def _take_steps(
    run: Run, owed: float, rate: float, until: int, probe: Probe, frame_is_due: Callable[[], bool]
) -> None:
    """Up to a slice of them."""
    before, navigator = run.steps, run.navigator
    if owed >= RECORDED_STEPS + 1 and rate > USUAL_SPEED:
        settled = run.position.settled
        navigator.take_slice(before + int(owed) - RECORDED_STEPS, until, probe)
        if run.position.settled > settled == 0:
            return
    goes_straight_on = owed - (run.steps - before) > max(RECORDED_STEPS + 1, min(rate / 200, 1e6))
    if owed < 1 or (rate > USUAL_SPEED and goes_straight_on and not frame_is_due()):
        return
    while not probe.hit_step and run.episodes < until:
        navigator.step(probe)
        if navigator.is_explained:
            return


def _lingering(pace: Pace, seconds: float) -> Job[None]:
    """A change of speed ends it."""
    speed, until = pace.speed, time.perf_counter() + max(seconds, 1 / pace.speed)
    pace.lingering = True
    while pace.speed == speed and time.perf_counter() < until:
        yield IDLE
    pace.lingering = False


def replaying(run: Run, seconds: float) -> Job[None]:
    """Show the run again in about so long: its first moves, a rush, and its last episode."""
    end = run.steps
    last_episode = int(run.episode_rows["steps"][-1]) if run.episodes else end
    slow_steps = round(REPLAY_SPEED * seconds / 3)
    slow_from = end - min(last_episode, slow_steps)
    rush_seconds, began = 2 * seconds / 3 if slow_from else 0.0, time.perf_counter()
    shown = -1
    while shown < end:
        passed = time.perf_counter() - began
        if passed < rush_seconds:
            step = min(slow_from, REPLAY_SPEED * passed + slow_from * (passed / rush_seconds) ** 6)
        else:
            step = min(end, slow_from + REPLAY_SPEED * (passed - rush_seconds))
        if int(step) > shown:
            yield from run.navigator.seeking(shown := int(step))
        yield IDLE


def pacing(run: Run, end: int, seconds: float) -> Job[None]:
    """Go on to a step in at most about so long, slowly at first and then ever faster."""
    first, began = run.steps, time.perf_counter()
    rushed = max(0.0, end - first - REPLAY_SPEED * seconds)
    while run.steps < end:
        passed = time.perf_counter() - began
        step = min(end, first + int(REPLAY_SPEED * passed + rushed * (passed / seconds) ** 3))
        if step > run.steps:
            yield from run.navigator.seeking(step)
        yield IDLE
