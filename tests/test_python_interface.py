"""Mazes from a program's own data and from Gymnasium, given tables, and exports."""

import gymnasium
import numpy as np
import pandas as pd
import pytest
from helpers import assert_same_state, straight_replay
from packaging.version import Version

import maze_tui as mt


@pytest.mark.parametrize(
    "given",
    [
        ["S.#", "..G"],
        "\n    S.#\n    ..G\n    ",
        (("S", ".", "#"), (".", ".", "G")),
        [[2, 0, 1], [0, 0, 3]],
        np.array([[2.0, 0, 1], [0, 0, 3]]),
        np.array(["S.#", "..G"], "c"),
    ],
    ids=range(6),
)
def test_a_maze_from_rows_or_an_array(given):
    assert str(mt.load(given)) == str(mt.train(given, steps=3).maze) == "S.#\n..G"


@pytest.mark.parametrize("given", [[], [[0, 1], [0]], np.zeros((2, 2, 2)), None, 7], ids=range(5))
def test_what_is_no_maze_is_refused(given):
    with pytest.raises(mt.InputError):
        mt.load(given)


@pytest.mark.parametrize(
    ("name", "options", "slip", "rewards"),
    [
        ("FrozenLake-v1", {}, 2 / 3, (1, 0, 0)),
        ("FrozenLake8x8-v1", {"is_slippery": False}, 0, (1, 0, 0)),
        (
            "FrozenLake-v1",
            {"desc": ["SFH", "SFG"], "success_rate": 0.8, "reward_schedule": (9, -2, -1)},
            0.2,
            (9, -2, -1),
        ),
        ("CliffWalking-v1", {}, 0, (-1, -100, -1)),
        ("CliffWalking-v1", {"is_slippery": True}, 2 / 3, (-1, -100, -1)),
    ],
)
def test_an_environment_keeps_its_slip_and_rewards(name, options, slip, rewards):
    if Version(gymnasium.__version__) < Version("1.2.1") and (
        "Cliff" in name or "success_rate" in options
    ):
        pytest.skip("This Gymnasium does not have that environment yet.")
    rules = mt.load(gymnasium.make(name, **options)).rules
    assert (rules.slip, rules.goal, rules.trap, rules.step) == pytest.approx((slip, *rewards))


def test_an_environment_that_no_maze_equals_is_refused():
    lake = gymnasium.make("FrozenLake-v1")
    doubled = gymnasium.wrappers.TransformReward(lake, lambda reward: 2 * reward)
    lake.unwrapped.P[4][1] = [(1.0, 14, 0, False)]
    for env, words in (
        (doubled, "TransformReward"),
        (lake, "state 4"),
        (gymnasium.make("CartPole-v1"), "not a maze"),
    ):
        with pytest.raises(mt.InputError, match=words):
            mt.load(env)


def test_a_policy_scores_in_gymnasium_what_we_said_it_would():
    env = gymnasium.make("FrozenLake8x8-v1")
    run = mt.train(env, algorithm="q-learning", episodes=30_000, initial_q=1, gamma=0.99)
    mt.save(run, "run.npz")
    policy, promised = mt.export_policy(mt.load_run("run.npz")), mt.evaluate(run).arrival_chance
    wins = 0
    for episode in range(1000):
        state, done = env.reset(seed=episode)[0], False
        while not done:
            state, reward, terminated, truncated, _ = env.step(policy[state])
            done, wins = terminated or truncated, wins + reward
    assert promised > 0.3 and wins / 1000 == pytest.approx(promised, abs=0.05)
    assert np.array_equal(mt.export_q(run).argmax(axis=1)[:8], policy[:8])


def test_a_bundled_or_saved_lake_exports_in_the_lakes_order():
    mt.save(mt.load(gymnasium.make("FrozenLake-v1", is_slippery=False)), "lake.toml")
    for maze in (
        "lake.toml",
        mt.load("frozen-lake", rules={"slip": 0}),
        ["SFFF", "FHFH", "FFFH", "HFFG"],
    ):
        solution = mt.solve(maze)
        assert mt.export_policy(solution)[[4, 14]].tolist() == [1, 2]
    ours = gymnasium.make("maze_tui.gym:maze_tui/Maze-v0", maze="frozen-lake")
    assert mt.export_policy(solution, ours)[[4, 14]].tolist() == [2, 1]


@pytest.mark.parametrize("algorithm", ["q-learning", "double-q", "value-iteration"])
def test_a_run_starts_from_a_given_q(algorithm):
    exact = mt.solve("cliff").q
    run = mt.start("cliff", algorithm=algorithm, initial_q=exact, epsilon=0)
    assert np.array_equal(run.q[2], exact[2])
    assert np.array_equal(run.train(episodes=1).q[2], exact[2])
    assert algorithm == "value-iteration" or run.total_reward == -13


def test_writing_to_q_raises_and_assigning_it_is_part_of_the_run():
    run = mt.train("tiny", steps=30)
    with pytest.raises(ValueError, match="read-only"):
        run.q[0, 0, 0] = 1
    run.q = np.full((12, 4), 7)
    mt.save(run.train(steps=30), "run.npz")
    loaded = mt.load_run("run.npz")
    assert loaded.seek(30).q[0, 0, 0] == 7 != loaded.seek(29).q[0, 0, 0]
    assert_same_state(loaded.seek(60), straight_replay(run))
    for bad in (np.zeros((4, 12)), np.full((12, 4), np.nan), "q"):
        with pytest.raises(mt.InputError, match="Q must be"):
            run.q = bad


def test_forcing_by_number():
    run = mt.start("tiny")
    run.force(np.int64(2))
    assert run.step().action == "down"
    with pytest.raises(mt.InputError, match="unknown action"):
        run.force(4)


def test_results_go_into_pandas_with_their_events_named():
    run = mt.train("tiny", episodes=60, max_steps=12)
    table = pd.DataFrame(run.results)
    assert set(table["event"]) == {"goal", "trap", "truncated"}
    assert (table["event"] == "goal").sum() == run.position.goals
