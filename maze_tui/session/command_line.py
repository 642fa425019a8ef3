"""The command that opens the app at the present moment again."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from maze_tui.base.errors import InputError
from maze_tui.base.shell import command_line
from maze_tui.engine.settings import Settings, as_flag
from maze_tui.history.loading import load_run
from maze_tui.history.run import Run
from maze_tui.maze.answers import with_earlier_answer
from maze_tui.maze.bundled import is_bundled
from maze_tui.maze.draft import same_maze
from maze_tui.maze.grid import Maze
from maze_tui.maze.library import load_maze
from maze_tui.maze.rules import ALL_RULES, spell_rule
from maze_tui.session.launch_options import LaunchOptions
from maze_tui.session.observer import Focus
from maze_tui.views.catalogue import VIEWS


def command_for(runs: Sequence[Run], options: LaunchOptions, focus: Focus) -> str | None:
    """None if it would take a file that has not been saved."""
    words = None
    with suppress(InputError, OSError):
        words = _from_options(runs, options)
    if not words and options.saved_run and len(runs) == 1:
        with suppress(InputError, OSError):
            words = _from_saved_run(runs[0], options.saved_run)
    if not words:
        return None
    for steps in [run.steps for run in runs][: len({run.steps for run in runs})]:
        words += ["--at", str(steps)]
    if focus.view is not VIEWS[0] or options.saved_run:
        words += ["--view", focus.view.name]
    if focus.cursor:
        words += ["--cursor", "{},{}".format(*focus.cursor)]
    for each in focus.breakpoints:
        words += ["--break", each.spelled()]
    return command_line(["maze-tui", *(["race"] if len(runs) > 1 else []), *words])


def _from_options(runs: Sequence[Run], options: LaunchOptions) -> list[str] | None:
    path, given = runs[0].origin.maze.path, options.overrides._replace(rules=None)
    by_hand = any(event.step <= run.steps for run in runs for event in run.timeline.events)
    if path is None or by_hand or (runs[-1].heuristic and not options.heuristic):
        return None
    words = [path.stem if is_bundled(path) else _as_argument(path)]
    as_filed = load_maze(words[0], given)
    if not all(_has_same_cells(run.origin.maze, as_filed) for run in runs):
        return None
    words += with_earlier_answer(given, path, as_filed.file_digest).flags()
    if policy := runs[0].origin.settings.fixed_policy:
        if not policy.path:
            return None
        words += ["--policy", _as_argument(policy.path)]
    if runs[-1].heuristic and options.heuristic:
        words += ["--heuristic", _as_argument(options.heuristic)]
    return words + _settings_and_rules(runs, as_filed)


def _settings_and_rules(runs: Sequence[Run], as_filed: Maze) -> list[str]:
    """Those that differ from the file's. Where the sides of a race differ, that is a sweep.

    The default learner is spelled out, so the command does not depend on how that is derived.
    """
    words = []
    for name in ALL_RULES:
        rules = [getattr(run.origin.maze.rules, name) for run in runs]
        if set(rules) != {getattr(as_filed.rules, name)}:
            values = ",".join(dict.fromkeys(map(spell_rule, rules)))
            words += ["--sweep" if len(set(rules)) > 1 else "--rule", f"{name}={values}"]
    changed: dict[str, None] = {}
    for run in runs:
        settings = run.origin.settings
        maze = as_filed.with_rules(vars(run.origin.maze.rules))
        unnamed = Settings().knowing(settings.method).on_maze(maze, {})
        if len(runs) > 1 or unnamed.is_default_learner or settings.algorithm != unnamed.algorithm:
            code = settings.method.path
            words += ["--algorithm", _as_argument(code) if code else settings.algorithm]
        defaults = unnamed.as_if_given({"algorithm": settings.method}).options()
        differing = (
            n for n, v in settings.options().items() if settings.uses(n) and v != defaults[n]
        )
        changed |= dict.fromkeys(differing)
    for name in changed:
        known = [each for run in runs if name in (each := run.origin.settings.options())]
        given = list(dict.fromkeys(spell_rule(each[name]) for each in known))
        if len(given) > 1:
            words += ["--sweep", f"{name}={','.join(given)}"]
        else:
            words += as_flag(name, given[0])
    return words


def _from_saved_run(run: Run, path: Path) -> list[str] | None:
    code = run.settings.method
    saved = load_run(path, code if code.path else None)
    ours, theirs = (
        [e for e in each.timeline.events if e.step <= run.steps] for each in (run, saved)
    )
    mazes = [(run.origin.maze, saved.origin.maze)]
    mazes += [(a.maze, b.maze) for a, b in zip(ours, theirs, strict=False) if a.maze and b.maze]
    if (
        run.origin.settings != saved.origin.settings
        or [(e.step, str(e)) for e in ours] != [(e.step, str(e)) for e in theirs]
        or not all(same_maze(*pair) for pair in mazes)
    ):
        return None
    return [_as_argument(path), *(["--algorithm", _as_argument(code.path)] if code.path else [])]


def _has_same_cells(one: Maze, other: Maze) -> bool:
    return one.tiles == other.tiles and np.array_equal(one.cells, other.cells)


def _as_argument(path: Path) -> str:
    """Never taken for an option or a command."""
    return str(path) if path.is_absolute() or (path.suffix and str(path)[0] != "-") else f"./{path}"
