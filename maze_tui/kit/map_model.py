"""A map that an agent draws of its maze, and what that map predicts.

The agent knows where the goals are and what they pay. It takes every other cell for open until it
meets it, and the air for still until it is pushed. Nothing here sees any more of the maze.
"""

from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints, Records
from maze_tui.base.jit import rarely_called
from maze_tui.kit.agent import Options
from maze_tui.maze.grid import GOAL, N_ACTIONS, Maze, manhattan_to

# What the agent believes of a cell. No route leads through any of the last four.
UNSEEN, OPEN, CROSSABLE_TRAP, BLOCKED, DEADLY_TRAP, RESTART_TRAP, PRIZE = range(7)
UP, DOWN = 0, 2

# The entries of `facts`, which are learned. Slips are counted among the moves that could show one.
# PLANNED_SLIP is the estimate that the plan allows for, or 0 while it follows shortest routes.
SLIPPERY, SLIPS, SLIP_CHANCES, PLANNED_SLIP, LAST_PLANNED_SLIP, MOVES_SINCE_PLAN = range(6)
WINDY, MOVE_SEEN, MOVE_REWARD, BUMP_REWARD, HOME, CELLS_ENTERED, DOUBTS, BUMPS_NEEDED = range(6, 14)
# The entries of `status`, which says how much of the worked-out routes still holds.
EDITION, EFFORT, NEEDS_SEARCH, VALUES_EDITION, ORDERED, STAMP = range(6)
# What one plain move adds to a distance.
MOVE_TOLL = 16


class LearnedMap(NamedTuple):
    cols: int
    # The largest prize, a size that is typical of the prizes, and whether any of them differ.
    best_prize: float
    scale: float
    prizes_differ: bool
    # The chance of exploring in one given direction, and a cost too small to matter in an episode.
    straying: float
    trifle: float
    # For each pair, the next cell that way, or the same cell at the edge.
    beside: Ints
    as_the_crow_flies: Ints

    # What has been learned: for each cell, for each column, and about the whole maze.
    beliefs: Ints
    # How many cells had been entered when each first was.
    entered: Ints
    bumps: Ints
    rewards: Floats
    tried: Ints
    wind: Ints
    # In wind, where each pair was seen to lead, and how sure that is. It overrides the map.
    landings: Ints
    votes: Ints
    facts: Floats

    # What follows from that, worked out when it is asked for. See `planning`.
    status: Ints
    distance: Ints
    exact_in: Ints
    action: Ints
    action_in: Ints
    values: Floats
    payments: Floats
    order: Ints
    queue: Ints
    marks: Ints
    chains: Ints

    def saved(self) -> dict[str, Records]:
        names = (
            "beliefs",
            "entered",
            "bumps",
            "rewards",
            "tried",
            "wind",
            "landings",
            "votes",
            "facts",
        )
        return {name: getattr(self, name) for name in names}

    def restore(self, saved: dict[str, Records]) -> None:
        goals = self.as_the_crow_flies == 0
        prizes = self.rewards[goals]
        for name, array in self.saved().items():
            array[:] = saved[name]
        size, facts = self.beliefs.size, self.facts
        within = (
            self.landings.max() < size and 0 <= facts[HOME] <= size and facts[BUMPS_NEEDED] >= 1
        )
        if self.beliefs.max() > PRIZE or not (within and np.isfinite(facts).all()):
            raise ValueError("bad map")
        # An edit may have moved the goals.
        self.beliefs[self.beliefs == PRIZE] = UNSEEN
        self.beliefs[goals], self.rewards[goals] = PRIZE, prizes
        # A route can be no shorter than this, unless the wind helps.
        self.distance[:] = MOVE_TOLL * self.as_the_crow_flies
        self.status[EDITION] += 1
        self.status[EFFORT], self.status[NEEDS_SEARCH] = 0, self.prizes_differ


def learned_map(maze: Maze, options: Options) -> LearnedMap:
    """A blank map that shows only the goals."""
    size, goals = maze.cells.size, maze.kinds == GOAL
    prizes = maze.entry_rewards[goals]
    scale = float(np.abs(prizes).max()) or 1.0
    cells = np.arange(size, dtype=np.uint32).reshape(goals.shape)
    beside = np.repeat(cells[..., None], 4, axis=2)
    beside[1:, :, 0], beside[:, :-1, 1] = cells[:-1], cells[:, 1:]
    beside[:-1, :, 2], beside[:, 1:, 3] = cells[1:], cells[:, :-1]
    facts = np.zeros(BUMPS_NEEDED + 1)
    facts[BUMPS_NEEDED] = 1
    chart = LearnedMap(
        cols=maze.cols,
        best_prize=float(prizes.max()),
        scale=scale,
        prizes_differ=bool(prizes.min() < prizes.max()),
        straying=options["epsilon"] / 4 if options["epsilon_decay"] == 1 else 0.0,
        trifle=0.05 * scale / min(options["max_steps"], 10 * size + 100),
        beside=beside.ravel(),
        as_the_crow_flies=manhattan_to(goals).ravel(),
        beliefs=np.zeros(size, np.uint8),
        entered=np.zeros(size, np.uint32),
        bumps=np.zeros(size, np.uint8),
        rewards=np.where(goals, maze.entry_rewards, 0.0).ravel(),
        tried=np.zeros(size, np.uint8),
        wind=np.zeros(maze.cols, np.int8),
        landings=np.zeros(N_ACTIONS * size, np.uint32),
        votes=np.zeros(N_ACTIONS * size, np.uint8),
        facts=facts,
        status=np.zeros(STAMP + 1, np.int64),
        distance=np.zeros(size, np.int64),
        exact_in=np.zeros(size, np.int64),
        action=np.zeros(size, np.int64),
        action_in=np.zeros(size, np.int64),
        values=np.zeros(size),
        payments=np.zeros(N_ACTIONS * size),
        order=np.zeros(size, np.int32),
        queue=np.zeros(size + 1, np.int64),
        marks=np.zeros(size, np.int64),
        chains=np.zeros(5 * size, np.int32),
    )
    chart.restore(chart.saved())
    return chart


def landing(chart: LearnedMap, state: int, direction: int) -> int:
    """Where the map says that a move leads: sideways first, and then up or down with the wind."""
    there = next_cell(chart, state, direction)
    return _landing_in_wind(chart, state, direction, there) if chart.facts[WINDY] else there


@rarely_called
def _landing_in_wind(chart: LearnedMap, state: int, direction: int, there: int) -> int:
    if chart.votes[N_ACTIONS * state + direction] >= chart.facts[BUMPS_NEEDED]:
        return int(chart.landings[N_ACTIONS * state + direction])
    fall, there = fall_of(chart, state, direction), there if direction & 1 else state
    for _ in range(abs(fall)):
        there = next_cell(chart, there, DOWN if fall > 0 else UP)
    return there


def next_cell(chart: LearnedMap, cell: int, direction: int) -> int:
    there = int(chart.beside[N_ACTIONS * cell + direction])
    return cell if chart.beliefs[there] == BLOCKED else there


def fall_of(chart: LearnedMap, state: int, direction: int) -> int:
    """How many rows down the move and the wind carry the agent, if no wall is in the way."""
    return (0 if direction & 1 else direction - 1) - int(chart.wind[state % chart.cols])
