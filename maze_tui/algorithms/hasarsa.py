"""SARSA(λ) drawn towards the goal, as in the paper.

Ma and Pan, 2016. The bonus is its equation 9, and the update of H our reading of its equation 11.
"""

from maze_tui.kit import (
    LAMBDA,
    NO_ACTION,
    REPLACING,
    TRACE,
    Agent,
    Maze,
    Memory,
    Option,
    Options,
    add_along_traces,
    add_trace,
    clear_traces,
    epsilon_greedy,
    fade_traces,
    move_along_traces,
    set_trace,
    table,
    traces,
)

TITLE = "HASARSA(λ)"
BETA = Option(
    "beta",
    "β bonus",
    "Size of the bonus for being near the goal; auto is 0.1·(1−γ).",
    (0, 1e12),
    words=("auto",),
    default="auto",
    auto=lambda options: 0.1 * (1 - options["gamma"]),  # Loitering for ever then earns 0.1.
)
THETA = Option("theta", "θ H rate", "How fast the heuristic H learns.", (0, 1), default=0.1)
OPTIONS = [LAMBDA, TRACE, BETA, THETA]


def memory(maze: Maze, options: Options) -> Memory:
    return {"e": traces(maze), "H": table(maze)}


def knowledge(maze: Maze, options: Options) -> Memory:
    d = maze.goal_distance.ravel()
    return {"d": d, "W": 1 - d / (maze.rows + maze.cols)}


def start_episode(my: Agent) -> None:
    clear_traces(my.e)


def act(my: Agent, S: int) -> int:
    return epsilon_greedy(my, S)


def bonus(my: Agent, S: int, A: int, S2: int) -> float:
    return float(my.beta * my.W[S2])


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
    target = my.Q[S, A] - (my.d[S2] - my.d[S])  # d: distance to goal
    move_along_traces(my.H, my.e, my.theta, target)
    fade_traces(my.e, my.gamma * my.lam)
    return A2, delta
