"""Where the learned policy leads when the agent neither explores nor slips."""

from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Ints
from maze_tui.base.errors import InputError
from maze_tui.base.jit import Kernel
from maze_tui.engine.estimates import NO_POLICY
from maze_tui.engine.learner import Learner
from maze_tui.maze.grid import GOAL, START
from maze_tui.maze.mdp import SENT_BACK
from maze_tui.maze.search import moves_to


class GreedyOutcome(NamedTuple):
    # Moves from the first marked start, and the share of all starts that reach a goal.
    path: int | None
    success: float


def _first_best(learner: Learner) -> Ints:
    """Among tied actions the first is taken."""
    estimates = learner.estimates()
    if estimates.scores is None:
        raise InputError(f"{learner.settings.algorithm}: {NO_POLICY}.")
    first: Ints = estimates.scores.argmax(axis=1)
    return first


def greedy_moves(learner: Learner) -> Ints:
    """Moves to a goal from each state, or −1."""
    maze, best = learner.maze, _first_best(learner)
    onward = learner.mdp.lands[np.arange(best.size), best]
    return moves_to(maze.kinds == GOAL, onward[:, None], maze.standable)


def greedy_outcome(learner: Learner) -> GreedyOutcome:
    moves = greedy_moves(learner)[learner.mdp.starts]
    marked = (learner.maze.kinds == START).any()
    path = int(moves[0]) if marked and moves[0] > 0 else None
    return GreedyOutcome(path, float((moves > 0).mean()))


def greedy_route(learner: Learner, start: int) -> tuple[Ints, Ints, int]:
    """The states and actions on the way from one start, and where it ends or begins to loop."""
    mdp, size = learner.mdp, learner.maze.cells.size
    states, seen, best = np.empty(size, np.int64), np.zeros(size, np.uint8), _first_best(learner)
    follow = _follow.suited_to(mdp.to_goal[start] * 1e-5)
    states = states[: follow(mdp.lands, mdp.events, best, start, seen, states)]
    return states, best[states], int(mdp.lands[states[-1], best[states[-1]]])


@Kernel
def _follow(lands: Ints, events: Ints, best: Ints, state: int, seen: Ints, states: Ints) -> int:
    length = 0
    while not seen[state]:
        seen[state], states[length] = 1, state
        length += 1
        if events[state, best[state]] >= SENT_BACK:
            break
        state = int(lands[state, best[state]])
    return length
