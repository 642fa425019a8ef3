"""The book's learners with plain lists and dictionaries, sharing no code with the engine.

Each takes the steps that the engine's agent lived through, and its stream of random numbers.
"""

from collections import Counter, defaultdict
from itertools import permutations
from math import sqrt

import numpy as np

import maze_tui as mt


def pair_of(step):
    return (*step.state, mt.ACTIONS.index(step.action))


def next_pair(step):
    return (*step.next_state, mt.ACTIONS.index(step.next_action))


def episodes_of(steps):
    episode = []
    for step in steps:
        episode.append(step)
        if step.terminated or step.truncated:
            yield episode
            episode = []
    assert not episode, "the steps must end with an episode"


def step_sizes(settings):
    """α for the next update of a table's entry, in an episode that is counted from 1."""
    counts = Counter()

    def alpha(entry, episode):
        counts[entry] += 1
        if settings.alpha == "average":
            return 1 / counts[entry]
        return settings.alpha * settings.alpha_decay ** (episode - 1)

    return alpha


def n_step_sarsa(Q, settings, steps, draws):
    n, gamma, alpha = settings.n, settings.gamma, step_sizes(settings)
    for episode in episodes_of(steps):
        for tau, step in enumerate(episode):
            window = episode[tau : tau + n]
            G = sum(gamma**i * each.reward for i, each in enumerate(window))
            if not window[-1].terminated:
                G += gamma ** len(window) * Q[next_pair(window[-1])]
            Q[pair_of(step)] += alpha(pair_of(step), step.episode) * (G - Q[pair_of(step)])


def monte_carlo(Q, settings, steps, draws):
    alpha = step_sizes(settings)
    for episode in episodes_of(steps):
        G, returns = 0 if episode[-1].terminated else Q[next_pair(episode[-1])], []
        for step in reversed(episode):
            G = step.reward + settings.gamma * G
            returns.append((pair_of(step), G))
        for pair, G in returns if settings.visits == "every" else dict(returns).items():
            Q[pair] += alpha(pair, episode[0].episode) * (G - Q[pair])


def softmax(values):
    weights = np.exp(values - values.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def softmax_sarsa(Q, settings, steps, draws):
    for step in steps:
        q_next = 0 if step.terminated else Q[next_pair(step)]
        Q[pair_of(step)] += settings.alpha * (
            step.reward + settings.gamma * q_next - Q[pair_of(step)]
        )


def linear_sarsa(Q, settings, steps, draws):
    count, size, tiles = settings.tilings, settings.tile_size, {}
    on = {
        (row, col): [
            tiles.setdefault(
                (
                    t,
                    (row + t * size // count) // size,
                    (col + 3 * t % count * size // count) // size,
                ),
                len(tiles),
            )
            for t in range(count)
        ]
        for row, col in np.ndindex(Q.shape[:2])
    }
    X = np.array([np.isin(range(len(tiles)), each) for each in on.values()], float)
    w = np.full((len(tiles), 4), settings.initial_q / count)
    x = X.reshape(*Q.shape[:2], -1)
    for episode in episodes_of(steps):
        z = np.zeros_like(w)
        for step in episode:
            action = pair_of(step)[2]
            q_next = 0 if step.terminated else x[step.next_state] @ w[:, next_pair(step)[2]]
            delta = step.reward + settings.gamma * q_next - x[step.state] @ w[:, action]
            z[:, action] += x[step.state]
            z = np.minimum(z, 1) if settings.trace == "replacing" else z
            w += settings.alpha / count * delta * z
            z *= settings.gamma * settings.lam
    Q[:] = x @ w


def _ascend(theta, step, size):
    """Along the gradient of ln π."""
    theta[step.state] += size * (np.eye(4)[pair_of(step)[2]] - softmax(theta[step.state]))


def actor_critic(shape, settings, steps):
    V, theta = np.zeros(shape), np.zeros((*shape, 4))
    for step in steps:
        v_next = 0 if step.terminated else V[step.next_state]
        delta = step.reward + settings.gamma * v_next - V[step.state]
        V[step.state] += settings.alpha * delta
        _ascend(theta, step, settings.actor_alpha * delta)
    return V, theta


def reinforce(shape, settings, steps):
    V, theta = np.zeros(shape), np.zeros((*shape, 4))
    for episode in episodes_of(steps):
        rewards = [step.reward for step in episode]
        rewards.append(0 if episode[-1].terminated else V[episode[-1].next_state])
        for t, step in reversed(list(enumerate(episode))):
            G = sum(settings.gamma**k * reward for k, reward in enumerate(rewards[t:]))
            advantage = G - V[step.state] * (settings.baseline == "yes")
            V[step.state] += settings.alpha * (G - V[step.state])
            _ascend(theta, step, settings.actor_alpha * advantage)
    return V, theta


def double_q(Q, settings, steps, draws):
    tables, alpha = [Q.copy(), Q.copy()], step_sizes(settings)
    for step in steps:
        word = next(draws)
        which = 0 if word >> 2 & 1 else 1
        own, other, pair, target = tables[which], tables[1 - which], pair_of(step), step.reward
        if not step.terminated:
            order = list(permutations(range(4)))[24 * (word >> 3 & 0x3FFF) >> 14]
            chosen = max(order, key=lambda action: own[step.next_state][action])
            target += settings.gamma * other[step.next_state][chosen]
        own[pair] += alpha((which, pair), step.episode) * (target - own[pair])
    Q[:] = np.mean(tables, axis=0)


def true_online_sarsa(w, settings, steps, draws):
    gamma, lam = settings.gamma, settings.lam
    for episode in episodes_of(steps):
        z, q_old = np.zeros_like(w), 0
        alpha = settings.alpha * settings.alpha_decay ** (episode[0].episode - 1)
        for step in episode:
            x = np.zeros_like(w)
            x[pair_of(step)] = 1
            q, q_next = (w * x).sum(), 0 if step.terminated else w[next_pair(step)]
            delta = step.reward + gamma * q_next - q
            z = gamma * lam * z + (1 - alpha * gamma * lam * (z * x).sum()) * x
            w += alpha * (delta + q - q_old) * z - alpha * (q - q_old) * x
            q_old = q_next


def _error(Q, gamma, pair, reward, next_state):
    return reward + gamma * (0 if next_state is None else max(Q[next_state])) - Q[pair]


def _outcome(step):
    return step.reward, None if step.terminated else step.next_state


def dyna_q(Q, settings, steps, draws, plus=False):
    model, tried_at, alpha = {}, defaultdict(int), step_sizes(settings)
    for step in steps:
        pair = pair_of(step)
        Q[pair] += alpha(pair, step.episode) * _error(Q, settings.gamma, pair, *_outcome(step))
        for action in range(4) if plus else ():
            model.setdefault((*step.state, action), (0, step.state))
        model[pair], tried_at[pair] = _outcome(step), step.step
        known = list(model)
        for _ in range(settings.planning_steps):
            pair = known[int(next(draws) * len(known))]
            reward, next_state = model[pair]
            if plus:
                reward += settings.kappa * sqrt(step.step - tried_at[pair])
            error = _error(Q, settings.gamma, pair, reward, next_state)
            Q[pair] += alpha(pair, step.episode) * error


def dyna_q_plus(Q, settings, steps, draws):
    dyna_q(Q, settings, steps, draws, plus=True)


def prioritized_sweeping(Q, settings, steps, draws):
    model, queue, alpha = {}, {}, step_sizes(settings)

    def consider(pair):
        priority = abs(_error(Q, settings.gamma, pair, *model[pair]))
        if priority > settings.threshold:
            queue[pair] = max(priority, queue.get(pair, 0))

    for step in steps:
        model[pair_of(step)] = _outcome(step)
        consider(pair_of(step))
        for _ in range(settings.planning_steps):
            if queue:
                pair = min(queue, key=lambda each: (-queue[each], each))
                del queue[pair]
                Q[pair] += alpha(pair, step.episode) * _error(Q, settings.gamma, pair, *model[pair])
                for earlier in [each for each in model if model[each][1] == pair[:2]]:
                    consider(earlier)


def expected_returns(maze, gamma, V, cell):
    """For each action, the sum over its outcomes."""
    return [
        sum(
            each.chance * (each.reward + (0 if each.terminated else gamma * V[each.cell]))
            for each in mt.outcomes(maze, cell, action)
        )
        for action in range(4)
    ]


def sweep(maze, gamma, V, in_place, value_of):
    new = V if in_place else V.copy()
    for cell in map(tuple, np.argwhere(maze.standable).tolist()):
        new[cell] = value_of(cell, expected_returns(maze, gamma, V, cell))
    return new
