"""Running a user's program under an observer: as Python would, or by calling its function."""
# The program may use NumPy's older, global generator.
# ruff: noqa: NPY002

import ast
import random
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

import gymnasium
import numpy as np

from maze_tui.base.errors import InputError
from maze_tui.base.user_code import UserFault
from maze_tui.maze.formats.toy_text import maze_of_environment
from maze_tui.observing.child import watched_over
from maze_tui.observing.hints import why_nothing_was_seen
from maze_tui.observing.parameters import call, meaning_of, meanings_for
from maze_tui.observing.seeded_maze import SeededMaze
from maze_tui.observing.source import is_script, read_program, top_level_names
from maze_tui.observing.tape import Request
from maze_tui.observing.variables import is_library
from maze_tui.observing.watching import Enough, Observer, Watched, is_discrete


class Execution:
    """One run of a program. With `in_maze`, the request's maze replaces any that it makes."""

    def __init__(self, request: Request, observer: Observer, in_maze: bool = False) -> None:
        self.request, self._observer, self._in_maze = request, observer, in_maze
        self.made: list[Watched] = []
        # The functions that we called, each with the meaning of each parameter that we gave it.
        self.calls: list[tuple[Callable[..., object], dict[str, str]]] = []
        self.returned: object = None

    def observe_with(self, observer: Observer) -> Observer:
        """Returns the one that it replaces."""
        earlier, self._observer = self._observer, observer
        for each in self.made:
            each.observer = observer
        return earlier

    def call(self, function: Callable[..., object]) -> object:
        """It gets the environment that the program has made, if any, and else the maze."""
        env = self.made[-1] if self.made else self._watched(SeededMaze(self.request))
        sizes = {"env": env.env, "states": env.states, "actions": env.actions}
        self.calls.append((function, meanings_for(function)))
        try:
            self.returned = call(function, self.request.arguments() | sizes)
        except ArithmeticError as error:
            episodes, epsilon = self.request.episodes, self.request.epsilon
            error.add_note(f"(it was given episodes={episodes}, epsilon={epsilon:g})")
            raise
        return self.returned

    @contextmanager
    def running(self, libraries: list[ModuleType]) -> Iterator[None]:
        with ExitStack() as stack:
            for each in libraries:
                stack.enter_context(_replaced(each, "make", partial(self._make, each.make)))
            stack.enter_context(_seeded(self.request.seed))
            with np.errstate(all="ignore"), suppress(Enough):
                yield

    def _make(self, make: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        if options.get("render_mode") == "human":  # Nobody is looking at the window.
            del options["render_mode"]
        env = make(*arguments, **options)
        if self._in_maze:
            maze_of_environment(env.unwrapped)  # This refuses one that is no maze.
            env = _like(env, SeededMaze(self.request))
        elif not is_discrete(env):
            raise UserFault(
                f"{env.spec.id} does not have discrete states and actions, so no table of Q "
                "can be followed in it."
            )
        else:
            env.unwrapped.np_random = np.random.default_rng([self.request.seed, 1])
            env.action_space.seed(self.request.seed)
        return self._watched(env).env

    def _watched(self, env: Any) -> Watched:
        self.made.append(Watched(env, self._observer))
        return self.made[-1]


# One way to start a program.
Entry = Callable[[Execution], None]


def function_entry(function: Callable[..., object]) -> Entry:
    """For a function in our own process. Its errors are raised as they are."""

    def start(execution: Execution) -> None:
        with execution.running([gymnasium]):
            execution.call(function)

    return start


class Program:
    def __init__(self, path: Path) -> None:
        self._path, self._source = path, read_program(path)
        with watched_over(path):
            self._tree = ast.parse(self._source, str(path))
            self._code = compile(self._tree, str(path), "exec", dont_inherit=True)
        self._libraries: list[ModuleType] = [gymnasium]
        if re.search(r"\bimport gym\b", self._source) and find_spec("gym"):
            self._libraries.append(import_module("gym"))

    def entries(self, prefers_train: bool = False) -> list[Entry]:
        """In the order in which to try them."""
        names = sorted(self._trainers(), key=lambda name: name[-1] != "train")
        functions: list[Entry] = [partial(self._start, name) for name in names]
        runs_first = is_script(self._source) and not (prefers_train and ("train",) in names)
        functions.insert(0 if runs_first else len(functions), partial(self._start, ()))
        return functions

    def nothing_seen(self) -> InputError:
        return InputError(f"{self._path}: {why_nothing_was_seen(self._tree)}")

    def _trainers(self) -> Iterator[tuple[str, ...]]:
        """The functions, and the methods with their classes, that may train."""
        if "train" in top_level_names(self._source):
            yield ("train",)
        for node in self._tree.body:
            if isinstance(node, ast.FunctionDef) and node.name != "train":
                if _steps(node) or any(meaning_of(each.arg) == "env" for each in node.args.args):
                    yield (node.name,)
            elif isinstance(node, ast.ClassDef):
                for each in node.body:
                    if isinstance(each, ast.FunctionDef) and (each.name == "train" or _steps(each)):
                        yield node.name, each.name

    def _start(self, name: tuple[str, ...], execution: Execution) -> None:
        """With no name, it is run as a script. Each run gets a fresh module."""
        loader = SourceFileLoader("__script__" if name else "__main__", str(self._path))
        module = module_from_spec(ModuleSpec(loader.name, loader))
        vars(module).update(__file__=str(self._path), display=print)

        def advice() -> str:
            return "" if execution.made else why_nothing_was_seen(self._tree, is_certain=False)

        with (
            _imported(module),
            watched_over(self._path, advice),
            execution.running(self._libraries),
        ):
            if not name:
                with suppress(SystemExit):
                    exec(self._code, vars(module))
                return
            self._define(name[0], module, execution)
            result = execution.call(getattr(module, name[0]))
            for method in name[1:]:
                execution.call(getattr(result, method))

    def _define(self, name: str, module: ModuleType, execution: Execution) -> None:
        """What follows the definition is only a demonstration, which may fail or take long."""
        observer = execution.observe_with(_UntilDefined(name, module))
        try:
            exec(self._code, vars(module))
        except Exception, SystemExit, UserFault:
            if not hasattr(module, name):
                raise
        execution.observe_with(observer)


class _UntilDefined(Observer):
    def __init__(self, name: str, module: ModuleType) -> None:
        self._name, self._module = name, module

    def before_step(self, env: Watched, action: int) -> None:
        if hasattr(self._module, self._name):
            raise Enough


def _steps(function: ast.FunctionDef) -> bool:
    return any(getattr(each, "attr", "") == "step" for each in ast.walk(function))


def _like(made: Any, maze: SeededMaze) -> Any:
    """The maze, with the old Gym's calls if the environment that it replaces has them."""
    if not isinstance(made.reset(), tuple):
        step, reset = maze.step, maze.reset

        def old_step(action: int) -> tuple[object, ...]:
            state, reward, terminated, truncated, _ = step(action)
            return state, reward, terminated or truncated, {"TimeLimit.truncated": truncated}

        vars(maze).update(step=old_step, reset=lambda **_: reset()[0])
    return maze


@contextmanager
def _imported(module: ModuleType) -> Iterator[None]:
    """Pickle and dataclasses look a class's module up by its name.

    The helpers beside it are forgotten afterwards, since Q may be one of their globals.
    """
    usual, earlier = sys.modules.get(module.__name__, module), set(sys.modules)
    sys.modules[module.__name__] = module
    try:
        yield
    finally:
        sys.modules[module.__name__], folder = usual, str(Path(str(module.__file__)).parent)
        for name in set(sys.modules) - earlier:
            filename = getattr(sys.modules[name], "__dict__", {}).get("__file__") or ""
            if filename.startswith(folder) and not is_library(filename):
                del sys.modules[name]


@contextmanager
def _replaced(module: ModuleType, name: str, value: object) -> Iterator[None]:
    usual = getattr(module, name)
    setattr(module, name, value)
    try:
        yield
    finally:
        setattr(module, name, usual)


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """So that a seed gives the same run, even if the program makes a generator of its own."""
    usual, seeds = (random.getstate(), np.random.get_state()), np.random.SeedSequence([seed, 2])
    random.seed(seed)
    np.random.seed(seed)
    default_rng = np.random.default_rng

    def seeded(seed: Any = None) -> np.random.Generator:
        return default_rng(seeds.spawn(1)[0] if seed is None else seed)

    try:
        with _replaced(np.random, "default_rng", seeded):
            yield
    finally:
        random.setstate(usual[0])
        np.random.set_state(usual[1])
