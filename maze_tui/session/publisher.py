"""Decides when a new frame is due, makes it, and keeps the compiler and the judges at work."""

import gc
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from maze_tui.base.jit import Kernel
from maze_tui.history.run import Run
from maze_tui.session.frame import Frame, Status
from maze_tui.session.observer import Focus, Observer
from maze_tui.session.pace import Pace
from maze_tui.session.worker import Worker

FRAME_SECONDS = 1 / 30
# The first frames get the processor to themselves.
COMPILING_DELAY = 0.3
SPEED_MEASURED_OVER = 0.5


class Publisher:
    frame: Frame

    def __init__(self, worker: Worker, count: int, on_frame: Callable[[], object]) -> None:
        self.observers = [Observer(worker.post) for _ in range(count)]
        self.is_compiled = False
        # A screen that falls behind is not sent frames that it would never draw.
        self.was_taken = True
        self._worker, self._on_frame = worker, on_frame
        self._published_at = self._measured_at = 0.0
        self._compiles_from = time.perf_counter() + COMPILING_DELAY
        self._measured_steps, self._measured_speed = 0, 0.0

    def is_due(self) -> bool:
        waited = time.perf_counter() >= self._published_at + FRAME_SECONDS
        return self._worker.has_news or (self._worker.has_job and waited and self.was_taken)

    def compile(self, runs: Sequence[Run]) -> None:
        """In the background: first each loop, and then each loop with a probe."""
        waiting = [
            (run.learner, probed)
            for probed in (False, True)
            for run in runs
            if run.settings.method.has_code and not run.learner.program(probed).settled
        ]
        if self.is_compiled != (not waiting):
            self.is_compiled, self._worker.has_news = not waiting, True
            # numba brings a great many objects, and walking them in each collection would stutter.
            gc.freeze()
        may_compile = Kernel.in_background and time.perf_counter() > self._compiles_from
        for learner, probed in waiting[:1]:
            if may_compile and not learner.program(probed).compiling:
                learner.compile(probed)

    def status(self, runs: Sequence[Run], pace: Pace, probed: bool) -> Status:
        worker, now = self._worker, time.perf_counter()
        playing = worker.has_job and not worker.label
        steps = max(run.steps for run in runs)
        elapsed = now - self._measured_at
        if not playing or elapsed > SPEED_MEASURED_OVER:
            self._measured_speed = (steps - self._measured_steps) / elapsed if playing else 0.0
            self._measured_at, self._measured_steps = now, steps
        return Status(
            playing,
            worker.label,
            worker.progress,
            pace.speed,
            self._measured_speed,
            pace.automatic,
            playing and pace.lingering,
            playing and any(run.learner.program(probed).compiling for run in runs),
            pace.is_opening,
        )

    def judge(self, runs: Sequence[Run], focus: Focus, status: Status, may_advise: bool) -> None:
        """The compiler goes first, unless the view is waiting for the exact values."""
        for run, observer in zip(runs, self.observers, strict=True):
            may_solve = focus.view.needs_solution or (self.is_compiled and len(runs) == 1)
            observer.exact.consult(
                run.learner, may_solve, focus.view.needs_solution or focus.details
            )
            if self.is_compiled:
                observer.assessor.consult(run, status.playing, may_advise)

    def publish(self, frame: Frame) -> None:
        # The beat is kept, so that the time spent on each frame does not lower their rate.
        now = time.perf_counter()
        on_the_beat = self._published_at + FRAME_SECONDS
        self.frame, self._published_at = frame, min(now, max(on_the_beat, now - FRAME_SECONDS / 2))
        self.was_taken = False
        self._on_frame()

    def publish_status(self, status: Status) -> None:
        """With the runs as they were, for while they are on their way somewhere."""
        self.publish(replace(self.frame, status=status))
