"""The transition rules, shared by training, the solver, the game and Gymnasium.

A state is `row * cols + col` and a pair is `4 * state + action`.
"""

from functools import cache, lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints
from maze_tui.maze.grid import FLOOR, GOAL, OFFSETS, START, TRAP, WALL, Cell, Maze
from maze_tui.maze.search import moves_to

# What a move can come to. The last two end the episode.
MOVED, BUMPED, CROSSED_TRAP, SENT_BACK, TRAPPED, ARRIVED = range(6)
EVENTS = ("step", "wall", "trap", "trap", "trap", "goal")
_ON_TRAP = {"pass": CROSSED_TRAP, "restart": SENT_BACK, "end": TRAPPED}


class World(NamedTuple):
    """For each pair, where the move lands when it does not slip, what it pays and what it is."""

    lands: Ints
    rewards: Floats
    events: Ints
    slip: float
    starts: Ints
    # Fewest moves from each state to a goal.
    to_goal: Ints
    # The standard deviation of each pair's reward, and a normal distribution to draw from.
    # Both are empty if no reward is noisy.
    noise: Floats
    bell_curve: Floats


class Move(NamedTuple):
    next_state: int
    reward: float
    event: int
    # The direction really taken, and the cell reached before any restart.
    direction: int
    landed: int


class Outcome(NamedTuple):
    chance: float
    cell: Cell
    reward: float
    terminated: bool


def move(world: World, state: int, action: int, draw: float, start: int) -> Move:
    """Take an action. `draw`, from 0 to 1, decides slips; `start` is where this episode began."""
    direction = action
    if world.slip and draw < world.slip:
        direction = (action + (1 if draw < world.slip / 2 else 3)) % 4
    pair = 4 * state + direction
    landed = int(world.lands[pair])
    event = int(world.events[pair])
    return Move(
        start if event == SENT_BACK else landed, world.rewards[pair], event, direction, landed
    )


def with_noise(world: World, went: Move, state: int, draw: float) -> Move:
    """For a world that has noise. `draw` is from 0 to 1, and `state` where the move began."""
    deviation = world.bell_curve[int(draw * world.bell_curve.size)]
    reward = went.reward + world.noise[4 * state + went.direction] * deviation
    return Move(went.next_state, reward, went.event, went.direction, went.landed)


@cache
def _bell_curve() -> Floats:
    """Equally likely values with mean 0 and deviation 1, rounded to be the same on any machine."""
    half = np.array([NormalDist().inv_cdf((n + 0.5) / 4096) for n in range(2048)])
    half = (half / np.sqrt((half**2).mean())).round(9)
    return np.concatenate([half, -half[::-1]])


def ends_episode(event: int) -> bool:
    return event >= TRAPPED


def direction_chances(slip: float) -> Floats:
    """The chance of each direction (columns) for each action (rows)."""
    ahead = np.eye(4)
    return (1 - slip) * ahead + slip / 2 * (np.roll(ahead, 1, 1) + np.roll(ahead, -1, 1))


def outcomes(maze: Maze, cell: Cell, action: int) -> list[Outcome]:
    """Everything that an action can lead to. A restart goes to each start with equal chance."""
    world = world_of(maze)
    steady = world._replace(slip=0.0)
    found = []
    for direction, chance in enumerate(_chance_rows(world.slip)[action]):
        if chance:
            state = maze.state(cell)
            sent_back = world.events[4 * state + direction] == SENT_BACK
            starts = world.starts if sent_back else world.starts[:1]
            for start in starts.tolist():
                went = move(steady, state, direction, 0.0, start)
                there, ended = maze.cell(went.next_state), ends_episode(went.event)
                found.append(Outcome(chance / len(starts), there, float(went.reward), ended))
    return found


@lru_cache(maxsize=4)
def _chance_rows(slip: float) -> list[list[float]]:
    return list(direction_chances(slip).tolist())


@lru_cache(maxsize=4)
def world_of(maze: Maze) -> World:
    rules, kinds = maze.rules, maze.kinds.ravel()
    entry_event = np.array([MOVED, MOVED, MOVED, ARRIVED, _ON_TRAP[rules.on_trap]], np.uint8)[kinds]

    lands = np.empty((kinds.size, 4), np.uint32)
    bumped = np.empty((kinds.size, 4), bool)
    for action in range(4):
        lands[:, action], bumped[:, action] = _land(maze, action)
    # The code of the cell whose reward each move pays.
    paid, events = maze.cells.ravel()[lands], entry_event[lands]
    if any(rules.wind):  # A goal or trap that the wind carries the agent to outranks the bump.
        bumped &= (events == MOVED) | (lands == np.arange(kinds.size)[:, None])
    paid[bumped], events[bumped] = WALL, BUMPED
    if rules.exit:
        entering, exits = maze.exits.ravel()[lands], np.flatnonzero(maze.exits)[:, None]
        paid[entering], events[entering] = FLOOR, MOVED
        leaving = exits, np.arange(4)
        lands[leaving], paid[leaving] = exits, maze.cells.ravel()[exits]
        events[leaving] = entry_event[exits]
    rewards = np.array(maze.rewards_by_code, float)[paid]

    to_goal = moves_to(kinds == GOAL, lands, maze.standable)
    starts = np.flatnonzero(kinds == START)
    if not starts.size:
        starts = np.flatnonzero((kinds == FLOOR) & (to_goal > 0))
    noise = bell_curve = np.zeros(0)
    if any(maze.noise_by_code):
        noise, bell_curve = np.array(maze.noise_by_code, float)[paid], _bell_curve()
    moves = lands.ravel(), rewards.ravel(), events.ravel()
    return World(*moves, float(rules.slip), starts, to_goal, noise.ravel(), bell_curve)


def _land(maze: Maze, action: int) -> tuple[Ints, Ints]:
    """Where the action leads from every cell, and whether it bumps.

    The agent goes sideways first, then up or down by the sum of its own move and the wind.
    """
    blocked = np.pad(maze.kinds == WALL, 1, constant_values=True)
    down, right = OFFSETS[action]
    stride = maze.cols + 2
    state = np.arange(maze.cells.size, dtype=np.int32).reshape(maze.cells.shape)
    padded = np.arange(blocked.size, dtype=np.int32).reshape(blocked.shape)[1:-1, 1:-1].copy()
    bumped = np.zeros(state.shape, bool)
    if right:
        bumped = blocked.ravel()[padded + right]
        state += ~bumped * np.int32(right)
        padded += ~bumped * np.int32(right)
    fall = down - np.array(maze.rules.wind or [0], np.int32)
    for travelled in range(np.abs(fall).max()):
        way = np.sign(fall) * (np.abs(fall) > travelled)
        stopped = blocked.ravel()[padded + way * stride]
        if down and travelled == 0:
            bumped = stopped & (way == down)
        state += ~stopped * way * maze.cols
        padded += ~stopped * way * stride
    return state.ravel(), bumped.ravel().view(np.uint8)


def restarts_differ(maze: Maze) -> bool:
    """Whether where a trap leads depends on where the episode began."""
    world = world_of(maze)
    sent_back = world.events.reshape(-1, 4)[maze.standable.ravel()] == SENT_BACK
    return len(world.starts) > 1 and bool(sent_back.any())


def shortest_path(maze: Maze) -> int | None:
    """Moves from the first marked start to a goal, avoiding traps."""
    marked = np.flatnonzero(maze.kinds == START)
    if not marked.size:
        return None
    world = world_of(maze)
    to_goal = world.to_goal
    if maze.rules.on_trap == "pass":
        usable = maze.standable & (maze.kinds != TRAP)
        to_goal = moves_to(maze.kinds == GOAL, world.lands.reshape(-1, 4), usable)
    return int(to_goal[marked[0]]) if to_goal[marked[0]] > 0 else None


def flaw(maze: Maze) -> tuple[str, Cell | None] | None:
    """Why the maze cannot be learned, and the cell to blame. None if it can be."""
    problem = _present_flaw(maze)
    for change, later in maze.stages():
        if not problem and (problem := _present_flaw(later)):
            return f"after the change at step {change.step:,}, {problem[0]}", problem[1]
    return problem


def _present_flaw(maze: Maze) -> tuple[str, Cell | None] | None:
    if not (maze.kinds == GOAL).any():
        return "the maze has no goal", None
    if len(maze.rules.wind) not in (0, maze.cols):
        return f"wind has {len(maze.rules.wind)} numbers, but there are {maze.cols} columns", None
    world = world_of(maze)
    if not world.starts.size:
        return "this goal cannot be reached from any floor cell", maze.goals[0]
    stranded = world.starts[world.to_goal[world.starts] < 0]
    if stranded.size:
        has_traps = maze.rules.on_trap != "pass" and (maze.kinds == TRAP).any()
        barrier = "walls or traps" if has_traps else "walls"
        message = f"the goal cannot be reached from this start: {barrier} block every route"
        return message, maze.cell(stranded[0])
    return None
