"""`maze-tui train`"""

import signal
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from threading import Event

from maze_tui.base.errors import InputError
from maze_tui.base.files import check_writable
from maze_tui.base.jobs import finish
from maze_tui.base.process import on_stop_signal
from maze_tui.cli import options
from maze_tui.cli.output import Outputs, progress_bar
from maze_tui.cli.training_report import TrainingReport
from maze_tui.history.breakpoints import parse_all, probe_for
from maze_tui.history.export import STEP_LOG, writing_steps
from maze_tui.history.replay import FOREVER
from maze_tui.history.saving import SAVED_RUN, save_run
from maze_tui.history.searching import hit_in, settling
from maze_tui.observing.tape import LoopFinishedError
from maze_tui.study.advice import Length, curing, stall_in, without_cure
from maze_tui.study.performance import evaluating

DEFAULT_EPISODES = 1000
FEWEST_STEPS_ADVISED = 1000
MOST_SWEEPS = 100_000


def declare(parser: ArgumentParser) -> None:
    options.declare_maze(parser)
    about = f"episodes to train for ({DEFAULT_EPISODES} if --steps is not given either)"
    parser.add_argument("--episodes", type=options.count, metavar="N", help=about)
    parser.add_argument("--steps", type=options.count, metavar="N", help="steps to train for")
    parser.add_argument(
        "--log",
        action=options.Once,
        type=Path,
        metavar="FILE",
        help="write each step to .jsonl or .csv",
    )
    parser.add_argument(
        "--save", action=options.Once, type=Path, metavar="FILE.npz", help="save the run at the end"
    )
    about = "name the cause if the policy fails, but try no cures"
    parser.add_argument("--no-advice", action="store_true", help=about)
    options.declare_json(parser)
    options.declare_breakpoints(parser)
    options.declare_learning(parser)


def run(arguments: Namespace) -> None:
    for path, kind in ((arguments.log, STEP_LOG), (arguments.save, SAVED_RUN)):
        if path:
            check_writable(path, kind)
    trained = options.run_from(arguments, arguments.episodes)
    trained.settings.method.require_code()
    breakpoints = parse_all(arguments.breakpoints, trained.learner)
    probe = probe_for(breakpoints, trained.maze)
    length = Length(*(FOREVER if n is None else n for n in (arguments.steps, arguments.episodes)))
    sweeps = not trained.settings.kind.has_agent
    if length == (FOREVER, FOREVER):
        length = Length(FOREVER, MOST_SWEEPS if sweeps else DEFAULT_EPISODES)
    ends = trained.ends_after(*length)
    if sweeps:
        # A copy finds out how many sweeps it takes, and the log and breakpoints then work as ever.
        with progress_bar("Sweeping") as show:
            finish(settling(ahead := copy(trained), *ends), show)
        ends = ahead.steps, FOREVER

    began, faults = trained.position, list[InputError]()
    with Outputs() as outputs:
        with progress_bar("Training") as show, _noting_interrupt() as interrupted:
            if arguments.log:
                with outputs.attempt():
                    batches = _until(interrupted, trained.navigator.logging(*ends, probe), faults)
                    finish(writing_steps(arguments.log, batches, trained.maze.cols), show)
            # This also finishes the training if the log has failed.
            if not (probe.hit_step or faults or interrupted.is_set()):
                for share in _until(interrupted, trained.navigator.forward(*ends, probe), faults):
                    show(share)
            if arguments.save:
                with outputs.attempt():
                    save_run(trained, arguments.save)
        for fault in faults:
            raise fault
        trained.check_bounded()
        hit = hit_in(trained, breakpoints, probe)
        report = TrainingReport(trained, hit, arguments.json)
        try:
            # A run that was stopped early, or is only a few steps long, has not had its chance.
            is_brief = trained.steps < FEWEST_STEPS_ADVISED and not sweeps
            had_its_chance = not (hit or interrupted.is_set() or is_brief)
            _judge(report, had_its_chance, None if arguments.no_advice else length, not began.steps)
        finally:
            report.close()
    if interrupted.is_set():
        raise KeyboardInterrupt


def _judge(report: TrainingReport, may_fail: bool, length: Length | None, afresh: bool) -> None:
    """Cures are tried for `length`, if one is given."""
    trained = report.run
    if not trained.learner.has_policy:
        report.add_no_policy()
        return
    with progress_bar("Judging the policy") as show:
        performance = finish(evaluating(trained.learner), show)
    report.add_performance(performance)
    with progress_bar("Looking for a cure (Ctrl+C skips this)") as show:
        if may_fail and (stall := finish(stall_in(trained, performance), show)):
            report.advice = without_cure(stall)
            if length:
                report.advice = finish(curing(trained, performance, stall, length, afresh), show)


def _until[T](interrupted: Event, slices: Iterator[T], faults: list[InputError]) -> Iterator[T]:
    """If the learner fails, that is noted for later: the log up to there shows how it happened."""
    try:
        for each in slices:
            yield each
            if interrupted.is_set():
                return
    except LoopFinishedError:
        pass  # A script decides for itself how long it trains.
    except InputError as error:
        faults.append(error)


@contextmanager
def _noting_interrupt() -> Iterator[Event]:
    """A signal ends training between two slices, so that the log and the save are whole."""
    interrupted = Event()

    def note(received: int) -> None:
        # Only a second Ctrl+C gives up on the files: a closing terminal signals twice by itself.
        if interrupted.is_set() and received == signal.SIGINT:
            raise KeyboardInterrupt
        interrupted.set()

    with on_stop_signal(note):
        yield interrupted
