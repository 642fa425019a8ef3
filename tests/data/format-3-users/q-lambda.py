"""Q-learning with a trace, cut when it explores.

Watkins's Q(λ). Sutton and Barto, section 12.10.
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
    is_greedy,
    max_q,
    set_trace,
    traces,
)

TITLE = "Q(λ)"
OFF_POLICY = True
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
        delta = R + my.gamma * max_q(my.Q, S2) - my.Q[S, A]
    greedy = terminated or is_greedy(my.Q, S2, A2)
    if my.trace == REPLACING:
        set_trace(my.e, S, A, 1)
    else:
        add_trace(my.e, S, A, 1)
    add_along_traces(my.Q, my.e, my.alpha * delta)
    if greedy:
        fade_traces(my.e, my.gamma * my.lam)
    else:
        clear_traces(my.e)  # What follows says nothing about the greedy path.
    return A2, delta


def on_forced_action(my: Agent, S: int, A: int) -> None:
    if not is_greedy(my.Q, S, A):
        clear_traces(my.e)
