"""The route that a duel's learner means to take."""

from maze_tui.engine.greedy import greedy_route
from maze_tui.engine.learner import Learner
from maze_tui.maze.grid import GOAL
from maze_tui.maze.mdp import SENT_BACK


def route_of(learner: Learner) -> dict[int, int]:
    """Its favourite action in each state, from the start until it arrives or gets no further."""
    states, actions, _ = greedy_route(learner, learner.position.start)
    return dict(zip(states.tolist(), actions.tolist(), strict=True))


def route_fault(learner: Learner) -> str | None:
    """Why its route does not reach a goal, as is usual after a setback."""
    states, actions, end = greedy_route(learner, learner.position.start)
    if learner.maze.kinds.flat[end] == GOAL:
        return None
    if learner.mdp.events[states[-1], actions[-1]] >= SENT_BACK:
        return "ends in a trap"
    return "hits a wall" if end == states[-1] else "goes in a loop"
