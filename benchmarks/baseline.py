"""The usual way: Gymnasium's FrozenLake with a dense NumPy loop, at the paper's settings."""

import gymnasium
import numpy as np


def lake_like(maze):
    """FrozenLake has no walls, so they become ice. Every floor cell is a start."""
    rows = str(maze).translate(str.maketrans(".#T", "SFH")).split()
    return gymnasium.make("FrozenLake-v1", desc=rows, is_slippery=False, max_episode_steps=1000)


def train(env, steps, traced, epsilon=0.2, alpha=0.1, gamma=0.9, lam=0.9):
    rng = np.random.default_rng(0)
    q = np.zeros((env.observation_space.n, 4))
    e = np.zeros_like(q)

    def choose(state):
        if rng.random() < epsilon:
            return int(rng.integers(4))
        best = np.flatnonzero(q[state] == q[state].max())
        return int(best[rng.integers(len(best))])

    state, _ = env.reset(seed=0)
    action = choose(state)
    for _ in range(steps):
        next_state, reward, terminated, truncated, _ = env.step(action)
        next_action = choose(next_state)
        onward = q[next_state, next_action] if traced else q[next_state].max()
        delta = reward + gamma * onward * (not terminated) - q[state, action]
        if traced:
            e[state, action] += 1
            q += alpha * delta * e
            e *= gamma * lam
        else:
            q[state, action] += alpha * delta
        state, action = next_state, next_action
        if terminated or truncated:
            state, _ = env.reset()
            action = choose(state)
            if traced:
                e[:] = 0
