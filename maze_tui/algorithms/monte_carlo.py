"""Learns from what each whole episode earned.

Sutton and Barto, section 5.4: with a step size.
"""

from maze_tui.kit import (
    NO_ACTION,
    Agent,
    Maze,
    Memory,
    Option,
    Options,
    epsilon_greedy,
    every_visit,
    first_visits,
    is_full,
    record_step,
    step_size,
    take_last_visit,
    visit_count,
)

TITLE = "Monte Carlo"
VISITS = Option(
    "visits",
    "Visits",
    "Whether a pair learns from its first visit in an episode, or from every one.",
    words=("first", "every"),
    default="first",
)
OPTIONS = [VISITS]


def memory(maze: Maze, options: Options) -> Memory:
    return {"episode": every_visit(maze) if options["visits"] == "every" else first_visits(maze)}


def start_episode(my: Agent) -> None:
    while visit_count(my.episode):
        take_last_visit(my.episode)


def act(my: Agent, S: int) -> int:
    return epsilon_greedy(my, S)


def learn(
    my: Agent, S: int, A: int, R: float, S2: int, terminated: bool, truncated: bool
) -> tuple[int, float]:
    record_step(my.episode, S, A, R, my.gamma)
    A2 = NO_ACTION if terminated else act(my, S2)
    delta = 0.0
    if terminated or truncated or is_full(my.episode):
        G = 0.0 if terminated else my.Q[S2, A2]
        while visit_count(my.episode):
            S, A, rewards, discount = take_last_visit(my.episode)
            G = rewards + discount * G
            delta = G - my.Q[S, A]
            my.Q[S, A] += step_size(my, S, A) * delta
    return A2, delta
