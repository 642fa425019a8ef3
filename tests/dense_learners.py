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
        G, returns = 0 if episode[-1].terminated else Q[next_pair(episode[-1])], {}
        for step in reversed(episode):
            G = returns[pair_of(step)] = step.reward + settings.gamma * G
        for pair, G in returns.items():
            Q[pair] += alpha(pair, episode[0].episode) * (G - Q[pair])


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
