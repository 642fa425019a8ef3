"""Passes each update back along its recent moves.

Sutton and Barto, section 12.7, with one feature for each pair.
"""

from maze_tui.kit import (
    LAMBDA,
    NO_ACTION,
    REPLACING,
    TRACE,
    Agent,
    Maze,
    Memory,
    Options,
    add_along_traces,
    add_trace,
    clear_traces,
    epsilon_greedy,
    fade_traces,
    set_trace,
    traces,
)

TITLE = "SARSA(λ)"
OPTIONS = [LAMBDA, TRACE]


def memory(maze: Maze, options: Options) -> Memory:
    return {"e": traces(maze)}


def start_episode(my: Agent) -> None:
    clear_traces(my.e)


def act(my: Agent, S: int) -> int:
    return epsilon_greedy(my, S)


def learn(
    my: Agent, S: int, A: int, R: float, S2: int, terminated: bool, truncated: bool
) -> tuple[int, float]:
    if terminated:
        A2 = NO_ACTION
        delta = R - my.Q[S, A]
    else:
        A2 = act(my, S2)
        delta = R + my.gamma * my.Q[S2, A2] - my.Q[S, A]
    if my.trace == REPLACING:
        set_trace(my.e, S, A, 1)
    else:
        add_trace(my.e, S, A, 1)
    add_along_traces(my.Q, my.e, my.alpha * delta)
    fade_traces(my.e, my.gamma * my.lam)
    return A2, delta
