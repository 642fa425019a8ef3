"""Q, H and the traces, laid out for speed.

While a pair has a trace, its values live in one of the first `live` slots, side by side with
the others', so that an update sweeps a short run of memory. At other times they are at the
pair's home further on. `place` says where each pair is now. No result depends on the layout.
"""

from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints
from maze_tui.base.jit import inlined

# Sweeps run over whole blocks of slots, which the processor takes at once. Spare slots have e 0.
BLOCK = 8


class Tables(NamedTuple):
    q: Floats
    h: Floats
    e: Floats
    place: Ints
    # The pair in each live slot, and the number of those slots.
    owner: Ints
    live: Ints
    # If not, `h` is all 0.
    has_h: bool = False


def new_tables(pairs: int) -> Tables:
    slots = pairs + BLOCK
    place = np.arange(slots, slots + pairs, dtype=np.uint32)
    q, h, e = (_aligned_zeros(size) for size in (slots + pairs, slots + pairs, slots))
    return Tables(q, h, e, place, np.zeros(slots, np.uint32), np.zeros(1, np.int64))


def _aligned_zeros(size: int) -> Floats:
    spare = np.zeros(size + 8)
    return spare[-spare.ctypes.data % 64 // 8 :][:size]


def whole(tables: Tables, values: Floats) -> Floats:
    """`tables.q` or `tables.h` in the order of the pairs, without a copy."""
    at_home = values[tables.e.size :]
    at_home[tables.owner[: tables.live[0]]] = values[: tables.live[0]]
    return at_home


def traces(tables: Tables) -> tuple[Ints, Floats]:
    """The pairs with a trace, in order, and their traces."""
    order = np.argsort(tables.owner[: tables.live[0]])
    return tables.owner[order], tables.e[order]


def set_traces(tables: Tables, pairs: Ints, e: Floats) -> None:
    """Give traces to tables that have none."""
    count, homes = len(pairs), tables.place[pairs]
    tables.q[:count], tables.h[:count], tables.e[:count] = tables.q[homes], tables.h[homes], e
    tables.owner[:count], tables.place[pairs], tables.live[0] = pairs, np.arange(count), count


@inlined
def q_of(tables: Tables, pair: int) -> float:
    value: float = tables.q[tables.place[pair]]
    return value


@inlined
def h_of(tables: Tables, pair: int) -> float:
    value: float = tables.h[tables.place[pair]]
    return value


@inlined
def scores_in(tables: Tables, state: int) -> tuple[float, float, float, float]:
    """Q + H of the four actions. Every step waits for this, so it skips what it can."""
    q, h, place, pair = tables.q, tables.h, tables.place, 4 * state
    if tables.live[0] == 0 and not tables.has_h:
        at_home = q[tables.e.size :]
        return at_home[pair], at_home[pair + 1], at_home[pair + 2], at_home[pair + 3]
    up, right, down, left = place[pair], place[pair + 1], place[pair + 2], place[pair + 3]
    if not tables.has_h:
        return q[up], q[right], q[down], q[left]
    return q[up] + h[up], q[right] + h[right], q[down] + h[down], q[left] + h[left]


@inlined
def traced_slots(tables: Tables) -> range:
    return range((tables.live[0] + BLOCK - 1) // BLOCK * BLOCK)


@inlined
def trace_slot(tables: Tables, pair: int) -> int:
    """The pair's live slot, which it is given if it has none."""
    place = int(tables.place[pair])
    if place < tables.e.size:
        return place
    slot = int(tables.live[0])
    tables.live[0] = slot + 1
    _settle(tables, pair, place, slot)
    return slot


@inlined
def drop_traces(tables: Tables, below: float) -> None:
    """Send home every pair whose trace is under a bound."""
    kept = 0
    for slot in range(tables.live[0]):
        pair, trace = int(tables.owner[slot]), tables.e[slot]
        tables.e[slot] = 0.0
        if trace < below:
            _move(tables, pair, slot, tables.e.size + pair)
        else:
            _settle(tables, pair, slot, kept)
            tables.e[kept] = trace
            kept += 1
    tables.live[0] = kept


@inlined
def clear_traces(tables: Tables) -> None:
    drop_traces(tables, np.inf)


@inlined
def _settle(tables: Tables, pair: int, source: int, slot: int) -> None:
    _move(tables, pair, source, slot)
    tables.owner[slot] = pair


@inlined
def _move(tables: Tables, pair: int, source: int, target: int) -> None:
    tables.q[target], tables.place[pair] = tables.q[source], target
    if tables.has_h:
        tables.h[target] = tables.h[source]
