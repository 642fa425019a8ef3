"""Makes the moves of a good episode more likely.

Sutton and Barto, section 13.4, with a preference θ for each pair and without the factor γ^t.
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
    Option,
    Options,
    every_visit,
    is_full,
    record_step,
    row_of,
    sample,
    softmax,
    table,
    take_last_visit,
    visit_count,
)

TITLE = "REINFORCE"
BASELINE = Option(
    "baseline",
    "Baseline",
    "Whether V is taken off each return.",
    words=("no", "yes"),
    default="yes",
)
OPTIONS = [ACTOR_ALPHA, BASELINE]


def memory(maze: Maze, options: Options) -> Memory:
    return {"V": np.zeros(maze.cells.size), "theta": table(maze), "visits": every_visit(maze)}


def start_episode(my: Agent) -> None:
    while visit_count(my.visits):
        take_last_visit(my.visits)


def policy(my: Agent, S: int) -> Four:
    return softmax(row_of(my.theta, S), 1.0)


def state_value(my: Agent, S: int) -> float:
    return float(my.V[S])


def act(my: Agent, S: int) -> int:
    return sample(my, policy(my, S))


def learn(
    my: Agent, S: int, A: int, R: float, S2: int, terminated: bool, truncated: bool
) -> tuple[int, float]:
    record_step(my.visits, S, A, R, my.gamma)
    delta = 0.0
    if terminated or truncated or is_full(my.visits):
        G = 0.0 if terminated else my.V[S2]
        while visit_count(my.visits):
            S, A, reward, discount = take_last_visit(my.visits)
            G = reward + discount * G
            delta = G - my.V[S]
            my.V[S] += my.alpha * delta
            advantage, pi = delta if my.baseline else G, policy(my, S)
            for b in range(N_ACTIONS):
                my.theta[S, b] += my.actor_alpha * advantage * ((b == A) - pi[b])
    A2 = NO_ACTION if terminated else act(my, S2)
    return A2, delta
