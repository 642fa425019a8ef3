"""The file that a student starts from. Each rule has a loop of the shape that it needs."""

from maze_tui.study.homework.update_rules import (
    CHOSEN_ACTION,
    N_STEPS,
    WHOLE_EPISODE,
    UpdateRule,
)

_FILE = '''\
"""My {name}. Check it with: maze-tui check THIS_FILE --algorithm {name}"""

import numpy as np


def train(env, episodes, alpha, gamma, lam, epsilon{more_arguments}):
    """Learn in a Gymnasium environment and return Q."""
    rng = np.random.default_rng()
    Q = np.zeros((env.observation_space.n, env.action_space.n))
{more_memory}
    def choose(state):
        # To do: a random action with chance epsilon, else a best one, with ties at random.
        return int(rng.integers(env.action_space.n))

    for _ in range(episodes):
        state, _ = env.reset()
{loop}    return {result}
'''
_CHOOSING_AFRESH = """\
        done = False
        while not done:
            action = choose(state)
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            # To do: {task}.
            state = next_state
"""
_CHOOSING_AHEAD = """\
{memory}        action = choose(state)
        done = False
        while not done:
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            next_action = choose(next_state)
{noting}            # To do: {task}.
            state, action = next_state, next_action
"""
_WHOLE_EPISODES = """\
        steps = []
        done = False
        while not done:
            action = choose(state)
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            steps.append((state, action, reward))
            state = next_state
        # To do: move each pair towards the return that followed its first visit.
"""


def template_for(rule: UpdateRule) -> str:
    more_arguments = ", n=4" if rule.waits_for == N_STEPS else ""
    more_memory = (
        "    Q2 = np.zeros_like(Q)\n" if rule.tables > 1 else "    model = {}\n" * rule.plans
    )
    return _FILE.format(
        name=rule.name,
        more_arguments=more_arguments,
        more_memory=more_memory,
        loop=_loop_for(rule),
        result="(Q + Q2) / 2" if rule.tables > 1 else "Q",
    )


def _loop_for(rule: UpdateRule) -> str:
    if rule.waits_for == WHOLE_EPISODE:
        return _WHOLE_EPISODES
    if rule.waits_for == N_STEPS:
        return _CHOOSING_AHEAD.format(
            memory="        waiting = []\n",
            noting="            waiting.append((state, action, reward))\n",
            task="once n steps wait, update and remove the oldest; when done, all of them",
        )
    if rule.traced:
        memory = "        e = np.zeros_like(Q)\n"
        memory += "        q_old = 0.0\n" if rule.true_online else ""
        return _CHOOSING_AHEAD.format(memory=memory, noting="", task="update the traces e, and Q")
    if rule.target == CHOSEN_ACTION:
        return _CHOOSING_AHEAD.format(memory="", noting="", task="update Q")
    if rule.plans:
        return _CHOOSING_AFRESH.format(task="update Q, note the step in the model, and replay some")
    return _CHOOSING_AFRESH.format(task="update Q or Q2" if rule.tables > 1 else "update Q")
