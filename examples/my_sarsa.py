"""SARSA for a Gymnasium environment, with one mistake. docs/tutorial.md finds it."""

import numpy as np


def train(env, episodes, alpha, gamma, lam, epsilon):
    rng = np.random.default_rng(0)
    Q = np.zeros((env.observation_space.n, env.action_space.n))

    def choose(state):
        if rng.random() < epsilon:
            return int(rng.integers(4))
        return int(rng.choice(np.flatnonzero(Q[state] == Q[state].max())))

    for _ in range(episodes):
        s, _ = env.reset()
        a, done = choose(s), False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            a2 = choose(s2)
            target = r if terminated else r + gamma * Q[s2].max()
            Q[s, a] += alpha * (target - Q[s, a])
            s, a, done = s2, a2, terminated or truncated
    return Q
