"""A critic rates cells, and an actor learns from it.

Sutton and Barto, section 13.5, with a preference θ for each pair and without the factor γ^t.
"""

import numpy as np

from maze_tui.kit import (
    ACTOR_ALPHA,
    N_ACTIONS,
    NO_ACTION,
    Agent,
    Four,
    Maze,
    Memory,
    Options,
    row_of,
    sample,
    softmax,
    table,
)

TITLE = "Actor-critic"
OPTIONS = [ACTOR_ALPHA]


def memory(maze: Maze, options: Options) -> Memory:
    return {"V": np.zeros(maze.cells.size), "theta": table(maze)}


def policy(my: Agent, S: int) -> Four:
    return softmax(row_of(my.theta, S), 1.0)


def state_value(my: Agent, S: int) -> float:
    return float(my.V[S])


def act(my: Agent, S: int) -> int:
    return sample(my, policy(my, S))


def learn(
    my: Agent, S: int, A: int, R: float, S2: int, terminated: bool, truncated: bool
) -> tuple[int, float]:
    delta = R + my.gamma * (0.0 if terminated else my.V[S2]) - my.V[S]
    my.V[S] += my.alpha * delta
    pi = policy(my, S)
    for b in range(N_ACTIONS):
        my.theta[S, b] += my.actor_alpha * delta * ((b == A) - pi[b])
    A2 = NO_ACTION if terminated else act(my, S2)
    return A2, delta
