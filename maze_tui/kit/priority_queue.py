"""Pairs that wait for an update, the most urgent first. Of equals, the lowest pair goes first."""

from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints
from maze_tui.kit.agent import shown_as
from maze_tui.kit.pair_lists import Saved, check_pair, restore_listed
from maze_tui.maze.grid import N_ACTIONS, Maze


class PriorityQueue(NamedTuple):
    """A binary heap of `pairs`. For each pair, its `priority`, and its `place` from 1, or 0."""

    pairs: Ints
    used: Ints
    place: Ints
    priority: Floats

    def watched(self) -> tuple[str, ...]:
        return ("priority",)

    def saved(self) -> Saved:
        """In order, which does not depend on how the heap came about."""
        pairs = self.pairs[: self.used[0]]
        pairs = pairs[np.lexsort((pairs, -self.priority[pairs]))]
        return {"pairs": pairs, "priorities": self.priority[pairs]}

    def restore(self, saved: Saved) -> None:
        self.priority[self.pairs[: self.used[0]]] = 0
        restore_listed(self, {"pairs": saved["pairs"]})
        self.priority[self.pairs[: self.used[0]]] = saved["priorities"]


def priority_queue(maze: Maze) -> PriorityQueue:
    pairs, place = np.zeros((2, N_ACTIONS * maze.cells.size), np.int32)
    return PriorityQueue(pairs, np.zeros(1, np.int64), place, np.zeros(N_ACTIONS * maze.cells.size))


@shown_as("number queued")
def queue_length(queue: PriorityQueue) -> int:
    return int(queue.used[0])


@shown_as("{state},{action} joins the queue")
def enqueue(queue: PriorityQueue, state: int, action: int, priority: float) -> None:
    """A pair that is queued already keeps the higher of its two priorities."""
    pair = check_pair(state, action, queue.place.size)
    place = int(queue.place[pair])
    if not place:
        place = queue.used[0] = queue.used[0] + 1
    queue.priority[pair] = max(queue.priority[pair], priority)
    while place > 1 and _goes_before(queue, pair, queue.pairs[(place >> 1) - 1]):
        _put(queue, queue.pairs[(place >> 1) - 1], place)
        place >>= 1
    _put(queue, pair, place)


@shown_as("the first in the queue")
def dequeue(queue: PriorityQueue) -> tuple[int, int]:
    if not queue.used[0]:
        raise IndexError("the queue is empty")
    count = queue.used[0] = queue.used[0] - 1
    first, last, place = int(queue.pairs[0]), int(queue.pairs[count]), 1
    while 2 * place <= count:
        child = 2 * place
        if child < count and _goes_before(queue, queue.pairs[child], queue.pairs[child - 1]):
            child += 1
        if _goes_before(queue, last, queue.pairs[child - 1]):
            break
        _put(queue, queue.pairs[child - 1], place)
        place = child
    _put(queue, last, place)
    queue.place[first], queue.priority[first] = 0, 0.0
    return first >> 2, first & 3


def _goes_before(queue: PriorityQueue, one: int, other: int) -> bool:
    ours, theirs = queue.priority[one], queue.priority[other]
    return bool(ours > theirs or (ours == theirs and one < other))


def _put(queue: PriorityQueue, pair: int, place: int) -> None:
    queue.pairs[place - 1], queue.place[pair] = pair, place
