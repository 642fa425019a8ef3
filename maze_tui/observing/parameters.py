"""The usual names of a learner's parameters, and calling a function that has some of them."""

import dis
import inspect
from collections.abc import Callable, Mapping
from types import CodeType

from maze_tui.base.errors import InputError

SIGNATURE = "train(env, episodes, alpha, gamma, lam, epsilon)"
_ORDER = "env", "episodes", "alpha", "gamma", "lam", "epsilon"
_NAMES = {
    "env": "environment",
    "episodes": "n_episodes num_episodes number_of_episodes max_episodes total_episodes",
    "alpha": "lr learning_rate step_size eta",
    "gamma": "discount discount_factor discount_rate",
    "lam": "lambda lambd lamda lmbda lamb trace_decay",
    "epsilon": "eps exploration_rate",
    "n": "n_step n_steps",
    "max_steps": "max_episode_steps max_steps_per_episode",
    "states": "n_states num_states state_size",
    "actions": "n_actions num_actions action_size",
}
_MEANINGS = {other: name for name, others in _NAMES.items() for other in (name, *others.split())}


def meaning_of(name: object) -> str | None:
    return _MEANINGS.get(name.lower().strip("_")) if isinstance(name, str) else None


def meanings_for(function: Callable[..., object]) -> dict[str, str]:
    """What each parameter is given: what its name says, or in `train` what its place says."""
    parameters = [
        each
        for each in inspect.signature(function).parameters.values()
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    named = {each.name: meaning for each in parameters if (meaning := meaning_of(each.name))}
    placed = dict(zip((each.name for each in parameters), _ORDER, strict=False))
    follows_signature = len(placed) == len(_ORDER) and all(
        named.get(name, meaning) == meaning for name, meaning in placed.items()
    )
    for each in parameters:
        is_required = each.default is each.empty
        if each.name in named or not (is_required or follows_signature):
            continue
        is_placed = each.name in placed and (follows_signature or function.__name__ == "train")
        if is_placed and placed[each.name] not in named.values():
            named[each.name] = placed[each.name]
        elif is_required:
            raise InputError(
                f"{function.__name__} needs `{each.name}`, and it is not known what to pass for "
                f"that. Give it a default, or call {function.__name__} at the end of the file."
            )
    return named


def call(function: Callable[..., object], given: Mapping[str, object]) -> object:
    return function(**{name: given[meaning] for name, meaning in meanings_for(function).items()})


def is_read(name: str, code: CodeType) -> bool:
    """Whether a function ever uses that parameter."""
    loads = (each.argval for each in dis.get_instructions(code) if "LOAD_FAST" in each.opname)
    return name in code.co_cellvars or any(
        name in (each if isinstance(each, tuple) else [each]) for each in loads
    )
