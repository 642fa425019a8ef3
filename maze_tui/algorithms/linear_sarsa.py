"""SARSA(λ) whose nearby cells share their weights.

Sutton and Barto, section 12.7, on the tile coding of section 9.5.4. Tiles overlap walls, so what
is learned on one side of a wall shows on the other.
"""

import numpy as np

from maze_tui.kit import (
    LAMBDA,
    N_ACTIONS,
    NO_ACTION,
    REPLACING,
    TILE_SIZE,
    TILINGS,
    TRACE,
    Agent,
    Four,
    Maze,
    Memory,
    Options,
    add_to_weights,
    clear_traces,
    epsilon_greedy,
    fade_traces,
    sum_of_weights,
    tile_coding,
    trace_features,
    traces_for,
    weights_for,
)

TITLE = "Linear SARSA(λ)"
OPTIONS = [LAMBDA, TRACE, TILINGS, TILE_SIZE]


def knowledge(maze: Maze, options: Options) -> Memory:
    features = tile_coding(maze, options["tilings"], options["tile_size"])
    return {"x": features, "standable": maze.standable.ravel()}


def memory(maze: Maze, options: Options) -> Memory:
    features = int(knowledge(maze, options)["x"].max()) + 1
    return {"w": np.zeros((features, N_ACTIONS)), "z": traces_for(features)}


def take_over(my: Agent) -> None:
    my.w[:] = weights_for(my.Q, my.x, my.standable)


def start_episode(my: Agent) -> None:
    clear_traces(my.z)


def action_values(my: Agent, S: int) -> Four:
    up, right = sum_of_weights(my.w, my.x, S, 0), sum_of_weights(my.w, my.x, S, 1)
    return up, right, sum_of_weights(my.w, my.x, S, 2), sum_of_weights(my.w, my.x, S, 3)


def act(my: Agent, S: int) -> int:
    my.Q[S, 0], my.Q[S, 1], my.Q[S, 2], my.Q[S, 3] = action_values(my, S)
    return epsilon_greedy(my, S)


def learn(
    my: Agent, S: int, A: int, R: float, S2: int, terminated: bool, truncated: bool
) -> tuple[int, float]:
    A2 = NO_ACTION if terminated else act(my, S2)
    q_next = 0.0 if terminated else sum_of_weights(my.w, my.x, S2, A2)
    delta = R + my.gamma * q_next - sum_of_weights(my.w, my.x, S, A)
    trace_features(my.z, my.x, S, A, my.trace == REPLACING)
    add_to_weights(my.w, my.z, my.alpha / my.tilings * delta)
    fade_traces(my.z, my.gamma * my.lam)
    return A2, delta
