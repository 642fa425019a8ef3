"""`--policy`: a policy drawn as a grid, its exact values, and learners that predict them."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import maze_of

import maze_tui as mt
from maze_tui.algorithms import NAMES
from maze_tui.engine.algorithm import built_in

UNIFORM = "G???\n????\n????\n???G"
SAFE = ">>>>>>>>>>>v\n^<<<<<<<<<<v\n^^^^^^^^^^^v\n^TTTTTTTTTTG"
PREDICTING = [n for n in NAMES if built_in(n).kind.has_agent and not built_in(n).off_policy]


def test_the_uniform_policy_of_example_4_1(cli):
    Path("p.txt").write_text(UNIFORM)
    found = json.loads(cli("solve", "gridworld", "--policy", "p.txt", "--json")[1])
    assert found["values"][0] == pytest.approx([0, -14, -20, -22])
    assert mt.solve("gridworld", policy="p.txt", sweeps=2).values[0].tolist() == [0, -1.75, -2, -2]
    assert cli("solve", "gridworld", "--policy", "p.txt")[1].startswith("G ? ? ?\n")


def test_a_route_by_hand_and_a_loop_that_never_ends():
    solution = mt.solve("cliff", policy=SAFE)
    assert (solution.start_value, mt.evaluate(solution).expected_return) == (-17, -17)
    looping = SAFE.replace("^<<<", "^><<")
    assert np.isnan(mt.solve("cliff", policy=looping).values[1, 1:11]).all()
    with pytest.raises(mt.InputError, match="this policy risks being caught"):
        mt.solve("cliff", policy=SAFE.replace(">>", "><", 1))
    assert mt.solve(maze_of("S.G"), policy="><G\n", gamma=1).start_value == 0


def test_what_solve_prints_can_be_read_back(cli):
    Path("p.txt").write_text(cli("solve", "four-by-three")[1], encoding="utf-8")
    best = mt.solve("four-by-three")
    assert mt.solve("four-by-three", policy="p.txt").start_value == pytest.approx(best.start_value)


@pytest.mark.parametrize(
    "text", ["My policy\r\n\r\n>,>,V,T\r\nv,#,v,v\r\n>,>,>,G\r\n", "→ → ↓ T\n↓ # ↓ ↓\n→ → → G"]
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_policy_as_people_save_it(text, encoding):
    Path("p.csv").write_bytes(text.encode(encoding))
    assert mt.solve("tiny", policy="p.csv").start_value == pytest.approx(10 * 0.9**4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (">>vT\nv#vv", "it has 2 rows, and the maze has 3"),
        (">>vT\nv#v\n>>>G", "row 1 has 3 cells, not 4"),
        ("S>vT\nv#vv\n>>>G", "cell (0, 0) has 'S'"),
        ("hello", "a policy is a grid"),
    ],
)
def test_a_policy_that_does_not_fit_gets_a_message(cli, text, message):
    Path("p.txt").write_text(text)
    for command in ("solve", "train"):
        code, _, err = cli(command, "tiny", "--policy", "p.txt")
        assert code == 2 and f"p.txt: {message}" in err


@pytest.mark.parametrize("algorithm", PREDICTING)
def test_a_learner_follows_it_and_predicts_its_values(algorithm):
    maze, policy = maze_of("S..\n##G"), ">>v\n##G"
    # Its bonus would be part of what the paper's learner predicts.
    run = mt.start(maze, algorithm=algorithm, policy=policy, alpha=0.5, beta=0, tile_size=1)
    assert [step.action for step in run.records(60)] == ["right", "right", "down"] * 20
    exact = mt.solve(maze, policy=policy).values
    assert run.v[0] == pytest.approx(exact[0], abs=0.01) and run.last.choice.chances[2] == 1
    assert mt.advise(run) is None


def test_prediction_is_compared_by_its_error_and_is_saved(cli):
    Path("p.txt").write_text("g?????G")
    found = mt.compare("random-walk", "expected-sarsa", policy="p.txt", epsilon=0, seeds=3)
    assert found.metric.name == "error" and found.results[0].trials[0].final_error < 0.15
    assert (
        cli("train", "random-walk", "--policy", "p.txt", "--steps", 90, "--save", "r.npz")[0] == 0
    )
    Path("p.txt").unlink()
    assert (mt.load_run("r.npz").seek(20).policy[0, 1:6] == 0.25).all()
    with pytest.raises(mt.InputError, match="cannot follow a policy"):
        mt.start("gridworld", algorithm="value-iteration", policy=UNIFORM)
