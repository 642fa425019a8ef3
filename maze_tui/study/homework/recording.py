"""Running the student's `train` on small mazes, and writing down its moves and its Q."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from types import FrameType
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.maze.grid import SYMBOLS, Maze
from maze_tui.maze.mdp import Move, ends_episode
from maze_tui.maze.rules import Rules
from maze_tui.observing.finding_q import TRIAL_EPISODES, FoundQ, find_q, returned_table
from maze_tui.observing.recorder import Enough, Taken, Train, record
from maze_tui.observing.tape import Request

# A schedule may divide by ε, so the runs without exploring have this in place of 0.
ALMOST_NEVER = 1e-9
# A loop that goes on so long after `truncated` has been seen to ignore it.
STEPS_PAST_THE_CUT = 30


def _maze(*rows: str) -> Maze:
    """All are 4×4, the size that a table made for FrozenLake has. Every move pays something."""
    cells = np.array([[SYMBOLS.index(each) for each in row] for row in rows], np.uint8)
    return Maze(cells, Rules(goal=7.3, trap=-4.1, wall=-1.7, step=-0.6), name="exercise")


NOOK = _maze("S..#", ".TG#", "####", "####")
ROOM = _maze("S...", "....", "....", "...G")


class Transition(NamedTuple):
    episode: int
    state: int
    action: int
    went: Move
    # Whether the environment said `truncated`, and whether the loop ended the episode.
    is_cut: bool
    ends: bool
    next_action: int | None

    @property
    def pair(self) -> tuple[int, int]:
        return self.state, self.action

    @property
    def terminated(self) -> bool:
        return ends_episode(self.went.event)


@dataclass(frozen=True)
class Recording:
    request: Request
    transitions: list[Transition]
    # Their Q at the start and after each step, where it was seen. It is NaN where a dict or a
    # DataFrame had no entry yet.
    tables: list[Floats | None]
    holds_integers: bool

    @cached_property
    def strays(self) -> int:
        """Actions that were not best ones. Where Q was not seen, ε says how many to expect."""
        pairs, epsilon = zip(self.tables, self.transitions, strict=False), self.request.epsilon
        return round(sum(epsilon if q is None else q[m.pair] < q[m.state].max() for q, m in pairs))


class Exercises(NamedTuple):
    for_updates: list[Recording]
    # With ε almost 0, with ε between 0 and 1, and with ε 1.
    greedy: list[Recording]
    mixed: Recording
    random: Recording
    # False if Q could be seen only once it was returned.
    sees_q: bool
    # With a large α, so that Q settles on its targets.
    settling: Recording

    @property
    def all(self) -> list[Recording]:
        return [*self.for_updates, self.mixed, self.random]

    @property
    def never_learns(self) -> bool:
        return all(np.array_equal(each.tables[0], each.tables[-1]) for each in self.all)  # type: ignore[arg-type]


def record_exercises(train: Train, seed: int, n: int) -> Exercises:
    usual = Request(NOOK, 30, alpha=0.35, gamma=0.8, lam=0.7, epsilon=0.5, max_steps=6, n=n)
    found = find_q(train, usual._replace(seed=seed), missing=np.nan)
    room = usual._replace(maze=ROOM, alpha=0.25, gamma=0.9, lam=0.6)
    if found.place:
        updates = [usual, room._replace(episodes=20, max_steps=14, epsilon=0.3)]
        mixed, random = (
            room._replace(episodes=100, max_steps=8),
            room._replace(episodes=300, max_steps=4),
        )
    else:
        # Each truncation hides an action, so there can be only a few in a run.
        short = product(((1, 3), (2, 3), (1, 6), (2, 4), (3, 3)), (NOOK, ROOM), (0.5, 0.9))
        updates = [
            usual._replace(maze=maze, episodes=count, max_steps=cut, epsilon=epsilon)
            for (count, cut), maze, epsilon in short
        ]
        updates.append(usual)
        mixed = random = usual._replace(episodes=50, max_steps=200)
    updates.append(usual._replace(episodes=12, max_steps=60, alpha=0.2, gamma=0.95, lam=0.5))
    greedy = [room._replace(episodes=4, max_steps=40, epsilon=ALMOST_NEVER)] * 3
    requests = [*updates, *greedy, mixed._replace(epsilon=0.3), random._replace(epsilon=1.0)]
    requests.append(usual._replace(episodes=60, alpha=0.9, lam=0.0, epsilon=0.3))
    *recordings, with_some, with_all, settling = (
        _recording(train, found, each._replace(seed=(seed + number) % 2**32))
        for number, each in enumerate(requests)
    )
    with_none = recordings[-len(greedy) :]
    return Exercises(recordings, with_none, with_some, with_all, bool(found.place), settling)


def _recording(train: Train, found: FoundQ, request: Request) -> Recording:
    """Where Q can be seen, the loop is asked for a usual number of episodes and stopped early."""
    place, reader = found
    transitions: list[Transition] = []
    tables: list[Floats | None] = []
    episodes = past_the_cut = 0
    table: object = None

    def note(taken: Taken) -> None:
        nonlocal episodes, past_the_cut
        past_the_cut += taken.is_cut and not taken.ends
        ends = taken.ends
        facts = taken.state, taken.action, taken.went, taken.is_cut, ends
        transitions.append(Transition(episodes + 1, *facts, None if ends else taken.then[1]))
        episodes += ends

    def before_step(taken: Taken | None, frame: FrameType) -> None:
        nonlocal table
        table = place.value_under(frame) if place else None
        tables.append(None if table is None else reader.whole(table))
        if taken:
            note(taken)
        if past_the_cut > STEPS_PAST_THE_CUT or (place and episodes == request.episodes):
            raise Enough

    asked = request._replace(episodes=max(TRIAL_EPISODES, request.episodes)) if place else request
    returned, last = record(train, asked, before_step)
    if last:
        note(last)
        table = returned_table(returned, request.maze)
        tables.append(reader.whole(table))
    integers = isinstance(table, np.ndarray) and table.dtype.kind in "iub"
    return Recording(request, transitions, tables, integers)
