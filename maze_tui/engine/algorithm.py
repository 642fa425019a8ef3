"""An algorithm as its file declares it, whether ours or the user's."""

import hashlib
import inspect
import keyword
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from maze_tui import algorithms
from maze_tui.base.call_graph import global_names
from maze_tui.base.errors import InputError, unknown
from maze_tui.base.files import with_home
from maze_tui.base.options import Option, by_name, spelled_plainly
from maze_tui.base.text import printable
from maze_tui.base.user_code import UserFault, blamed_on, read_source, running
from maze_tui.engine.guards import SOURCE, guarded
from maze_tui.engine.loop import change_q
from maze_tui.kit.agent import step_size, step_size_in
from maze_tui.kit.eligibility import LAMBDA
from maze_tui.observing.script import top_level_names

# The functions that a file may define, with their parameters. It must have `act` and `learn`,
# or for dynamic programming `backup` and `end_sweep`.
HOOKS = {
    "act": "my, S",
    "learn": "my, S, A, R, S2, terminated, truncated",
    "memory": "maze, options",
    "knowledge": "maze, options",
    "start_episode": "my",
    "see": "my, S, A, R, landed, event",
    "bonus": "my, S, A, S2",
    "update_h": "my, S",
    "on_forced_action": "my, S, A",
    "plan": "my",
    "take_over": "my",
    "backup": "my, S",
    "end_sweep": "my, largest_change",
}
AGENT_EPISODES = Option(
    "agent_episodes",
    "Episodes",
    "How many episodes your own loop is asked for.",
    (1, 1e9),
    whole=True,
    default=1000,
)


class CompiledCodeError(BaseException):
    """The user's algorithm failed in its compiled form, which leaves no traceback."""


@dataclass(frozen=True, eq=False)
class Algorithm:
    name: str
    title: str
    about: str = ""
    options: Mapping[str, Option] = field(default_factory=dict)
    # Whether it learns the best policy itself, and not the best one that explores as it does.
    off_policy: bool = False
    # Empty for the algorithm of a saved run whose file has not been named.
    hooks: Mapping[str, Callable[..., Any]] = field(default_factory=dict, repr=False)
    # The user's file, its text as it was loaded, and a digest of that.
    path: Path | None = None
    source: str = field(default="", repr=False)
    digest: str = ""
    # Whether it sweeps the cells with no agent, and if it works in stages, their names.
    sweeps: bool = False
    stages: tuple[str, ...] = ()
    # Whether it asks for each update's step size, and so says itself which pairs it updates.
    counts_updates: bool = False
    # Whether it is the user's own training loop, of which only moves and values can be seen.
    observed: bool = False
    # Whether it is a file of the game's, which like a built-in is known to compile.
    bundled: bool = False

    @property
    def is_users(self) -> bool:
        return bool(self.digest)

    def __reduce_ex__(self, protocol: Any) -> Any:
        if self.observed and not self.path:
            return observed_loop, (self.name, self.title, self.digest)
        if not self.hooks:
            return super().__reduce_ex__(protocol)
        return (_from_source, (self.path, self.source)) if self.path else (built_in, (self.name,))

    def require_code(self) -> None:
        if not self.hooks:
            raise InputError(
                f"this run was made with {self.name}, and opening a run never runs code. "
                f"To rewind or continue it, name the file: --algorithm {self.name}"
            )

    def require_agent(self, doing: str) -> None:
        if self.sweeps:
            raise InputError(
                f"{self.name} sweeps the cells and moves no agent, so it cannot {doing}"
            )

    def require_own_steps(self, doing: str) -> None:
        if self.observed:
            raise InputError(f"{self.name} runs its own loop, so it cannot {doing}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """What goes wrong inside the user's file is reported with their line."""
        if self.path is None:
            yield
            return
        try:
            with np.errstate(divide="raise", invalid="raise", over="ignore"):
                yield
        except (Exception, SystemExit, UserFault) as error:
            if "unpack" in str(error) and _raised_in(error) == "run_steps":
                raise InputError(f"{self.path}: learn must return the next action and δ") from None
            raise blamed_on(self.path, error) from None


def _raised_in(error: BaseException) -> str:
    return traceback.extract_tb(error.__traceback__)[-1].name


@cache
def built_in(name: str) -> Algorithm:
    declared = vars(import_module(f"maze_tui.algorithms.{name.replace('-', '_')}"))
    return Algorithm(name, declared["TITLE"], **_declarations(declared))


def built_ins() -> dict[str, Algorithm]:
    return {name: built_in(name) for name in algorithms.NAMES}


def source_of(name: str) -> str:
    plain = spelled_plainly(name).replace("_", "-")
    if plain not in algorithms.NAMES:
        raise unknown("algorithm", name, algorithms.NAMES)
    return Path(inspect.getfile(next(iter(built_in(plain).hooks.values())))).read_text(
        encoding="utf-8"
    )


def names_a_file(value: object) -> bool:
    return isinstance(value, Path) or (isinstance(value, str) and value.lower().endswith(".py"))


def loaded(value: object) -> object:
    """The algorithm in a file, or any other value as it is.

    This runs the file, so it is only for what the user names: never for what a maze or run does.
    """
    if not names_a_file(value):
        return value
    path = with_home(str(value))
    return _from_source(path, read_source(path))


def bundled_file(path: Path) -> Algorithm:
    return replace(_from_source(path, read_source(path)), bundled=True)


def defines_a_loop(source: str) -> bool:
    """Whether it is a training loop for Gymnasium, and not a file in our own form."""
    names = top_level_names(source)
    return "train" in names and not ({"act", "learn"} <= names and "maze_tui" in source)


def observed_loop(name: str, title: str, digest: str, path: Path | None = None) -> Algorithm:
    """With no path, it can only show what has been recorded."""
    hooks = {"change_q": change_q}
    options = by_name(LAMBDA, AGENT_EPISODES)
    return Algorithm(name, title, "", options, True, hooks, path, digest=digest, observed=True)


@lru_cache(maxsize=32)
def _from_source(path: Path, source: str) -> Algorithm:
    digest, name = hashlib.sha256(source.encode()).hexdigest()[:16], printable(str(path))
    if defines_a_loop(source):
        return replace(observed_loop(name, printable(path.name), digest, path), source=source)
    # Standard output is for results, so the file's own prints go beside the errors.
    declared = {"__name__": path.stem, "__file__": str(path), SOURCE: source, "print": _print}
    with running(path):
        exec(compile(source, str(path), "exec", dont_inherit=True), declared)
        parts = _declarations(declared)
    parts["hooks"] = guarded(parts["hooks"])
    return Algorithm(name, printable(path.name), **parts, path=path, source=source, digest=digest)


def _print(*values: object, **options: Any) -> None:
    partial(print, file=sys.stderr)(*values, **options)


def _declarations(declared: Mapping[str, Any]) -> dict[str, Any]:
    hooks = {name: declared[name] for name in HOOKS if inspect.isfunction(declared.get(name))}
    # A file that calls its own `plan` would otherwise have it called twice.
    called = {n for f in declared.values() if inspect.isfunction(f) and f.__globals__ is declared
              for n in global_names(f.__code__)}  # fmt: skip
    for name in called & {"plan", "take_over", "backup", "end_sweep"}:
        hooks.pop(name, None)
    sweeps = "backup" in hooks and "learn" not in hooks
    for name, parameters in HOOKS.items():
        missing = name not in hooks and name in (("end_sweep",) if sweeps else ("act", "learn"))
        if missing or (
            name in hooks and hooks[name].__code__.co_argcount != parameters.count(",") + 1
        ):
            raise InputError(
                f"it must define {name}({parameters}). "
                f"`maze-tui algorithms {algorithms.BASELINE}` prints a file to start from."
            )
    options = {}
    for option in declared.get("OPTIONS", ()):
        if not isinstance(option, Option) or option.default is None:
            raise InputError(
                'OPTIONS is a list like [Option("kappa", "Label", "Help.", (0, 1), default=0.5)]'
            )
        name = option.name
        if name != spelled_plainly(name) or not field_name(name).isidentifier() or name[0] == "_":
            raise InputError(f"the option {name!r} needs a name of small letters and underscores")
        option.parse(option.default)
        options[name] = option
    return {
        "about": printable((declared.get("__doc__") or "").strip().partition("\n")[0]),
        "options": options,
        "off_policy": sweeps or bool(declared.get("OFF_POLICY")),
        "sweeps": sweeps,
        "stages": tuple(printable(str(each)) for each in declared.get("STAGES", ())),
        "counts_updates": any(
            each is step_size or each is step_size_in for each in declared.values()
        ),
        "hooks": hooks,
    }


def field_name(option: str) -> str:
    """The option's name in Python, where `lambda` is a keyword."""
    return "lam" if option == "lambda" else option + "_" if keyword.iskeyword(option) else option
