"""Evaluates its policy, improves it, and repeats.

Sutton and Barto, section 4.3, from the uniform policy. Equally good moves share the chance.
"""

import numpy as np

from maze_tui.kit import (
    BACKUPS,
    N_ACTIONS,
    TOLERANCE,
    Agent,
    Maze,
    Memory,
    Option,
    Options,
    bellman_sum,
    make_greedy,
    mean_under,
    state_values,
    table,
    transitions,
)

TITLE = "Policy iteration"
EVALUATION_SWEEPS = Option(
    "evaluation_sweeps",
    "Sweeps at most",
    "The most sweeps of evaluation before each improvement.",
    (1, 1e9),
    whole=True,
    default=500,
)
OPTIONS = [BACKUPS, TOLERANCE, EVALUATION_SWEEPS]
STAGES = ("evaluation", "improvement")
EVALUATING, IMPROVING = range(2)


def memory(maze: Maze, options: Options) -> Memory:
    counters = {name: np.zeros(1, np.int64) for name in ("stage", "sweeps", "unsettled")}
    return state_values(maze) | {"pi": table(maze) + 0.25} | counters


def knowledge(maze: Maze, options: Options) -> Memory:
    return transitions(maze)


def take_over(my: Agent) -> None:
    my.V[:-1] = my.Q.mean(axis=1)


def backup(my: Agent, S: int) -> float:
    for A in range(N_ACTIONS):
        my.Q[S, A] = bellman_sum(my, S, A)
    my.V_old[S] = my.V[S]
    if my.stage[0] == EVALUATING:
        my.V[S] = mean_under(my.pi, my.Q, S)
    else:
        improved = make_greedy(my.pi, my.Q, S)
        my.unsettled[0] = max(my.unsettled[0], int(improved))
    delta: float = my.V[S] - my.V_old[S]
    return delta


def end_sweep(my: Agent, largest_change: float) -> bool:
    """Says whether it has finished: the values had settled, and the policy then stayed the same."""
    if my.stage[0] == IMPROVING:
        my.stage[0] = EVALUATING
        return not my.unsettled[0]
    my.sweeps[0] += 1
    if largest_change <= my.tolerance or my.sweeps[0] >= my.evaluation_sweeps:
        my.stage[0], my.sweeps[0] = IMPROVING, 0
        my.unsettled[0] = largest_change > my.tolerance
    return False
