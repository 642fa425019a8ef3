"""Q-learning that also practises remembered moves.

Sutton and Barto, section 8.2.
"""

from maze_tui.kit import (
    END,
    NO_ACTION,
    PLANNING_STEPS,
    Agent,
    Maze,
    Memory,
    Options,
    epsilon_greedy,
    max_q,
    model,
    recall_any,
    remember,
    step_size,
)

TITLE = "Dyna-Q"
OPTIONS = [PLANNING_STEPS]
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
    remember(my.model, S, A, R, END if terminated else S2, my.step)
    return NO_ACTION, delta  # The next action is chosen after planning.


def plan(my: Agent) -> None:
    for _ in range(my.planning_steps):
        S, A, R, S2 = recall_any(my, my.model)
        delta = R + my.gamma * (0.0 if S2 == END else max_q(my.Q, S2)) - my.Q[S, A]
        my.Q[S, A] += step_size(my, S, A) * delta
