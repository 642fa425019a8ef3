"""The map that `hasarsa-map` draws, and the H that it reads from it.

The agent knows where the goals are and takes every other cell for open until it meets it. Nothing
here sees the maze: `observe` is told only what the agent itself just went through.

Distances on the map are lower bounds, made exact only along the routes that are asked about.
A discovery so costs little however large the map is, and at worst about two full searches.
"""

from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints
from maze_tui.base.jit import rarely_called
from maze_tui.kit.agent import shown_as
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
# The entries of `LearnedMap.counts`.
EDITION, EFFORT, SURPRISES = range(3)


class LearnedMap(NamedTuple):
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

    def saved(self) -> dict[str, Floats | Ints]:
        learned = {name: getattr(self, name) for name in ("beliefs", "bumps", "trust")}
        return learned | {"surprises": self.counts[SURPRISES:]}

    def restore(self, saved: dict[str, Floats | Ints]) -> None:
        for name, array in self.saved().items():
            array[:] = saved[name]
        self.beliefs[(self.as_the_crow_flies == 0) & (self.beliefs > OPEN)] = OPEN
        self.distance[:] = self.as_the_crow_flies
        self.counts[:2] = self.counts[EDITION] + 1, 0
        self.disturbed[:] = self.counts[EDITION]


def learned_map(maze: Maze | None) -> LearnedMap:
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
    return LearnedMap(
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


@shown_as("put the move on the map")
def observe(chart: LearnedMap, state: int, action: int, landed: int, event: int) -> None:
    """Put on the map what a move showed."""
    aimed_at = neighbour(chart, state, action)
    if landed == aimed_at and event == MOVED and chart.beliefs[landed] == OPEN:
        chart.bumps[landed] = 0
    elif event == BUMPED and landed == state:
        if aimed_at != state and chart.beliefs[aimed_at] < BLOCKED:
            _note_bump(chart, aimed_at)
    else:
        _note_arrival(chart, state, landed, event, landed != aimed_at)


@rarely_called
def _note_bump(chart: LearnedMap, aimed_at: int) -> None:
    if chart.as_the_crow_flies[aimed_at] > 0:
        chart.bumps[aimed_at] += 1
        if chart.bumps[aimed_at] >= (BUMPS_WHEN_SLIPPERY if chart.counts[SURPRISES] else 1):
            believe(chart, aimed_at, BLOCKED)


def _note_arrival(chart: LearnedMap, state: int, landed: int, event: int, astray: bool) -> None:
    if astray:
        chart.counts[SURPRISES] += 1
        chart.trust[state] *= TRUST_KEPT
        chart.advised[state] = 0
    trap = CROSSABLE_TRAP if event == CROSSED_TRAP else DEADLY_TRAP
    # A lesser goal ends the episode too, so it is in the way like a trap.
    belief = OPEN if event <= BUMPED or chart.as_the_crow_flies[landed] == 0 else trap
    chart.bumps[landed] = 0
    if chart.beliefs[landed] != belief:
        believe(chart, landed, belief)


@rarely_called
def believe(chart: LearnedMap, cell: int, belief: int) -> None:
    toll_before = _toll(chart, cell)
    chart.beliefs[cell] = belief
    if _toll(chart, cell) > toll_before:
        _new_edition(chart, chart.distance[cell] + 1)
    elif _toll(chart, cell) < toll_before:
        reset_distances(chart)


@shown_as("H({state},·) ← routes on the map")
def advise(chart: LearnedMap, H: Floats, state: int) -> None:
    """Bring H up to date where the agent stands."""
    if chart.advised[state] != chart.counts[EDITION] or chart.distance[state] >= NO_ROUTE:
        _advise_or_forget(chart, H, state)


@rarely_called
def _advise_or_forget(chart: LearnedMap, H: Floats, state: int) -> None:
    if _exact_distance(chart, state) >= NO_ROUTE:
        # There is always a route, so the map is wrong: start it again.
        for cell in range(chart.beliefs.size):
            if chart.beliefs[cell] >= BLOCKED:
                chart.beliefs[cell], chart.bumps[cell] = UNSEEN, 0
        reset_distances(chart)
    write_h(chart, H, state)


@rarely_called
def write_h(chart: LearnedMap, H: Floats, state: int) -> None:
    """H is +η for a move along a shortest route on the map, and −η for any other."""
    if chart.advised[state] == chart.counts[EDITION]:
        return
    here = _exact_distance(chart, state)
    size = chart.eta * chart.trust[state]
    for action in range(4):
        there = neighbour(chart, state, action)
        left = here - _toll(chart, there)
        # The lower bound rules most moves out before any repair is needed.
        on_route = here < NO_ROUTE and chart.distance[there] <= left
        on_route = on_route and _exact_distance(chart, there) == left
        H[state, action] = size if on_route else -size
    chart.advised[state] = chart.counts[EDITION]


def neighbour(chart: LearnedMap, state: int, action: int) -> int:
    """The next cell that way, or the same cell at the edge."""
    row, col = state // chart.cols + OFFSETS[action][0], state % chart.cols + OFFSETS[action][1]
    return row * chart.cols + col if 0 <= row < chart.rows and 0 <= col < chart.cols else state


def _toll(chart: LearnedMap, cell: int) -> int:
    belief = chart.beliefs[cell]
    return 1 if belief <= OPEN else TRAP_TOLL if belief == CROSSABLE_TRAP else NO_ROUTE


def _new_edition(chart: LearnedMap, from_distance: int) -> None:
    """Cells nearer the goal than a discovery do not depend on it, and stay exact."""
    chart.counts[EDITION] += 1
    chart.counts[EFFORT] = 0
    for distance in range(min(from_distance, chart.disturbed.size - 1), chart.disturbed.size):
        chart.disturbed[distance] = chart.counts[EDITION]


def _is_exact(chart: LearnedMap, cell: int) -> bool:
    distance = min(chart.distance[cell], chart.disturbed.size - 1)
    return bool(chart.exact[cell] >= chart.disturbed[distance])


@rarely_called
def reset_distances(chart: LearnedMap) -> None:
    """Fall back on the one lower bound that holds on any map."""
    for cell in range(chart.distance.size):
        chart.distance[cell] = chart.as_the_crow_flies[cell]
    _new_edition(chart, 0)


@rarely_called
def _exact_distance(chart: LearnedMap, start: int) -> int:
    """Walk downhill to a cell known to be exact, raising every bound that proves too low."""
    edition, path = chart.counts[EDITION], chart.pending
    path[0], depth = start, 0
    while not _is_exact(chart, path[depth]) and 0 < chart.distance[path[depth]] < NO_ROUTE:
        chart.counts[EFFORT] += 1
        if chart.counts[EFFORT] > chart.distance.size:
            _search_whole_map(chart)
            return int(chart.distance[start])
        cell = int(path[depth])
        lowest, onward = _downhill(chart, cell)
        if lowest > chart.distance[cell]:
            chart.distance[cell] = lowest
            depth = max(0, depth - 1)
        else:
            depth += 1
            path[depth] = onward
    for index in range(depth):
        chart.exact[path[index]] = edition
    return int(chart.distance[start])


def _downhill(chart: LearnedMap, cell: int) -> tuple[int, int]:
    """The least distance by way of a neighbour, and that neighbour, an exact one if tied."""
    lowest, onward = NO_ROUTE, cell
    for action in range(4):
        there = neighbour(chart, cell, action)
        through = _toll(chart, there) + int(chart.distance[there])
        if there != cell and (through < lowest or (through == lowest and _is_exact(chart, there))):
            lowest, onward = through, there
    return lowest, onward


@rarely_called
def _search_whole_map(chart: LearnedMap) -> None:
    """Spread out from the goals. A cell that waits in the ring of `pending` is not exact."""
    edition, ring = chart.counts[EDITION], chart.pending
    head = tail = 0
    for cell in range(chart.distance.size):
        chart.distance[cell], chart.exact[cell] = NO_ROUTE, edition
        if chart.as_the_crow_flies[cell] == 0:
            chart.distance[cell], ring[tail] = 0, cell
            tail += 1
    while head != tail:
        cell = int(ring[head])
        head = (head + 1) % ring.size
        chart.exact[cell] = edition
        through = _toll(chart, cell) + chart.distance[cell]
        for action in range(4):
            there = neighbour(chart, cell, action)
            if through < chart.distance[there]:
                chart.distance[there] = through
                if chart.exact[there] == edition:
                    chart.exact[there], ring[tail] = 0, there
                    tail = (tail + 1) % ring.size
