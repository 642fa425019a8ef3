"""The file that a student starts from."""

TEMPLATE = '''\
"""My {algorithm}. Check it with: maze-tui check THIS_FILE --algorithm {algorithm}"""

import numpy as np


def train(env, episodes, alpha, gamma, lam, epsilon):
    """Learn in a Gymnasium environment and return Q."""
    rng = np.random.default_rng()
    Q = np.zeros((env.observation_space.n, env.action_space.n))

    def choose(state):
        # To do: a random action with chance epsilon, else a best one, with ties at random.
        return int(rng.integers(env.action_space.n))

    for _ in range(episodes):
        state, _ = env.reset()
        done = False
        while not done:
            action = choose(state)
            next_state, reward, terminated, truncated, _ = env.step(action)
            # To do: update Q.
            state = next_state
            done = terminated or truncated
    return Q
'''
