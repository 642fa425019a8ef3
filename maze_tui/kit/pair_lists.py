"""What the kit's lists of pairs have in common. Each is saved only as far as it is in use."""

from typing import Any

import numpy as np

from maze_tui.base.arrays import Records
from maze_tui.maze.grid import N_ACTIONS

Saved = dict[str, Records]


def check_pair(state: int, action: int, pair_count: int) -> int:
    """Compiled code would otherwise write outside its arrays."""
    if not (0 <= action < N_ACTIONS and 0 <= state < pair_count // N_ACTIONS):
        raise IndexError("no such state or action")
    return N_ACTIONS * state + action


def restore_listed(listing: Any, saved: Saved, may_repeat: bool = False) -> None:
    """For a structure with `pairs`, `used`, and a `place` from 1 for each pair that it lists."""
    pairs, old = saved["pairs"].astype(np.int64), int(listing.used[0])
    if pairs.ndim != 1 or ((pairs < 0) | (pairs >= listing.place.size)).any():
        raise ValueError("bad pairs")
    saved = {name: values.copy() for name, values in saved.items()}
    listing.place[listing.pairs[:old]] = 0
    for name, values in saved.items():
        getattr(listing, name)[:old] = 0
        getattr(listing, name)[: len(pairs)] = values
    listing.used[0], listing.place[pairs] = len(pairs), np.arange(1, len(pairs) + 1)
    if not may_repeat and (listing.place[pairs] != np.arange(1, len(pairs) + 1)).any():
        raise ValueError("a pair is listed twice")
