"""An algorithm as its file declares it, whether ours or the user's."""

import hashlib
import inspect
import keyword
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from maze_tui import algorithms
from maze_tui.algorithms import fixed_policy
from maze_tui.base.call_graph import global_names, reachable, with_globals
from maze_tui.base.errors import InputError, unknown
from maze_tui.base.files import with_home
from maze_tui.base.options import Option, by_name, spelled_plainly
from maze_tui.base.text import printable
from maze_tui.base.user_code import UserFault, blamed_on, running
from maze_tui.engine.guards import SOURCE, guarded, rewritten
from maze_tui.engine.kinds import ACTING, RECORDED, SWEEPING, Kind
from maze_tui.kit.agent import step_size, step_size_in
from maze_tui.kit.choosing import epsilon_greedy, expected_q, sample
from maze_tui.kit.eligibility import LAMBDA
from maze_tui.maze.grid import N_ACTIONS
from maze_tui.observing.source import SUFFIXES, is_script, may_train, read_program, top_level_names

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
# Functions by which it reports what it has learned, with the shape of their results. They are
# called only to look, and a function of such a name that does something else is left alone.
REPORTS = {"policy": (N_ACTIONS,), "state_value": (), "action_values": (N_ACTIONS,)}
# What its code may use: parts of `my`, and the kit's ways of choosing.
TRAITS = frozenset({"epsilon", "alpha", "Q", "epsilon_greedy", "sample"})
AGENT_EPISODES = Option(
    "agent_episodes",
    "Episodes",
    "How many episodes your own loop is asked for.",
    (1, 1e9),
    whole=True,
    default=1000,
)


READ_ONLY_ADVICE = (
    "Only arrays from memory() can be changed, since nothing else is rewound or saved."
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
    kind: Kind = ACTING
    traits: frozenset[str] = TRAITS - {"sample"}
    # If it works in stages, their names.
    stages: tuple[str, ...] = ()
    # Whether it asks for each update's step size, and so says itself which pairs it updates.
    counts_updates: bool = False
    # Whether it is an edit of the game's, which like a built-in is known to compile.
    bundled: bool = False
    # Whether it is a script, whose α, γ, λ and ε are its own and not the settings'.
    has_own_rates: bool = False

    @property
    def is_users(self) -> bool:
        return bool(self.digest)

    @property
    def has_code(self) -> bool:
        return all(name in self.hooks for name in self.kind.required_hooks)

    @property
    def may_differ_compiled(self) -> bool:
        """Our own files are tested to give the same bits compiled and interpreted."""
        return bool(self.hooks and self.path and not self.bundled)

    @cached_property
    def following_a_policy(self) -> Algorithm:
        """The same learner, with a fixed policy in place of its own choices."""
        self.require_agent("follow a policy. `solve --policy` gives a policy's values")
        self.require_own_steps("follow a policy")
        if not self.has_code:
            return self
        own = {"act": fixed_policy.act, "policy": fixed_policy.policy}
        swaps: dict[Any, Any] = {self.hooks["act"]: own["act"], epsilon_greedy: own["act"]}
        swaps[expected_q] = fixed_policy.expected_q
        hooks = rewritten(self.hooks, lambda function: with_globals(function, {}), swaps) | own
        return replace(self, hooks=hooks, traits=_traits_of(hooks))

    def __reduce_ex__(self, protocol: Any) -> Any:
        if not (self.hooks or self.path):
            return super().__reduce_ex__(protocol)
        return (_from_source, (self.path, self.source)) if self.path else (built_in, (self.name,))

    def require_code(self) -> None:
        if not self.has_code:
            raise InputError(
                f"this run was made with {self.name}, and opening a run never runs code. "
                f"To rewind or continue it, name the file: --algorithm {self.name}"
            )

    def require_agent(self, doing: str) -> None:
        if not self.kind.has_agent:
            raise InputError(
                f"{self.name} sweeps the cells and moves no agent, so it cannot {doing}"
            )

    def require_own_steps(self, doing: str) -> None:
        if not self.kind.is_live:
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
            if "read-only" in str(error):
                error.add_note(f"({READ_ONLY_ADVICE})")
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
    return _file_of(plain).read_text(encoding="utf-8")


def _file_of(name: str) -> Path:
    return Path(inspect.getfile(next(iter(built_in(name).hooks.values()))))


def names_a_file(value: object) -> bool:
    return isinstance(value, Path) or (isinstance(value, str) and value.lower().endswith(SUFFIXES))


def loaded(value: object) -> object:
    """The algorithm in a file, or any other value as it is.

    This runs the file, so it is only for what the user names: never for what a maze or run does.
    """
    if not names_a_file(value):
        return value
    path = with_home(str(value))
    return _from_source(path, read_program(path))


def edited_built_in(name: str, source: str) -> Algorithm:
    """One of ours, with another text in place of its file's."""
    return replace(_from_source(_file_of(name), source), bundled=True)


def defines_a_loop(source: str) -> bool:
    """Whether it is a training loop for Gymnasium, and not a file in our own form."""
    is_ours = {"act", "learn"} <= top_level_names(source) and "maze_tui" in source
    return may_train(source) and not is_ours


def recorded_loop(name: str, title: str, digest: str, path: Path | None = None) -> Algorithm:
    """With no path, it can only show what has been recorded."""
    options = by_name(LAMBDA, AGENT_EPISODES)
    return Algorithm(name, title, "", options, True, path=path, digest=digest, kind=RECORDED)


@lru_cache(maxsize=32)
def _from_source(path: Path, source: str) -> Algorithm:
    digest, name = hashlib.sha256(source.encode()).hexdigest()[:16], printable(str(path))
    if defines_a_loop(source):
        loop = recorded_loop(name, printable(path.name), digest, path)
        has_own_rates = is_script(source) and "train" not in top_level_names(source)
        return replace(loop, source=source, has_own_rates=has_own_rates)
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
    for name in REPORTS:
        if inspect.isfunction(report := declared.get(name)) and report.__code__.co_argcount == 2:
            hooks[name] = report
    kind = SWEEPING if "backup" in hooks and "learn" not in hooks else ACTING
    for name, parameters in HOOKS.items():
        missing = name not in hooks and name in kind.required_hooks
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
        "off_policy": not kind.has_agent or bool(declared.get("OFF_POLICY")),
        "kind": kind,
        "traits": _traits_of(hooks),
        "stages": tuple(printable(str(each)) for each in declared.get("STAGES", ())),
        "counts_updates": any(
            each is step_size or each is step_size_in for each in declared.values()
        ),
        "hooks": hooks,
    }


def _traits_of(hooks: Mapping[str, Callable[..., Any]]) -> frozenset[str]:
    reached = reachable(hooks.values())
    codes = [function.__code__ for function in reached]
    named = {name for code in codes for name in (*global_names(code), *code.co_consts)}
    choosers = {each.__name__ for each in (epsilon_greedy, sample) if each in reached}
    return frozenset(named & {"epsilon", "alpha", "Q"} | choosers)


def field_name(option: str) -> str:
    """The option's name in Python, where `lambda` is a keyword."""
    return "lam" if option == "lambda" else option + "_" if keyword.iskeyword(option) else option
