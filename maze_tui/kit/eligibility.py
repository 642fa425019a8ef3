"""Eligibility traces, kept only for the pairs that have one.

Those pairs fill the first slots of a list. While compiled code runs, their Q and H lie in slots
too, so that an update sweeps a short run of memory. No result depends on that layout.
"""

from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints, aligned_zeros
from maze_tui.base.options import Option
from maze_tui.kit.agent import shown_as
from maze_tui.kit.pair_lists import check_pair
from maze_tui.maze.grid import N_ACTIONS, Maze

LAMBDA = Option(
    "lambda",
    "λ trace decay",
    "How far back along the path each update reaches.",
    (0, 1),
    default=0.9,
    symbol="λ",
)
TRACE = Option(
    "trace",
    "Trace kind",
    "On a repeat visit a trace grows by 1, or is set back to 1.",
    words=("accumulating", "replacing"),
    default="accumulating",
)
REPLACING = TRACE.words.index("replacing")

# Sweeps run over whole blocks of slots, which the processor takes at once. Spare slots have e 0.
# A sweep is vectorised only if its arrays are taken out of `e` before the loop.
BLOCK = 8
NEGLIGIBLE = 1e-9


class Traces(NamedTuple):
    # For each slot, its trace and its pair; and the number of slots in use.
    values: Floats
    pairs: Ints
    used: Ints
    # For each pair, its slot. Without one, its place after all the slots.
    place: Ints
    # Tables with the same places, end to end. There are none unless compiled code is running.
    packed: Floats
    # With `--alpha average`, how often each pair has been taken, and that for the latest one.
    counts: Floats
    latest_count: Floats

    def listed(self) -> tuple[Ints, Floats]:
        """Copies of the pairs that have a trace, and of their traces."""
        return self.pairs[: self.used[0]].copy(), self.values[: self.used[0]].copy()

    def saved(self) -> dict[str, Floats | Ints]:
        pairs, values = self.listed()
        order = pairs.argsort()
        return {"pairs": pairs[order], "values": values[order]}

    def restore(self, saved: dict[str, Floats | Ints]) -> None:
        pairs, old = saved["pairs"].astype(np.uint32), self.listed()[0]
        if len(np.unique(pairs)) != len(pairs) or (pairs >= self.place.size).any():
            raise ValueError("bad traces")
        self.place[old], self.values[: len(old)] = old + self.values.size, 0
        count = self.used[0] = len(pairs)
        self.pairs[:count], self.values[:count] = pairs, saved["values"]
        self.place[pairs] = np.arange(count)


def slot_count(states: int) -> int:
    return (N_ACTIONS * states // BLOCK + 2) * BLOCK


def traces(maze: Maze) -> Traces:
    """A trace of 0 for every pair. Name it `e` in the algorithm's memory."""
    return traces_for(maze.cells.size)


def traces_for(rows: int) -> Traces:
    """For a table that has so many rows, and a column for each action."""
    slots, pairs = slot_count(rows), N_ACTIONS * rows
    place = np.arange(slots, slots + pairs, dtype=np.uint32)
    used = np.zeros(1, np.int64)
    listed = aligned_zeros(slots), np.zeros(slots, np.uint32), used
    return Traces(*listed, place, np.zeros(0), np.zeros(0), np.ones(1))


@shown_as("{e}({state},{action})")
def trace_of(e: Traces, state: int, action: int) -> float:
    place = e.place[check_pair(state, action, e.place.size)]
    return float(e.values[place]) if place < e.values.size else 0.0


@shown_as("{e}({state},{action}) ← {e}({state},{action}) + {amount}")
def add_trace(e: Traces, state: int, action: int, amount: float) -> None:
    e.values[_slot_for(e, state, action)] += amount


@shown_as("{e}({state},{action}) ← {value}")
def set_trace(e: Traces, state: int, action: int, value: float) -> None:
    e.values[_slot_for(e, state, action)] = value


@shown_as("{table} ← {table} + {step}·{e}")
def add_along_traces(table: Floats, e: Traces, step: float) -> None:
    """Add `step` times its trace to the value of every pair."""
    values, trace = traced_values(table, e), e.values
    if e.counts.size:  # The step holds the latest pair's α, and each pair is to get its own.
        for slot in range(e.used[0]):
            own_share = e.latest_count[0] / max(1.0, e.counts[e.pairs[slot]])
            values[slot] += step * own_share * trace[slot]
    else:
        for slot in range(_blocks_in_use(e)):
            values[slot] += step * trace[slot]
    put_back(table, e, values)


@shown_as("{table} ← {table} + min(1, {rate}·{e})·({target} − {table})")
def move_along_traces(table: Floats, e: Traces, rate: float, target: float) -> None:
    """Move the value of every pair towards a target, by `rate` times its trace, or all the way."""
    values, trace = traced_values(table, e), e.values
    for slot in range(_blocks_in_use(e)):
        values[slot] += min(1.0, rate * trace[slot]) * (target - values[slot])
    put_back(table, e, values)


@shown_as("{e} ← {factor}·{e}")
def fade_traces(e: Traces, factor: float) -> None:
    trace = e.values
    for slot in range(_blocks_in_use(e)):
        trace[slot] *= factor


@shown_as("{e} ← 0")
def clear_traces(e: Traces) -> None:
    drop_traces(e, np.inf)


def drop_traces(e: Traces, below: float) -> None:
    """Free the slot of every pair whose trace is smaller than a bound."""
    kept = 0
    for slot in range(e.used[0]):
        pair, trace = int(e.pairs[slot]), e.values[slot]
        stays = abs(trace) >= below
        place = kept if stays else e.values.size + pair
        e.values[slot] = 0.0
        _move_pair(e, pair, slot, place)
        if stays:
            e.pairs[kept], e.values[kept] = pair, trace
            kept += 1
    e.used[0] = kept


def _slot_for(e: Traces, state: int, action: int) -> int:
    """The pair's slot, which it is given if it has none."""
    pair = check_pair(state, action, e.place.size)
    place = int(e.place[pair])
    if place < e.values.size:
        return place
    slot = int(e.used[0])
    e.used[0] += 1
    _move_pair(e, pair, place, slot)
    e.pairs[slot] = pair
    return slot


def _move_pair(e: Traces, pair: int, source: int, target: int) -> None:
    e.place[pair], length = target, 2 * e.values.size
    if e.packed.size:
        e.packed[target] = e.packed[source]
    if e.packed.size > length:
        e.packed[length + target] = e.packed[length + source]


def _blocks_in_use(e: Traces) -> int:
    return int(e.used[0] + BLOCK - 1) & -BLOCK


def traced_values(table: Floats, e: Traces) -> Floats:
    """The table's values in the order of the slots. Compiled code finds them lying so."""
    values, pairs = np.zeros(_blocks_in_use(e)), e.pairs[: e.used[0]]
    values[: len(pairs)] = _by_pair(table, e)[pairs]
    return values


def put_back(table: Floats, e: Traces, values: Floats) -> None:
    pairs = e.pairs[: e.used[0]]
    _by_pair(table, e)[pairs] = values[: len(pairs)]


def _by_pair(table: Floats, e: Traces) -> Floats:
    """Raises unless the table has a value for each pair."""
    return table.reshape(e.place.size)
