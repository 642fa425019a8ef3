"""The learner that runs when no algorithm is named."""

import json
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_same_state, maze_of, ruled

import maze_tui as mt
from maze_tui.maze.generate import LAYOUTS
from maze_tui.session.command_line import command_for
from maze_tui.session.launch_options import LaunchOptions
from maze_tui.session.observer import Focus
from maze_tui.study.advice import changed_run
from maze_tui.study.entrants import entrants, racers
from maze_tui.views.catalogue import VIEWS


@pytest.fixture
def maze():
    mt.save(mt.generate("loops", "9x9", 3), "m.toml")
    return mt.load("m.toml")


def test_distance_is_the_best_prize_discounted_through_walls():
    grid = 'grid = """\ngS#..G\n......\n"""\n[tiles]\ng = { kind = "goal", reward = 4 }'
    run = mt.start(maze_of(grid), algorithm="sarsa", gamma=0.5, initial_q="distance")
    assert (run.q == np.array([[0, 4, 0, 5, 10, 0], [4, 2, 1.25, 2.5, 5, 10]])[..., None]).all()


@pytest.mark.parametrize("rules", ["", "exit = true"])
def test_distance_is_the_true_value_where_nothing_is_in_the_way(rules):
    maze = ruled("S...\n...G", rules)
    run = mt.start(maze, algorithm="sarsa", gamma=0.5, initial_q="distance")
    exact = mt.solve(maze, gamma=0.5).values
    assert np.array_equal(run.q[..., 0][maze.standable], exact[maze.standable])


@pytest.mark.parametrize("kind", LAYOUTS)
def test_it_solves_a_maze_by_learning(kind):
    maze = mt.generate(kind, "17x17", 1)
    learned, unlearned = (mt.train(maze, episodes=300, alpha=alpha) for alpha in (None, 0))
    assert mt.evaluate(learned).arrival_chance > 0.95
    assert learned.total_reward > unlearned.total_reward


def test_a_file_beats_its_settings_and_an_option_beats_both(maze):
    settings = mt.Settings.for_maze(replace(maze, learning={"alpha": 1, "lam": 0}), {"lam": 0.25})
    assert settings.is_default_learner and settings.algorithm == "hasarsa"
    assert (settings.alpha, settings.lam, settings.initial_q) == (1, 0.25, "distance")


def test_naming_an_algorithm_drops_its_settings(maze):
    named = {"algorithm": "hasarsa"}
    for settings in (
        mt.Settings.for_maze(maze, named),
        mt.Settings.for_maze(replace(maze, learning=named)),
        changed_run(mt.start(maze), named, afresh=True).settings,
    ):
        assert not settings.is_default_learner
        assert settings == mt.Settings(
            "hasarsa", gamma=settings.gamma, max_steps=settings.max_steps
        )
        assert settings.gamma == mt.solve(maze).gamma


def test_the_printed_and_the_copied_options_give_the_same_run(maze, cli):
    train = "train", "m.toml", "--steps", 500
    printed = cli(*train, "--seed", 4, "--save", "a.npz")[1].partition("Options")[2].splitlines()[0]
    assert json.loads(cli(*train, "--seed", 4, "--json")[1])["options"] == printed.split()
    copied = shlex.split(command_for([mt.start(maze, seed=4)], LaunchOptions(), Focus(VIEWS[0])))
    for options in (printed.split(), copied[copied.index("--algorithm") : copied.index("--at")]):
        assert "Options" not in cli(*train, *options, "--save", "b.npz")[1]
        assert_same_state(mt.load_run("a.npz"), mt.load_run("b.npz"))


def test_sweeps_and_races_use_it_and_named_learners_do_not(maze):
    default = mt.Settings.for_maze(maze)
    swept = [each.settings for each in entrants(maze, sweep={"alpha": [0, 1]})]
    assert swept == [default.changed({"alpha": alpha}) for alpha in (0, 1)]
    sides = [each.settings for each in racers(maze, [], {}, None, {})]
    assert sides == [default.changed({"algorithm": "sarsa-lambda"}), default]
    for each in entrants(maze):
        assert each.settings == mt.Settings.for_maze(maze, {"algorithm": each.label})


def test_h_is_left_out_where_the_rewards_are_too_small_for_it():
    assert mt.start(ruled("S.G", "goal = 1")).settings.theta > 0
    assert mt.start(ruled("S.G", "goal = 1\nwall = 0")).settings.theta == 0


@pytest.mark.parametrize(("cols", "algorithm"), [(50, "hasarsa"), (51, "hasarsa-map")])
def test_a_large_maze_is_left_to_the_map_and_train_says_so(cols, algorithm, cli):
    Path("m.txt").write_text(str(mt.generate("rooms", (40, cols))))
    out = cli("train", "m.txt", "--steps", 1, "--max-steps", 10)[1]
    assert f"--algorithm {algorithm} " in out
    assert ("map chooses the moves" in out) == (algorithm == "hasarsa-map")
