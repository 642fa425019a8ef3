"""Searching a run's past and future for breakpoints, and listing its recent steps."""

from collections.abc import Sequence

import numpy as np

from maze_tui.base.arrays import Records
from maze_tui.base.jobs import Job
from maze_tui.engine.probe import STEP_ROW, Probe, new_probe
from maze_tui.history.breakpoints import Breakpoint, fired, probe_for
from maze_tui.history.replay import FOREVER
from maze_tui.history.run import Run


def continuing(
    run: Run, breakpoints: Sequence[Breakpoint], episode: int = FOREVER
) -> Job[str | None]:
    """Go forwards to the next hit, or until so many episodes are done. Returns what fired."""
    probe = probe_for(breakpoints, run.maze)
    yield from run.navigator.forward(episode=episode, probe=probe)
    yield from run.navigator.recording()
    return hit_in(run, breakpoints, probe)


def settling(run: Run, last_step: int, last_sweep: int) -> Job[None]:
    """Sweep until dynamic programming has finished with the maze as it will be in the end."""
    first, probe = run.episodes, new_probe()
    while run.steps < last_step and run.episodes < last_sweep:
        finishes = run.position.settled
        # The loop stops by itself at the first finish, but not at later ones.
        run.navigator.take_slice(last_step, run.episodes + 1 if finishes else last_sweep, probe)
        if run.position.settled > finishes and not run.maze.changes:
            return
        yield 1 - 1 / (1 + (run.episodes - first) / 100)


def reversing(run: Run, breakpoints: Sequence[Breakpoint]) -> Job[str | None]:
    """Go back to the latest earlier hit. With none, stay."""
    yield from run.navigator.recovering()
    probe = probe_for(breakpoints, run.maze)._replace(halts=False)
    past, end = run.navigator.second_learner(), run.steps - 1
    for checkpoint in run.timeline.latest_first():
        if checkpoint.step < end:
            past.restore(checkpoint)
            for _ in past.forward(end, probe=probe):
                yield 1 - end / run.steps
            end = checkpoint.step
        if probe.hit_step:
            yield from run.navigator.seeking(probe.hit_step)
            return hit_in(run, breakpoints, probe)
    return None


def hit_in(run: Run, breakpoints: Sequence[Breakpoint], probe: Probe) -> str | None:
    """In words, the breakpoints that the run has stopped on."""
    last = run.last if probe.hit_step else None
    return fired(breakpoints, probe.hit_conditions, last.landed) if last else None


def listing(run: Run, count: int) -> Job[Records]:
    """A row for each of the latest steps."""
    yield from run.navigator.recovering()
    last, past = run.steps, run.navigator.second_learner()
    first = max(0, last - count)
    past.restore(past.timeline.at_or_before(first))
    yield from past.forward(first)
    batches = [rows.copy() for _, rows in past.logging(last)]
    return np.concatenate([np.zeros(0, STEP_ROW), *batches])
