"""The check, on right implementations in several styles and on one wrong one for each mistake."""

import json
from pathlib import Path

import pytest

from maze_tui.study.homework.check import check_file

USUAL = """
import numpy as np

def train(env, episodes, alpha, gamma, lam, epsilon):
    rng = np.random.default_rng(env.np_random.integers(10**9))
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    E = np.zeros_like(Q)

    def choose(s):
        if rng.random() < epsilon:
            return env.action_space.sample()
        return rng.choice(np.flatnonzero(Q[s] == Q[s].max()))

    for _ in range(episodes):
        s, _ = env.reset()
        a = choose(s)
        E[:] = 0
        while True:
            s2, r, terminated, truncated, _ = env.step(a)
            a2 = choose(s2)
            keep = True
            delta = r + gamma * Q[s2, a2] * (not terminated) - Q[s, a]
            E[s, a] += 1
            Q += alpha * delta * E
            E *= gamma * lam * keep
            s, a = s2, a2
            if terminated or truncated:
                break
    return Q
"""
PLAIN_PYTHON = """
import random

def train(env, episodes, alpha, gamma, lam, epsilon):
    random.seed(int(env.np_random.integers(10**9)))
    Q = [[0.0] * 4 for _ in range(env.observation_space.n)]

    def choose(s):
        best = [a for a in range(4) if Q[s][a] == max(Q[s])]
        return random.choice(range(4) if random.random() < epsilon else best)

    for episode in range(episodes):
        s, done, traces = env.reset(seed=episode)[0], False, {}
        a = choose(s)
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            a2, done = None if terminated else choose(s2), terminated or truncated
            delta = r - Q[s][a] + (0 if terminated else gamma * Q[s2][a2])
            traces = {pair: e * gamma * lam for pair, e in traces.items() if e > 1e-7}
            traces[s, a] = traces.get((s, a), 0) + 1
            for (x, y), e in traces.items():
                Q[x][y] += alpha * delta * e
            s, a = s2, a2
    return Q
"""
ONE_STEP = {"lam * keep": "0"}
MAX = {"Q[s2, a2] *": "Q[s2].max() *"}
REDRAWN = {"s, a = s2, a2": "s, a = s2, choose(s2)"}
WATKINS = MAX | {"keep = True": "keep = Q[s2, a2] == Q[s2].max()"}
MEAN = {"Q[s2, a2] *": "(epsilon * Q[s2].mean() + (1 - epsilon) * Q[s2].max()) *"}
LATE_CUT = {"s, a = s2, a2": "s, a = s2, choose(s2); E *= Q[s, a] == Q[s].max()"}
RIGHT = {
    "usual": ("sarsa-lambda", USUAL, {}),
    "lists and dicts": ("sarsa-lambda", PLAIN_PYTHON, {}),
    "replacing": ("sarsa-lambda", USUAL, {"E[s, a] += 1": "E[s, a] = 1"}),
    "replacing and clearing": ("sarsa-lambda", USUAL, {"E[s, a] += 1": "E[s] = 0; E[s, a] = 1"}),
    "float32": ("sarsa-lambda", USUAL, {"action_space.n))": "action_space.n), np.float32)"}),
    "harmless terminal bootstrap": ("sarsa-lambda", USUAL, {" * (not terminated)": ""}),
    "a look at the result": (
        "sarsa-lambda",
        USUAL,
        {"    return Q": "    env.reset(); env.step(1)\n    return Q"},
    ),
    "sarsa": ("sarsa", USUAL, ONE_STEP),
    "q-learning": ("q-learning", USUAL, ONE_STEP | MAX | REDRAWN),
    "q-learning, choosing early": ("q-learning", USUAL, ONE_STEP | MAX),
    "expected": ("expected-sarsa", USUAL, ONE_STEP | MEAN),
    "watkins": ("q-lambda", USUAL, WATKINS),
    "watkins, choosing late": ("q-lambda", USUAL, MAX | LATE_CUT),
}
FIRST = {"rng.choice(np.flatnonzero(Q[s] == Q[s].max()))": "Q[s].argmax()"}
RESET_FIRST = {
    "a2 = choose(s2)": "s2 *= not terminated; a2 = choose(s2)",
    " * (not terminated)": "",
}
WRONG = [
    ("sarsa-lambda", {"        E[:] = 0\n": ""}, "traces not cleared between episodes"),
    (
        "sarsa-lambda",
        {"Q += alpha * delta * E": "Q[s, a] += alpha * delta * E[s, a]"},
        "only the current pair",
    ),
    ("sarsa-lambda", ONE_STEP, "only the current pair"),
    ("sarsa-lambda", {"E *= gamma * lam": "E *= lam"}, "decayed by λ without γ"),
    (
        "sarsa-lambda",
        {"(not terminated)": "(not (terminated or truncated))"},
        "truncation treated as termination",
    ),
    ("sarsa-lambda", MAX, "max used in SARSA"),
    ("sarsa-lambda", REDRAWN, "a′ drawn again"),
    ("sarsa", ONE_STEP | REDRAWN, "a′ drawn again"),
    ("q-lambda", MAX, "Watkins cut missing"),
    ("q-lambda", MAX | {"keep = True": "keep = Q[s, a] == Q[s].max()"}, "on the wrong action"),
    ("sarsa-lambda", FIRST, "ties always going to the first action"),
    ("sarsa", ONE_STEP | FIRST, "ties always going to the first action"),
    ("q-learning", ONE_STEP | MAX | REDRAWN | FIRST, "ties always going to the first action"),
    ("q-lambda", WATKINS | {"        E[:] = 0\n": ""}, "traces not cleared"),
    ("sarsa", ONE_STEP | RESET_FIRST, "bootstrapping from a terminal state"),
    ("sarsa", ONE_STEP | {"env.action_space.sample()": "rng.integers(3)"}, None),
    ("sarsa-lambda", {"< epsilon": "> epsilon"}, "ε used as the chance to exploit"),
    ("sarsa-lambda", {"r + gamma * Q": "r + Q"}, None),
    ("sarsa-lambda", {"Q[s2, a2] *": "Q[s2, a] *"}, None),
    ("sarsa-lambda", {"Q += alpha": "Q += 1e300 * alpha"}, None),
    ("sarsa", ONE_STEP | MEAN, None),
    ("q-learning", ONE_STEP, None),
    ("sarsa", ONE_STEP | {"< epsilon": "< 0"}, None),
]


def written(source, edits):
    for old, new in edits.items():
        assert old in source
        source = source.replace(old, new)
    Path("mine.py").write_text(source)
    return Path("mine.py")


@pytest.mark.parametrize("style", RIGHT)
def test_right_implementations_raise_no_false_alarm(style):
    algorithm, source, edits = RIGHT[style]
    for seed in range(50 if style in ("usual", "watkins") else 5):
        report = check_file(written(source, edits), algorithm, seed=1000 * seed)
        assert report.ok and report.diagnosis is None, report.lines


@pytest.mark.parametrize(("algorithm", "edits", "name"), WRONG)
def test_a_mistake_is_shown_and_named_only_if_known(algorithm, edits, name):
    if "1e300" in str(edits):
        edits = edits | {"Q[s] == Q[s].max()": "~(Q[s] < Q[s].max())"}
    for seed in range(2):
        report = check_file(written(USUAL, edits), algorithm, seed=1000 * seed)
        assert not report.ok and any(line.startswith("Episode") for line in report.lines)
        assert (
            [name in each.name for each in report.mistakes] == [True]
            if name
            else not report.mistakes
        )


def test_two_mistakes_are_both_named():
    report = check_file(written(USUAL, FIRST | {"E *= gamma * lam": "E *= lam"}), "sarsa-lambda")
    assert len(report.mistakes) == 2


@pytest.mark.parametrize(("source", "edit"), [(USUAL, "Q += alpha"), (PLAIN_PYTHON, "+= alpha")])
def test_the_difference_comes_with_our_arithmetic(cli, source, edit):
    code, out, _ = cli("check", written(source, {edit: edit + " / 2"}))
    assert code == 1 and "δ = " in out and "Your Q[" in out and "Mistake" not in out
    assert source != USUAL or "Episode 1, step 1:" in out


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ({"keep = True": "keep = 1 / 0"}, "line 21 (keep = 1 / 0): ZeroDivisionError"),
        ({"keep = True": "keep = = 1"}, "line 21: SyntaxError"),
        ({"keep = True": "while True: s = 1"}, "line 21 (while True: s = 1): no progress"),
        ({"keep = True": "exit()"}, "SystemExit"),
        ({"if terminated or truncated": "if False"}, "no episode under way"),
        ({"for _ in range(episodes)": "while True"}, "endless loop"),
        ({"env.step(a)": "env.step(7)"}, "line 19"),
        ({"return Q\n": "return Q.T\n"}, "shape (3, 4) for this maze, not (4, 3)"),
        ({"    return Q\n": ""}, "not None"),
        ({"def train": "def learn"}, "define train("),
    ],
)
def test_faults_in_the_file_are_reported_in_its_own_terms(cli, monkeypatch, edits, message):
    monkeypatch.setattr("maze_tui.base.user_code.PATIENCE", 1.0)
    code, out, err = cli("check", written(USUAL, edits))
    assert (code, out) == (2, "") and message in err and err.count("\n") == 1


def test_the_template_runs_and_is_not_yet_right(cli):
    assert cli("check", "start.py", "--template")[0] == 0
    assert cli("check", "start.py", "--template")[0] == 2
    code, out, _ = cli("check", "start.py", "--json")
    assert code == 1 and json.loads(out)["ok"] is False


def test_prints_in_the_file_leave_the_json_clean(cli):
    code, out, _ = cli(
        "check", written(USUAL, {"    return Q": "    print('done')\n    return Q"}), "--json"
    )
    assert code == 0 and json.loads(out)["ok"] is True
