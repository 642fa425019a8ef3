"""Dyna-Q that grows curious about long-unused moves.

Sutton and Barto, section 8.3.
"""

from math import sqrt

from maze_tui.kit import (
    END,
    N_ACTIONS,
    NO_ACTION,
    PLANNING_STEPS,
    Agent,
    Maze,
    Memory,
    Option,
    Options,
    epsilon_greedy,
    is_modelled,
    last_tried,
    max_q,
    model,
    recall_any,
    remember,
    step_size,
)

TITLE = "Dyna-Q+"
KAPPA = Option(
    "kappa",
    "κ curiosity",
    "Planning adds κ·√τ to the reward of a move last tried τ steps ago.",
    (0, 1e12),
    default=0.001,
    symbol="κ",
)
OPTIONS = [PLANNING_STEPS, KAPPA]
OFF_POLICY = True


def memory(maze: Maze, options: Options) -> Memory:
    return {"model": model(maze)}


def act(my: Agent, S: int) -> int:
    return epsilon_greedy(my, S)


def learn(
    my: Agent, S: int, A: int, R: float, S2: int, terminated: bool, truncated: bool
) -> tuple[int, float]:
    q_next = 0.0 if terminated else max_q(my.Q, S2)
    delta = R + my.gamma * q_next - my.Q[S, A]
    my.Q[S, A] += step_size(my, S, A) * delta
    if not is_modelled(my.model, S, A):
        for untried in range(N_ACTIONS):
            remember(my.model, S, untried, 0.0, S, 0)  # It is taken to stay put, for nothing.
    remember(my.model, S, A, R, END if terminated else S2, my.step)
    return NO_ACTION, delta  # The next action is chosen after planning.


def plan(my: Agent) -> None:
    for _ in range(my.planning_steps):
        S, A, R, S2 = recall_any(my, my.model)
        tau = my.step - last_tried(my.model, S, A)
        q_next = 0.0 if S2 == END else max_q(my.Q, S2)
        delta = R + my.kappa * sqrt(tau) + my.gamma * q_next - my.Q[S, A]
        my.Q[S, A] += step_size(my, S, A) * delta
