"""Checking the functions by which a user's file reports its policy, its V and its Q."""

from typing import Any

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.base.call_graph import reachable
from maze_tui.base.errors import InputError
from maze_tui.engine.algorithm import REPORTS, Algorithm
from maze_tui.engine.guards import read_only


def reports_of(algorithm: Algorithm, my: Any, state: int) -> frozenset[str]:
    """Those that it has. Each of the user's is tried on arrays that cannot be changed."""
    defined = REPORTS.keys() & algorithm.hooks.keys()
    if not algorithm.may_differ_compiled:
        return frozenset(defined)
    frozen = my._make(read_only(each) if isinstance(each, np.ndarray) else each for each in my)
    called = reachable(f for name, f in algorithm.hooks.items() if name not in REPORTS)
    found = set()
    for name in defined:
        try:
            _try(algorithm, name, frozen, state)
            found.add(name)
        except InputError:
            if algorithm.hooks[name] not in called:  # Otherwise it is a helper of that name.
                raise
    return frozenset(found)


def _try(algorithm: Algorithm, name: str, my: Any, state: int) -> None:
    with algorithm.blamed():
        result = np.asarray(algorithm.hooks[name](my, state))
        if result.shape != REPORTS[name] or result.dtype.kind not in "biuf":
            wanted = "a number for each of the four actions" if REPORTS[name] else "one number"
            raise InputError(f"{name}(my, S) must return {wanted}")


def check_chances(chances: Floats, name: str) -> None:
    is_wrong = (chances < 0).any(axis=1) | (np.abs(chances.sum(axis=1) - 1) > 1e-6)
    if is_wrong.any():
        given = chances[is_wrong][0].round(4).tolist()
        raise InputError(f"{name}: policy(my, S) must give chances that add up to 1, not {given}")
