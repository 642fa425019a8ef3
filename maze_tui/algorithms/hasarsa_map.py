"""SARSA(λ) guided by a map that it draws as it goes."""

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
    table,
    traces,
)
from maze_tui.kit.learned_map import advise, learned_map, observe, write_h

TITLE = "HASARSA-map"
OPTIONS = [LAMBDA, TRACE]


def memory(maze: Maze, options: Options) -> Memory:
    return {"e": traces(maze), "H": table(maze), "map": learned_map(maze)}


def start_episode(my: Agent) -> None:
    clear_traces(my.e)


def see(my: Agent, S: int, A: int, R: float, landed: int, event: int) -> None:
    observe(my.map, S, A, landed, event)


def update_h(my: Agent, S: int) -> None:
    write_h(my.map, my.H, S)


def act(my: Agent, S: int) -> int:
    advise(my.map, my.H, S)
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
