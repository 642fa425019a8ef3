"""Students' files as they are written, alone and as a class."""

import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from student_code import HABITS, ZEROS, sampled, source_of, train_of

import maze_tui as mt
from maze_tui.study.homework.judging import judge_file

LOOP = """
import random
from collections import defaultdict
import numpy as np

{before}

def train(env, episodes, alpha, gamma, lam, epsilon):
    Q = {make}
    for _ in range(episodes):
        s, done = env.reset(seed=1)[0], False
        while not done:
            {meet}
            row = [{get} for a in range(4)]
            best = [a for a in range(4) if row[a] == max(row)]
            a = env.action_space.sample() if random.random() < epsilon else random.choice(best)
            s2, r, terminated, truncated, _ = env.step(a)
            done, here, s = terminated or truncated, (s, a), s2
            {meet}
            target = r + gamma * max({get} for a in range(4)) * (not terminated)
            s, a = here
            {put} = {get} + alpha * (target - {get})
            s = s2
    return {give}
"""
STATES = "env.observation_space.n"
ROW_BY_ROW = "if str(s) not in Q.index: Q.loc[str(s)] = [0.0] * 4"
AGENT = "class Agent:\n    def __init__(self):\n        self.q_table = np.zeros((16, 4))"
FORMS = {
    "lists": {"make": f"[[0] * 4 for _ in range({STATES})]"},
    "a dict of arrays": {"make": f"{{s: np.zeros(4) for s in range({STATES})}}"},
    "a dict of dicts": {"make": "defaultdict(lambda: defaultdict(float))"},
    "a defaultdict": {"make": "defaultdict(lambda: np.zeros(4))", "give": "dict(Q)"},
    "a random defaultdict": {"make": "defaultdict(lambda: np.random.rand(4))"},
    "pairs": {"make": "defaultdict(lambda: 3.0)", "get": "Q[s, a]"},
    "pairs with get": {"make": "{}", "get": "Q.get((s, a), 0)", "put": "Q[s, a]"},
    "optimistic pairs with get": {"make": "{}", "get": "Q.get((s, a), 1.5)", "put": "Q[s, a]"},
    "rows made when met": {"make": "{}", "meet": "Q.setdefault(s, np.random.rand(4))"},
    "cells as keys": {"make": "defaultdict(lambda: [0] * 4)", "get": "Q[divmod(s, 4)][a]"},
    "rows and columns": {"make": "np.zeros((4, 4, 4))", "get": "Q[s // 4, s % 4, a]"},
    "transposed": {"make": f"np.zeros((4, {STATES}))", "get": "Q[a, s]"},
    "too large": {"make": "np.zeros((500, 4))"},
    "in a tuple": {"make": "np.ones((16, 4))", "give": "[1.0] * 3, Q"},
    "in a class": {"before": AGENT, "make": "Agent()", "get": "Q.q_table[s, a]"},
    "copied out at the end": {
        "make": "np.ones((16, 4)); q_out = np.zeros((16, 4))",
        "give": "np.add(Q, 0, out=q_out)",
    },
    "out of sight": {
        "make": "[np.zeros((16, 4)), 'hidden']",
        "get": "Q[0][s, a]",
        "give": "Q[0]",
    },
    "a DataFrame": {
        "before": "import pandas as pd",
        "make": "pd.DataFrame(columns=range(4), dtype=float)",
        "meet": ROW_BY_ROW,
        "get": "Q.at[str(s), a]",
    },
}


def in_form(form):
    parts = {"before": "", "meet": "pass", "get": "Q[s][a]", "give": "Q"} | FORMS[form]
    return LOOP.format(**{"put": parts["get"]} | parts)


def written(source, name="mine.py"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(source, encoding="utf-8")
    return name


@pytest.mark.parametrize("form", sampled(FORMS, 3))
def test_q_in_any_form(form):
    report = mt.check(train_of(in_form(form)), "q-learning")
    assert report.ok and report.exploring_is_sound, report
    assert [each.name for each in report.notes if "starting values" not in each.name] == []
    if form == "pairs with get":
        wrong = in_form(form).replace("(not terminated)", "(not done)")
        assert (
            mt.check(train_of(wrong), "q-learning").diagnosis == "truncation treated as termination"
        )


def test_an_update_that_waits_for_the_next_move():
    late = {
        "q2 = Q[s2, a2] * (not terminated)": "steps.append((s, a, r, s2, a2, terminated))",
        "Q[s, a] += rate(s, a) * (r + gamma * q2 - Q[s, a])": """while len(steps) > (not done):
                x, y, r, x2, y2, end = steps.pop(0)
                Q[x, y] += alpha * (r + gamma * Q[x2, y2] * (not end) - Q[x, y])""",
    }
    assert mt.check(train_of(source_of("sarsa", late)), "sarsa").ok


SCRIPT = """
import time
import matplotlib.pyplot as plt
import gymnasium as gym
from my_helpers import ACTIONS
input("Press Enter")
history = []
Q = None
def setup():
    global SIZE
    SIZE = 16
setup()
"""
DEMONSTRATION = """
def main():
    return train(gym.make("FrozenLake-v1"), 10**9, 0.1, 0.9, 0.9, 0.1)
Q = main()
plt.plot(history); plt.show()
while True: pass
"""


def test_a_script_that_also_trains_plots_and_pauses(cli):
    written("ACTIONS = 4", "my_helpers.py")
    edits = {
        f"Q = {ZEROS}": "global Q; Q = np.zeros((SIZE, ACTIONS))",
        "        pass": "        history.append(r); time.sleep(9); env.render()",
        "    return Q": "    print('done'); open('litter', 'w'); input(); return Q",
        "env, episodes, alpha, gamma, lam, epsilon": "env: gym.Env, alpha, gamma, eps, n_episodes",
        "range(episodes)": "range(n_episodes)",
        "< epsilon": "< eps",
    }
    Path("mine.py").write_text(SCRIPT + source_of("sarsa", edits) + DEMONSTRATION, "utf-16")
    code, out, _ = cli("check", "mine.py", "--algorithm", "sarsa", "--json")
    assert (code, json.loads(out)["notes"]) == (0, []) and not Path("litter").exists()


FAULTS = {
    "zero": ({"keep = True": "keep = 1 / 0"}, "line 30 (keep = 1 / 0): ZeroDivisionError"),
    "syntax": ({"keep = True": "keep = = 1"}, "line 30: SyntaxError"),
    "exit": ({"keep = True": "exit()"}, "called exit()"),
    "bad action": ({"env.step(a)": "env.step(7)"}, "an action is 0, 1, 2 or 3"),
    "no step": ({"env.step(a)": "0, 0, True, False, {}"}, "no step was taken"),
    "unknown parameter": ({"def train(env, episodes": "def learn(env, size, episodes"}, "`size`"),
    "no library": ({"import numpy as": "import numpi as"}, "line 3 (import numpi as np): Module"),
    "old reset": ({"s, _ = env.reset()": "s = env.reset()"}, "returns the pair (state, info)"),
    "old step": ({"truncated, _ = env": "_ = env"}, "returns five values"),
    "old size": ({"env.observation_space.n": "env.nS"}, "Write `env.observation_space.n`"),
}
# These can be survived only from another process.
FATAL = {
    "block": ({"keep = True": "__import__('threading').Event().wait()"}, "line 30"),
    "crash": ({"keep = True": "__import__('os')._exit(3)"}, "exit code 3"),
    "memory": ({"keep = True": "x = bytearray(2**32)"}, "more memory than is allowed"),
}
if os.name == "nt":  # Memory is not limited there.
    del FATAL["memory"]


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_reported_with_its_line_or_a_hint(name):
    edits, message = FAULTS[name]
    with pytest.raises(mt.InputError, match=re.escape(message)):
        judge_file(print, Path(written(source_of("sarsa-lambda", edits))), None, 0, 4)


@pytest.mark.parametrize(
    ("edits", "name"),
    [
        ({"terminated or truncated": "False"}, "stepping on after termination"),
        ({"terminated or truncated": "True"}, "every episode is left after one step"),
        ({"    return Q": ""}, "it does not return what it learned"),
    ],
)
def test_mistakes_in_the_loop(edits, name):
    assert name in mt.check(train_of(source_of("q-learning", edits)), "q-learning").diagnosis


def test_a_class_in_which_every_kind_of_fault_spoils_only_its_own_file(cli):
    for name, (edits, _) in FATAL.items():
        written(source_of("sarsa-lambda", edits), f"class/{name}.py")
    loud = {"keep = True": "keep = not print('x' * 999)"}
    source = source_of("sarsa-lambda", HABITS["optimism"][0], loud)
    written(f"from helper import *\n{source}", "class/b/a.py")
    written("", "class/b/helper.py")
    written(source_of("sarsa"), "class/wrong.py")
    code, out, err = cli("check", "class", "--algorithm", "sarsa-lambda", "--csv", "marks.csv")
    assert (code, err) == (1, "") and f"1 passed, 1 failed and {len(FATAL)} could not" in out
    rows = {
        Path(row["file"]).stem: row
        for row in csv.DictReader(Path("marks.csv").read_text("utf-8-sig").splitlines())
    }
    for name, (_, message) in FATAL.items():
        assert rows[name]["result"] == "error" and message in rows[name]["details"], name
    assert (rows["a"]["result"], rows["a"]["notes"]) == ("pass", "other starting values")
    assert (rows["wrong"]["update"], rows["wrong"]["exploring"]) == ("wrong", "sound")
    assert "only the current pair" in rows["wrong"]["mistakes"]


def test_the_time_limit_holds_in_the_background_and_in_c_code():
    written(source_of("sarsa", {"        pass": "        10**10**9"}))
    command = f'"{sys.executable}" -m maze_tui check mine.py --time-limit 2 --json'
    command += " & wait" if os.name == "posix" else ""
    done = subprocess.run(command, shell=True, capture_output=True, text=True, timeout=25)
    assert "did not finish within 2 seconds" in json.loads(done.stdout)["error"]


@pytest.mark.parametrize("arguments", ["none.py", "", "--algorithm x a.py", "--nonsense"])
def test_json_is_printed_whatever_goes_wrong(cli, arguments):
    code, out, err = cli("check", "--json", *arguments.split())
    assert code == 2 and json.loads(out)["ok"] is False and json.loads(out)["error"] in err


def test_the_template_is_written_once_and_is_not_yet_right(cli):
    assert cli("check", "start.py", "--template")[0] == 0
    assert cli("check", "start.py", "--template")[0] == 2
    code, out, _ = cli("check", "start.py")
    assert code == 1 and "update is wrong" in out and "add --debug" in out
