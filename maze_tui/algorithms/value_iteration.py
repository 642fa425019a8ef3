"""Knows the maze, and backs up the best move's value.

Sutton and Barto, section 4.4. A step is one cell's backup, and an episode is one sweep.
"""

from maze_tui.kit import (
    BACKUPS,
    N_ACTIONS,
    TOLERANCE,
    Agent,
    Maze,
    Memory,
    Options,
    bellman_sum,
    max_q,
    state_values,
    transitions,
)

TITLE = "Value iteration"
OPTIONS = [BACKUPS, TOLERANCE]


def memory(maze: Maze, options: Options) -> Memory:
    return state_values(maze)


def knowledge(maze: Maze, options: Options) -> Memory:
    return transitions(maze)


def take_over(my: Agent) -> None:
    my.V[:-1] = my.Q.max(axis=1)


def backup(my: Agent, S: int) -> float:
    for A in range(N_ACTIONS):
        my.Q[S, A] = bellman_sum(my, S, A)
    my.V_old[S] = my.V[S]
    my.V[S] = max_q(my.Q, S)
    delta: float = my.V[S] - my.V_old[S]
    return delta


def end_sweep(my: Agent, largest_change: float) -> bool:
    """Says whether it has finished."""
    return bool(largest_change <= my.tolerance)
