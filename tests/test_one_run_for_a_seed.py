"""A user's file gives one run however it is stepped, and cannot crash Python or mislead the eye."""

import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_same_state

import maze_tui as mt
from maze_tui.engine.stepping import NOT_EXPLAINED

TEMPLATE = """\
import numpy as np
from maze_tui.kit import *
{top}
def memory(maze, options):
    return {{"N": table(maze).astype(np.uint8), "few": np.zeros((2, 4)), "e": traces(maze)}}
def act(my, S):
    return epsilon_greedy(my, S)
def learn(my, S, A, R, S2, terminated, truncated):
    delta = R + (0.0 if terminated else my.gamma * max_q(my.Q, S2)) - my.Q[S, A]
    rate = my.alpha
    {line}
    my.Q[S, A] += rate * delta
    return (NO_ACTION if terminated else act(my, S2)), delta
"""


def write(line, top=""):
    Path("mine.py").write_text(TEMPLATE.format(line=line, top=top))
    return "mine.py"


def trained_both_ways(name, steps):
    stepped, bulk = mt.start("tiny", algorithm=name), mt.train("tiny", algorithm=name, steps=steps)
    records = list(stepped.records(steps))
    assert_same_state(stepped, bulk)
    mt.save(stepped, "run.npz")
    assert_same_state(mt.load_run("run.npz", name).seek(9), bulk.seek(9))
    return records


def test_rounding_that_differs_when_compiled_changes_nothing():
    records = trained_both_ways(write("rate = 0.5 * 0.9999 ** my.step"), 150)
    assert all(step.delta_phase for step in records)


@pytest.mark.filterwarnings("ignore:.*runs interpreted")
@pytest.mark.parametrize("rate", ["2 ** -(my.step // 40)", "(my.step << my.step // 2) * 3 % 7 / 7"])
def test_whole_numbers_mean_what_they_do_in_python(rate):
    for step in trained_both_ways(write(f"rate = {rate}"), 150):
        expected = eval(rate.replace("my.", ""), {"step": step.step})
        assert step.q_after == pytest.approx(step.q_before + expected * step.delta)


def test_lines_that_would_not_add_up_are_not_shown():
    line = "delta = 1.0; my.N[S, A] += 1; rate = 1 / (1 + my.N[S, A] * my.N[S, A])"
    records = trained_both_ways(write(line), 200)
    unexplained = [step for step in records if step.phases[0].formula == NOT_EXPLAINED]
    assert 0 < len(unexplained) < len(records)
    for step in unexplained:
        assert math.isnan(step.delta) and step.changes[0].q_after == step.q_after != step.q_before


WILD_INDEXES = [
    "rate += max_q(my.few, big)",
    "my.few.flat[big] = 1.0",
    "rate += my.e.values[big] + softmax(my.few[0, : 4 - big], 1.0)[0]",
    "my.few[np.array([big]), 0] = mean_under(my.few, my.Q, 0)",
]


def test_no_index_crashes_python():
    line = "big = 10**9 * (my.step == 50)\n" + "".join(
        f"    if my.alpha == {n}e-1: {each}\n" for n, each in enumerate(WILD_INDEXES, 1)
    )
    program = (
        "import maze_tui as mt\n"
        f"for n in range(1, {len(WILD_INDEXES) + 1}):\n"
        "    try: mt.train('tiny', algorithm='mine.py', alpha=n / 10, steps=99)\n"
        "    except mt.InputError as error: print(error)"
    )
    write(line)
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    said = done.stdout.splitlines()
    assert (done.returncode, done.stderr, len(said)) == (0, "", len(WILD_INDEXES))
    assert all(f"line {n} " in each and "IndexError" in each for n, each in enumerate(said, 12))


@pytest.mark.parametrize("container", ["np.zeros((99, 4))", "[[0] * 4] * 99", "{0: [0]}"])
def test_a_global_cannot_be_changed_through_a_helper(container, never_compiling_files):
    top = f"COUNT = {container}\ndef bump(counts): counts[0][0] += 1"
    with pytest.raises(mt.InputError, match=r"mine.py, line 4 .*read-only.*memory\(\)"):
        mt.train("tiny", algorithm=write("bump(COUNT)", top), steps=5)


@pytest.mark.parametrize(
    "expression",
    [
        "1 - delta ** 2",
        "(-delta) ** 2 - -delta * 3",
        "2 ** delta ** 2 / -(delta - 1) ** 2",
        "7 - (delta - 2) - delta % 3 + abs(delta)",
        "np.max(my.Q) + max(delta, -3)",
        "my.N[0, 0] - 1 + 0.5",
    ],
)
def test_the_arithmetic_on_screen_is_true(expression, never_compiling_files):
    run = mt.start("tiny", algorithm=write(f"x = {expression}"))
    run.q = np.arange(48).reshape(3, 4, 4) / 8
    for step in run.records(4):
        (phase,) = (each for each in step.phases if each.sets == "x")
        python = phase.arithmetic.replace("×", "*").replace("−", "-").replace("^", "**")
        assert eval(python) == pytest.approx(phase.result, rel=0.01, abs=0.01)


def test_each_of_several_updates_has_its_own_pair(never_compiling_files):
    top = "def redo(my, s, a):\n    delta = 1 - my.Q[s, a]\n    my.Q[s, a] += 0.5 * delta"
    text = (
        Path(write("pass", top))
        .read_text()
        .replace("    return (NO", "    redo(my, 8, 1); redo(my, 8, 1)\n    return (NO")
    )
    Path("mine.py").write_text(text)
    run = mt.start("tiny", algorithm="mine.py")
    run.force("up")
    step = run.step()
    shown = [(each.state, each.action, each.delta.result) for each in step.updates]
    assert shown == [((0, 0), "up", -1), ((2, 0), "right", 1), ((2, 0), "right", 0.5)]
    assert [each.q_after for each in step.changes_in_turn] == [-0.5, 0.5, 0.75]
    assert step.main_update == step.updates[0]
