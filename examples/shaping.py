"""Potential-based shaping: a bonus that guides learning and leaves the best policy as it is.

    maze-tui compare paper --heuristic examples/shaping.py

The guarantee needs GAMMA to be the learner's γ.
"""

from maze_tui import outcomes

GAMMA = 0.9


def potential(maze, cell):
    """Roughly what the cell would be worth if there were no walls."""
    return maze.rules.goal * GAMMA ** maze.goal_distance[cell]


def bonus(maze, cell, action):
    """γ·Φ(s′) − Φ(s), averaged over slips. Where the episode ends, Φ is 0."""
    onward = sum(
        outcome.chance * potential(maze, outcome.cell)
        for outcome in outcomes(maze, cell, action)
        if not outcome.terminated
    )
    return GAMMA * onward - potential(maze, cell)
