"""Searches over a table of moves."""

import numpy as np

from maze_tui.base.arrays import Flags, Floats, Ints
from maze_tui.base.jit import Kernel

UNREACHABLE = -1


def moves_to(targets: Flags, successors: Ints, usable: Flags) -> Ints:
    """Fewest moves from each state to a target, leaving `usable` states only.

    `successors` has a row for each state and a column for each move from it.
    """
    distance = np.where(targets.ravel(), 0, UNREACHABLE).astype(np.int32)
    queue = np.empty(distance.size, np.int32)
    first_into = np.full(distance.size, -1, np.int32)
    next_into = np.empty(successors.size, np.int32)
    edges = np.ascontiguousarray(successors, np.uint32)
    search = _search_backwards.suited_to(successors.size * 1e-6)
    search(edges, usable.ravel(), distance, queue, first_into, next_into)
    return distance


def reached_from(sources: Flags, successors: Ints) -> Flags:
    """The sources, and every state that some sequence of moves leads to from one."""
    reached, queue = sources.copy(), np.empty(len(sources), np.int32)
    edges = np.ascontiguousarray(successors, np.uint32)
    _search_forwards.suited_to(successors.size * 3e-7)(edges, reached, queue)
    return reached


@Kernel
def _search_forwards(successors: Ints, reached: Flags, queue: Ints) -> None:
    waiting = 0
    for state in range(len(reached)):
        if reached[state]:
            queue[waiting] = state
            waiting += 1
    while waiting:
        waiting -= 1
        for onward in successors[queue[waiting]]:
            if not reached[onward]:
                reached[onward], queue[waiting] = True, onward
                waiting += 1


def route_from(start: int, successors: Ints, distance: Ints, forks: Floats | None = None) -> Flags:
    """The states of one shortest route, given `moves_to`.

    `forks` has a number from 0 up to 1 for each state, which picks among equally short ways.
    """
    on_route, state = np.zeros(len(successors), bool), start
    for left in range(distance[start] - 1, -1, -1):
        closer = [each for each in successors[state].tolist() if distance[each] == left]
        on_route[state] = True
        state = closer[0 if forks is None else int(forks[state] * len(closer))]
    return on_route


@Kernel
def _search_backwards(
    successors: Ints, usable: Flags, distance: Ints, queue: Ints, first_into: Ints, next_into: Ints
) -> None:
    states, width = successors.shape
    head = tail = 0
    for state in range(states):
        if distance[state] == 0:
            queue[tail] = state
            tail += 1
        elif usable[state]:
            # Chain together the edges that lead into each state.
            for move in range(width):
                into = successors[state, move]
                next_into[state * width + move] = first_into[into]
                first_into[into] = state * width + move
    while head < tail:
        reached = queue[head]
        head += 1
        edge = first_into[reached]
        while edge >= 0:
            source = edge // width
            if distance[source] == UNREACHABLE:
                distance[source] = distance[reached] + 1
                queue[tail] = source
                tail += 1
            edge = next_into[edge]
