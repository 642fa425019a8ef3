"""Where the learned policy leads when the agent neither explores nor slips."""

from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints
from maze_tui.base.jit import Kernel
from maze_tui.engine.learner import Learner
from maze_tui.maze.grid import GOAL, START
from maze_tui.maze.search import moves_to
from maze_tui.maze.world import SENT_BACK, World


class GreedyOutcome(NamedTuple):
    # Moves from the first marked start, and the share of all starts that reach a goal.
    path: int | None
    success: float


def greedy_moves(learner: Learner) -> Ints:
    """Moves to a goal from each state, or −1. Among tied actions the first is taken."""
    maze = learner.maze
    best = (learner.q + learner.h).reshape(-1, 4).argmax(axis=1)
    onward = learner.world.lands.reshape(-1, 4)[np.arange(best.size), best]
    return moves_to(maze.kinds == GOAL, onward[:, None], maze.standable)


def greedy_outcome(learner: Learner) -> GreedyOutcome:
    moves = greedy_moves(learner)[learner.world.starts]
    marked = (learner.maze.kinds == START).any()
    path = int(moves[0]) if marked and moves[0] > 0 else None
    return GreedyOutcome(path, float((moves > 0).mean()))


def greedy_route(learner: Learner, start: int) -> tuple[Ints, Ints, int]:
    """The states and actions on the way from one start, and where it ends or begins to loop."""
    world, size = learner.world, learner.maze.cells.size
    pairs, seen = np.empty(size, np.int64), np.zeros(size, np.uint8)
    q, h = learner.q.reshape(-1, 4), learner.h.reshape(-1, 4)
    follow = _follow.suited_to(world.to_goal[start] * 1e-5)
    pairs = pairs[: follow(world, q, np.ascontiguousarray(h), start, seen, pairs)]
    return pairs // 4, pairs % 4, int(world.lands[pairs[-1]])


@Kernel
def _follow(world: World, q: Floats, h: Floats, state: int, seen: Ints, pairs: Ints) -> int:
    length = 0
    while not seen[state]:
        seen[state], best = 1, 0
        for action in range(1, 4):
            if q[state, action] + h[state, action] > q[state, best] + h[state, best]:
                best = action
        pairs[length] = pair = 4 * state + best
        length += 1
        if world.events[pair] >= SENT_BACK:
            break
        state = int(world.lands[pair])
    return length
