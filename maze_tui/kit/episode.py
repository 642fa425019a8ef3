"""Steps that wait for their update: the last few, or an episode's visits."""

from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints
from maze_tui.kit.agent import shown_as
from maze_tui.kit.pair_lists import Saved, check_pair, restore_listed
from maze_tui.maze.grid import N_ACTIONS, Maze

# A power of two, so that a step's place in the ring is its number's last bits.
MOST_WAITING = 4096
# A list of visits has room for every pair once, and for so many more.
MOST_REPEATS = 2**18


class WaitingSteps(NamedTuple):
    """A ring of pairs with their rewards."""

    pairs: Ints
    rewards: Floats
    # How many steps have ever left it, and how many have ever joined it.
    ends: Ints
    pair_count: int

    def watched(self) -> tuple[str, ...]:
        return ("pairs", "rewards")

    def listed(self) -> Ints:
        """The pairs, oldest first."""
        return self.pairs[np.arange(*self.ends) % MOST_WAITING]

    def saved(self) -> Saved:
        places = np.arange(*self.ends) % MOST_WAITING
        return {"pairs": self.pairs[places], "rewards": self.rewards[places], "ends": self.ends}

    def restore(self, saved: Saved) -> None:
        (first, last), pairs = saved["ends"].tolist(), saved["pairs"]
        in_range = ((pairs >= 0) & (pairs < self.pair_count)).all()
        if not (first >= 0 and last - first == len(pairs) <= MOST_WAITING and in_range):
            raise ValueError("bad waiting steps")
        self.pairs[:], self.rewards[:], self.ends[:] = 0, 0, (first, last)
        places = np.arange(first, last) % MOST_WAITING
        self.pairs[places], self.rewards[places] = pairs, saved["rewards"]


def waiting_steps(maze: Maze) -> WaitingSteps:
    pairs, ends = np.zeros(MOST_WAITING, np.int64), np.zeros(2, np.int64)
    return WaitingSteps(pairs, np.zeros(MOST_WAITING), ends, N_ACTIONS * maze.cells.size)


@shown_as("number waiting")
def waiting_count(waiting: WaitingSteps) -> int:
    return int(waiting.ends[1] - waiting.ends[0])


@shown_as("{state}, {action} and {reward} join the waiting steps")
def add_step(waiting: WaitingSteps, state: int, action: int, reward: float) -> None:
    if waiting_count(waiting) == MOST_WAITING:
        raise IndexError("no more steps can wait")
    place = waiting.ends[1] & MOST_WAITING - 1
    waiting.pairs[place] = check_pair(state, action, waiting.pair_count)
    waiting.rewards[place] = reward
    waiting.ends[1] += 1


@shown_as("Σ {gamma}^i·R(i) over the waiting steps")
def discounted_rewards(waiting: WaitingSteps, gamma: float) -> float:
    total = 0.0
    for back in range(waiting_count(waiting)):
        total = waiting.rewards[waiting.ends[1] - 1 - back & MOST_WAITING - 1] + gamma * total
    return total


@shown_as("the oldest waiting step")
def take_oldest(waiting: WaitingSteps) -> tuple[int, int]:
    if not waiting_count(waiting):
        raise IndexError("no step is waiting")
    pair = int(waiting.pairs[waiting.ends[0] & MOST_WAITING - 1])
    waiting.ends[0] += 1
    return pair >> 2, pair & 3


@shown_as("forget the waiting steps")
def clear_steps(waiting: WaitingSteps) -> None:
    waiting.ends[0] = waiting.ends[1]


class Visits(NamedTuple):
    """An episode's first visit to each pair, or every visit.

    With each go the discounted rewards up to the next one, and γ to the power of the steps between
    them. That is all that the returns need, so first visits fit an episode of any length.
    """

    pairs: Ints
    rewards: Floats
    discounts: Floats
    used: Ints
    # For each pair, its place in the list, counted from 1. It is 0 if the pair is not there.
    place: Ints
    keeps_every: bool

    def watched(self) -> tuple[str, ...]:
        return ("pairs", "rewards", "discounts")

    def listed(self) -> Ints:
        return self.pairs[: self.used[0]]

    def saved(self) -> Saved:
        return {name: getattr(self, name)[: self.used[0]] for name in self.watched()}

    def restore(self, saved: Saved) -> None:
        restore_listed(self, saved, may_repeat=True)


def first_visits(maze: Maze) -> Visits:
    pair_count = N_ACTIONS * maze.cells.size
    room = pair_count + MOST_REPEATS
    lists = np.zeros(room, np.int32), np.zeros(room), np.zeros(room)
    return Visits(*lists, np.zeros(1, np.int64), np.zeros(pair_count, np.int32), False)


def every_visit(maze: Maze) -> Visits:
    return first_visits(maze)._replace(keeps_every=True)


@shown_as("the episode's list is full")
def is_full(episode: Visits) -> bool:
    return bool(episode.used[0] == episode.pairs.size)


@shown_as("add {state}, {action} and {reward} to the episode")
def record_step(episode: Visits, state: int, action: int, reward: float, gamma: float) -> None:
    pair = check_pair(state, action, episode.place.size)
    if episode.keeps_every or not episode.place[pair]:
        if is_full(episode):
            raise IndexError("the episode's list is full")
        new = episode.used[0]
        episode.pairs[new], episode.rewards[new], episode.discounts[new] = pair, 0.0, 1.0
        episode.place[pair] = episode.used[0] = new + 1
    last = episode.used[0] - 1
    episode.rewards[last] += episode.discounts[last] * reward
    # Numbers near the smallest that there are would slow every step down.
    discount = episode.discounts[last] * gamma
    episode.discounts[last] = discount if discount > 1e-290 else 0.0


@shown_as("visits left")
def visit_count(episode: Visits) -> int:
    return int(episode.used[0])


@shown_as("the latest visit, and what followed it")
def take_last_visit(episode: Visits) -> tuple[int, int, float, float]:
    """Its state and action, the discounted rewards up to the next one listed, and the discount."""
    if not episode.used[0]:
        raise IndexError("the episode is empty")
    last = episode.used[0] = episode.used[0] - 1
    pair = int(episode.pairs[last])
    episode.place[pair] = 0
    return pair >> 2, pair & 3, float(episode.rewards[last]), float(episode.discounts[last])
