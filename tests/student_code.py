"""Students' loops, written from parts: an algorithm, then habits and mistakes as edits."""

import os

SEEDS = int(os.environ.get("MAZE_TUI_SEEDS", "0"))

OPENING = """
import random
import numpy as np

def train(env, episodes, alpha, gamma, lam, epsilon, n=4):
    rng = np.random.default_rng()
    Q = np.zeros((env.observation_space.n, 4))
    E, N = np.zeros(Q.shape), np.zeros(Q.shape)

    def choose(s):
        if random.random() < epsilon:
            return random.randrange(4)
        row = Q[s].tolist()
        return random.choice([a for a in range(4) if row[a] == max(row)])

    def rate(s, a):
        return alpha

    for episode in range(episodes):
        s, _ = env.reset()
        a, done, steps, old = choose(s), False, [], 0.0
        E[:] = 0
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            a2 = choose(s2)
            q2 = Q[s2, a2] * (not terminated)
"""
CLOSING = """
            s, a = s2, a2
        pass
    return Q
"""
ONE_STEP = "Q[s, a] += rate(s, a) * (r + gamma * q2 - Q[s, a])"
TRACED = """delta = r + gamma * q2 - Q[s, a]
E[s, a] += 1
keep = True
Q += rate(s, a) * delta * E
E *= gamma * lam * keep"""
UPDATES = {
    "sarsa": ONE_STEP,
    "q-learning": f"{ONE_STEP}\na2 = choose(s2)",
    "expected-sarsa": ONE_STEP,
    "sarsa-lambda": TRACED,
    "q-lambda": TRACED.replace("True", "Q[s2, a2] == Q[s2].max()"),
    "true-online-sarsa": """delta, drift, size = r + gamma * q2 - Q[s, a], Q[s, a] - old, rate(s, a)
E[s, a] = (1 - size) * E[s, a] + 1
Q += size * (delta + drift) * E
Q[s, a] -= size * drift
old = q2
E *= gamma * lam""",
    "n-step-sarsa": """steps.append((s, a, r))
while len(steps) >= (1 if done else n):
    q2 = Q[s2, a2] * (not terminated)
    G = sum(gamma**i * x[2] for i, x in enumerate(steps)) + gamma ** len(steps) * q2
    x, y, _ = steps.pop(0)
    Q[x, y] += rate(x, y) * (G - Q[x, y])""",
    "monte-carlo": """steps.append((s, a, r))
G = 0
for t in reversed(range(len(steps) * done)):
    x, y, reward = steps[t]
    G = reward + gamma * G
    if (x, y) not in [each[:2] for each in steps[:t]]:
        Q[x, y] += rate(x, y) * (G - Q[x, y])""",
}
TARGET = "q2 = Q[s2, a2]"
TARGETS = {
    "q-learning": "q2 = Q[s2].max()",
    "q-lambda": "q2 = Q[s2].max()",
    "expected-sarsa": "q2 = (epsilon * Q[s2].mean() + (1 - epsilon) * Q[s2].max())",
}
AT_RANDOM = "random.choice([a for a in range(4) if row[a] == max(row)])"
ZEROS = "np.zeros((env.observation_space.n, 4))"

# Each habit's edits, and a word that its note must have.
HABITS = {
    "none": ({}, None),
    "first of ties": ({AT_RANDOM: "Q[s].argmax()"}, "first"),
    "last of ties": ({AT_RANDOM: "3 - Q[s][::-1].argmax()"}, "last"),
    "ε with a floor": ({"        pass": "        epsilon = max(0.05, epsilon * 0.99)"}, "ε"),
    "ε of its own": (
        {"        E[:] = 0": "        E[:] = 0; epsilon = 1 - episode / episodes"},
        "ε",
    ),
    "α by episode": ({"        pass": "        alpha *= 0.98"}, "α"),
    "α by visits": ({"return alpha": "N[s, a] += 1; return alpha / N[s, a] ** 0.3"}, "α"),
    "optimism": ({ZEROS: f"{ZEROS} + 2"}, "starting"),
    "random start": ({ZEROS: "rng.random((env.observation_space.n, 4))"}, "starting"),
}
HABITS["all at once"] = (
    HABITS["first of ties"][0]
    | HABITS["optimism"][0]
    | {"        pass": "        epsilon, alpha = max(0.05, epsilon * 0.99), alpha * 0.98"},
    "α",
)

ALL = tuple(UPDATES)
BOOTSTRAPPING = ALL[:-1]
WITH_TRACES = "sarsa-lambda", "q-lambda", "true-online-sarsa"
SARSAS = "sarsa", "sarsa-lambda", "true-online-sarsa", "n-step-sarsa"
# The name that each must be given, or None; its edits; and the algorithms that can have it.
MISTAKES = [
    ("traces not cleared", {"E[:] = 0": "E *= 1"}, WITH_TRACES),
    (
        "only the current pair",
        {"Q += rate(s, a) * delta * E": "Q[s, a] += rate(s, a) * delta"},
        WITH_TRACES[:2],
    ),
    ("λ without γ", {"E *= gamma * lam": "E *= lam"}, WITH_TRACES),
    ("truncation treated as termination", {"(not terminated)": "(not done)"}, BOOTSTRAPPING),
    (
        "bootstrapping from a terminal",
        {
            " * (not terminated)": "",
            "truncated\n": "truncated\n            s2 *= not terminated\n",
        },
        BOOTSTRAPPING,
    ),
    ("max used in SARSA", {TARGET: "q2 = Q[s2].max()"}, SARSAS),
    ("max used in Expected", {TARGETS["expected-sarsa"]: "q2 = Q[s2].max()"}, ["expected-sarsa"]),
    ("in place of the largest", {"q2 = Q[s2].max()": TARGET}, ["q-lambda"]),
    ("old action used", {TARGET: "q2 = Q[s2, a]"}, SARSAS),
    ("drawn again", {"s, a = s2, a2": "s, a = s2, choose(s2)"}, SARSAS),
    ("cut missing", {"Q[s2, a2] == Q[s2].max()": "True"}, ["q-lambda"]),
    ("on the wrong action", {"Q[s2, a2] == Q[s2].max()": "Q[s, a] == Q[s].max()"}, ["q-lambda"]),
    ("never updated", {"(1 if done else n)": "n"}, ["n-step-sarsa"]),
    ("γ to the n", {"gamma ** len(steps)": "gamma"}, ["n-step-sarsa"]),
    ("last visit", {"steps[:t]": "steps[t + 1 :]"}, ["monte-carlo"]),
    ("chance to exploit", {"random.random() < epsilon": "random.random() > epsilon"}, ALL),
    ("never explored", {"randrange(4)": "randrange(3)"}, ALL),
    ("never explores", {"random.random() < epsilon": "False"}, ALL),
    ("stepping on", {"done = terminated or truncated": "done = terminated"}, ALL),
    (
        "holds integers",
        {"    E, N =": "    Q = Q.astype(int)\n    E, N ="},
        ("sarsa", "q-learning", "monte-carlo"),
    ),
    ("γ left out", {"r + gamma * q2": "r + q2"}, ALL[:6]),
    (None, {"= r + gamma * q2 - Q[s, a]": "= r + gamma * q2"}, WITH_TRACES[:2]),
    (None, {"reward + gamma * G": "gamma * (reward + G)"}, ["monte-carlo"]),
]


def sampled(cases, step=2):
    """With MAZE_TUI_SEEDS, all of them."""
    return list(cases)[:: 1 if SEEDS else step]


def source_of(algorithm, *edits):
    update = "\n".join(" " * 12 + line for line in UPDATES[algorithm].splitlines())
    source = (OPENING + update + CLOSING).replace(TARGET, TARGETS.get(algorithm, TARGET))
    for each in edits:
        for old, new in each.items():
            assert old in source, old
            source = source.replace(old, new)
    return source


def train_of(source):
    exec(source, names := {})
    return names["train"]


def crossings(turn=0):
    """Every habit with no mistake and with each mistake. The algorithms take turns."""
    for number, habit in enumerate(HABITS, turn):
        yield from ((algorithm, habit, "none", {}) for algorithm in ALL)
        for place, (name, edits, algorithms) in enumerate(MISTAKES):
            yield algorithms[(number + place) % len(algorithms)], habit, name, edits


def fault_in(report, habit, mistake):
    """What is wrong with the verdict, if anything."""
    names, word = [each.name for each in report.mistakes], HABITS[habit][1]
    if mistake == "none":
        if not (report.ok and report.exploring_is_sound):
            return "false alarm"
        has_word = [word in each.name for each in report.notes if word]
        return None if (any(has_word) if word else not report.notes) else "wrong notes"
    if report.ok:
        return "miss"
    return (
        None
        if [mistake in name for name in names if mistake] == [True] * bool(mistake)
        and len(names) == bool(mistake)
        else "wrong name"
    )
