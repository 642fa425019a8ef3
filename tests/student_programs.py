"""Right programs, in each shape that students write them, for Gymnasium's own environments."""

import json
import re
from textwrap import indent

ENVIRONMENTS = "FrozenLake-v1", "CliffWalking-v1", "Taxi-v4"
SHAPES = "script", "notebook", "function", "class"
OPENING = """import random
from collections import defaultdict
import gymnasium as gym
import numpy as np
"""
CHOOSE = """def choose(values, epsilon):
    if random.random() < epsilon:
        return random.randrange(len(values))
    best = [k for k in range(len(values)) if values[k] == max(values)]
    return random.choice(best)
"""
STEP = "s2, r, terminated, truncated, _ = env.step(a)\ndone = terminated or truncated\n"
AFRESH = "a = choose(Q[s], epsilon)\n" + STEP
AHEAD = STEP + "a2 = choose(Q[s2], epsilon)\n"
FIRST = "a = choose(Q[s], epsilon)\n"
LEARN = "target = r if terminated else r + gamma * {}\nQ[s][a] += alpha * (target - Q[s][a])\n"
TRACED = """delta = (r if terminated else r + gamma * {}) - Q[s][a]
E[s][a] += 1
Q += alpha * delta * E
E *= gamma * lam
"""
# What each needs before the run and before an episode, and does in each step and after an episode.
ALGORITHMS = {
    "q-learning": ("", "", AFRESH + LEARN.format("max(Q[s2])") + "s = s2", ""),
    "sarsa": ("", FIRST, AHEAD + LEARN.format("Q[s2][a2]") + "s = s2\na = a2", ""),
    "expected-sarsa": (
        "",
        "",
        AFRESH
        + "mean = epsilon * np.mean(Q[s2]) + (1 - epsilon) * max(Q[s2])\n"
        + LEARN.format("mean")
        + "s = s2",
        "",
    ),
    "sarsa-lambda": (
        "",
        FIRST + "E = np.zeros_like(Q)\n",
        AHEAD + TRACED.format("Q[s2][a2]") + "s = s2\na = a2",
        "",
    ),
    "q-lambda": (
        "",
        FIRST + "E = np.zeros_like(Q)\n",
        AHEAD
        + "explores = Q[s2][a2] < max(Q[s2])\n"
        + TRACED.format("max(Q[s2])")
        + "if explores:\n    E[:] = 0\ns = s2\na = a2",
        "",
    ),
    "double-q": (
        "Q2 = np.zeros_like(Q)\n",
        "",
        "a = choose(Q[s] + Q2[s], epsilon)\n"
        + STEP
        + """one, other = (Q, Q2) if random.random() < 0.5 else (Q2, Q)
target = r if terminated else r + gamma * other[s2][np.argmax(one[s2])]
one[s][a] += alpha * (target - one[s][a])
s = s2""",
        "",
    ),
    "dyna-q": (
        "model = {}\n",
        "",
        AFRESH
        + LEARN.format("max(Q[s2])")
        + """model[s, a] = r, s2, terminated
for x, y in random.choices(list(model), k=3):
    pay, there, end = model[x, y]
    Q[x][y] += alpha * ((pay if end else pay + gamma * max(Q[there])) - Q[x][y])
s = s2""",
        "",
    ),
    "n-step-sarsa": (
        "",
        FIRST + "waiting = []\n",
        AHEAD
        + """waiting.append((s, a, r))
while len(waiting) >= (1 if done else 3):
    G = 0 if terminated else Q[s2][a2]
    for step in reversed(waiting):
        G = step[2] + gamma * G
    x, y, _ = waiting.pop(0)
    Q[x][y] += alpha * (G - Q[x][y])
s = s2
a = a2""",
        "",
    ),
    "monte-carlo": (
        "",
        "steps = []\n",
        AFRESH + "steps.append((s, a, r))\ns = s2",
        """G = 0
returns = {}
for x, y, pay in reversed(steps):
    G = pay + gamma * G
    returns[x, y] = G
for x, y in returns:
    Q[x][y] += alpha * (returns[x, y] - Q[x][y])
""",
    ),
}
ARRAY = "np.zeros((env.observation_space.n, env.action_space.n))"
ROWS = "defaultdict(lambda: np.zeros(env.action_space.n))"


def program(algorithm, shape, environment):
    """Its Q, or what its function returns, ends up in the variable `result`."""
    before, opening, step, closing = ALGORITHMS[algorithm]
    table = ROWS if shape == "function" and "zeros_like" not in before + opening else ARRAY
    episode = f"s, _ = env.reset()\n{opening}done = False\nwhile not done:\n{_indented(step)}"
    loop = f"{before}for episode in range(episodes):\n{_indented(episode + closing)}"
    # Without a limit, Monte Carlo's first episodes on the cliff hardly ever end.
    limit = ", max_episode_steps=200" if closing and "Cliff" in environment else ""
    env, rates = f'gym.make("{environment}"{limit})', "alpha=0.3, gamma=0.9, lam=0.7, epsilon=0.25"
    if shape == "function":
        body = _indented(f"Q = {table}\n{loop}return Q")
        main = f"def learn(env, episodes, {rates}):\n{body}result = learn({env}, 300)\n"
    elif shape == "class":
        for name in ("Q", "alpha", "gamma", "lam", "epsilon"):
            loop = _qualified(loop, name)
        fields = "".join(f"self.{each.replace('=', ' = ')}\n" for each in rates.split(", "))
        methods = (
            f"def __init__(self, env):\n{_indented(f'{fields}self.Q = {table}')}"
            f"def fit(self, env, episodes):\n{_indented(loop)}"
        )
        main = f"class Agent:\n{_indented(methods)}env = {env}\nagent = Agent(env)\n"
        main += "agent.fit(env, 300)\nresult = agent.Q\n"
    else:
        settings = rates.replace("=", " = ").replace(", ", "\n")
        main = f"env = {env}\nepisodes = 300\n{settings}\nQ = {table}\n{loop}result = Q\n"
    return OPENING + CHOOSE + main


def write(source, shape, stem):
    """Returns the path."""
    if shape != "notebook":
        stem.with_suffix(".py").write_text(source, "utf-8")
        return stem.with_suffix(".py")
    imports, definition, rest = source.partition("def choose")
    cells = [("markdown", "# Homework"), ("code", f"%matplotlib inline\n{imports}")]
    cells.append(("code", f"%%time\n{definition}{rest}"))
    listed = [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in cells]
    stem.with_suffix(".ipynb").write_text(json.dumps({"cells": listed}), "utf-8")
    return stem.with_suffix(".ipynb")


def _indented(text):
    return indent(text.rstrip("\n") + "\n", "    ")


def _qualified(text, name):
    return re.sub(rf"\b{name}\b", f"self.{name}", text)
