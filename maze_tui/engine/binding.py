"""Giving a copy of a loop an algorithm's functions to call, with defaults for those it lacks."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from maze_tui.base.call_graph import with_globals
from maze_tui.engine import probe
from maze_tui.engine.algorithm import REPORTS, Algorithm
from maze_tui.kit.agent import Agent, step_size
from maze_tui.kit.choosing import largest_among, largest_sums, row_of
from maze_tui.kit.eligibility import NEGLIGIBLE, Traces, drop_traces
from maze_tui.maze.bellman import Four
from maze_tui.maze.grid import N_ACTIONS

Hooks = Mapping[str, Any]
# The engine's own additions to an algorithm, as pairs of a name and a function or a flag.
Additions = tuple[tuple[str, Any], ...]

# Each copy of the two functions that use these sees its own algorithm's.
_UNBOUND: Any = None
update_h = action_values = policy = _UNBOUND


def additions_for(
    algorithm: Algorithm, my: Agent, reports: frozenset[str], noisy: bool
) -> Additions:
    hooks: dict[str, Any] = {"NOISY": noisy, "HAS_Q": "Q" in algorithm.traits}
    hooks |= dict.fromkeys(sorted(REPORTS.keys() - reports))
    has_traces = isinstance(getattr(my, "e", None), Traces)
    if my.pair_updates.size and not algorithm.counts_updates:
        hooks["alpha_for"] = _average_along_traces if has_traces else _average
    if has_traces:
        hooks["drop_faint_traces"] = _drop_faint_traces
    elif isinstance(getattr(my, "z", None), Traces):
        hooks["drop_faint_traces"] = _drop_faint_feature_traces
    if my.given_bonus.flags.writeable:
        hooks["bonus"] = _given_bonus
    return tuple(hooks.items())


def bound(loop: Callable[..., None], hooks: Hooks, probed: bool) -> Callable[..., None]:
    """A copy of the loop that calls these functions. One given as None is left out."""
    given = {name: each for name, each in hooks.items() if each is not None}
    names: dict[str, Any] = {
        "see": _see_nothing,
        "bonus": _no_bonus,
        "start_episode": _do_nothing,
        "drop_faint_traces": _do_nothing,
        "update_h": _keep_h,
        "plan": _do_nothing,
        "alpha_for": _given_alpha,
        "action_values": _row_of_q if hooks["HAS_Q"] else _unknown_row,
        "policy": _unknown_row,
        "state_value": _unknown_value,
        **given,
    }
    if probed:
        has_q = hooks["HAS_Q"] or "action_values" in given
        watched = names["action_values"] if has_q else given.get("policy", _row_of_q)
        likeliest = with_globals(_likeliest if "policy" in given else _greedy, names)
        seen = {"action_values": names["action_values"], "watched_values": watched}
        seen["policy_digest"] = with_globals(probe.policy_digest, {"likeliest": likeliest})
        for function in (probe.before_step, probe.after_step, probe.note_watched):
            names[function.__name__] = with_globals(function, seen)
    return with_globals(loop, names | {"PROBING": probed, "PLANNING": "plan" in given})


def _likeliest(my: Agent, S: int) -> int:
    return largest_among(policy(my, S))


def _greedy(my: Agent, S: int) -> int:
    update_h(my, S)
    return largest_sums(action_values(my, S), row_of(my.guide, S))


def _row_of_q(my: Agent, S: int) -> Four:
    return row_of(my.Q, S)


def _unknown_row(my: Agent, S: int) -> Four:
    return math.nan, math.nan, math.nan, math.nan


def _unknown_value(my: Agent, S: int) -> float:
    return math.nan


def _see_nothing(my: Agent, S: int, A: int, R: float, landed: int, event: int) -> None:
    pass


def _do_nothing(my: Agent) -> None:
    pass


def _keep_h(my: Agent, S: int) -> None:
    pass


def _given_alpha(my: Agent, S: int, A: int, alpha: float) -> float:
    return alpha


def _average(my: Agent, S: int, A: int, alpha: float) -> float:
    return step_size(my, S, A)


def _average_along_traces(my: Agent, S: int, A: int, alpha: float) -> float:
    share = step_size(my, S, A)
    my.e.latest_count[0] = my.pair_updates[N_ACTIONS * S + A]
    return share


def _no_bonus(my: Agent, S: int, A: int, S2: int) -> float:
    return 0.0


def _given_bonus(my: Agent, S: int, A: int, S2: int) -> float:
    return float(my.given_bonus[S, A])


def _drop_faint_traces(my: Agent) -> None:
    drop_traces(my.e, NEGLIGIBLE)


def _drop_faint_feature_traces(my: Agent) -> None:
    drop_traces(my.z, NEGLIGIBLE)
