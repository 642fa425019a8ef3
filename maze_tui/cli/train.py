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
from maze_tui.base.jobs import T, finish
from maze_tui.base.process import on_stop_signal
from maze_tui.base.text import amount, counted
from maze_tui.cli import options
from maze_tui.cli.output import Outputs, print_facts, print_json, progress_bar
from maze_tui.engine.greedy import greedy_outcome
from maze_tui.history.breakpoints import parse_all, probe_for
from maze_tui.history.export import STEP_LOG, writing_steps
from maze_tui.history.replay import FOREVER
from maze_tui.history.run import Run
from maze_tui.history.saving import SAVED_RUN, save_run
from maze_tui.history.searching import hit_in, settling
from maze_tui.maze.world import shortest_path
from maze_tui.study.advice import Advice, Length, advising
from maze_tui.study.performance import Performance, evaluating, figure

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
    options.declare_json(parser)
    options.declare_breakpoints(parser)
    options.declare_learning(parser)


def run(arguments: Namespace) -> None:
    for path, kind in ((arguments.log, STEP_LOG), (arguments.save, SAVED_RUN)):
        if path:
            check_writable(path, kind)
    trained = options.run_from(arguments, arguments.episodes)
    trained.settings.method.require_code()
    breakpoints = parse_all(arguments.breakpoints, trained.maze, trained.settings.method)
    probe = probe_for(breakpoints, trained.maze)
    unlimited = arguments.episodes is None and arguments.steps is None
    last_step, last_episode = ends = trained.ends_after(
        arguments.steps, DEFAULT_EPISODES if unlimited else arguments.episodes
    )
    if unlimited and trained.settings.method.sweeps:
        # A copy finds out how many sweeps it takes, and the log and breakpoints then work as ever.
        with progress_bar("Sweeping") as show:
            finish(settling(ahead := copy(trained), MOST_SWEEPS), show)
        ends = FOREVER, ahead.episodes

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
        with progress_bar("Judging the policy") as show:
            performance, advice = finish(evaluating(trained.learner), show), None
            # A run that was stopped early, or is only a few steps long, has not had its chance.
            if not (hit or interrupted.is_set()) and trained.steps >= FEWEST_STEPS_ADVISED:
                length = Length(last_step - began.steps, last_episode - began.episodes)
                advice = finish(
                    advising(trained, performance, length, afresh=not began.steps), show
                )
        _report(trained, hit, performance, advice, arguments.json)
    if interrupted.is_set():
        raise KeyboardInterrupt


def _until(interrupted: Event, slices: Iterator[T], faults: list[InputError]) -> Iterator[T]:
    """If the learner fails, that is noted for later: the log up to there shows how it happened."""
    try:
        for each in slices:
            yield each
            if interrupted.is_set():
                return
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


def _report(
    trained: Run, hit: str | None, performance: Performance, advice: Advice | None, as_json: bool
) -> None:
    maze, settings, recent = trained.maze, trained.settings, trained.learner.recent
    path, success = greedy_outcome(trained.learner)
    shortest, stuck = shortest_path(maze), advice and advice.line()
    sweeps = settings.method.sweeps
    final = float(recent["reward"].mean()) if len(recent) and not sweeps else None
    change = float(recent["reward"][-1]) if len(recent) and sweeps else None
    if as_json:
        print_json(
            {
                "maze": maze.name,
                "algorithm": settings.algorithm,
                "settings": settings.resolved(),
                "episodes": trained.episodes,
                "steps": trained.steps,
                "total_reward": trained.total_reward,
                "break_even_episode": trained.break_even_episode,
                "goals_reached": 0 if sweeps else trained.position.goals,
                "largest_change": change,
                "final_return": final,
                "greedy_path": path,
                "greedy_success": success,
                **performance._asdict(),
                "shortest_path": shortest,
                "breakpoint": hit,
                "stuck": stuck,
                "advice": advice and advice._asdict(),
                "notes": maze.notes,
            }
        )
        return
    route = None
    if path and not maze.rules.slip:
        route = f"reaches the goal in {counted(path, 'move')}"
        if shortest:
            fact = "the nearest goal takes" if len(maze.goals) > 1 else "the shortest path has"
            route += f" ({fact} {shortest:,})"
    even = trained.break_even_episode if maze.can_break_even else None
    facts = {
        "Maze": f"{maze.name}, {maze.rows}×{maze.cols}",
        "Assumed": maze.assumptions,
        "Learner": f"{settings.method.title}, {settings}, max steps {settings.max_steps:,}",
        "Trained": f"{counted(trained.episodes, 'episode')}, {counted(trained.steps, 'step')}",
        "Stopped on": hit,
        "Total reward": amount(trained.total_reward, signed=True),
        "Break-even": f"episode {even:,}" if even else maze.can_break_even and "not yet",
        "Final return": final is not None
        and f"{figure(final)} an episode over the last {len(recent)}",
        "Greedy policy": route or "with no exploring, and ties broken at random",
        **{
            f"  {name.lower()}": fact
            for name, fact in performance.facts(settings.max_steps).items()
        },
        "Advice": stuck,
    }
    if sweeps:
        done = f"{counted(trained.episodes, 'sweep')}, {counted(trained.steps, 'backup')}"
        state = "have settled" if len(recent) and recent["event"][-1] else "have not yet settled"
        facts |= {
            "Learner": f"{settings.method.title}, {settings}",
            "Trained": f"{done}; the values {state}",
            "Total reward": None,
            "Break-even": None,
        }
    print_facts({name: fact for name, fact in facts.items() if fact})
