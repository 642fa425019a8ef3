"""The runs that a program is watched in."""

import numpy as np

from maze_tui.maze.grid import SYMBOLS, Maze
from maze_tui.maze.rules import Rules
from maze_tui.observing.tape import Request
from maze_tui.observing.trial import Loop
from maze_tui.study.homework.recording import Plan


def _maze(*rows: str) -> Maze:
    """All are 4×4, the size that a table made for FrozenLake has. Every move pays something."""
    cells = np.array([[SYMBOLS.index(each) for each in row] for row in rows], np.uint8)
    return Maze(cells, Rules(goal=7.3, trap=-4.1, wall=-1.7, step=-0.6), name="exercise")


NOOK = _maze("S..#", ".TG#", "####", "####")
ROOM = _maze("S...", "....", "....", "...G")


def request_for(seed: int, n: int) -> Request:
    """A program's own constants are unlikely to be these."""
    return Request(NOOK, 200, 0.37, 0.83, 0.67, epsilon=0.4, max_steps=6, seed=seed, n=n)


def plans_for(loop: Loop, request: Request) -> list[Plan]:
    """The one that shows most comes first."""
    if loop.has_own_env:
        request = request._replace(max_steps=200)
        plans = [Plan(request, 1500, is_helped=True), Plan(request, 1000)]
    else:
        room = request._replace(maze=ROOM, max_steps=14)
        plans = [
            Plan(request, 250),
            Plan(room._replace(epsilon=0.9), 350),
            Plan(room._replace(epsilon=0.02, max_steps=40), 400),
        ]
    return [_reseeded(each, number) for number, each in enumerate(plans)]


def longer(plan: Plan) -> Plan:
    """For when the others gave too little evidence."""
    request = plan.request._replace(episodes=1000)
    return _reseeded(plan._replace(request=request, steps=5 * plan.steps), 10)


def greedier(plan: Plan) -> Plan:
    """For when its own ε hides its best actions, or could be taken for another rate."""
    return _reseeded(plan._replace(holds_epsilon=True, by_line=False), 20)


def _reseeded(plan: Plan, offset: int) -> Plan:
    return plan._replace(request=plan.request._replace(seed=(plan.request.seed + offset) % 2**32))
