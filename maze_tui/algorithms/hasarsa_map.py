"""SARSA(λ) guided by a map that it draws as it goes.

H makes the planned action the greedy one, whatever the scale of Q, as Bianchi and others do.
"""

from maze_tui.kit import (
    LAMBDA,
    N_ACTIONS,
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
    doubt,
    epsilon_greedy,
    fade_traces,
    learned_map,
    max_q,
    observe,
    planned_action,
    review,
    set_trace,
    table,
    traces,
)

TITLE = "HASARSA-map"
OPTIONS = [LAMBDA, TRACE]


def memory(maze: Maze, options: Options) -> Memory:
    return {"e": traces(maze), "H": table(maze), "map": learned_map(maze, options)}


def start_episode(my: Agent) -> None:
    clear_traces(my.e)
    review(my.map)


def see(my: Agent, S: int, A: int, R: float, landed: int, event: int) -> None:
    observe(my.map, S, A, R, landed, event)


def update_h(my: Agent, S: int) -> None:
    planned = planned_action(my.map, S)
    for A in range(N_ACTIONS):
        my.H[S, A] = max_q(my.Q, S) - my.Q[S, A] + my.map.scale / 10 if planned == A else 0.0


def act(my: Agent, S: int) -> int:
    if planned_action(my.map, S) == NO_ACTION:
        doubt(my.map)
    update_h(my, S)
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
