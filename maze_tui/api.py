"""The functions that programs call, and that the commands call too."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from maze_tui.algorithms import SWEEPING_BASELINE
from maze_tui.base.errors import InputError as InputError
from maze_tui.base.jobs import finish
from maze_tui.engine.heuristic import Heuristic as Heuristic
from maze_tui.engine.heuristic import HeuristicLike, heuristic_for
from maze_tui.engine.records import Step as Step
from maze_tui.engine.settings import Settings as Settings
from maze_tui.history import saving
from maze_tui.history.loading import resume_run
from maze_tui.history.moments import Moment
from maze_tui.history.run import Run as Run
from maze_tui.history.run import check_learnable, new_run
from maze_tui.maze.fixed_policy import FixedPolicy
from maze_tui.maze.formats.overrides import Overrides, parse_legend, parse_order
from maze_tui.maze.formats.questions import MeaningError, QuestionError
from maze_tui.maze.formats.reader import read_maze
from maze_tui.maze.formats.toy_text import is_environment, maze_of_environment
from maze_tui.maze.generate import generate as generate
from maze_tui.maze.grid import ACTIONS as ACTIONS
from maze_tui.maze.grid import Cell
from maze_tui.maze.grid import Maze as Maze
from maze_tui.maze.library import as_file, load_maze, save_maze
from maze_tui.maze.mdp import outcomes as outcomes
from maze_tui.maze.solver import SWEEPS, Objective, solving, sweeping
from maze_tui.maze.solver import Solution as Solution
from maze_tui.study.advice import Advice as Advice
from maze_tui.study.advice import advising
from maze_tui.study.compare import Plan, comparing
from maze_tui.study.entrants import entrants
from maze_tui.study.episode_table import writing_episodes
from maze_tui.study.exporting import export_policy as export_policy
from maze_tui.study.exporting import export_q as export_q
from maze_tui.study.homework.report import Report as Report
from maze_tui.study.performance import Performance as Performance
from maze_tui.study.performance import greedy_policy, performing, printed_policy
from maze_tui.study.results import Comparison as Comparison

# Besides these, a Gymnasium environment.
MazeLike = Maze | str | Path | Sequence[Any] | NDArray[Any]
Progress = Callable[[float], object] | None


def load(
    maze: MazeLike,
    legend: str | None = None,
    start: Cell | None = None,
    goal: Cell | None = None,
    rules: Mapping[str, object] | None = None,
    name: str | int | None = None,
    pairs: str | None = None,
) -> Maze:
    """From a file, a bundled name, rows, an array or a Gymnasium environment.

    `legend` is written like `X=wall,o=floor`. `name` chooses among a file's mazes. `pairs` says
    whether the file lists cells as `row,col` or as `x,y`.
    """
    if is_environment(maze):
        maze = maze_of_environment(maze)
    if isinstance(maze, Maze):
        if legend or start or goal:
            raise InputError("legend, start and goal apply to a file, not to a Maze")
        if rules:
            check_learnable(maze := maze.with_rules(rules))
        return maze
    given = Overrides(parse_legend(legend) if legend else None, start, goal, rules)
    given = given._replace(maze=None if name is None else str(name), pairs=parse_order(pairs))
    try:
        return _read(maze, given)
    except InputError as error:
        lines = error.details_for_python() if isinstance(error, MeaningError) else error.details
        error.args, error.details = ("\n".join([str(error), *lines]),), ()
        raise


def _read(maze: Any, given: Overrides) -> Maze:
    if not isinstance(maze, str | PathLike) or "\n" in str(maze):
        return read_maze(as_file(maze), "maze", None, given)
    if saving.is_saved_run(Path(maze)):
        raise InputError(f"{maze} is a saved run: open it with load_run")
    return load_maze(maze if isinstance(maze, str) else Path(maze), given)


def start(maze: MazeLike = "paper", *, heuristic: HeuristicLike = None, **options: object) -> Run:
    """A run that has taken no step yet. Write `lam` for the option `lambda`."""
    return new_run(load(maze), options, heuristic)


def train(
    maze: MazeLike = "paper",
    *,
    steps: int | None = None,
    episodes: int | None = None,
    heuristic: HeuristicLike = None,
    **options: object,
) -> Run:
    """A run trained for so many steps or episodes, whichever ends first."""
    return new_run(load(maze), options, heuristic, episodes).train(steps=steps, episodes=episodes)


def evaluate(what: Run | Solution, *, max_steps: int | None = None) -> Performance:
    """What the greedy or the solved policy earns within `max_steps`, and the best possible."""
    if isinstance(what, Run):
        settings, policy = what.settings, greedy_policy(what.learner)
    else:
        settings, policy = Settings.for_maze(what.maze), printed_policy(what)
    limit = settings.changed({"max_steps": max_steps}).max_steps
    return finish(performing(what.maze, policy, limit))


def advise(run: Run) -> Advice | None:
    """If the greedy policy fails: why, and a change that was seen to cure it from this step on."""
    return finish(advising(run, evaluate(run), afresh=False))


def solve(
    maze: MazeLike = "paper",
    *,
    gamma: float | None = None,
    epsilon: float = 0.0,
    policy: str | Path | None = None,
    sweeps: int | None = None,
    progress: Progress = None,
) -> Solution:
    """The optimal values, or with `epsilon` those of the best ε-greedy policy.

    With `policy`, a file or the text of a grid of arrows, they are that policy's values.
    With `sweeps`, they are the values after so many synchronous sweeps from 0.
    """
    maze = load(maze)
    settings = Settings.for_maze(maze, {"gamma": gamma, "epsilon": epsilon}, SWEEPING_BASELINE)
    fixed = FixedPolicy.given(policy) if policy else None
    if fixed and settings.epsilon:
        raise InputError("a fixed policy does not explore, so give either a policy or epsilon")
    if fixed:
        fixed.check_covers(maze)
    objective = Objective(maze, settings.gamma, settings.epsilon, fixed)
    job = solving(objective) if sweeps is None else sweeping(objective, SWEEPS.parse(sweeps))
    return finish(job, progress)


def compare(
    maze: MazeLike = "paper",
    algorithms: Sequence[str | Path] | str | Path = (),
    *,
    seeds: int | None = None,
    episodes: int | None = None,
    steps: int | None = None,
    metric: str | None = None,
    episodes_csv: str | Path | None = None,
    sweep: Mapping[str, Iterable[object]] | None = None,
    heuristic: HeuristicLike = None,
    workers: int | None = None,
    progress: Progress = None,
    **options: object,
) -> Comparison:
    """Run each algorithm over many seeds. With a heuristic, each runs without and with it."""
    maze = load(maze)
    names: list[object] = [algorithms] if isinstance(algorithms, str | Path) else [*algorithms]
    names += [options.pop(name) for name in ("algorithm", "agent") if name in options]
    learners = entrants(maze, names, sweep, heuristic_for(maze, heuristic), options)
    plan = Plan.for_maze(maze, seeds=seeds, episodes=episodes, steps=steps, metric=metric)
    with writing_episodes(Path(episodes_csv), maze) if episodes_csv else nullcontext() as write:
        return finish(comparing(maze, learners, plan, workers, write), progress)


def check(
    code: str | Path | Callable[..., object],
    algorithm: str | None = None,
    *,
    strict: bool = False,
    n: int | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
) -> Report:
    """Judge a `train` function, or the file that defines one. This runs that code."""
    from maze_tui.study.homework.check import Terms, check_file, check_function

    limits = {"time_limit": time_limit, "memory_limit": memory_limit}
    terms = Terms.parse(strict, algorithm=algorithm, n=n, seed=seed, **limits)
    return check_function(code, terms) if callable(code) else check_file(Path(code), terms)


def draw(
    what: MazeLike | Run | Solution,
    path: str | Path,
    *,
    view: str | None = None,
    at: int | str | None = None,
    dark: bool = False,
    progress: Progress = None,
) -> None:
    """Write a picture as .png, .svg or .pdf, or the learning as a .gif."""
    from maze_tui.pictures.drawing import drawing

    if isinstance(what, str | Path) and saving.is_saved_run(Path(what)):
        what = load_run(what)
    elif not isinstance(what, Run | Solution):
        what = load(what)
    moment = None if at is None else Moment.parse(at)
    finish(drawing(what, Path(path), view, moment, dark), progress)


def save(what: Run | Maze, path: str | Path) -> None:
    """Save a run as .npz, or a maze as .toml or a plain grid."""
    if isinstance(what, Run):
        saving.save_run(what, Path(path))
    else:
        save_maze(what, Path(path))


def load_run(path: str | Path, algorithm: str | Path | None = None) -> Run:
    """A run made with your own algorithm rewinds and goes on only if its file is named again."""
    return resume_run(Path(path), {"algorithm": algorithm})


def watch(what: Run | MazeLike = "paper", *, paused: bool = False) -> Run:
    """Open a run or a maze in the app. Returns the run that was on screen at the end."""
    from maze_tui.ui.launch import asking, watch_run

    try:
        run = what if isinstance(what, Run) else start(what)
    except QuestionError as question:
        run = start(asking(question, partial(_read, what)))
    return watch_run(run, paused=paused)
