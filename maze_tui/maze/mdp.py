"""A maze as a Markov decision process, shared by training, the solver, evaluation and Gymnasium.

A cell's state is `row * cols + col`, and a pair is `N_ACTIONS * state + action`. One more state
comes after those of the cells: the terminal state.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Flags, Floats, Ints, has_any
from maze_tui.base.errors import InputError
from maze_tui.maze.grid import (
    FLOOR,
    GOAL,
    N_ACTIONS,
    OFFSETS,
    START,
    TRAP,
    WALL,
    Cell,
    Maze,
    MazeChange,
)
from maze_tui.maze.rules import Rules
from maze_tui.maze.search import moves_to, reached_from

# What a move can come to. The last two end the episode.
MOVED, BUMPED, CROSSED_TRAP, SENT_BACK, TRAPPED, ARRIVED = range(6)
EVENTS = ("step", "wall", "trap", "trap", "trap", "goal")
_ON_TRAP = {"pass": CROSSED_TRAP, "restart": SENT_BACK, "end": TRAPPED}


class FlatMDP(NamedTuple):
    """The arrays of an MDP that `move` samples from, indexed by pair, for compiled code."""

    lands: Ints
    rewards: Floats
    events: Ints
    slip: float
    starts: Ints
    noise: Floats
    normal_quantiles: Floats


@dataclass(frozen=True, eq=False)
class MDP:
    """Each table has a column for each direction in which a move can really go."""

    # For each cell: where a move lands before any restart, its event, the standard deviation of
    # its reward (empty if no reward is noisy), and the fewest moves to a goal.
    lands: Ints
    events: Ints
    noise: Floats
    to_goal: Ints
    # For each state, the terminal one too: the mean rewards, and whether a move is made there.
    rewards: Floats
    has_moves: Flags
    slip: float
    starts: Ints
    # Which of the starts the episode began at, since a trap may lead back there.
    start_index: int = 0

    def for_each_start(self) -> Iterator[MDP]:
        return (replace(self, start_index=index) for index in range(len(self.starts)))

    @property
    def start(self) -> int:
        return int(self.starts[self.start_index])

    @property
    def terminal_state(self) -> int:
        return len(self.lands)

    @cached_property
    def next_states(self) -> Ints:
        onward = np.where(self.events == SENT_BACK, np.uint32(self.start), self.lands)
        onward[self.events >= TRAPPED] = self.terminal_state
        return np.vstack([onward, np.full(N_ACTIONS, self.terminal_state, np.uint32)])

    @cached_property
    def chances(self) -> Floats:
        """The chance of each direction (columns) for each action (rows)."""
        chances, edges = np.zeros((N_ACTIONS, N_ACTIONS)), (0, self.slip / 2, self.slip, 1)
        for action in range(N_ACTIONS):
            for low, high in pairwise(edges):
                chances[action, direction_taken(self.slip, action, low)] += high - low
        return chances

    @cached_property
    def flat(self) -> FlatMDP:
        tables = self.lands.ravel(), self.rewards.ravel(), self.events.ravel()
        quantiles = _normal_quantiles() if self.noise.size else np.zeros(0)
        return FlatMDP(*tables, self.slip, self.starts, self.noise.ravel(), quantiles)

    @cached_property
    def depends_on_start(self) -> bool:
        """Whether where a trap leads depends on where the episode began."""
        sent_back = has_any(self.events == SENT_BACK) & self.has_moves[:-1]
        return len(self.starts) > 1 and bool(sent_back.any())

    def require_one_table(self) -> MDP:
        if self.depends_on_start:
            raise InputError(
                "this needs one table of transitions, and here a trap leads back to whichever of "
                "several starts the episode began at. Choose one start with --start."
            )
        return self

    # The rest is about sets of states and of actions, which are flags with a row for each state.

    @property
    def terminal(self) -> Flags:
        flags: Flags = np.arange(len(self.has_moves)) == self.terminal_state
        return flags

    @property
    def every_action(self) -> Flags:
        return self.has_moves.repeat(N_ACTIONS).reshape(-1, N_ACTIONS)

    def surely(self, holds: Flags, exploring: bool = False) -> Flags:
        """The actions of which something is true whichever direction they end up taking."""
        possible = (self.chances.T > 0) | exploring
        sure: Flags = ~np.matmul(~holds, possible)
        return sure

    def successors(self, actions: Flags) -> Ints:
        """Where the given actions can lead. Other directions stay put."""
        staying = np.arange(len(actions))[:, None]
        return np.where(np.matmul(actions, self.chances > 0), self.next_states, staying)

    def can_reach(self, targets: Flags, actions: Flags) -> Flags:
        """The states from which the given actions have some chance of leading to a target."""
        return moves_to(targets, self.successors(actions), has_any(actions)) >= 0

    def reached_from(self, sources: Flags, actions: Flags) -> Flags:
        return reached_from(sources, self.successors(actions))

    def lasting(self, actions: Flags, exploring: bool = False) -> Flags:
        """Those of the actions that can be kept to for ever, or until the episode ends."""
        while True:
            inside = has_any(actions) | self.terminal
            kept = actions & self.surely(inside[self.next_states], exploring)
            if np.array_equal(kept, actions):
                return kept
            actions = kept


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


def direction_taken(slip: float, action: int, draw: float) -> int:
    """For a draw from 0 up to 1. A slip is a quarter turn, as often to one side as the other."""
    if slip and draw < slip:
        return (action + (1 if draw < slip / 2 else 3)) % N_ACTIONS
    return action


def move(mdp: FlatMDP, state: int, action: int, draw: float, start: int) -> Move:
    """Take an action. `draw`, from 0 to 1, decides slips; `start` is where this episode began."""
    direction = direction_taken(mdp.slip, action, draw)
    pair = N_ACTIONS * state + direction
    landed = int(mdp.lands[pair])
    event = int(mdp.events[pair])
    return Move(
        start if event == SENT_BACK else landed, mdp.rewards[pair], event, direction, landed
    )


def with_noise(mdp: FlatMDP, went: Move, state: int, draw: float) -> Move:
    """For an MDP that has noise. `draw` is from 0 to 1, and `state` where the move began."""
    deviation = mdp.normal_quantiles[int(draw * mdp.normal_quantiles.size)]
    reward = went.reward + mdp.noise[N_ACTIONS * state + went.direction] * deviation
    return Move(went.next_state, reward, went.event, went.direction, went.landed)


@cache
def _normal_quantiles() -> Floats:
    """Equally likely values with mean 0 and deviation 1, rounded to be the same on any machine."""
    half = np.array([NormalDist().inv_cdf((n + 0.5) / 4096) for n in range(2048)])
    half = (half / np.sqrt((half**2).mean())).round(9)
    return np.concatenate([half, -half[::-1]])


def ends_episode(event: int) -> bool:
    return event >= TRAPPED


def outcomes(maze: Maze, cell: Cell, action: int) -> list[Outcome]:
    """Everything that an action can lead to. A restart goes to each start with equal chance."""
    mdp, state, found = mdp_of(maze), maze.state(cell), []
    for direction in np.flatnonzero(mdp.chances[action]).tolist():
        event, reward = int(mdp.events[state, direction]), float(mdp.rewards[state, direction])
        reached = mdp.starts if event == SENT_BACK else [mdp.lands[state, direction]]
        chance = float(mdp.chances[action, direction]) / len(reached)
        found += [Outcome(chance, maze.cell(each), reward, ends_episode(event)) for each in reached]
    return found


@lru_cache(maxsize=4)
def mdp_of(maze: Maze) -> MDP:
    rules, kinds = maze.rules, maze.kinds.ravel()
    entry_event = np.array([MOVED, MOVED, MOVED, ARRIVED, _ON_TRAP[rules.on_trap]], np.uint8)[kinds]

    lands = np.empty((kinds.size, N_ACTIONS), np.uint32)
    bumped = np.empty((kinds.size, N_ACTIONS), bool)
    for action in range(N_ACTIONS):
        lands[:, action], bumped[:, action] = _land(maze, action)
    # The code of the cell whose reward each move pays.
    paid, events = maze.cells.ravel()[lands], entry_event[lands]
    if any(rules.wind):  # A goal or trap that the wind carries the agent to outranks the bump.
        bumped &= (events == MOVED) | (lands == np.arange(kinds.size)[:, None])
    paid[bumped], events[bumped] = WALL, BUMPED
    if rules.exit:
        entering, exits = maze.exits.ravel()[lands], np.flatnonzero(maze.exits)[:, None]
        paid[entering], events[entering] = FLOOR, MOVED
        leaving = exits, np.arange(N_ACTIONS)
        lands[leaving], paid[leaving] = exits, maze.cells.ravel()[exits]
        events[leaving] = entry_event[exits]

    to_goal = moves_to(kinds == GOAL, lands, maze.standable)
    starts = np.flatnonzero(kinds == START)
    if not starts.size:
        starts = np.flatnonzero((kinds == FLOOR) & (to_goal > 0))
    rewards = np.zeros((kinds.size + 1, N_ACTIONS))
    rewards[:-1] = np.array(maze.rewards_by_code, float)[paid]
    noise = np.array(maze.noise_by_code, float)[paid] if any(maze.noise_by_code) else np.zeros(0)
    has_moves = np.append(maze.standable, False)
    return MDP(lands, events, noise, to_goal, rewards, has_moves, float(rules.slip), starts)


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


def shortest_path(maze: Maze) -> int | None:
    """Moves from the first marked start to a goal, avoiding traps."""
    marked = np.flatnonzero(maze.kinds == START)
    if not marked.size:
        return None
    mdp = mdp_of(maze)
    to_goal = mdp.to_goal
    if maze.rules.on_trap == "pass":
        usable = maze.standable & (maze.kinds != TRAP)
        to_goal = moves_to(maze.kinds == GOAL, mdp.lands, usable)
    return int(to_goal[marked[0]]) if to_goal[marked[0]] > 0 else None


def flaw(maze: Maze) -> tuple[str, Cell | None] | None:
    """Why the maze cannot be learned, and the cell to blame. None if it can be."""
    problem = _present_flaw(maze)
    for change, later in _stages_with_new_routes(maze):
        if not problem and (problem := _present_flaw(later)):
            return f"after the change at step {change.step:,}, {problem[0]}", problem[1]
    return problem


def _stages_with_new_routes(maze: Maze) -> Iterator[tuple[MazeChange, Maze]]:
    """Rewards, and how much it slips, do not change what can be reached."""

    def routing(rules: Rules) -> object:
        return rules.on_trap, rules.exit, rules.wind, rules.slip > 0, rules.slip < 1

    seen = {routing(maze.rules)}
    for change, later in maze.stages():
        if change.cells:
            seen.clear()
        if routing(later.rules) not in seen:
            seen.add(routing(later.rules))
            yield change, later


def _present_flaw(maze: Maze) -> tuple[str, Cell | None] | None:
    if not (maze.kinds == GOAL).any():
        return "the maze has no goal", None
    if len(maze.rules.wind) not in (0, maze.cols):
        return f"wind has {len(maze.rules.wind)} numbers, but there are {maze.cols} columns", None
    mdp = mdp_of(maze)
    if not mdp.starts.size:
        return "this goal cannot be reached from any floor cell", maze.goals[0]
    stranded = mdp.starts[mdp.to_goal[mdp.starts] < 0]
    if stranded.size:
        has_traps = maze.rules.on_trap != "pass" and (maze.kinds == TRAP).any()
        barrier = "walls or traps" if has_traps else "walls"
        message = f"the goal cannot be reached from this start: {barrier} block every route"
        return message, maze.cell(stranded[0])
    return None
