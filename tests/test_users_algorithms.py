"""An algorithm in the user's own file, and what goes wrong in one."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_same_state
from pilots import using

import maze_tui as mt
from maze_tui.base.jit import InterpretedWarning
from maze_tui.ui.screens.watch import WatchScreen

TEMPLATE = """\
import numpy as np
from maze_tui.kit import *
OPTIONS = [Option("kappa", "Curiosity", "Help, 100%.", (0, 9), default=1)]
def memory(maze, options):
    return {{"N": table(maze), "few": np.zeros(3, int)}}
def act(my, S):
    return epsilon_greedy(my, S)
def learn(my, S, A, R, S2, terminated, truncated):
    my.N[S, A] += 1
    {line}
    delta = R + my.kappa / my.N[S, A] + my.gamma * max_q(my.Q, S2) - my.Q[S, A]
    my.Q[S, A] += my.alpha * delta
    return act(my, S2), delta
{rest}
"""


def write(line="pass", rest="", name="mine.py"):
    Path(name).write_text(TEMPLATE.format(line=line, rest=rest))
    return name


def test_its_option_reaches_commands_maze_files_and_sweeps(cli):
    write()
    Path("m.toml").write_text('grid = "S.G"\n[learning]\nkappa = 3')
    for arguments, kappa in (("tiny", 1), ("m.toml", 3), ("--kappa 2 m.toml", 2)):
        out = cli("train", *arguments.split(), "--algorithm", "mine.py", "--json")[1]
        assert json.loads(out)["settings"]["kappa"] == kappa
    sweep = "compare tiny --algorithm mine.py,sarsa --sweep kappa=0,2 --episodes 9 --json"
    results = json.loads(cli(*sweep.split())[1])["results"]
    assert [each["label"] for each in results[:2]] == ["mine.py kappa=0", "mine.py kappa=2"]
    assert "kappa must be a number" in cli("train", "--algorithm=mine.py", "--kappa", 10)[2]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("my.few[my.step // 1000] = 1", "IndexError: index 3 is out of bounds"),
        ("x = my.Q[S + my.step // 3000 * 99, A]", "IndexError"),
        ("x = max_q(my.Q, S + my.step // 3000 * 99)", "IndexError"),
        ("x = 1 / (3000 - my.step)", "ZeroDivisionError"),
        ("if my.step == 3000: raise ValueError('mine')", "ValueError: mine"),
        ("while my.step == 3000: A = A % 4", "no progress for 3 seconds"),
    ],
)
def test_a_fault_names_the_line_and_loses_no_run(cli, line, message):
    arguments = ["--algorithm", write(line), "--save", "run.npz", "--log", "log.csv"]
    code, _, err = cli("train", "tiny", "--steps", 5000, *arguments)
    assert code == 2 and f"mine.py, line 10 ({line}): {message}" in err
    assert "interpreted" not in err
    run, expected = mt.load_run("run.npz"), mt.train("tiny", algorithm="mine.py", steps=2999)
    assert run.position == expected.position and np.array_equal(run.q, expected.q)
    assert len(Path("log.csv").read_text().splitlines()) == 3000


@pytest.mark.parametrize(
    ("line", "rest", "message"),
    [
        ("x = (", "", "mine.py, line 10: SyntaxError"),
        ("x = np.random.rand()", "", "line 10 (x = np.random.rand()): these random numbers"),
        ("global count", "", "a global cannot be rewound"),
        ("seen[S] = 1", "seen = {}", "line 10 (seen[S] = 1): a global cannot be rewound"),
        ("my.epsilon *= 0.9", "", "Use --epsilon-decay"),
        ("x = my.lambda_", "", "there is no my.lambda_, only epsilon, step, alpha"),
        ("return 7, 0.0", "", "must return an action from 0 to 3"),
        ("return A", "", "learn must return"),
        ("pass", "def act(S): pass", "it must define act(my, S)"),
        ("pass", "def memory(m, o): return {'n': 0}", "must be a NumPy array"),
        ("pass", "def memory(m, o): return {'Q': table(m)}", "my.Q is taken"),
        ("pass", "OPTIONS = [Option('steps', '', '', (0, 1), default=0)]", "--steps: it is taken"),
    ],
)
def test_a_file_that_cannot_work_gets_a_message(cli, line, rest, message):
    code, _, err = cli("train", "tiny", "--algorithm", write(line, rest))
    assert code == 2 and message in err and err.count("\n") == 1


@pytest.mark.parametrize(
    ("line", "rest", "blamed"),
    [
        ("x = sorted({1: 2}.items(), key=str)", "", 10),
        ("if terminated: return None, 0.0", "", 8),
        ("f(3)", "def f(n): return n and f(n - 1)", 14),
    ],
)
def test_what_cannot_be_compiled_runs_interpreted_and_says_why(line, rest, blamed):
    with pytest.warns(InterpretedWarning, match=f"mine.py, line {blamed} "):
        run = mt.train("tiny", algorithm=write(line, rest), steps=500)
    stepped = mt.start("tiny", algorithm="mine.py")
    assert len(list(stepped.records(500))) == 500 and np.array_equal(run.q, stepped.q)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "line",
    [
        "my.Q[S][A] += 0.01 * np.max(my.Q[S2]) * random(my); my.Q[S, -1] -= 0.001; "
        "row = my.Q[S2]; row *= 0.99; my.few[:] += 1",
        "my.Q += 0.001 * my.N; my.few = my.few + 1; my.Q[:] *= 0.999; my.few.fill(A)",
        "for a in range(4): my.Q[S, a] -= 0.001 * max(a, 1, 2)",
    ],
)
def test_numpy_habits_compile_and_are_recorded_in_full(line):
    run = mt.start("tiny", algorithm=write(line))
    q, few = run.q.reshape(-1, 4).copy(), np.zeros(3)
    for each in (each for step in run.records(200) for each in step.writes):
        {"Q": q, "few": few, "N": np.zeros_like(q)}[each.name][each.place] = each.after
    assert np.array_equal(q.ravel(), run.q.ravel()) and np.array_equal(few, run.memory["few"])
    assert_same_state(run, mt.train("tiny", algorithm="mine.py", steps=200))


def test_a_second_process_loads_the_compiled_file_from_the_cache():
    command = [sys.executable, "-m", "maze_tui", "train", "tiny", "--algorithm", write()]
    first, second = (subprocess.run(command, capture_output=True) for _ in range(2))
    assert (first.stderr, second.stderr) == (b"", b"") and first.stdout == second.stdout


def test_the_phases_are_the_lines_that_ran():
    step = mt.start("tiny", algorithm=write("if S > 99: x = 1"), kappa=2).step()
    assert [(phase.line, phase.formula) for phase in step.phases[:3]] == [
        (9, "N(s,a) ← N(s,a) + 1"),
        (11, "δ ← R + κ / N(s,a) + γ·max Q(s′,·) − Q(s,a)"),
        (12, "Q(s,a) ← Q(s,a) + α·δ"),
    ]
    assert step.delta_phase.arithmetic == f"{step.reward:g} + 2 / 1 + 0.9 × 0 − 0".replace("-", "−")


def test_a_saved_run_opens_as_data_and_goes_on_once_the_file_is_named(cli):
    run = mt.train("tiny", algorithm=write(rest="open('ran', 'w').close()"), kappa=2, steps=500)
    mt.save(run, "run.npz")
    Path("ran").unlink()
    opened = mt.load_run("run.npz")
    assert np.array_equal(opened.memory["N"], run.memory["N"]) and opened.settings.kappa == 2
    for action in (opened.step, lambda: opened.seek(9), lambda: opened.force("up")):
        with pytest.raises(mt.InputError, match=r"--algorithm mine\.py"):
            action()
    assert (
        cli("solve", "run.npz")[0] == 0 and cli("compare", "run.npz", "--sweep", "seed=1")[0] == 2
    )
    mt.save(opened, "again.npz")
    assert not Path("ran").exists()
    Path("mine.py").rename("renamed.py")
    named = mt.load_run("again.npz", algorithm="renamed.py")
    assert np.array_equal(named.seek(9).q, run.seek(9).q)
    assert np.array_equal(named.seek(900).q, run.seek(900).q)
    assert_same_state(pickle.loads(pickle.dumps(named)).seek(5), named.seek(5))


def test_a_maze_file_cannot_have_code_run(cli):
    write(rest="open('ran', 'w').close()")
    Path("m.toml").write_text('grid = "S.G"\n[learning]\nalgorithm = "mine.py"')
    assert "a file cannot have code run" in cli("train", "m.toml")[2] and not Path("ran").exists()


async def test_the_app_explains_races_and_reloads_it():
    screen = WatchScreen(mt.start("tiny", algorithm=write("my.Q[S] = my.Q[S] / 2")), paused=True)
    async with using(screen) as user:
        await user.press("n", "i", "n")
        assert "9 N(s,a) ← N(s,a) + 1" in user.text
        await user.press("i", "s")
        assert "Curiosity" in user.text and "trace decay" not in user.text
        await user.press("escape", "R")
        assert user.app.screen.session.runs[1].settings.algorithm == "mine.py"
        await user.press("escape")
        before = screen.debugger.run
        write("x = (")
        await user.press("L")
        assert screen.debugger.run is before and "SyntaxError" in user.prose
        write("x = 1 / (5 - my.step)")
        await user.press("L")
        await user.sees("ZeroDivisionError")
        assert screen.debugger.run.steps == 4


async def test_the_app_shows_a_saved_run_without_running_its_file():
    mt.save(mt.train("tiny", algorithm=write(rest="open('ran', 'a').close()"), steps=50), "r.npz")
    Path("ran").unlink()
    screen = WatchScreen(mt.load_run("r.npz"), paused=True)
    async with using(screen) as user:
        await user.press("n", "b", "r", "L", "a", "enter", "s", "enter", "v", "w", "space")
        assert "--algorithm mine.py" in user.prose and screen.debugger.run.steps == 50
    assert not Path("ran").exists()


@pytest.mark.parametrize(("line", "calls"), [("pass", 1), ("plan(my); plan(my)", 2)])
def test_the_engine_calls_plan_unless_the_file_does(line, calls):
    run = mt.start("tiny", algorithm=write(line, "def plan(my):\n    my.few[0] += 1"))
    run.step()
    assert run.memory["few"][0] == calls


def test_a_file_whose_memory_alone_has_changed_still_compiles_in_the_quick_form():
    path = Path(write())
    program = (
        "import maze_tui as mt; run = mt.train('tiny', algorithm='mine.py', steps=10**5)\n"
        "print(run.learner.program()._compiled.quick_tables, *run.memory)"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"True N few"
    path.write_text(path.read_text().replace("few", "other"))
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"True N other"
