"""A learner's one policy, as the kit draws from it and as everything else asks for it."""

import json
import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from helpers import maze_of
from hypothesis import given
from hypothesis import strategies as st
from pilots import using

import maze_tui as mt
from maze_tui.kit import softmax
from maze_tui.ui.screens.watch import WatchScreen

CRITIC = """
import numpy as np
from maze_tui.kit import NO_ACTION, random, table
def memory(maze, options):
    return {"V": np.zeros(maze.cells.size), "prefs": table(maze)}
def pi(my, S):
    p = np.exp(my.prefs[S] - my.prefs[S].max())
    return p / p.sum()
def act(my, S):
    edges = np.cumsum(pi(my, S))
    return int(np.searchsorted(edges, random(my)))
def learn(my, S, A, R, S2, terminated, truncated):
    delta = R + (0.0 if terminated else my.gamma * my.V[S2]) - my.V[S]
    my.V[S] += my.alpha * delta
    grad = -pi(my, S)
    grad[A] += 1
    my.prefs[S] += 0.1 * delta * grad
    return (NO_ACTION if terminated else act(my, S2)), delta
"""
REPORTS = "def policy(my, S):\n    return list(pi(my, S))\n"
REPORTS += "def state_value(my, S):\n    return my.V[S]\n"


pytestmark = pytest.mark.usefixtures("never_compiling_files")


def written(text, name="mine.py"):
    Path(name).write_text(text)
    return name


@given(st.lists(st.floats(-500, 500), min_size=4, max_size=4), st.floats(0.01, 100))
def test_softmax_agrees_with_the_systems_exp(values, temperature):
    weights = [math.exp((each - max(values)) / temperature) for each in values]
    expected = [each / sum(weights) for each in weights]
    assert softmax(values, temperature) == pytest.approx(expected, rel=1e-14, abs=1e-300)


def test_actions_are_drawn_as_often_as_the_policy_says():
    run = mt.start(maze_of("S\nG"), algorithm="softmax-sarsa", alpha=0, temperature=1)
    run.q = np.log([[[1, 2, 3, 4]]] * 2)
    assert run.policy[0, 0] == pytest.approx([0.1, 0.2, 0.3, 0.4])
    assert run.v[0, 0] == pytest.approx(run.policy[0, 0] @ np.log([1, 2, 3, 4]))
    rows = np.concatenate([each.copy() for _, each in run.navigator.logging(4000)])
    assert np.bincount(rows["action"]) / 4000 == pytest.approx(run.policy[0, 0], abs=0.025)
    assert np.array_equal(rows["explored"], rows["action"] != 3)


def test_epsilon_greedy_is_the_policy_where_none_is_reported():
    run = mt.start(maze_of("S.G"), algorithm="sarsa", epsilon=0.2)
    run.q = [[[0, 1, 1, 0], [0, 2, 0, 0], [0, 0, 0, 0]]]
    assert run.policy[0].tolist() == pytest.approx(
        np.array([[0.05, 0.45, 0.45, 0.05], [0.05, 0.85, 0.05, 0.05], [0, 0, 0, 0]])
    )
    assert run.v[0].tolist() == pytest.approx([0.9, 1.7, 0])


def test_a_reported_policy_is_judged_drawn_exported_and_saved(cli):
    name = written(CRITIC + REPORTS)
    found = json.loads(
        cli("train", "tiny", "--algorithm", name, "--episodes", 200, "--save", "r.npz", "--json")[1]
    )
    assert (found["arrival_chance"], found["stuck"]) == (1, None)
    run, opened = mt.load_run("r.npz", name), mt.load_run("r.npz")
    assert np.array_equal(run.v.ravel(), run.memory["V"]) and run.v.max() > 5
    assert np.array_equal(opened.policy, run.policy) and np.array_equal(opened.v, run.v)
    assert mt.export_policy(run)[0] == run.policy[0, 0].argmax()
    assert "ε" not in str(opened.settings) and "α" in str(opened.settings)
    assert "policy" not in (cli("train", "tiny", "--algorithm", name, "--break", "policy=0,0")[2])


def test_with_no_policy_nothing_is_claimed(cli):
    name = written(CRITIC)
    found = json.loads(cli("train", "tiny", "--algorithm", name, "--episodes", 150, "--json")[1])
    assert found["arrival_chance"] is found["stuck"] is found["greedy_path"] is None
    run = mt.train("tiny", algorithm=name, steps=50)
    assert run.policy is None and run.v is None and run.last.decision is None
    for ask in (mt.evaluate, mt.export_policy):
        with pytest.raises(mt.InputError, match="declares no policy"):
            ask(run)
    for condition in ("policy", "explore"):
        assert cli("train", "tiny", "--algorithm", name, "--break", condition)[0] == 2
    (result,) = mt.compare("tiny", name, seeds=1, episodes=5).results
    assert result.summary()["wrong_arrows"] is result.summary()["arrival_chance"] is None


@pytest.mark.parametrize(
    ("report", "message"),
    [
        ("def policy(my, S): return [0.5, 0.5]", "a number for each of the four actions"),
        ("def policy(my, S): return [1, 1, 1, 1]", "add up to 1"),
        ("def state_value(my, S):\n    my.V[S] = 1\n    return 0", r"line 20 .*read-only"),
    ],
)
def test_a_wrong_report_gets_a_message(report, message):
    with pytest.raises(mt.InputError, match=message):
        mt.train("tiny", algorithm=written(CRITIC + report), steps=5).v  # noqa: B018


def test_a_helper_that_happens_to_be_named_policy_is_left_alone():
    helper = "def policy(my, S): return epsilon_greedy(my, S)\ndef act(my, S): return policy(my, S)"
    sarsa = (Path(mt.__file__).parent / "algorithms/sarsa.py").read_text(encoding="utf-8")
    run = mt.train("tiny", algorithm=written(sarsa + helper), steps=200)
    assert np.array_equal(run.policy, mt.train("tiny", algorithm="sarsa", steps=200).policy)


def test_my_has_the_number_of_the_episode():
    text = CRITIC.replace("    my.V[S] +=", "    my.V[-1] = my.episode\n    my.V[S] +=")
    run = mt.train("tiny", algorithm=written(text), episodes=3)
    assert run.memory["V"][-1] == 3 and run.step().episode == run.memory["V"][-1] == 4


@pytest.mark.parametrize("algorithm", ["softmax-sarsa", "actor-critic"])
def test_a_learner_that_has_no_epsilon_is_not_judged_by_one(algorithm):
    run = mt.start("cliff", algorithm=algorithm)
    assert run.learner.objective.epsilon == 0 and not run.settings.uses("epsilon_decay")


def test_one_update_of_linear_sarsa_reaches_the_cells_that_share_a_tile():
    maze = maze_of("S#..\n.#..\n...G")
    run = mt.start(maze, algorithm="linear-sarsa", alpha=0.4, tilings=2, tile_size=4)
    run.force("up")
    step, shares = run.step(), Counter()
    # Both tilings join the top two rows of the first two columns, and the first joins them all.
    for change in step.changes:
        shares[round(change.q_after, 9)] += 1
    assert (step.delta, step.q_after, shares) == (-1, -0.4, {-0.4: 2, -0.2: 7})
    assert run.q[0, 2, 0] == -0.2  # That cell is behind the wall.


async def test_the_screen_shows_a_reported_policy_and_steps_through_the_choice():
    screen = WatchScreen(mt.train("tiny", algorithm=written(CRITIC + REPORTS), steps=40), True)
    async with using(screen, (160, 48)) as user:
        chances = screen.frame.run.decision.chances
        assert f"{100 * max(chances):.3g}%" in user.text and "ε" not in user.text
        assert screen.frame.run.scene.arrows.any() and "Q-values" not in user.text
        await user.press("i")
        assert "edges ← np.cumsum(π(s))" in user.text
        await user.press("i", "s")
        assert "step size" in user.text and "explore" not in user.text


async def test_the_screen_says_when_there_is_no_policy_to_show():
    screen = WatchScreen(mt.train("tiny", algorithm=written(CRITIC), steps=40), True)
    async with using(screen, (160, 48)) as user:
        assert "declares no policy" in user.text and screen.frame.run.scene.arrows is None
        await user.press(*"vvvvnbii")
        assert "arrives" not in user.text
