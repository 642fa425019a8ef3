"""The book's later learners against dense implementations, and against sums done by hand."""

from collections import Counter
from itertools import count

import dense_learners
import numpy as np
import pytest
from helpers import lived_steps, maze_of, ruled, walk

import maze_tui as mt
from maze_tui.kit.random_streams import STEPS, Stream, keyed_word, uniform

GRID = "S....T\n.#....\n..T.#G"
RULES = 'slip = 0.2\non_trap = "restart"\nstep = -0.1\nstep_noise = 0.05\nwind = [0,0,0,1,0,0]'
LEARNERS = "n-step-sarsa monte-carlo double-q true-online-sarsa dyna-q dyna-q-plus"
LEARNERS = [*LEARNERS.split(), "prioritized-sweeping"]


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [
        *((name, {}) for name in LEARNERS),
        *((name, {"alpha": 0.6, "alpha_decay": 0.95, "initial_q": 2}) for name in LEARNERS),
        *((name, {"alpha": "average"}) for name in LEARNERS if name != "true-online-sarsa"),
        ("monte-carlo", {"visits": "every", "max_steps": 120}),
        ("monte-carlo", {"visits": "every", "alpha": "average"}),
        ("softmax-sarsa", {"temperature": 2, "max_steps": 120}),
        ("linear-sarsa", {"initial_q": 1, "tilings": 4, "tile_size": 3}),
        ("linear-sarsa", {"trace": "replacing", "lam": 0.5, "tilings": 2, "tile_size": 2}),
        ("n-step-sarsa", {"n": 1}),
        ("n-step-sarsa", {"n": 200}),
        ("dyna-q-plus", {"kappa": 0.05, "planning_steps": 3}),
        ("prioritized-sweeping", {"threshold": 0.1, "planning_steps": 2}),
    ],
)
def test_q_agrees_with_a_dense_implementation(algorithm, options):
    options = {"epsilon": 0.5, "max_steps": 40, "seed": 5} | options
    run = mt.start(ruled(GRID, RULES), algorithm=algorithm, **options)
    Q, key = run.q.copy(), run.position.own_key
    steps = lived_steps(run, episodes=40)
    assert any(step.terminated for step in steps) and any(step.truncated for step in steps)
    draws = (uniform(keyed_word(number, key)) for number in count(1))
    if algorithm == "double-q":
        draws = iter(Stream(options["seed"], STEPS).words(0, len(steps))[:, 0].tolist())
    getattr(dense_learners, algorithm.replace("-", "_"))(Q, run.settings, steps, draws)
    assert np.abs(run.q - Q)[run.maze.standable].max() < 1e-6 < 0.1 < np.ptp(Q)


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [("actor-critic", {}), ("reinforce", {}), ("reinforce", {"baseline": "no"})],
)
def test_a_policy_gradient_learner_agrees_with_a_dense_implementation(algorithm, options):
    options = {"max_steps": 120, "seed": 5, "actor_alpha": 0.005} | options
    run = mt.start(ruled(GRID, RULES), algorithm=algorithm, **options)
    steps = lived_steps(run, episodes=60)
    assert any(step.terminated for step in steps) and any(step.truncated for step in steps)
    reference = getattr(dense_learners, algorithm.replace("-", "_"))
    V, theta = reference(run.maze.cells.shape, run.settings, steps)
    chances = dense_learners.softmax(theta)[run.maze.standable]
    assert np.abs(run.v - V).max() < 1e-9 < 0.1 < np.ptp(V)
    assert np.abs(run.policy[run.maze.standable] - chances).max() < 1e-9 < 0.1 < np.ptp(chances)


@pytest.mark.parametrize("backups", ["synchronous", "in-place"])
def test_value_iteration_agrees_with_dense_sweeps(backups):
    run = mt.start(ruled(GRID, RULES), algorithm="value-iteration", backups=backups, gamma=0.95)
    V = np.zeros(run.maze.cells.shape)
    for _ in range(8):
        V = dense_learners.sweep(run.maze, 0.95, V, backups == "in-place", lambda _, q: max(q))
        assert np.abs(values_of(run.train(episodes=1)) - V).max() < 1e-9


def values_of(run):
    return run.memory["V"][:-1].reshape(run.maze.cells.shape)


def test_policy_iteration_agrees_with_dense_sweeps():
    run = mt.start(ruled(GRID, RULES), algorithm="policy-iteration", evaluation_sweeps=3)
    maze, gamma = run.maze, run.settings.gamma
    V, policy = np.zeros(maze.cells.shape), np.full(run.q.shape, 0.25)
    for _ in range(4):
        for _ in range(3):
            V = dense_learners.sweep(maze, gamma, V, False, lambda cell, q: policy[cell] @ q)
        for cell in map(tuple, np.argwhere(maze.standable).tolist()):
            q = np.array(dense_learners.expected_returns(maze, gamma, V, cell))
            best = np.isclose(q, q.max(), rtol=1e-12)
            policy[cell] = best / best.sum()
        assert np.abs(values_of(run.train(episodes=4)) - V).max() < 1e-9
        assert np.allclose(run.memory["pi"].reshape(policy.shape), policy)


@pytest.mark.parametrize("algorithm", ["value-iteration", "policy-iteration"])
@pytest.mark.parametrize("maze", ["cliff", "four-by-three", "frozen-lake", "windy"])
def test_dynamic_programming_ends_at_the_solvers_values(algorithm, maze):
    run = mt.train(maze, algorithm=algorithm, episodes=6000)
    exact = mt.solve(maze, gamma=run.settings.gamma)
    assert run.position.settled
    assert np.abs(values_of(run) - exact.values)[run.maze.standable].max() < 1e-4


def test_a_bellman_backup_lists_each_outcome_with_its_chance():
    run = mt.start("four-by-three", algorithm="value-iteration").train(steps=2)
    step = run.step()
    right = step.bellman_sums[1]
    assert (step.state, step.kind.step) == ((0, 2), "backup")
    assert sorted(each.chance for each in right.terms) == pytest.approx([0.1, 0.1, 0.8])
    assert step.delta == pytest.approx(0.8 * 1 + 0.2 * -0.04)


def test_n_step_sarsa_by_hand():
    maze = ruled("S...G", "step = -1")
    run = mt.start(maze, algorithm="n-step-sarsa", n=2, alpha=0.5, gamma=0.5)
    first, second, _, last = walk(run, *["right"] * 4)
    assert not any(change.q_after for change in first.changes)
    assert second.delta == -1 + 0.5 * -1
    assert run.q[0, :4, 1].tolist() == [-0.75, -0.75, 0.5 * (-1 + 0.5 * 10), 5]
    assert {change.state for change in last.changes} == {(0, 2), (0, 3)}


def test_monte_carlo_uses_only_the_first_visit():
    run = mt.start(maze_of("S.G"), algorithm="monte-carlo", alpha=1, gamma=0.5)
    walk(run, "right", "left", "right")
    assert not run.q.any()
    walk(run, "right")
    assert (run.q[0, 0, 1], run.q[0, 1, 3], run.q[0, 1, 1]) == (10 / 8, 10 / 4, 10)


def test_planned_updates_are_told_from_lived_ones():
    run = mt.start(maze_of("S.G"), algorithm="dyna-q", alpha=1, gamma=0.5, planning_steps=30)
    _, step = walk(run, "right", "right")
    found = {(change.state, change.q_after, change.planned) for change in step.changes}
    assert found == {((0, 1), 10, False), ((0, 0), 5, True)}


@pytest.mark.parametrize("algorithm", ["q-learning", "sarsa", "sarsa-lambda", "expected-sarsa"])
def test_alpha_average_is_the_mean_of_the_targets(algorithm):
    run = mt.start(ruled("SG", "goal = 3\ngoal_noise = 2"), algorithm=algorithm, alpha="average")
    rewards = [step.reward for step in walk(run, *["right"] * 25)]
    assert run.q[0, 0, 1] == pytest.approx(np.mean(rewards)) and np.std(rewards) > 1


def test_alpha_decays_once_an_episode_and_epsilon_stops_at_its_floor():
    options = {"alpha": 0.8, "alpha_decay": 0.5, "epsilon": 0.8, "epsilon_decay": 0.5}
    run = mt.start("tiny", algorithm="sarsa", min_epsilon=0.15, **options)
    assert (run.train(episodes=2).position.alpha, run.position.epsilon) == (0.2, 0.2)
    assert (run.train(episodes=2).position.alpha, run.position.epsilon) == (0.05, 0.15)


def test_double_qs_coin_is_fair_and_tells_nothing_of_the_next_action():
    run = mt.start(maze_of("S.G"), algorithm="double-q", alpha=0, epsilon=0.3)
    tosses = Counter(
        (next(p.result for p in step.phases if p.sets == "heads"), step.next_action)
        for step in run.records(2500)
        if not step.terminated
    )
    assert np.array([*tosses.values()]) / tosses.total() == pytest.approx([1 / 8] * 8, abs=0.02)
