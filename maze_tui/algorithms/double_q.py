"""Keeps two tables, so that luck does not fool it.

Sutton and Barto, section 6.7. It acts on their mean, which is the Q that is shown.
"""

from maze_tui.kit import (
    NO_ACTION,
    Agent,
    Maze,
    Memory,
    Options,
    argmax_q,
    epsilon_greedy,
    random,
    second_step_size,
    step_size,
    table,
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
    if random(my) < 0.5:
        q_next = 0.0 if terminated else my.Q2[S2, argmax_q(my, my.Q1, S2)]
        delta = R + my.gamma * q_next - my.Q1[S, A]
        my.Q1[S, A] += step_size(my, S, A) * delta
    else:
        q_next = 0.0 if terminated else my.Q1[S2, argmax_q(my, my.Q2, S2)]
        delta = R + my.gamma * q_next - my.Q2[S, A]
        my.Q2[S, A] += second_step_size(my, S, A) * delta
    my.Q[S, A] = (my.Q1[S, A] + my.Q2[S, A]) / 2
    A2 = NO_ACTION if terminated else act(my, S2)
    return A2, delta
