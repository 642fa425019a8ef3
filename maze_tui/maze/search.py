"""Breadth-first search over a table of moves."""

import numpy as np

from maze_tui.base.arrays import Flags, Ints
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


def route_from(
    start: int, successors: Ints, distance: Ints, rng: np.random.Generator | None = None
) -> Flags:
    """The states of one shortest route, given `moves_to`. With `rng`, forks are taken at random."""
    closer = distance[successors] == distance[:, None] - 1
    choice = (closer * (1 + rng.random(closer.shape, np.float32)) if rng else closer).argmax(axis=1)
    onward = successors[np.arange(len(successors)), choice]
    on_route, state = np.zeros(len(successors), bool), start
    for _ in range(distance[start]):
        on_route[state], state = True, onward[state]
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
