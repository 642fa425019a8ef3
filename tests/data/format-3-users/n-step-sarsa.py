"""Waits for n rewards before it updates a move.

Sutton and Barto, section 7.2.
"""

from maze_tui.kit import (
    MOST_WAITING,
    NO_ACTION,
    Agent,
    Maze,
    Memory,
    Option,
    Options,
    add_step,
    clear_steps,
    discounted_rewards,
    epsilon_greedy,
    step_size,
    take_oldest,
    waiting_count,
    waiting_steps,
)

TITLE = "n-step SARSA"
N = Option(
    "n",
    "n steps",
    "How many rewards each update waits for.",
    (1, MOST_WAITING),
    whole=True,
    default=4,
    symbol="n",
)
OPTIONS = [N]


def memory(maze: Maze, options: Options) -> Memory:
    return {"waiting": waiting_steps(maze)}


def start_episode(my: Agent) -> None:
    clear_steps(my.waiting)


def act(my: Agent, S: int) -> int:
    return epsilon_greedy(my, S)


def learn(
    my: Agent, S: int, A: int, R: float, S2: int, terminated: bool, truncated: bool
) -> tuple[int, float]:
    add_step(my.waiting, S, A, R)
    A2 = NO_ACTION if terminated else act(my, S2)
    delta = 0.0
    # At the end of an episode, every waiting step gets its update.
    while waiting_count(my.waiting) >= (1 if terminated or truncated else my.n):
        G = discounted_rewards(my.waiting, my.gamma)
        if not terminated:
            G = G + my.gamma ** float(waiting_count(my.waiting)) * my.Q[S2, A2]
        S, A = take_oldest(my.waiting)
        delta = G - my.Q[S, A]
        my.Q[S, A] += step_size(my, S, A) * delta
    return A2, delta
