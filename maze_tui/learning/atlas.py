"""The map that `hasarsa-map` draws, and the H that it reads from it.

The agent knows where the goals are and takes every other cell for open until it meets it. Nothing
here sees the maze: `observe` is told only what the agent itself just went through.

Distances on the map are lower bounds, made exact only along the routes that are asked about.
A discovery so costs little however large the map is, and at worst about two full searches.
"""

from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints
from maze_tui.base.jit import Kernel, inlined, jitable
from maze_tui.learning.tables import Tables
from maze_tui.maze.grid import GOAL, OFFSETS, Maze, manhattan_to
from maze_tui.maze.world import BUMPED, CROSSED_TRAP, MOVED

# What the agent believes of a cell. The last two cannot be crossed.
UNSEEN, OPEN, CROSSABLE_TRAP, BLOCKED, DEADLY_TRAP = range(5)
NO_ROUTE = 2**40
# A trap that can be crossed counts as this many moves, so it is the last resort.
TRAP_TOLL = 1000
# Once moves are known to go astray, it takes this many bumps in a row to believe in a wall.
BUMPS_WHEN_SLIPPERY = 4
# Each move that goes astray leaves this share of H in its cell, so that Q wins in the end.
TRUST_KEPT = 0.7
# The entries of `Atlas.counts`.
EDITION, EFFORT, SURPRISES = range(3)


class Atlas(NamedTuple):
    rows: int
    cols: int
    eta: float
    # What has been learned.
    beliefs: Ints
    bumps: Ints
    trust: Floats
    counts: Ints
    # What follows from it. `exact` and `advised` hold the last edition for which a cell was so.
    as_the_crow_flies: Ints
    distance: Ints
    exact: Ints
    advised: Ints
    pending: Ints
    # For each distance, the latest edition whose discovery may have lengthened routes that long.
    disturbed: Ints


def new_atlas(maze: Maze | None) -> Atlas:
    """A blank map that shows only the goals with the largest prize. With no maze, a stand-in."""
    targets, eta = np.ones((1, 1), bool), 0.0
    if maze:
        prizes = np.where(maze.kinds == GOAL, maze.entry_rewards, -np.inf)
        targets, step = prizes == prizes.max(), maze.rules.step
        eta = float(abs(prizes.max() - step) or abs(step) or 1.0) / 10
    (rows, cols), size, crow = targets.shape, targets.size, manhattan_to(targets).ravel()
    beliefs, bumps = np.zeros((2, size), np.uint8)
    exact, advised, pending = np.zeros((3, size + 1), np.int64)
    counts, distance = np.array([1, 0, 0], np.int64), crow.astype(np.int64)
    return Atlas(
        rows,
        cols,
        eta,
        beliefs,
        bumps,
        np.ones(size),
        counts,
        crow,
        distance,
        exact,
        advised,
        pending,
        np.ones(2 * (rows + cols), np.int64),
    )


@inlined
def observe(atlas: Atlas, state: int, action: int, landed: int, event: int) -> None:
    """Put on the map what a move showed."""
    aimed_at = neighbour(atlas, state, action)
    if landed == aimed_at and event == MOVED and atlas.beliefs[landed] == OPEN:
        atlas.bumps[landed] = 0
    elif event == BUMPED and landed == state:
        if aimed_at != state and atlas.beliefs[aimed_at] < BLOCKED:
            _note_bump(atlas, aimed_at)
    else:
        _note_arrival(atlas, state, landed, event, landed != aimed_at)


@jitable
def _note_bump(atlas: Atlas, aimed_at: int) -> None:
    if atlas.as_the_crow_flies[aimed_at] > 0:
        atlas.bumps[aimed_at] += 1
        if atlas.bumps[aimed_at] >= (BUMPS_WHEN_SLIPPERY if atlas.counts[SURPRISES] else 1):
            believe(atlas, aimed_at, BLOCKED)


@inlined
def _note_arrival(atlas: Atlas, state: int, landed: int, event: int, astray: bool) -> None:
    if astray:
        atlas.counts[SURPRISES] += 1
        atlas.trust[state] *= TRUST_KEPT
        atlas.advised[state] = 0
    trap = CROSSABLE_TRAP if event == CROSSED_TRAP else DEADLY_TRAP
    # A lesser goal ends the episode too, so it is in the way like a trap.
    belief = OPEN if event <= BUMPED or atlas.as_the_crow_flies[landed] == 0 else trap
    atlas.bumps[landed] = 0
    if atlas.beliefs[landed] != belief:
        believe(atlas, landed, belief)


@jitable
def believe(atlas: Atlas, cell: int, belief: int) -> None:
    toll_before = _toll(atlas, cell)
    atlas.beliefs[cell] = belief
    if _toll(atlas, cell) > toll_before:
        _new_edition(atlas, atlas.distance[cell] + 1)
    elif _toll(atlas, cell) < toll_before:
        reset_distances(atlas)


@inlined
def advise(atlas: Atlas, tables: Tables, state: int) -> None:
    """Bring H up to date where the agent stands."""
    if atlas.advised[state] != atlas.counts[EDITION] or atlas.distance[state] >= NO_ROUTE:
        _advise_or_forget(atlas, tables, state)


@jitable
def _advise_or_forget(atlas: Atlas, tables: Tables, state: int) -> None:
    if _exact_distance(atlas, state) >= NO_ROUTE:
        # There is always a route, so the map is wrong: start it again.
        for cell in range(atlas.beliefs.size):
            if atlas.beliefs[cell] >= BLOCKED:
                atlas.beliefs[cell], atlas.bumps[cell] = UNSEEN, 0
        reset_distances(atlas)
    write_h(atlas, tables, state)


@jitable
def write_h(atlas: Atlas, tables: Tables, state: int) -> None:
    """H is +η for a move along a shortest route on the map, and −η for any other."""
    if atlas.advised[state] == atlas.counts[EDITION]:
        return
    here = _exact_distance(atlas, state)
    size = atlas.eta * atlas.trust[state]
    for action in range(4):
        there = neighbour(atlas, state, action)
        left = here - _toll(atlas, there)
        # The lower bound rules most moves out before any repair is needed.
        on_route = here < NO_ROUTE and atlas.distance[there] <= left
        on_route = on_route and _exact_distance(atlas, there) == left
        tables.h[tables.place[4 * state + action]] = size if on_route else -size
    atlas.advised[state] = atlas.counts[EDITION]


@Kernel
def write_h_for(atlas: Atlas, tables: Tables, states: Ints) -> None:
    """Bring H up to date for someone who looks on. This never changes what the agent does."""
    for state in states:
        write_h(atlas, tables, state)


@inlined
def neighbour(atlas: Atlas, state: int, action: int) -> int:
    """The next cell that way, or the same cell at the edge."""
    row, col = state // atlas.cols + OFFSETS[action][0], state % atlas.cols + OFFSETS[action][1]
    return row * atlas.cols + col if 0 <= row < atlas.rows and 0 <= col < atlas.cols else state


@inlined
def _toll(atlas: Atlas, cell: int) -> int:
    belief = atlas.beliefs[cell]
    return 1 if belief <= OPEN else TRAP_TOLL if belief == CROSSABLE_TRAP else NO_ROUTE


@inlined
def _new_edition(atlas: Atlas, from_distance: int) -> None:
    """Cells nearer the goal than a discovery do not depend on it, and stay exact."""
    atlas.counts[EDITION] += 1
    atlas.counts[EFFORT] = 0
    for distance in range(min(from_distance, atlas.disturbed.size - 1), atlas.disturbed.size):
        atlas.disturbed[distance] = atlas.counts[EDITION]


@inlined
def _is_exact(atlas: Atlas, cell: int) -> bool:
    distance = min(atlas.distance[cell], atlas.disturbed.size - 1)
    return bool(atlas.exact[cell] >= atlas.disturbed[distance])


@jitable
def reset_distances(atlas: Atlas) -> None:
    """Fall back on the one lower bound that holds on any map."""
    for cell in range(atlas.distance.size):
        atlas.distance[cell] = atlas.as_the_crow_flies[cell]
    _new_edition(atlas, 0)


@jitable
def _exact_distance(atlas: Atlas, start: int) -> int:
    """Walk downhill to a cell known to be exact, raising every bound that proves too low."""
    edition, path = atlas.counts[EDITION], atlas.pending
    path[0], depth = start, 0
    while not _is_exact(atlas, path[depth]) and 0 < atlas.distance[path[depth]] < NO_ROUTE:
        atlas.counts[EFFORT] += 1
        if atlas.counts[EFFORT] > atlas.distance.size:
            _search_whole_map(atlas)
            return int(atlas.distance[start])
        cell = int(path[depth])
        lowest, onward = _downhill(atlas, cell)
        if lowest > atlas.distance[cell]:
            atlas.distance[cell] = lowest
            depth = max(0, depth - 1)
        else:
            depth += 1
            path[depth] = onward
    for index in range(depth):
        atlas.exact[path[index]] = edition
    return int(atlas.distance[start])


@inlined
def _downhill(atlas: Atlas, cell: int) -> tuple[int, int]:
    """The least distance by way of a neighbour, and that neighbour, an exact one if tied."""
    lowest, onward = NO_ROUTE, cell
    for action in range(4):
        there = neighbour(atlas, cell, action)
        through = _toll(atlas, there) + int(atlas.distance[there])
        if there != cell and (through < lowest or (through == lowest and _is_exact(atlas, there))):
            lowest, onward = through, there
    return lowest, onward


@jitable
def _search_whole_map(atlas: Atlas) -> None:
    """Spread out from the goals. A cell that waits in the ring of `pending` is not exact."""
    edition, ring = atlas.counts[EDITION], atlas.pending
    head = tail = 0
    for cell in range(atlas.distance.size):
        atlas.distance[cell], atlas.exact[cell] = NO_ROUTE, edition
        if atlas.as_the_crow_flies[cell] == 0:
            atlas.distance[cell], ring[tail] = 0, cell
            tail += 1
    while head != tail:
        cell = int(ring[head])
        head = (head + 1) % ring.size
        atlas.exact[cell] = edition
        through = _toll(atlas, cell) + atlas.distance[cell]
        for action in range(4):
            there = neighbour(atlas, cell, action)
            if through < atlas.distance[there]:
                atlas.distance[there] = through
                if atlas.exact[there] == edition:
                    atlas.exact[there], ring[tail] = 0, there
                    tail = (tail + 1) % ring.size
