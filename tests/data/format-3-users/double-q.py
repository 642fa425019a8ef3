"""Keeps two tables, so that luck does not fool it.

Sutton and Barto, section 6.7. It acts on their mean, which is the Q that is shown.
"""

from maze_tui.kit import (
    NO_ACTION,
    Agent,
    Maze,
    Memory,
    Options,
    coin,
    epsilon_greedy,
    step_size_in,
    table,
    value_of_best,
)

TITLE = "Double Q"
OFF_POLICY = True


def memory(maze: Maze, options: Options) -> Memory:
    return {"Q1": table(maze), "Q2": table(maze)}


def take_over(my: Agent) -> None:
    my.Q1[:] = my.Q
    my.Q2[:] = my.Q


def act(my: Agent, S: int) -> int:
    return epsilon_greedy(my, S)


def learn(
    my: Agent, S: int, A: int, R: float, S2: int, terminated: bool, truncated: bool
) -> tuple[int, float]:
    heads = coin(my)
    Qa, Qb = (my.Q1, my.Q2) if heads else (my.Q2, my.Q1)  # Qa is the one to update.
    q_next = 0.0 if terminated else value_of_best(my, Qa, Qb, S2)
    delta = R + my.gamma * q_next - Qa[S, A]
    Qa[S, A] += step_size_in(my, heads, S, A) * delta
    my.Q[S, A] = (my.Q1[S, A] + my.Q2[S, A]) / 2
    A2 = NO_ACTION if terminated else act(my, S2)
    return A2, delta
