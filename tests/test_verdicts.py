"""What a policy earns, against plain arithmetic, and advice that works when it is followed."""

import json
import re
import shlex
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from helpers import maze_of, ruled
from hypothesis import given, settings
from hypothesis import strategies as st
from test_solver import mazes

import maze_tui as mt
from maze_tui.base.jobs import finish
from maze_tui.cli import train
from maze_tui.engine.algorithm import source_of
from maze_tui.maze import horizon
from maze_tui.maze.horizon import best_earning, earning
from maze_tui.maze.mdp import ARRIVED, SENT_BACK, mdp_of
from maze_tui.maze.simulation import simulating
from maze_tui.study import advice
from maze_tui.study.performance import printed_policy
from maze_tui.study.stalls import general_remedies


def slip_chances(slip):
    ahead = np.eye(4)
    return (1 - slip) * ahead + slip / 2 * (np.roll(ahead, 1, 1) + np.roll(ahead, -1, 1))


def by_backward_induction(maze, max_steps, policy=None):
    """The chance and the return, each from every start in turn, with every step worked out."""
    mdp, found = mdp_of(maze), []
    events, chances = mdp.events, slip_chances(mdp.slip)
    for start in mdp.starts:
        onward = np.where(events == SENT_BACK, start, mdp.lands)
        for rewards in (events == ARRIVED, mdp.rewards[:-1]):
            values = np.zeros(maze.cells.size)
            for _ in range(max_steps):
                q = (rewards + values[onward] * (events <= SENT_BACK)) @ chances.T
                values = q.max(axis=1) if policy is None else (q * policy).sum(axis=1)
            found.append(values[start])
    return np.reshape(found, (-1, 2)).mean(axis=0).tolist()


@settings(max_examples=200)
@given(mazes(), st.sampled_from([1, 3, 40, 301]), st.integers(0, 999))
def test_earnings_are_exact(maze, max_steps, seed):
    scores = np.random.default_rng(seed).integers(0, 3 + seed % 2 * 99, (maze.cells.size, 4))
    greedy = scores == scores.max(axis=1, keepdims=True)
    policy = greedy / greedy.sum(axis=1, keepdims=True)
    own, best = finish(earning(maze, policy, max_steps)), finish(best_earning(maze, max_steps))
    assert list(own) == pytest.approx(by_backward_induction(maze, max_steps, policy), abs=1e-9)
    assert list(best) == pytest.approx(by_backward_induction(maze, max_steps), abs=1e-9)


def test_a_loop_is_followed_for_a_billion_steps_at_once():
    maze, up = maze_of("S.G"), np.tile([1.0, 0, 0, 0], (3, 1))
    assert finish(earning(maze, up, 10**9)) == (0, -(10**9))


def test_the_best_chance_on_the_frozen_lake(cli):
    found = json.loads(cli("solve", "frozen-lake", "--json")[1])
    assert (found["max_steps"], round(found["best_arrival_chance"], 3)) == (100, 0.744)
    env, policy = gymnasium.make("FrozenLake-v1"), mt.solve("frozen-lake").policy.ravel()
    wins = 0
    for seed in range(2000):
        state, over = env.reset(seed=seed)[0], False
        while not over:
            state, reward, terminated, truncated, _ = env.step(3 - policy[state])
            wins, over = wins + reward, terminated or truncated
    assert wins / 2000 == pytest.approx(found["arrival_chance"], abs=0.03)


def test_a_good_policy_that_slips_is_no_failure(cli):
    found = json.loads(cli("train", "frozen-lake", "--episodes", 20_000, "--json")[1])
    assert found["arrival_chance"] > 0.7 and found["stuck"] is None
    (result,) = mt.compare("frozen-lake", "q-learning", seeds=2, episodes=20_000).results
    assert result.trials[0].arrival_chance == found["arrival_chance"]
    assert result.summary()["best_return"] == found["best_return"]


def test_the_derived_gamma_makes_the_best_goal_worth_going_for():
    two = ruled("g.S" + "." * 30 + "G", "[tiles]\ng = { kind = 'goal', reward = 7 }")
    assert mt.evaluate(mt.solve(two)).expected_return == 10
    muddy = ruled("S~~~~~~~~.G", "[tiles]\n'~' = { reward = -1 }")
    assert mt.evaluate(mt.solve(muddy))[:2] == (1, 2)
    slippery = ruled("..." + "#" * 12 + "\n.S" + "." * 12 + "G\n..." + "#" * 12, "slip = 0.2")
    assert mt.evaluate(mt.solve(slippery)).arrival_chance > 0.99


LANE = f"...{'#' * 18}\n.S{'.' * 18}G\n...{'#' * 18}"
DENSE = 'grid = "S.cba\\n.cbaG"\n[rules]\ngoal = 1\nwall = 0\n[tiles]\n' + "\n".join(
    f"{name} = {{ reward = {reward} }}"
    for name, reward in zip("abc", (0.37, 0.14, 0.05), strict=True)
)


@pytest.mark.parametrize(
    ("cause", "arguments"),
    [
        ("short", "cup --max-steps 10"),
        ("never", "corridors.txt --algorithm sarsa-lambda --episodes 50"),
        ("bonus", "cup --beta 5"),
        ("bonus", "tiny --heuristic bonus.py"),
        ("discount", "paper --algorithm sarsa-lambda --gamma 0.3"),
        ("loiter", "lane.txt --algorithm sarsa --gamma 0.9 --epsilon 0.5 --initial-q 2"),
        ("discount", "far.toml --algorithm q-learning --gamma 0.7 --initial-q 10"),
        ("ties", "frozen-lake --rule slip=0 --algorithm policy-iteration --gamma 1"),
        ("unlearned", "frozen-lake"),
    ],
)
def test_a_stall_is_put_down_to_its_cause_and_the_advice_cures_it(cli, cause, arguments):
    Path("corridors.txt").write_text(str(mt.generate("corridor", "31x31")))
    Path("bonus.py").write_text("bonus = lambda *_: 5")
    Path("lane.txt").write_text(LANE)
    Path("far.toml").write_text('grid = "gS.........G"\ntiles.g = { kind = "goal", reward = 1 }')
    found = json.loads(cli("train", *arguments.split(), "--json")[1])
    assert found["advice"]["cause"] == cause
    flags = re.search(r"With (.*), it arrives", found["stuck"])[1]
    if "no --heuristic" in flags:
        arguments, flags = "tiny", flags.replace("no --heuristic", "")
    cured = json.loads(cli("train", *arguments.split(), *shlex.split(flags), "--json")[1])
    assert cured["stuck"] is None
    assert cured["arrival_chance"] == found["advice"]["arrival_chance"] >= found["arrival_chance"]
    assert cured["expected_return"] == found["advice"]["expected_return"] > found["expected_return"]


@pytest.mark.parametrize(
    ("text", "gamma"), [(DENSE, 0.95), ('grid = "S...\\n.#..\\n...G"\nrules.step = 1', 1)]
)
def test_where_loitering_pays_that_is_the_cause_and_no_cure_may_earn_less(text, gamma):
    Path("maze.toml").write_text(text)
    advice = mt.advise(mt.train("maze.toml", algorithm="q-learning", gamma=gamma, episodes=1000))
    assert (advice.cause, advice.change) == ("loiter", None) and "can pay" in advice.why


def test_a_verdict_that_costs_too_much_is_estimated_and_says_so(cli, monkeypatch):
    arguments = "train", "frozen-lake-8x8", "--episodes", 300, "--no-advice"
    exact = json.loads(cli(*arguments, "--json")[1])
    monkeypatch.setattr(horizon, "MOST_UPDATES", 1)
    estimated = json.loads(cli(*arguments, "--json")[1])
    assert (exact["is_estimate"], estimated["is_estimate"]) == (False, True)
    assert "Stuck" in estimated["stuck"] and "estimated" in cli(*arguments)[1]


@pytest.mark.parametrize("name", ["four-by-three", "frozen-lake", "cliff", "paper"])
def test_an_estimate_is_near_the_exact_figure(name):
    maze, policy = mt.load(name), printed_policy(mt.solve(name, epsilon=0.3))
    exact, estimate = (finish(job(maze, policy, 60)) for job in (earning, simulating))
    assert estimate.arrival_chance == pytest.approx(exact.arrival_chance, abs=0.05)
    assert estimate.expected_return == pytest.approx(exact.expected_return, rel=0.1, abs=0.05)


def test_sweeps_stop_once_the_values_have_settled(cli):
    printed = cli("train", "cliff", "--algorithm", "policy-iteration", "--episodes", 1500)[1]
    assert "1,069 sweeps, 39,553 backups; the values have settled" in printed


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_results_survive_ctrl_c_while_cures_are_tried(cli, monkeypatch, form):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(train, "curing", interrupted)
    code, printed, _ = cli("train", "cup", "--max-steps", 10, *form)
    assert code == 130 and "episodes are cut at 10 steps" in printed and "No cure" not in printed
    assert json.loads(printed)["episodes"] == 1000 if form else "1,000 episodes" in printed
    assert cli("train", "cup", "--max-steps", 10, "--no-advice", *form)[:2] == (0, printed)


def test_tries_end_when_their_time_is_up(monkeypatch):
    run = mt.train("cup", max_steps=10, episodes=200)
    assert mt.advise(run).change
    monkeypatch.setattr(advice, "SECONDS_FOR_A_TRY", 0)
    assert mt.advise(run).line().endswith("No cure was found in the time allowed.")


def test_no_other_algorithm_is_advised_in_place_of_the_users_own():
    Path("mine.py").write_text(source_of("sarsa"), encoding="utf-8")
    own, ours = (general_remedies(mt.start(algorithm=a).learner) for a in ("mine.py", "sarsa"))
    assert [any("algorithm" in each for each in found) for found in (own, ours)] == [False, True]


def test_advice_through_the_api_applies_from_where_the_run_stands():
    run = mt.train("cup", beta=5, episodes=200)
    advice = mt.advise(run)
    assert run.episodes == 200 and mt.advise(mt.train("tiny", episodes=200)) is None
    run.change(**advice.change)
    assert mt.evaluate(run.train(episodes=advice.episodes)).arrival_chance == advice.arrival_chance
