"""Published and independently computed figures for the textbook tasks."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import ruled

import maze_tui as mt
from maze_tui.maze.bellman import UnsolvableError
from maze_tui.maze.mdp import shortest_path
from maze_tui.maze.rules import Rules


def evaluate(maze, policy):
    """The start's undiscounted value under a policy, by linear algebra."""
    moves, rewards = np.zeros((maze.cells.size,) * 2), np.zeros(maze.cells.size)
    for row, col in np.argwhere(maze.standable):
        state = maze.state((row, col))
        for action in range(4):
            for outcome in mt.outcomes(maze, (row, col), action):
                weight = policy[row, col, action] * outcome.chance
                rewards[state] += weight * outcome.reward
                moves[state, maze.state(outcome.cell)] += weight * (not outcome.terminated)
    return np.linalg.solve(np.eye(len(moves)) - moves, rewards)[maze.state(maze.starts[0])]


def epsilon_greedy(solution, epsilon):
    best = solution.best
    return epsilon / 4 + (1 - epsilon) * best / np.maximum(1, best.sum(axis=-1, keepdims=True))


def test_cliff_exact_values():
    optimum, cautious = mt.solve("cliff"), mt.solve("cliff", epsilon=0.1)
    assert optimum.start_value == -13
    assert round(cautious.start_value, 2) == -20.71
    assert evaluate(cautious.maze, epsilon_greedy(cautious, 0.1)) == pytest.approx(
        cautious.start_value
    )
    assert round(evaluate(optimum.maze, epsilon_greedy(optimum, 0.1)), 2) == -50.80


@pytest.mark.parametrize(
    ("algorithm", "mean", "deviation"), [("sarsa", -27.4, 5.4), ("q-learning", -51.4, 7.0)]
)
def test_cliff_learning(algorithm, mean, deviation):
    (result,) = mt.compare("cliff", [algorithm], seeds=200, episodes=500).results
    error = deviation * np.sqrt(1 / 50 + 1 / 200)
    assert result.mean("final_return") == pytest.approx(mean, abs=3 * error)


def test_windy_exact_values():
    optimum = mt.solve("windy")
    assert optimum.start_value == -15 == -shortest_path(optimum.maze)
    assert round(evaluate(optimum.maze, epsilon_greedy(optimum, 0.1)), 2) == -17.05


def test_windy_sarsa_after_8000_steps():
    lengths = []
    for seed in range(100):
        run = mt.train("windy", steps=8000, seed=seed)
        lengths.append(run.results["steps"][-20:].mean())
    assert np.mean(lengths) == pytest.approx(23.4, abs=3 * np.sqrt(2) * np.std(lengths) / 10)


def test_dyna_maze():
    maze = mt.load("dyna")
    assert shortest_path(maze) == 14
    counting = replace(maze, rules=Rules(goal=1, wall=1, step=1))
    assert round(mt.solve(counting, gamma=1, epsilon=1).start_value, 1) == 868.7
    walks = mt.train(maze, episodes=4000, epsilon=1).results["steps"]
    assert walks.mean() == pytest.approx(868.7, abs=3 * walks.std() / np.sqrt(4000))


def test_four_by_three_world():
    solution = mt.solve("four-by-three")
    expected = [0.8516, 0.9078, 0.9578, 0.8016, 0.7003, 0.7453, 0.6953, 0.6514, 0.4279]
    assert solution.values[solution.maze.standable].round(4).tolist() == expected


@pytest.mark.parametrize(("gamma", "value"), [(1, 0.8235), (0.99, 0.5420), (0.9, 0.0689)])
def test_frozen_lake(gamma, value):
    assert round(mt.solve("frozen-lake", gamma=gamma).start_value, 4) == value


@pytest.mark.parametrize("rules", ["step = 1", "wall = 0.5", "step = 0.1\nslip = 0.2"])
def test_a_loop_that_pays_is_unbounded(rules):
    with pytest.raises(UnsolvableError, match="unbounded"):
        mt.solve(ruled("S....\n.....\n....G", rules), gamma=1)


def test_a_sealed_pocket_has_no_value_at_gamma_one():
    values = mt.solve(ruled(".#S.G", "step = -1"), gamma=1).values[0]
    assert np.isnan(values[:2]).all() and values[2:].tolist() == [9, 10, 0]


def test_tiny_values_keep_their_digits():
    assert mt.solve(ruled("S" + "." * 899 + "G", ""), gamma=0.9).start_value == pytest.approx(
        10 * 0.9**899, rel=1e-9, abs=0
    )


@pytest.mark.parametrize(
    ("kind", "size", "algorithm", "factor"),
    [
        ("scattered", 20, "hasarsa", 7),
        ("scattered", 20, "hasarsa-map", 50),
        ("corridor", 13, "hasarsa-map", 50),
    ],
)
def test_heuristics_break_even_sooner_over_thirty_mazes(kind, size, algorithm, factor):
    def median(name):
        runs = (
            mt.Run(
                mt.generate(kind, (size, size), n, random_starts=True), mt.Settings(name, seed=n)
            )
            for n in range(1, 31)
        )
        return np.median([run.train(episodes=5000).break_even_episode or np.inf for run in runs])

    assert median("sarsa-lambda") >= factor * median(algorithm)


def test_frozen_lake_8x8():
    assert round(mt.solve("frozen-lake-8x8", gamma=0.99).start_value, 4) == 0.4146


def test_the_gridworlds_values_under_the_uniform_policy():
    run = mt.start("gridworld", algorithm="policy-iteration")
    assert run.train(episodes=2).memory["V"][:4].tolist() == [0, -1.75, -2, -2]
    assert mt.solve("gridworld", epsilon=1, sweeps=2).values[0].tolist() == [0, -1.75, -2, -2]
    while run.learner.stage == "evaluation":
        run.train(episodes=1)
    assert run.memory["V"][:4] == pytest.approx([0, -14, -20, -22], abs=1e-3)
    assert mt.solve("gridworld", epsilon=1).values[0] == pytest.approx([0, -14, -20, -22])


@pytest.mark.parametrize("algorithm", ["expected-sarsa", "monte-carlo"])
def test_the_random_walk(algorithm):
    sixths = np.arange(1, 6) / 6
    assert mt.solve("random-walk", epsilon=1).values[0, 1:6] == pytest.approx(sixths)
    run = mt.train("random-walk", algorithm=algorithm, alpha=0.0002, episodes=200_000)
    assert run.q[0, 1:6].mean(axis=-1) == pytest.approx(sixths, abs=0.015)


def assert_agrees(values, mean, deviation, reference_seeds):
    error = deviation * np.sqrt(1 / len(values) + 1 / reference_seeds)
    assert np.mean(values) == pytest.approx(mean, abs=3 * error + 0.5)


@pytest.mark.parametrize(
    ("plans", "mean", "deviation"), [(0, 4059, 962), (5, 1033, 84), (50, 850, 69)]
)
def test_dyna_q_on_the_dyna_maze(plans, mean, deviation):
    maze, options = mt.load("dyna"), {"algorithm": "dyna-q", "planning_steps": plans}
    runs = (mt.train(maze, episodes=50, seed=seed, **options) for seed in range(200))
    assert_agrees([run.results["steps"][1:].sum() for run in runs], mean, deviation, 1000)


@pytest.mark.parametrize(
    ("maze", "algorithm", "mean", "deviation"),
    [
        ("blocking", "dyna-q", 75, 40),
        ("blocking", "dyna-q-plus", 163, 7),
        ("shortcut", "dyna-q", 288, 31),
        ("shortcut", "dyna-q-plus", 364, 8),
    ],
)
def test_goals_in_a_maze_that_changes(maze, algorithm, mean, deviation):
    (result,) = mt.compare(maze, [algorithm], seeds=100).results
    assert_agrees([trial.total_reward for trial in result.trials], mean, deviation, 300)
