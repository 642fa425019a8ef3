"""One run or two, watched together. Commands come from any thread, and frames go out."""

import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial, wraps
from itertools import cycle
from typing import Concatenate, Protocol

from maze_tui.base.jobs import Job
from maze_tui.history.breakpoints import Breakpoint, check_breakpoints
from maze_tui.history.moments import Moment
from maze_tui.history.replay import FOREVER
from maze_tui.history.run import Run
from maze_tui.history.searching import continuing
from maze_tui.maze.grid import OFFSETS, Cell
from maze_tui.session.frame import Frame, Status
from maze_tui.session.observer import Focus
from maze_tui.session.pace import Pace
from maze_tui.session.playing import playing, replaying
from maze_tui.session.publisher import Publisher
from maze_tui.session.worker import Worker
from maze_tui.views.catalogue import VIEWS, View
from maze_tui.views.reader import Inside
from maze_tui.views.window import Window

# In a larger maze even one slice of work can be felt, so the screen is told of it first.
SMALL_MAZE = 200 * 200


class Listener(Protocol):
    def call_later(self, function: Callable[[], object], /) -> object:
        """Called from the session's thread. Everything else reaches the listener through it."""

    def redraw(self) -> None: ...

    def say(self, note: str | None, ink: str = ..., seconds: float = ...) -> None: ...

    def report(self, error: Exception) -> None: ...


class _HasWorker(Protocol):
    @property
    def worker(self) -> Worker: ...


def command[Owner: _HasWorker, **P](
    method: Callable[Concatenate[Owner, P], object],
) -> Callable[Concatenate[Owner, P], None]:
    """The method runs in the session's thread, after the commands before it."""

    @wraps(method)
    def posted(owner: Owner, /, *args: P.args, **kwargs: P.kwargs) -> None:
        owner.worker.post(partial(method, owner, *args, **kwargs))

    return posted


class Session:
    """Other threads may call the commands, `read` and `take_frame`, and touch nothing else."""

    def __init__(self, runs: Sequence[Run], listener: Listener, pace: Pace | None = None) -> None:
        self.runs, self.pace, self.focus = list(runs), pace or Pace(), Focus(VIEWS[0])
        self.last_episode: int | None = None
        self.gives_advice = False
        # A race says how many episodes its chart covers, and when it is decided.
        self.charted_episodes: Callable[[], int | None] = lambda: None
        self.while_playing: Callable[[], None] = lambda: None
        self._listener = listener
        self.worker = Worker(self._after_work, lambda e: self.tell(partial(listener.report, e)))
        self.publisher = Publisher(self.worker, len(runs), lambda: self.tell(listener.redraw))
        # Where the runs are headed, while going there takes more than a moment.
        self._heading_for: list[int] = []
        self._told_of: set[str] = set()
        self.publisher.frame = self.frame_now()

    def open(self) -> None:
        """The first frame is ready when this returns."""
        self.publisher.frame = self.frame_now()
        self.worker.open()

    def close(self, wait: bool = False) -> None:
        for observer in self.publisher.observers:
            observer.cancel()
        self.worker.close(wait)

    @property
    def frame(self) -> Frame:
        return self.publisher.frame

    def take_frame(self) -> Frame:
        self.publisher.was_taken = True
        return self.frame

    def read[T](self, question: Callable[[], T], then: Callable[[T], object]) -> None:
        """The question is asked in the session's thread, and `then` called in the listener's."""
        self.worker.post(lambda: self.tell(partial(then, question())))

    def submit[T](self, question: Callable[[], T]) -> Future[T]:
        """For a thread that can wait. The answer comes even if the session is closed meanwhile."""
        answer: Future[T] = Future()

        def ask() -> None:
            try:
                answer.set_result(question())
            except Exception as error:
                answer.set_exception(error)

        self.worker.post(ask)
        return answer

    def tell(self, function: Callable[[], object]) -> None:
        self._listener.call_later(function)

    def say(self, note: str | None, ink: str = "warn", seconds: float = 8) -> None:
        self.tell(partial(self._listener.say, note, ink, seconds))

    @property
    def is_playing(self) -> bool:
        return self.worker.has_job and not self.worker.label

    @command
    def look_through(self, rooms: Sequence[Window]) -> None:
        for observer, room in zip(self.publisher.observers, rooms, strict=True):
            observer.window = observer.window.resized(room)

    @command
    def show_view(self, view: View) -> None:
        self.focus = self.focus._replace(view=view)

    @command
    def next_view(self, change: int) -> None:
        """Passes over any that no learner has anything for."""
        self.show_view(view := VIEWS[(VIEWS.index(self.focus.view) + change) % len(VIEWS)])
        if not any(view.suits(run.learner) for run in self.runs):
            self.next_view(change)

    @command
    def toggle_details(self) -> None:
        self.focus = self.focus._replace(details=not self.focus.details)

    @command
    def put_cursor(self, cell: Cell | None) -> None:
        self.focus = self.focus._replace(cursor=cell)

    @command
    def move_cursor(self, direction: int) -> None:
        run, cursor = self.runs[0], self.focus.cursor
        window = self.publisher.observers[0].window
        self.put_cursor(window.moved(cursor, OFFSETS[direction], run.maze) if cursor else run.cell)

    @command
    def set_breakpoints(self, breakpoints: Sequence[Breakpoint]) -> None:
        check_breakpoints(list(breakpoints), self.runs[0].maze, self.runs[0].learner)
        self.focus = self.focus._replace(breakpoints=tuple(breakpoints))
        if self.is_playing:
            self.play()

    @command
    def stop_after(self, episode: int | None) -> None:
        self.last_episode = episode
        if self.is_playing:
            self.play()

    @command
    def play(self, to_breakpoint: bool = False) -> None:
        self.leave_step()
        if self.last_episode and all(run.episodes >= self.last_episode for run in self.runs):
            self.last_episode = None
        pace, last = Pace(math.inf) if to_breakpoint else self.pace, self.last_episode or FOREVER
        job = playing(self.runs, pace, self.focus.breakpoints, last, self.publisher.is_due)
        self.worker.start(job, "", self.stopped_on)

    @command
    def show_run(self, run: Run, replayed_in: float = 0) -> None:
        """In place of the one on show, and from its first step if it is to take some seconds."""
        self.worker.cancel()
        self.runs = [run]
        if replayed_in:
            replay = replaying(run, replayed_in)
            next(replay, None)  # Rewind now, or the first frame would show how the run ends.
            self.worker.start(replay, "")

    @command
    def pause(self) -> None:
        """Also stops any journey, at the step that it has reached."""
        stranded = self.worker.has_job
        self.worker.cancel()
        for run in self.runs:
            while stranded and not run.navigator.is_explained:
                run.step()  # Far quicker than replaying the last step to have its record.

    @command
    def run_or_pause(self) -> None:
        if self.worker.has_job:
            self.pause()
        else:
            self.play()

    @command
    def change_speed(self, faster: bool) -> None:
        self.pace.change(faster)

    @command
    def flat_out(self) -> None:
        self.pace.toggle_flat_out(self.is_playing)
        self.play()

    @command
    def step(self, change: int) -> None:
        """By 1 or −1: a step, or inside one a phase."""
        self.pace.skip_opening()
        if not (inside := self.focus.inside):
            journeying = self.worker.label and self._heading_for
            steps = self._heading_for if journeying else [run.steps for run in self.runs]
            self.go_to([step + change for step in steps])
        elif 0 <= inside.phases_done + change <= len(inside.step.phases):
            self._show_inside(replace(inside, phases_done=inside.phases_done + change))
        elif self.runs[0].steps + change > 0 and not self.worker.has_job:
            self.enter_step(change)

    @command
    def enter_step(self, change: int = 1) -> None:
        """The start of this step or the next, or the end of the one before."""
        run, number = self.runs[0], max(1, self.runs[0].steps + change)

        def entering() -> Job[Inside]:
            yield from run.navigator.seeking(number)
            step = run.navigator.record
            assert step
            return Inside(step, 0 if change >= 0 else len(step.phases))

        self.work(entering(), "replaying", self._show_inside)

    @command
    def leave_step(self) -> None:
        self._show_inside(None)

    def _show_inside(self, inside: Inside | None) -> None:
        self.focus = self.focus._replace(inside=inside)

    @command
    def go_to(self, steps: Sequence[int]) -> None:
        targets = [max(0, step) for step in steps]
        self.travel([r.navigator.seeking(t) for r, t in zip(self.runs, targets, strict=True)])
        self._heading_for = targets

    @command
    def seek(self, *moments: Moment) -> None:
        """One for all the runs, or one for each."""
        self.travel([moment.seeking(run) for run, moment in zip(self.runs, cycle(moments))])

    @command
    def finish_episode(self) -> None:
        breakpoints = self.focus.breakpoints
        jobs = [continuing(run, breakpoints, run.episodes + 1) for run in self.runs]
        self.travel(jobs, "running")

    @command
    def back_an_episode(self) -> None:
        begun = [(run, run.episodes + bool(run.position.episode_steps)) for run in self.runs]
        self.travel([run.navigator.seeking_episode(episode) for run, episode in begun])

    @command
    def travel(self, jobs: Sequence[Job[str | None] | Job[None]], label: str = "replaying") -> None:
        def one_after_another() -> Job[None]:
            for job in jobs:
                self.stopped_on((yield from job))

        self.leave_step()
        self.pace.skip_opening()
        self.work(one_after_another(), label)

    def work[T](
        self, job: Job[T], label: str, on_done: Callable[[T], object] | None = None
    ) -> None:
        self._heading_for = []
        self.announce(label)
        self.worker.start(job, label, on_done)

    def announce(self, label: str) -> None:
        if self.runs[0].maze.cells.size > SMALL_MAZE:
            self.publisher.publish_status(
                self.frame.status._replace(label=label, progress=0, began=time.perf_counter())
            )

    def stopped_on(self, hit: str | None) -> None:
        if hit:
            self.say(f"Stopped on {hit}.", "bold warn")

    def _after_work(self) -> None:
        self.publisher.compile(self.runs)
        if self.is_playing:
            self._tell_of_obstacles()
            self.while_playing()
        for observer in self.publisher.observers:
            self.worker.has_news |= observer.assessor.is_due()
        if self.publisher.is_due():
            self._publish()

    def _publish(self) -> None:
        status, shown = self._status(), self.frame
        if status.playing and not all(run.navigator.is_explained for run in self.runs):
            return  # The next slice will end with a step that can be shown.
        has_news, self.worker.has_news = self.worker.has_news, False
        moved = [run.steps for run in self.runs] != [run.position.steps for run in shown.runs]
        if status.label:
            self.publisher.publish_status(status)
        elif has_news or moved or status.lingering != shown.status.lingering:
            # A newcomer who is watching it learn is not told that it could do better.
            at_ease = self.pace.automatic and (self.pace.has_learned or self.pace.speed < 1e5)
            self.publisher.judge(self.runs, self.focus, status, self.gives_advice and not at_ease)
            self.publisher.publish(self.frame_now())

    def _status(self) -> Status:
        return self.publisher.status(self.runs, self.pace, bool(self.focus.breakpoints))

    def frame_now(self) -> Frame:
        """In the session's thread only."""
        status, steps = self._status(), [run.last for run in self.runs]
        if self.focus.inside and self.focus.inside.step is not steps[0]:
            self._show_inside(None)
        focus, charted = self.focus, self.charted_episodes()
        pairs = zip(self.publisher.observers, self.runs, strict=True)
        runs = tuple(observer.frame(run, focus, status, charted) for observer, run in pairs)
        breakpoints = tuple(focus.breakpoints)
        return Frame(
            runs, status, focus.view, focus.cursor, focus.details, breakpoints, self.last_episode
        )

    def _tell_of_obstacles(self) -> None:
        for obstacle in (run.learner.obstacle for run in self.runs):
            if obstacle and obstacle not in self._told_of:
                self._told_of.add(obstacle)
                self.say(obstacle, seconds=0)
