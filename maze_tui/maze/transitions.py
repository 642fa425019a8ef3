"""A maze as a Markov decision process, for working things out exactly.

One state is added after the cells: the end of the episode.
"""

from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Flags, Floats, Ints
from maze_tui.base.errors import InputError
from maze_tui.maze.grid import Maze
from maze_tui.maze.search import moves_to, reached_from
from maze_tui.maze.world import SENT_BACK, TRAPPED, direction_chances, restarts_differ, world_of


class Transitions(NamedTuple):
    # A row for each state and a column for each direction in which a move can really go.
    onward: Ints
    rewards: Floats
    # The chance of each direction (columns) for each action (rows).
    chances: Floats
    # The states in which the agent can have to move, nearest to a goal first.
    order: Ints

    @property
    def end(self) -> Flags:
        """True for the end of the episode alone."""
        end = np.zeros(len(self.onward), bool)
        end[-1] = True
        return end

    @property
    def every_action(self) -> Flags:
        actions = np.zeros(self.onward.shape, bool)
        actions[self.order] = True
        return actions

    def surely(self, holds: Flags, exploring: bool = False) -> Flags:
        """The actions of which something is true whichever direction they end up taking."""
        possible = (self.chances.T > 0) | exploring
        sure: Flags = ~np.matmul(~holds, possible)
        return sure

    def successors(self, actions: Flags) -> Ints:
        """Where the given actions can lead. Other directions stay put."""
        staying = np.arange(len(self.onward))[:, None]
        return np.where(np.matmul(actions, self.chances > 0), self.onward, staying)

    def can_reach(self, targets: Flags, actions: Flags) -> Flags:
        """The states from which the given actions have some chance of leading to a target."""
        return moves_to(targets, self.successors(actions), has_any(actions)) >= 0

    def reached_from(self, sources: Flags, actions: Flags) -> Flags:
        return reached_from(sources, self.successors(actions))

    def lasting(self, actions: Flags, exploring: bool = False) -> Flags:
        """Those of the actions that can be kept to for ever, or until the episode ends."""
        while True:
            inside = has_any(actions) | self.end
            kept = actions & self.surely(inside[self.onward], exploring)
            if np.array_equal(kept, actions):
                return kept
            actions = kept

    def action_values(self, values: Floats, gamma: float) -> Floats:
        q: Floats = (self.rewards + gamma * values[self.onward]) @ self.chances.T
        return q


def has_any(actions: Flags) -> Flags:
    """The states that have at least one of the actions."""
    # Four flags are one 32-bit word, which is many times quicker to test.
    return np.ascontiguousarray(actions).view(np.uint32)[..., 0].astype(bool)


def transitions_of(maze: Maze, start: int) -> Transitions:
    """For an episode that began at `start`, which is where a trap may send the agent back to."""
    world, end = world_of(maze), maze.cells.size
    onward = np.where(world.events == SENT_BACK, start, world.lands)
    onward = np.append(np.where(world.events >= TRAPPED, end, onward), [end] * 4)
    rewards = np.append(world.rewards, [0] * 4)
    order = np.flatnonzero(maze.standable)
    order = order[np.argsort(world.to_goal[order].astype(np.uint32), kind="stable")]
    return Transitions(
        onward.astype(np.uint32).reshape(-1, 4),
        rewards.reshape(-1, 4),
        direction_chances(world.slip),
        order,
    )


def shared_transitions(maze: Maze) -> Transitions:
    """For sweeps over one table of values, which cannot tell where an episode began."""
    if restarts_differ(maze):
        raise InputError(
            "sweeps need one table of transitions, and here a trap leads back to whichever of "
            "several starts the episode began at. Choose one start with --start."
        )
    return transitions_of(maze, world_of(maze).starts[0])
