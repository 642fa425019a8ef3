"""Where the learned policy leads when the agent neither explores nor slips."""

import numpy as np

from maze_tui.base.arrays import Ints
from maze_tui.base.jit import Kernel
from maze_tui.learning.atlas import write_h
from maze_tui.learning.learner import Learner
from maze_tui.learning.loop import Agent
from maze_tui.learning.policy import best_actions
from maze_tui.maze.grid import GOAL, START
from maze_tui.maze.search import moves_to
from maze_tui.maze.world import SENT_BACK


def greedy_moves(learner: Learner) -> Ints:
    """Moves to a goal from each state, or −1. Among tied actions the first is taken."""
    maze = learner.maze
    best = (learner.q + learner.h).reshape(-1, 4).argmax(axis=1)
    onward = learner.agent.world.lands.reshape(-1, 4)[np.arange(best.size), best]
    return moves_to(maze.kinds == GOAL, onward[:, None], maze.standable)


def greedy_outcome(learner: Learner) -> tuple[int | None, float]:
    """Moves from the first marked start, and the share of all starts that reach a goal."""
    moves = greedy_moves(learner)[learner.agent.world.starts]
    marked = (learner.maze.kinds == START).any()
    return int(moves[0]) if marked and moves[0] > 0 else None, float((moves > 0).mean())


def greedy_route(learner: Learner, start: int) -> tuple[Ints, Ints, int]:
    """The states and actions on the way from one start, and where it ends or begins to loop."""
    size = learner.maze.cells.size
    pairs, seen = np.empty(size, np.int64), np.zeros(size, np.uint8)
    expected = learner.agent.world.to_goal[start] * (1e-3 if learner.agent.rule.maps else 1e-5)
    length = follow_greedy.suited_to(expected)(learner.agent, start, seen, pairs)
    return (
        pairs[:length] // 4,
        pairs[:length] % 4,
        int(learner.agent.world.lands[pairs[length - 1]]),
    )


@Kernel
def follow_greedy(agent: Agent, state: int, seen: Ints, pairs: Ints) -> int:
    length = 0
    while not seen[state]:
        seen[state] = 1
        if agent.rule.maps:
            write_h(agent.atlas, agent.tables, state)
        best, action = best_actions(agent.tables, state), 0
        while action < 3 and not best >> action & 1:
            action += 1
        pairs[length] = pair = 4 * state + action
        length += 1
        if agent.world.events[pair] >= SENT_BACK:
            break
        state = int(agent.world.lands[pair])
    return length
