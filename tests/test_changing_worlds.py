"""Noisy rewards, and mazes whose files schedule changes."""

from pathlib import Path

import numpy as np
import pytest
from helpers import assert_same_state, maze_of, ruled, walk

import maze_tui as mt
from maze_tui.gym import MazeEnv
from maze_tui.maze.library import save_maze

MOVING_DOOR = """
grid = "S.#G\\n...."
[[changes]]
step = 50
grid = "S..G\\n..#."
[[changes]]
step = 80
rules = { goal = 3, slip = 0.5 }
"""


def test_noise_is_a_bell_curve_around_the_reward():
    run = mt.train(ruled("SG", "goal = 3\nwall = 0\ngoal_noise = 2"), episodes=40_000)
    scaled = (run.results["reward"] - 3) / 2
    assert (scaled.mean(), scaled.std()) == pytest.approx((0, 1), abs=0.02)
    assert np.mean(np.abs(scaled) > 1.96) == pytest.approx(0.05, abs=0.005)
    assert abs(np.corrcoef(scaled[1:], scaled[:-1])[0, 1]) < 0.02


def test_only_the_noisy_tile_is_noisy_and_the_solver_takes_its_mean():
    maze = maze_of('grid = "Sn.G"\n[tiles]\nn = { kind = "floor", reward = -1, noise = 4 }')
    rewards = [step.reward for step in walk(mt.start(maze), *["right"] * 6)]
    assert rewards[1:3] == rewards[4:] == [0, 10] and len({-1, rewards[0], rewards[3]}) == 3
    assert mt.solve(maze, gamma=1).start_value == 9


def test_noise_is_the_same_after_rewinding_and_saving():
    run = mt.train("max-bias", steps=500)
    mt.save(run.seek(200), "run.npz")
    assert_same_state(mt.load_run("run.npz").seek(30).seek(500), mt.train("max-bias", steps=500))


def test_changes_come_at_their_steps_and_go_when_rewound():
    run = mt.start(maze_of(MOVING_DOOR), algorithm="dyna-q")
    assert str(run.seek(49).maze) == "S.#G\n...." and str(run.seek(50).maze) == "S..G\n..#."
    assert (run.seek(79).maze.rules.goal, run.seek(80).maze.rules.goal) == (10, 3)
    assert str(run.seek(3).maze) == "S.#G\n...." and run.maze.rules.slip == 0


@pytest.mark.parametrize("saved_at", [20, 60, 100])
def test_a_saved_run_keeps_the_changes_before_and_after_it(saved_at):
    expected = mt.train(maze_of(MOVING_DOOR), algorithm="dyna-q-plus", steps=150)
    mt.save(mt.train(maze_of(MOVING_DOOR), algorithm="dyna-q-plus", steps=saved_at), "run.npz")
    assert_same_state(mt.load_run("run.npz").seek(5).seek(150), expected)


@pytest.mark.parametrize("name", ["blocking", "max-bias", "random-walk"])
def test_saving_a_maze_keeps_its_noise_changes_and_comparison(name):
    maze = mt.load(name)
    save_maze(maze, Path("copy.toml"))
    copy = mt.load("copy.toml")
    for part in ("changes", "tiles", "rules", "comparison"):
        assert getattr(copy, part) == getattr(maze, part)


def test_the_gymnasium_environment_follows_changes_and_noise():
    text = 'grid = "SG"\n[[changes]]\nstep = 3\nrules = { goal = 1, goal_noise = 0.01 }'
    env, rewards = MazeEnv(maze_of(text), 100), []
    env.reset(seed=1)
    for _ in range(5):
        rewards.append(env.step(1)[1])
        env.reset()
    assert rewards[:3] == [10] * 3 and rewards[3] != rewards[4] == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ('step = 5\ngrid = "S..G"', "size"),
        ('step = 5\ngrid = "S#G"', "cannot be reached"),
        ('grid = ".SG"', "step"),
        ("step = -1\nrules = { goal = 1 }", "step"),
        ("step = 5\nrules = { gaol = 1 }", "goal"),
        ("step = 5\nrules = { goal_noise = -1 }", "goal_noise"),
    ],
)
def test_a_bad_change_is_refused_when_the_file_is_read(change, message):
    with pytest.raises(mt.InputError, match=message):
        maze_of(f'grid = "S.G"\n[[changes]]\n{change}')
