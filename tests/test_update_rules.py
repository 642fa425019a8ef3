"""The engine against a dense textbook implementation and against arithmetic done by hand."""

from collections import Counter

import numpy as np
import pytest
from helpers import assert_same_state, lived_steps, maze_of, ruled, walk

import maze_tui as mt
from maze_tui.algorithms import NAMES as ALGORITHMS
from maze_tui.history.replay import DivergedError

ONE_STEP_AND_TRACED = [
    "q-learning",
    "sarsa",
    "expected-sarsa",
    "q-lambda",
    "sarsa-lambda",
    "hasarsa",
    "hasarsa-map",
]
INDEX = {name: index for index, name in enumerate(mt.ACTIONS)}


def textbook(maze, settings, steps):
    """Whole-table updates that share no code with the engine. Takes only the transitions."""
    name, alpha, gamma, epsilon = (
        settings.algorithm,
        settings.alpha,
        settings.gamma,
        settings.epsilon,
    )
    lam = 0 if name in ("sarsa", "q-learning", "expected-sarsa") else settings.lam
    Q, H, E = np.zeros((3, maze.rows, maze.cols, 4))
    goals = maze.goals

    def d(cell):
        return min(abs(cell[0] - row) + abs(cell[1] - col) for row, col in goals)

    for step in steps:
        pair, s2 = (*step.state, INDEX[step.action]), step.next_state
        reward, onward, greedy = step.reward, 0, True
        if name == "hasarsa":
            reward += 0.1 * (1 - gamma) * (1 - d(s2) / (maze.rows + maze.cols))
        if not step.terminated:
            onward = Q[s2][INDEX[step.next_action]]
            greedy = onward == Q[s2].max()
            if name in ("q-learning", "q-lambda"):
                onward = Q[s2].max()
            if name == "expected-sarsa":
                onward = epsilon * Q[s2].mean() + (1 - epsilon) * Q[s2].max()
        delta = reward + gamma * onward - Q[pair]
        E[pair] = 1 if settings.trace == "replacing" else E[pair] + 1
        Q += alpha * delta * E
        if name == "hasarsa":
            H += np.minimum(1, settings.theta * E) * (Q[pair] - (d(s2) - d(step.state)) - H)
        E *= gamma * lam
        if step.terminated or step.truncated or (name == "q-lambda" and not greedy):
            E[:] = 0
    return Q, H


@pytest.mark.parametrize(
    ("algorithm", "trace"),
    [
        *((name, "accumulating") for name in ONE_STEP_AND_TRACED),
        ("sarsa-lambda", "replacing"),
        ("hasarsa", "replacing"),
    ],
)
def test_tables_agree_with_a_dense_textbook_implementation(algorithm, trace):
    run = mt.start("paper", algorithm=algorithm, trace=trace, max_steps=300, seed=3)
    steps = lived_steps(run, episodes=14)
    assert any(step.terminated for step in steps)
    Q, H = textbook(run.maze, run.settings, steps)
    assert np.abs(run.q - Q).max() < 1e-6
    if algorithm != "hasarsa-map":
        assert np.abs(run.h - H).max() < 1e-6


def test_sarsa_lambda_episode_worked_by_hand():
    run = mt.start(maze_of("S..G"), algorithm="sarsa-lambda", alpha=0.5, gamma=0.9, lam=0.5)
    *_, last = walk(run, "right", "right", "right")
    assert (last.reward, last.delta, last.terminated, last.next_action) == (10, 10, True, None)
    # The traces are 1, γλ and (γλ)², and each pair gains α·δ·e.
    assert [change.e for change in last.changes] == pytest.approx([1, 0.45, 0.2025])
    assert run.q[0, :, 1] == pytest.approx([1.0125, 2.25, 5, 0])
    assert np.count_nonzero(run.q) == 3


def test_hasarsa_episode_worked_by_hand():
    run = mt.start(maze_of("S.G"), algorithm="hasarsa", alpha=0.5, gamma=0.9, lam=0.5, beta=0.4)
    first, second = walk(run, "right", "right")
    # W = 1 − d/4, so the bonuses are 0.4·0.75 and 0.4·1.
    assert (first.bonus, second.bonus) == pytest.approx((0.3, 0.4))
    assert (first.q_after, first.changes[0].h_after) == pytest.approx((0.15, 0.115))
    assert run.q[0, :2, 1] == pytest.approx([0.15 + 0.5 * 10.4 * 0.45, 5.2])
    assert run.h[0, :2, 1] == pytest.approx([0.115 + 0.045 * (6.2 - 0.115), 0.62])
    assert run.total_reward == 10


def test_a_truncated_step_still_bootstraps_and_clears_traces():
    run = mt.start(maze_of("S..G"), algorithm="sarsa-lambda", gamma=0.5, initial_q=4, max_steps=1)
    (step,) = walk(run, "right")
    assert (step.truncated, step.terminated, step.delta) == (True, False, 0.5 * 4 - 4)
    assert len(run.step().changes) == 1


def test_q_learning_chooses_after_its_update_and_sarsa_before():
    for algorithm, seen in (("q-learning", -0.1), ("sarsa", 0)):
        (bump,) = walk(mt.start(maze_of("S.G"), algorithm=algorithm), "up")
        assert bump.decision.q[0] == seen


def test_a_run_is_the_same_however_it_is_sliced():
    sliced = mt.start("paper", seed=9)
    for size in (1, 7, 1000, 33, 140_000):
        sliced.train(steps=size).step()
    assert_same_state(sliced, mt.train("paper", seed=9, steps=sliced.steps))


def test_actions_are_taken_as_often_as_their_stated_chances():
    run = mt.start(maze_of("S.G"), algorithm="sarsa", alpha=0, epsilon=0.4)
    run.learner.q[0, :2] = [1, 1, 0, 0]
    decisions = [step.decision or step.opening for step in run.records(8000)]
    assert decisions[5].chances == pytest.approx((0.4, 0.4, 0.1, 0.1))
    assert all(each.explored == (each.draw < 0.4) for each in decisions)
    taken = Counter(each.action for each in decisions)
    assert [taken[action] / 8000 for action in mt.ACTIONS] == pytest.approx(
        [0.4, 0.4, 0.1, 0.1], abs=0.02
    )


def test_epsilon_decays_once_an_episode():
    run = mt.train("tiny", episodes=3, epsilon=0.8, epsilon_decay=0.5)
    assert run.last.opening.epsilon == 0.1


def test_break_even_is_where_the_total_stays_above_zero():
    run = mt.train("paper", episodes=600)
    totals = np.cumsum(run.results["reward"])
    even = run.break_even_episode
    assert totals[even - 2] <= 0 and (totals[even - 1 :] > 0).all()
    assert mt.train("cliff", episodes=5).break_even_episode is None


def test_runaway_values_stop_the_run_and_name_the_setting():
    run = mt.start("paper", algorithm="sarsa-lambda", alpha=1, gamma=1, lam=1)
    with pytest.raises(DivergedError, match="Lower alpha"):
        run.train(steps=100_000)
    assert np.isfinite(run.q).all()


@pytest.mark.parametrize(
    "options",
    [
        {"epsilon": 0},
        {"epsilon": 1},
        {"alpha": 1, "lam": 0},
        {"gamma": 0},
        {"max_steps": 1},
        {"theta": 1},
    ],
)
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_edges_of_the_settings_on_two_cells_with_huge_rewards(algorithm, options):
    run = mt.train(
        ruled("SG", "goal = 1e12\nwall = -1e12"), steps=2000, algorithm=algorithm, **options
    )
    assert run.episodes > 100 and np.isfinite(run.q).all()


@pytest.mark.parametrize("value", [float("nan"), -0.1, 1.5, "inf", "much", True, [1]])
def test_a_bad_setting_is_refused(value):
    with pytest.raises(mt.InputError, match="alpha must be a number from 0 to 1"):
        mt.start("tiny", alpha=value)
