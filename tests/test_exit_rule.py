"""The rule `exit`, by which Berkeley's gridworlds pay on the move out of a cell."""

import json
from pathlib import Path

import pytest
from helpers import maze_of, ruled, walk

import maze_tui as mt
from maze_tui.study.narration import sentences_about

BOOK = "_,_,_,1\n_,#,_,-1\nS,_,_,_"
BRIDGE = "#,-100,-100,-100,-100,-100,#\n1,S,_,_,_,_,10\n#,-100,-100,-100,-100,-100,#"
DISCOUNT = "_,_,_,_,_\n_,#,_,_,_\n_,#,1,#,10\nS,_,_,_,_\n-10,-10,-10,-10,-10"


@pytest.mark.parametrize(
    ("grid", "cost", "value"),
    [(BOOK, 0, 0.4907), (BRIDGE, 0, -17.28), (DISCOUNT, 0, 2.9289), (DISCOUNT, -1, -3.2392)],
)
def test_the_start_values_of_berkeleys_grids(cli, grid, cost, value):
    rules = {"slip": 0.2, "step": cost, "wall": cost}
    assert mt.solve(mt.load(grid, rules=rules), gamma=0.9).start_value == pytest.approx(
        value, abs=5e-5
    )
    Path("grid.txt").write_text(grid)
    flags = [f"--rule={name}={given}" for name, given in rules.items()]
    printed = json.loads(cli("solve", "grid.txt", "--gamma", 0.9, "--json", *flags)[1])
    assert printed["start_value"] == pytest.approx(value, abs=5e-5)


def test_a_files_own_rules_and_options_outrank_the_familys():
    assert ruled(BOOK, "step = -2\nexit = false").rules.step == -2
    assert not ruled(BOOK, "exit = false").rules.exit
    assert not maze_of(BOOK, rules={"exit": "False"}).rules.exit and maze_of(BOOK).rules.exit


@pytest.mark.parametrize(
    ("on_trap", "events", "rewards"),
    [
        ("end", ["step", "trap", "step"], [-1, -5, -1]),
        ("restart", ["step", "trap", "step"], [-1, -5, -1]),
        ("pass", ["trap", "step", "trap"], [-5, -1, -5]),
    ],
)
def test_a_trap_pays_on_the_way_out_unless_it_can_be_crossed(on_trap, events, rewards):
    maze = ruled("TS.G", f"exit = true\nstep = -1\non_trap = '{on_trap}'")
    steps = walk(mt.start(maze, algorithm="sarsa"), "left", "right", "left")
    assert ([s.event for s in steps], [s.reward for s in steps]) == (events, rewards)
    assert [s.terminated for s in steps] == [False, on_trap == "end", False]


def test_any_move_leaves_a_goal_and_the_rule_is_saved():
    run = mt.start(ruled("SG", "exit = true"), algorithm="sarsa", alpha=0.5)
    entering, leaving = walk(run, "right", "up")
    assert (entering.reward, entering.terminated) == (0, False)
    assert (leaving.reward, leaving.terminated, run.q[0, 1, 0]) == (10, True, 5)
    assert sentences_about(leaving)[-1] == "As told, it took the exit from the goal: +10."
    mt.save(run, "run.npz")
    mt.save(run.maze, "maze.toml")
    assert mt.load_run("run.npz").maze.rules.exit and mt.load("maze.toml").rules.exit


@pytest.mark.parametrize("algorithm", ["hasarsa-map", "q-learning", "value-iteration"])
def test_learners_reach_the_best_return(algorithm):
    run = mt.train(maze_of(BOOK, rules={"step": -0.04}), algorithm=algorithm, episodes=500)
    assert mt.evaluate(run)[:4] == pytest.approx((1, 0.8, 1, 0.8))
