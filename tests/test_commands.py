import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, assert_same_state

import maze_tui as mt
from maze_tui.cli.main import COMMANDS

COMMAND = [sys.executable, "-m", "maze_tui"]


@pytest.fixture
def as_json(cli):
    def call(*arguments):
        code, out, err = cli(*arguments, "--json")
        assert (code, err) == (0, "")
        return json.loads(out)

    return call


def test_version_list_and_every_help(cli, capsys):
    assert cli("--version")[1] == f"maze-tui {mt.__version__}\n"
    assert cli("list")[1].startswith("To begin with\n  paper ")
    for command in COMMANDS:
        with pytest.raises(SystemExit, match="0"):
            cli(command, "--help")
        assert "options:" in capsys.readouterr().out


@pytest.mark.parametrize(
    "code", ["import maze_tui; maze_tui.train", "main(['list'])", "main(['--help'])"]
)
def test_light_uses_load_neither_numba_nor_textual(code):
    report = "atexit.register(lambda: print('loaded', {'numba', 'textual'} & set(sys.modules)))"
    program = f"import atexit, sys; {report}; from maze_tui.cli.main import main; {code}"
    assert (
        subprocess.check_output([sys.executable, "-c", program]).strip().endswith(b"loaded set()")
    )


def test_show(cli, as_json, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"oXo\nooo")))
    found = as_json("show", "-", "--legend", "X=trap,o=floor", "--start", "0,0", "--goal", "0,2")
    wanted = {
        "rows": 2,
        "cols": 3,
        "starts": [[0, 0]],
        "goals": [[0, 2]],
        "traps": [[0, 1]],
        "shortest_path": 4,
    }
    assert wanted.items() <= found.items()
    Path("m.csv").write_text("1,0,1\n1,0,1\n1,0,1\n")
    text = cli("show", "m.csv")[1]
    assert (
        "numeric, split by commas" in text and "gaps in the border" in text and "gamma 0.95" in text
    )


def test_train_and_the_order_of_options(cli, as_json):
    found = as_json(
        "train", "cliff", "--episodes", 500, "--algorithm", "q-learning", "--alpha", 0.4
    )
    run = mt.train("cliff", episodes=500, algorithm="q-learning", alpha=0.4)
    assert (found["steps"], found["total_reward"]) == (run.steps, run.total_reward)
    assert (found["greedy_path"], found["greedy_success"], found["break_even_episode"]) == (
        13,
        1,
        None,
    )
    assert [found["settings"][name] for name in ("alpha", "epsilon", "lambda")] == [0.4, 0.1, 0.9]
    assert as_json("train", "paper", "--steps", 10)["greedy_path"] is None
    assert "reaches the goal in 5 moves" in cli("train", "tiny")[1]


def test_logs_hold_the_step_records(cli):
    for name in ("log.jsonl", "log.csv"):
        assert cli("train", "paper", "--steps", 700, "--log", name)[0] == 0
    lines = [json.loads(line) for line in Path("log.jsonl").read_text().splitlines()]
    rows = list(csv.DictReader(Path("log.csv").read_text().splitlines()))
    for line, row, step in zip(lines, rows, mt.start("paper").records(700), strict=True):
        assert line == json.loads(json.dumps({name: getattr(step, name) for name in line}))
        assert row == {
            k: v if isinstance(v, str) else "" if v is None else json.dumps(v)
            for k, v in line.items()
        }


def test_resuming_equals_never_stopping(cli):
    cli("train", "paper", "--steps", 700, "--save", "run.npz")
    cli("train", "run.npz", "--steps", 300, "--save", "run.npz")
    assert_same_state(mt.load_run("run.npz"), mt.train("paper", steps=1000))


def test_train_stops_on_a_breakpoint(as_json):
    found = as_json("train", "paper", "--break", "episode=5", "--log", "log.csv")
    assert (found["episodes"], found["breakpoint"]) == (4, "the start of episode 5")
    assert len(Path("log.csv").read_text().splitlines()) == found["steps"] + 1


def test_solve(cli, as_json):
    found = as_json("solve", "tiny", "--gamma", 0.5)
    assert (found["start_value"], found["values"][1]) == (0.625, [1.25, None, 5, 10])
    assert cli("solve", "four-by-three")[1].startswith("> > > G\n^ # ^ T\n")


def test_generate(cli):
    assert (
        cli("generate", "--kind", "rooms", "--size", "9x12", "--seed", 3, "--output", "m.toml")[0]
        == 0
    )
    assert (
        f"{mt.load('m.toml')}\n"
        == cli("generate", "--kind", "rooms", "--size", "9x12", "--seed", 3)[1]
    )
    assert "exists" in cli("generate", "--output", "m.toml")[2]


def test_compare_with_its_files(cli, as_json):
    Path("=m.txt").write_text("S..\n.TG")
    options = ["--seeds", 3, "--episodes", 50]
    found = as_json("compare", "=m.txt", *options, "--csv", "c.csv", "--plot", "c.svg")
    assert [each["algorithm"] for each in found["results"]] == [
        "sarsa-lambda",
        "hasarsa",
        "hasarsa-map",
    ]
    rows = list(csv.DictReader(Path("c.csv").read_text("utf-8-sig").splitlines()))
    assert (
        len(rows) == 9 and rows[0]["maze"] == "'=m" and "<svg" in Path("c.svg").read_text("utf-8")
    )
    text = cli("compare", "cliff", *options, "--sweep", "alpha=0.1,0.5")[1]
    assert "sarsa alpha=0.1" in text and "Reward per episode" in text and "break-" not in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train papr", "Did you mean 'paper'?"),
        ("train none.txt", "no such file"),
        ("show .", "it is a folder"),
        ("train --alpha nan", "alpha must be a number from 0 to 1"),
        ("train --steps -5", "whole number"),
        ("train --algorithm sarsa-lamda", "Did you mean 'sarsa-lambda'?"),
        ("train --log no/log.csv", "folder does not exist"),
        ("train --save run.txt", "must end in .npz"),
        ("train --break cell=0,2", "is a wall"),
        (
            "train --alpha 1 --gamma 1 --lambda 1 --algorithm sarsa-lambda --steps 1e5",
            "Lower alpha",
        ),
        ("train --nonsense", "unrecognized"),
        ("show --start 99,0", "outside the maze"),
        ("show --legend X", "a legend is written like"),
        ("generate --size 2000x2000", "past the limit"),
        ("compare --sweep lambda", "a sweep is written like"),
        ("compare --seeds 0", "seeds must be a whole number from 1"),
        ("compare --plot a.gif", ".png or .svg"),
        ("paper", "needs a terminal"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(cli, monkeypatch, arguments, message):
    monkeypatch.setattr(os, "isatty", lambda _: False)
    code, out, err = cli(*arguments.split())
    assert (code, out, err.count("\n")) == (2, "", 1) and message in err


def test_a_log_cannot_replace_the_maze(cli):
    Path("m.csv").write_text("2,0,3\n")
    assert (
        cli("train", "m.csv", "--log", "m.csv")[0] == 2 and Path("m.csv").read_text() == "2,0,3\n"
    )


def test_a_closed_pipe_is_quiet():
    process = subprocess.Popen([*COMMAND, "list"], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.close()
    assert process.stderr.read() == b"" and process.wait() == 141


def test_a_kill_during_a_save_leaves_the_earlier_file():
    mt.save(mt.train("tiny", steps=5), "run.npz")
    program = "import os, maze_tui as mt; os.fsync = lambda _: os.kill(os.getpid(), 9)\n"
    program += "mt.save(mt.start(), 'run.npz')"
    assert subprocess.call([sys.executable, "-c", program]) == (-9 if os.name == "posix" else 9)
    assert mt.load_run("run.npz").steps == 5


def test_it_compiles_without_a_writable_cache():
    program = (
        "from numba.core import caching; caching.CacheImpl._locator_classes = []\n"
        "import maze_tui as mt; from maze_tui.maze.search import _search_backwards as kernel\n"
        "mt.generate(size='400x400'); print(kernel.ready)"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"True"


def test_a_heuristic_file_becomes_tables_that_a_saved_run_keeps(cli, as_json):
    Path("mine.py").write_text(
        "h = lambda maze, cell, action: 5.0 * (action == 1)\nbonus = lambda m, c, a: -c[1]"
    )
    cli("train", "tiny", "--heuristic", "mine.py", "--steps", 50, "--save", "run.npz")
    assert [
        r["label"]
        for r in as_json("compare", "tiny", "--heuristic", "mine.py", "--episodes", 5)["results"]
    ] == [
        "sarsa-lambda",
        "sarsa-lambda + mine",
    ]
    expected = mt.train("tiny", heuristic="mine.py", steps=80)
    Path("mine.py").unlink()
    run = mt.load_run("run.npz")
    assert all(step.bonus == -step.state[1] for step in run.records(30))
    assert run.h[0, 0].tolist() == [0, 5, 0, 0]
    assert_same_state(run, expected)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def h(maze, cell, action):\n    return cell[2]", "line 2 (return cell[2]): IndexError"),
        ("def bonus(maze, cell, action):\n    return [1]", "bonus must return a number"),
        ("x = 1", "define h("),
    ],
)
def test_a_faulty_heuristic_is_reported(cli, source, message):
    Path("mine.py").write_text(source)
    code, _, err = cli("train", "--heuristic", "mine.py")
    assert code == 2 and message in err


@pytest.mark.parametrize("name", ["paper", "four-by-three"])
def test_the_shaping_example_leaves_the_optimal_policy_unchanged(name):
    maze = mt.load(name)
    bonus = mt.Heuristic.from_file(maze, ROOT / "examples/shaping.py").bonus
    cells = [tuple(cell) for cell in np.argwhere(maze.standable)]
    table = {(cell, a): mt.outcomes(maze, cell, a) for cell in cells for a in range(4)}
    q = np.zeros_like(bonus)
    for _ in range(300):
        values = q.max(axis=-1)
        for (cell, action), found in table.items():
            onward = sum(
                o.chance * (o.reward + 0.9 * values[o.cell] * (not o.terminated)) for o in found
            )
            q[cell][action] = bonus[cell][action] + onward
    solution = mt.solve(maze, gamma=0.9)
    reachable = solution.values > 0
    assert np.abs(bonus).max() > 0.1
    assert np.array_equal(
        (q > q.max(axis=-1, keepdims=True) - 1e-9)[reachable], solution.best[reachable]
    )
