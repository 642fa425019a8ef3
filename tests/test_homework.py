"""The check's verdicts.

MAZE_TUI_SEEDS crosses every habit with every mistake over so many seeds. Without it, a sample is.
"""

from types import SimpleNamespace

import numpy as np
import pytest
from student_code import (
    ALL,
    HABITS,
    MISTAKES,
    SEEDS,
    ZEROS,
    crossings,
    fault_in,
    sampled,
    source_of,
    train_of,
)

import maze_tui as mt
from maze_tui.study.homework.exercises import ROOM
from maze_tui.study.homework.following import Follower
from maze_tui.study.homework.recording import Recording, Step
from maze_tui.study.homework.template import template_for
from maze_tui.study.homework.update_rules import CHECKABLE
from maze_tui.study.homework.variants import Variant


def checked(algorithm, *edits, **options):
    return mt.check(train_of(source_of(algorithm, *edits)), algorithm, **options)


@pytest.mark.parametrize("seed", range(SEEDS or 1))
@pytest.mark.parametrize("habit", HABITS)
def test_every_habit_with_no_mistake_and_with_each(habit, seed):
    faults = [
        (algorithm, mistake, fault)
        for number, (algorithm, each, mistake, edits) in enumerate(crossings(seed))
        if each == habit and (SEEDS or number % 24 == 0)
        for report in [checked(algorithm, HABITS[habit][0], edits, seed=100 * seed)]
        if (fault := fault_in(report, habit, mistake))
    ]
    assert faults == []


@pytest.mark.parametrize(
    ("seed", "case"),
    [
        (34, ("expected-sarsa", "α by visits", "bootstrapping from a terminal")),
        (11, ("n-step-sarsa", "all at once", "never updated")),
    ],
)
def test_a_falling_alpha_does_not_hide_a_mistake(seed, case):
    algorithm, habit, mistake, edits = next(e for e in crossings(seed) if e[:3] == case)
    report = checked(algorithm, HABITS[habit][0], edits, seed=100 * seed)
    assert fault_in(report, habit, mistake) is None


@pytest.mark.parametrize("name", ALL)
def test_the_checks_own_rules_are_the_engines(name):
    run = mt.start(ROOM, algorithm=name, epsilon=0.6, alpha=0.3, max_steps=9)
    q, steps = run.q.flatten(), []
    for step in run.records(150):
        state, there = ROOM.state(step.state), ROOM.state(step.next_state)
        action, following = map([*mt.ACTIONS, None].index, (step.action, step.next_action))
        before, q = q, run.q.flatten()
        changes = {int(pair): q[pair] for pair in np.flatnonzero(q != before)}
        ending = step.terminated, step.truncated, bool(step.opening)
        steps.append(
            Step(state, action, step.reward, there, *ending, there, following, changes, [])
        )
    words = frozenset({"true-online"} if CHECKABLE[name].true_online else ())
    variant = Variant(CHECKABLE[name], words, 0.3, run.settings.gamma, run.settings.lam, 0.6, 4)
    recording = Recording(None, SimpleNamespace(states=16, actions=4), None, [0.0] * 64, steps)
    assert [each.fits for each in Follower(variant, recording)] == [True] * 150


LATE_CUT = {
    "keep = Q[s2, a2] == Q[s2].max()": "keep = True",
    "s, a = s2, a2": "s, a = s2, choose(s2); E *= Q[s, a] == Q[s].max()",
}
CUT_WHEN_EXPLORING = {
    "            return random.randrange(4)": "            E[:] = 0; return random.randrange(4)",
    "a2 = choose(s2)": "a2 = 0",
    "keep = Q[s2, a2] == Q[s2].max()": "keep = True",
    "s, a = s2, a2": "s, a = s2, choose(s2)",
}
AVERAGE = {"return alpha": "N[s, a] += 1; return 1 / N[s, a]"}
EVERY_VISIT = {"if (x, y) not in [each[:2] for each in steps[:t]]": "if True"}
OTHERS_ONLY = {"random.randrange(4)": "random.choice([a for a in range(4) if a != Q[s].argmax()])"}
RIGHT = {
    "replacing": ("sarsa-lambda", {"E[s, a] += 1": "E[s, a] = 1"}, "replacing traces"),
    "clearing": ("sarsa-lambda", {"E[s, a] += 1": "E[s] = 0; E[s, a] = 1"}, "replacing traces"),
    "faint traces dropped": ("sarsa-lambda", {"keep = True": "keep = E > 0.01"}, ""),
    "float32": ("sarsa-lambda", {ZEROS: ZEROS[:-1] + ", np.float32)"}, ""),
    "Q made anew": ("sarsa", {"Q[s, a] += ": "Q = Q.copy(); Q[s, a] += "}, ""),
    "harmless terminal value": ("sarsa-lambda", {" * (not terminated)": ""}, ""),
    "a look at the result": (
        "sarsa",
        {"    return Q": "    env.reset(); env.step(1); return Q"},
        "",
    ),
    "one episode too few": ("sarsa", {"range(episodes)": "range(1, episodes)"}, ""),
    "episodes of its own": ("sarsa", {"range(episodes)": "range(500)"}, ""),
    "its own cut": ("sarsa", {"or truncated": "or truncated or random.random() < 0.1"}, ""),
    "progress": ("sarsa", {"        pass": "        episode % (episodes // 100)"}, ""),
    "choosing late": ("q-lambda", LATE_CUT, ""),
    "cutting when it explores": ("q-lambda", CUT_WHEN_EXPLORING, "although"),
    "averaging": ("monte-carlo", AVERAGE, "averages"),
    "averaging with traces": ("sarsa-lambda", AVERAGE, "α falls"),
    "every visit": ("monte-carlo", EVERY_VISIT | AVERAGE, "every visit"),
    "bootstrapping at the cut": ("monte-carlo", {"G = 0": "G = q2"}, ""),
    "an n of its own": ("n-step-sarsa", {"    rng =": "    n = 7; rng ="}, "n is 7"),
    "an α of its own": ("q-learning", {"return alpha": "return 0.1"}, "always 0.1"),
    "exploring among the others": ("sarsa", OTHERS_ONLY, ""),
}


@pytest.mark.parametrize("style", sampled(RIGHT, 3))
def test_other_right_forms_pass_and_are_named(style):
    algorithm, edits, words = RIGHT[style]
    report = checked(algorithm, edits)
    assert report.ok and words in str(report), report


def test_true_online_counts_as_sarsa_lambda_but_not_the_reverse():
    report = mt.check(train_of(source_of("true-online-sarsa")), "sarsa-lambda")
    assert report.ok and "true online" in str(report)
    report = mt.check(train_of(source_of("sarsa-lambda")), "true-online-sarsa")
    assert not (report.ok or report.mistakes) and "--algorithm sarsa-lambda" in str(report)


@pytest.mark.parametrize(
    ("algorithm", "edits"),
    [
        ("sarsa", {"return alpha": "return alpha / 2"}),
        ("sarsa", {"return alpha": "return 1 - alpha"}),
        ("sarsa", {"return alpha": "return 0"}),
        ("sarsa", {"q2 = Q[s2, a2]": "q2 = Q[s2].min()"}),
        ("sarsa-lambda", {"E *= gamma * lam": "E *= gamma * gamma * lam"}),
        ("sarsa-lambda", {"return alpha": "return 1e300", "== max(row)]": "!= min(row)] or [0]"}),
        (
            "expected-sarsa",
            {"(epsilon * Q[s2].mean() + (1 - epsilon)": "((1 - epsilon) * Q[s2].mean() + epsilon"},
        ),
    ],
)
def test_an_unknown_mistake_is_shown_and_not_named(algorithm, edits):
    report = checked(algorithm, edits)
    assert not (report.update_is_right or report.mistakes) and "Episode" in str(report)


def test_taking_the_worst_action_is_unsound():
    report = checked("q-learning", {"max(row)": "min(row)"})
    assert (report.update_is_right, report.exploring_is_sound, report.ok) == (True, False, False)


def test_two_mistakes_are_both_named():
    assert len(checked("sarsa-lambda", MISTAKES[0][1], MISTAKES[2][1]).mistakes) == 2


def test_strict_makes_a_note_fail():
    ties = HABITS["first of ties"][0]
    assert checked("sarsa", ties).ok and checked("sarsa", strict=True).ok
    assert not checked("sarsa", ties, strict=True).ok


def test_the_difference_comes_with_our_arithmetic():
    report = checked("sarsa", {"return alpha": "return alpha / 2"})
    difference, text = report.first_difference, str(report)
    reward = difference.steps.moves["reward"][0]
    assert "Episode 1, step 1:" in text and f"δ = {reward:g} + 0.83 × 0 - 0 = {reward:g}" in text
    assert f"is {0.185 * reward:.6g}, where it should be {0.37 * reward:.6g}." in text
    assert np.count_nonzero(difference.expected) == 1


CHOOSING = """if rng.random() < epsilon:
            return int(rng.integers(4))
        return int(rng.choice(np.flatnonzero(Q[state] == Q[state].max())))"""
CHOSEN, BEST = (
    "Q[next_state, next_action] * (not terminated)",
    "Q[next_state].max() * (not terminated)",
)
MEAN = "(epsilon * Q[next_state].mean() + (1 - epsilon) * Q[next_state].max()) * (not terminated)"
ONE_STEP = "Q[state, action] += alpha * (reward + gamma * {} - Q[state, action])"
TRACES = """delta = reward + gamma * {} - Q[state, action]
keep = {}
e[state, action] += 1
Q += alpha * delta * e
e *= gamma * lam * keep"""
FILLINGS = {
    "sarsa": ONE_STEP.format(CHOSEN),
    "q-learning": ONE_STEP.format(BEST),
    "expected-sarsa": ONE_STEP.format(MEAN),
    "double-q": """one, other = (Q, Q2) if rng.random() < 0.5 else (Q2, Q)
value = other[next_state, one[next_state].argmax()] * (not terminated)
one[state, action] += alpha * (reward + gamma * value - one[state, action])""",
    "dyna-q": """model[state, action] = reward, next_state, terminated
for pair in (state, action), list(model)[rng.integers(len(model))]:
    r, s2, ends = model[pair]
    Q[pair] += alpha * (r + gamma * Q[s2].max() * (not ends) - Q[pair])""",
    "sarsa-lambda": TRACES.format(CHOSEN, True),
    "q-lambda": TRACES.format(BEST, "Q[next_state, next_action] == Q[next_state].max()"),
    "true-online-sarsa": f"""q, q_next = Q[state, action], {CHOSEN}
e *= gamma * lam
e[state, action] += 1 - alpha * e[state, action]
Q += alpha * (reward + gamma * q_next - q_old) * e
Q[state, action] -= alpha * (q - q_old)
q_old = q_next""",
    "n-step-sarsa": f"""while waiting and (done or len(waiting) == n):
    G = {CHOSEN}
    for *_, r in reversed(waiting):
        G = r + gamma * G
    s, a, _ = waiting.pop(0)
    Q[s, a] += alpha * (G - Q[s, a])""",
    "monte-carlo": """G, returns = 0, {}
for s, a, r in reversed(steps):
    G = returns[s, a] = r + gamma * G
for pair, G in returns.items():
    Q[pair] += alpha * (G - Q[pair])""",
}


@pytest.mark.parametrize("name", sampled(CHECKABLE, 3))
def test_each_template_passes_filled_in(name):
    template = template_for(CHECKABLE[name])
    assert template.count("# To do") == 2
    filled = template.replace("return int(rng.integers(env.action_space.n))", CHOOSING)
    if name == "double-q":
        filled = filled.replace("Q[state]", "(Q + Q2)[state]")
    gap = [line for line in filled.splitlines() if "# To do" in line][-1]
    indent = gap[: gap.index("#")]
    filled = filled.replace(gap, "\n".join(indent + line for line in FILLINGS[name].splitlines()))
    assert mt.check(train_of(filled), name, strict=True).ok
