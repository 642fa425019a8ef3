"""Run, pause, step and speed, for any screen that shows runs."""

import gc
import time
from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.binding import BindingType

from maze_tui.base.jobs import Job, T
from maze_tui.base.text import brief, printable
from maze_tui.history.breakpoints import Breakpoint
from maze_tui.history.run import Run
from maze_tui.history.searching import continuing
from maze_tui.ui.commands import command
from maze_tui.ui.driver import as_job
from maze_tui.ui.lines import Line, bold, dim, line, shorten
from maze_tui.ui.pacing import DEFAULT_SPEED, SPEEDS, playing, speed_label
from maze_tui.ui.screens.framed import Framed
from maze_tui.ui.views import VIEWS, View
from maze_tui.ui.widgets.bars import Hint

# At speed, text changes too fast to read, so it is redrawn less often than the maze.
PANEL_SECONDS = 0.1
SMALL_MAZE = 200 * 200


def learner_title(run: Run, longest_heuristic: int) -> str:
    own = f" + {shorten(printable(run.heuristic.name), longest_heuristic)}" if run.heuristic else ""
    return run.settings.method.title + own


class Playback(Framed):
    KEY_GROUP = "Running"
    BINDINGS: ClassVar[list[BindingType]] = [
        command("space", "run_or_pause", "Run or pause"),
        command("n", "step", "Take one step"),
        command("N", "episode", "Finish the episode"),
        command("b", "step_back", "Go back one step"),
        command("B", "episode_back", "Go back one episode"),
        command("plus,equals_sign", "speed(1)", "Faster"),
        command("minus,underscore", "speed(-1)", "Slower"),
        command("f", "flat_out", "Flat out, or back to the last speed"),
        command("r", "restart", "Restart from the first step"),
        command("v", "view(1)", "Next view of the maze"),
        command("V", "view(-1)", "Previous view of the maze"),
        command("c", "chart", "Next chart"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.breakpoints: list[Breakpoint] = []
        self.speed = self._earlier_speed = DEFAULT_SPEED
        self.view_index = self.plot_index = 0
        self._panels_drawn_at = 0.0
        self._clocked = (0.0, 0, 0.0)
        self.compiled = False
        self._told_of: set[object] = set()
        # Where the runs are headed, while going back takes more than a moment.
        self._heading_for: list[int] = []

    @property
    def runs(self) -> Sequence[Run]:
        raise NotImplementedError

    @property
    def view(self) -> View:
        return VIEWS[self.view_index]

    @property
    def playing(self) -> bool:
        return self.driver.busy and not self.driver.label

    @property
    def travelling(self) -> bool:
        """On the way to some step, with nothing worth showing until it is reached."""
        return self.driver.busy and not (
            self.playing and all(run.navigator.record or not run.steps for run in self.runs)
        )

    def tick(self) -> None:
        """Compile in the background: first the loop, and then the loop with a probe."""
        waiting = [
            (run.learner, probed)
            for probed in (False, True)
            for run in self.runs
            if run.settings.method.hooks and not run.learner.program(probed).settled
        ]
        if self.compiled != (not waiting):
            self.compiled = not waiting
            # numba brings a great many objects, and walking them in each collection would stutter.
            gc.freeze()
            self.touch()
        for learner, probed in waiting[:1]:
            if self.app.warming and not learner.program(probed).compiling:
                with self.driver.held():
                    learner.compile(probed)
        for program in (run.learner.program() for run in self.runs):
            if program.obstacle and self.playing and program not in self._told_of:
                self._told_of.add(program)
                self.say(program.obstacle, seconds=0)

    def panels_due(self) -> bool:
        now = time.monotonic()
        if self.playing and now < self._panels_drawn_at + PANEL_SECONDS * (SPEEDS[self.speed] > 15):
            return False
        self._panels_drawn_at = now
        return True

    def play(self, speed: Callable[[], float] | None = None) -> None:
        self._clocked = time.monotonic(), self.runs[0].steps, 0.0
        job = playing(
            self.runs,
            speed or (lambda: SPEEDS[self.speed]),
            self.breakpoints,
            self.driver.is_awaited,
        )
        self.driver.start(job, "", self.stopped_on)

    def pause(self) -> None:
        """Also stops any journey, at the step that it has reached."""
        with self.acting():
            stranded = self.driver.busy
            self.driver.cancel()
            for run in self.runs:
                if stranded and run.steps > run.navigator.earliest and not run.navigator.record:
                    run.step()

    def stopped_on(self, hit: str | None) -> None:
        if hit:
            self.say(f"Stopped on {hit}.", "bold warn")

    def travel(self, job_for: Callable[[Run], Job[object]], label: str = "replaying") -> None:
        def one_after_another() -> Job[None]:
            for run in self.runs:
                if isinstance(hit := (yield from job_for(run)), str):
                    self.call_later(self.stopped_on, hit)

        self._heading_for = []
        self.work(one_after_another(), label)

    def prepare(self, build: Callable[[], T], then: Callable[[T], object]) -> None:
        """Build new runs: at once if the maze is small, and otherwise in the background."""
        if self.runs[0].maze.cells.size <= SMALL_MAZE:
            then(build())
        else:
            self.errand.start(as_job(build), "preparing", then)

    def go_to(self, steps: Sequence[int]) -> None:
        targets = {id(run): max(0, step) for run, step in zip(self.runs, steps, strict=True)}
        self.travel(lambda run: run.navigator.seeking(targets[id(run)]))
        self._heading_for = list(targets.values())

    def _steps(self) -> list[int]:
        return (
            self._heading_for
            if self.travelling and self._heading_for
            else [run.steps for run in self.runs]
        )

    def status(self) -> Line:
        if label := self.busy_label():
            return label
        if not self.playing:
            return [bold("❚❚ paused", "warn")]
        speed = SPEEDS[self.speed]
        if speed > 1000 and any(
            run.learner.program(bool(self.breakpoints)).compiling for run in self.runs
        ):
            return line(bold("▸ compiling", "warn"), dim(" once"))
        then, steps, rate = self._clocked
        if (elapsed := time.monotonic() - then) > 0.5:
            rate = (self.runs[0].steps - steps) / elapsed
            self._clocked = then + elapsed, self.runs[0].steps, rate
        lagging = speed > 1000 and 0 < rate < 0.8 * speed
        return [
            bold(
                f"▸ {brief(float(f'{rate:.2g}'))}/s" if lagging else f"▸ {speed_label(speed)}",
                "good",
            )
        ]

    def playback_hints(self) -> list[Hint]:
        return [
            ("space", "pause" if self.playing else "run", "run_or_pause"),
            ("n", "step", "step"),
            ("b", "back", "step_back"),
            ("+/-", "speed", "speed(1)"),
        ]

    def on_screen_suspend(self) -> None:
        if isinstance(self.app.screen, Framed) and self.app.screen is not self:
            self.pause()

    def action_run_or_pause(self) -> None:
        with self.acting():
            if self.driver.busy:
                self.pause()
            else:
                self.play()

    def action_step(self) -> None:
        with self.acting():
            self.go_to([step + 1 for step in self._steps()])

    def action_step_back(self) -> None:
        with self.acting():
            self.go_to([step - 1 for step in self._steps()])

    def action_episode(self) -> None:
        self.travel(lambda run: continuing(run, self.breakpoints, run.episodes + 1), "running")

    def action_episode_back(self) -> None:
        self.travel(
            lambda run: run.navigator.seeking_episode(
                run.episodes + bool(run.position.episode_steps)
            )
        )

    def action_speed(self, change: int) -> None:
        self.speed = max(0, min(len(SPEEDS) - 1, self.speed + change))
        if not self.playing:
            self.say(f"Speed: {speed_label(SPEEDS[self.speed])}. Space runs.", "dim", seconds=2)
        self.touch()

    def action_flat_out(self) -> None:
        fastest = len(SPEEDS) - 1
        if self.speed < fastest:
            self._earlier_speed, self.speed = self.speed, fastest
        elif self.playing:
            self.speed = self._earlier_speed
        with self.acting():
            self.play()

    def action_view(self, change: int) -> None:
        self.view_index = (self.view_index + change) % len(VIEWS)
        if not any(self.view.suits(run.learner) for run in self.runs):
            self.action_view(change)
        self.touch()

    def action_chart(self) -> None:
        self.plot_index += 1
        self.touch()

    def action_back(self) -> None:
        if self.driver.busy and not self.playing:
            self.pause()
        else:
            super().action_back()
