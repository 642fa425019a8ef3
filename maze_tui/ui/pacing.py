"""Letting runs go on at a chosen speed. The speed never changes what they do."""

import math
import time
from collections.abc import Callable, Sequence

from maze_tui.base.jobs import Job
from maze_tui.base.text import brief
from maze_tui.history.breakpoints import Breakpoint, probe_for
from maze_tui.history.replay import FOREVER
from maze_tui.history.run import Run
from maze_tui.history.searching import hit_in
from maze_tui.ui.driver import IDLE

SPEEDS = (1, 2, 5, 15, 50, 200, 1000, 10_000, 100_000, 1_000_000, math.inf)
DEFAULT_SPEED = SPEEDS.index(15)
# Time lost to a stall is not made up for beyond this.
LONGEST_CATCH_UP = 0.1


def speed_label(speed: float) -> str:
    return "flat out" if math.isinf(speed) else f"{brief(speed)}/s"


def playing(
    runs: Sequence[Run],
    speed: Callable[[], float],
    breakpoints: Sequence[Breakpoint],
    frame_is_waiting: Callable[[], bool],
) -> Job[str | None]:
    """Give every run the same number of steps, until a breakpoint fires in the first.

    A recorded step is slow, so a stretch ends with one only if it may be shown.
    """
    leader, *others = runs
    probe = probe_for(breakpoints, leader.maze)
    owed, then = 1.0, time.perf_counter()
    while True:
        now, rate = time.perf_counter(), speed()
        owed = (
            FOREVER
            if math.isinf(rate)
            else min(owed + rate * (now - then), 2 + rate * LONGEST_CATCH_UP)
        )
        then, before = now, leader.steps
        if owed >= 2:
            leader.navigator.take_slice(before + int(owed) - 1, FOREVER, probe)
        goes_straight_on = owed - (leader.steps - before) > max(2, min(rate / 200, 1e6))
        shown = frame_is_waiting() or not goes_straight_on or bool(others)
        if owed >= 1 and shown and not probe.hit_step:
            leader.navigator.step(probe)
        taken = leader.steps - before
        owed -= taken
        for other in others:
            if taken:
                other.train(steps=taken - 1).step()
        if probe.hit_step:
            yield from leader.navigator.recording()
            return hit_in(leader, breakpoints, probe)
        yield IDLE if owed < max(1, rate / 200) and not math.isinf(rate) else 0.0


def replaying(run: Run, seconds: float) -> Job[None]:
    """Show the run again from its first step, slowly at first, in about so many seconds."""
    end, began, share = run.steps, time.perf_counter(), 0.0
    while share < 1:
        share = min(1.0, (time.perf_counter() - began) / seconds)
        yield from run.navigator.seeking(round(end * share**2))
        yield IDLE
