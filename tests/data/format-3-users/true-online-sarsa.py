"""SARSA(λ) with dutch traces, which make it exact.

Sutton and Barto, section 12.7, with one feature for each pair.
"""

import numpy as np

from maze_tui.kit import (
    LAMBDA,
    NO_ACTION,
    Agent,
    Maze,
    Memory,
    Options,
    add_along_traces,
    add_trace,
    clear_traces,
    epsilon_greedy,
    fade_traces,
    trace_of,
    traces,
)

TITLE = "True online SARSA(λ)"
OPTIONS = [LAMBDA]


def memory(maze: Maze, options: Options) -> Memory:
    return {"e": traces(maze), "Q_old": np.zeros(1)}


def start_episode(my: Agent) -> None:
    clear_traces(my.e)
    my.Q_old[0] = 0.0


def on_forced_action(my: Agent, S: int, A: int) -> None:
    my.Q_old[0] = my.Q[S, A]


def act(my: Agent, S: int) -> int:
    return epsilon_greedy(my, S)


def learn(
    my: Agent, S: int, A: int, R: float, S2: int, terminated: bool, truncated: bool
) -> tuple[int, float]:
    A2 = NO_ACTION if terminated else act(my, S2)
    q_next = 0.0 if terminated else my.Q[S2, A2]
    delta = R + my.gamma * q_next - my.Q[S, A]
    drift = my.Q[S, A] - my.Q_old[0]
    fade_traces(my.e, my.gamma * my.lam)
    add_trace(my.e, S, A, 1 - my.alpha * trace_of(my.e, S, A))
    my.Q[S, A] -= my.alpha * drift
    add_along_traces(my.Q, my.e, my.alpha * (delta + drift))
    my.Q_old[0] = q_next
    return A2, delta
