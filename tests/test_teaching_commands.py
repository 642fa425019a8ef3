"""Each command in docs/teaching.md shows what its row says."""

import re

import numpy as np
import pytest
from helpers import ROOT

import maze_tui as mt
from maze_tui.base.jobs import finish
from maze_tui.cli import compare
from maze_tui.ui import launch
from maze_tui.views.catalogue import view_named
from maze_tui.views.reader import RunReader
from maze_tui.views.scene import Scene
from maze_tui.views.window import Window

PAGE = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
ROWS = re.findall(r"\| ([^|]*) \| `maze-tui (.*)` \|\n", PAGE)
SEEDS = range(3)


@pytest.fixture
def show(cli, monkeypatch):
    """Runs the command of the row with these words. Returns what it opens, or else its output."""
    opened = []

    def watch(run, paused, display, options, at):
        if at:
            finish(at.seeking(run))
        opened.append(run)

    def race(runs, display, options, view, at, episodes, paused):
        opened.append([run.train(episodes=episodes) if episodes else run for run in runs])

    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(launch, "watch_run", watch)
    monkeypatch.setattr(launch, "race", race)
    monkeypatch.setattr(compare, "print_comparison", lambda found: opened.append(found.results))

    def run_row(words, *options):
        (command,) = (command for claim, command in ROWS if words in claim)
        code, output, errors = cli(*command.split(), *options)
        assert code == 0, errors
        return opened.pop() if opened else output

    return run_row


def scene_of(run, view=None):
    bare = Scene.of(run.maze, Window.whole(run.maze))
    return view_named(view or run.bookmark.view).scene(RunReader(run), bare)


def cells_shaded(run):
    return np.isfinite(scene_of(run).values).sum()


@pytest.mark.parametrize("seed", SEEDS)
def test_exploring_pays(show, seed):
    greedy, exploring = show("exploring can pay", "--seed", seed)
    assert exploring.total_reward > 2 * greedy.total_reward


def test_costly_steps_lead_into_the_trap(show):
    assert show("costly steps").splitlines()[1].endswith("> T")


def test_policy_iteration_has_the_books_second_sweep(show):
    run = show("Figure 4.1").train(episodes=2)
    assert scene_of(run, "v").values[0, 1:].tolist() == [-1.75, -2, -2]


def test_monte_carlo_learns_only_when_the_episode_ends(show):
    run = show("only when the episode ends")
    length = run.train(episodes=1).steps
    assert run.q.any()
    assert not run.seek(length - 1).q.any() and cells_shaded(run)


def test_the_one_update_has_an_old_value_and_a_next_value(show):
    step = show("One update").last
    (change,) = step.changes
    assert change.q_before and step.delta != pytest.approx(step.reward - change.q_before)


def test_td_beats_monte_carlo(show):
    td, monte_carlo = (each.band("error")[0] for each in show("Example 6.2", "--seeds", 5))
    # A few seeds cannot tell the curves apart in the first episodes.
    assert (td[10:] < monte_carlo[10:]).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_sarsa_earns_more_on_the_cliff_and_q_learning_finds_the_edge(show, seed):
    sarsa, q_learning = show("Example 6.6", "--seed", seed)
    assert sarsa.total_reward > q_learning.total_reward
    assert mt.evaluate(q_learning, max_steps=50).expected_return == -13


def test_q_learning_goes_left_more_than_double_q(show):
    single, double = (r.mean("steps") / 300 - 1 for r in show("Figure 6.5", "--seeds", 20))
    assert single > 1.5 * double


def test_one_update_reaches_through_a_wall(show):
    run = show("share a tile")
    step = run.step()
    reached = {change.state for change in step.changes}
    assert step.terminated and {(1, 8), (1, 6)} <= reached
    assert not run.maze.standable[1, 7]


def test_a_policy_grows_surer(show):
    run = show("growing surer")
    assert (run.policy[0, 0] == 0.25).all() and run.train(episodes=200).policy[0, 0].max() > 0.5
    assert cells_shaded(run)


def test_moves_wait_for_their_update(show):
    assert cells_shaded(show("wait for their update").train(steps=10))


@pytest.mark.parametrize("words", ["What planning steps buy", "What λ buys"])
def test_more_of_it_shortens_the_episodes(show, words):
    none, *more = (result.mean("steps") for result in show(words, "--seeds", 5))
    assert none > 1.5 * max(more)


@pytest.mark.parametrize("words", ["Figure 8.4", "Figure 8.5"])
def test_dyna_q_plus_reaches_more_goals(show, words):
    plain, plus = (result.mean("total_reward") for result in show(words, "--seeds", 5))
    assert plus > 1.1 * plain


def test_the_model_goes_out_of_date(show):
    plain, _ = show("out of date at step 3,000")
    stale = [scene_of(plain.train(steps=n), "model").highlights[0].where.any() for n in (2999, 2)]
    assert stale == [False, True]


def test_the_queue_grows(show):
    run = show("queue")
    assert 0 < cells_shaded(run) < cells_shaded(run.train(steps=10))


def test_the_next_step_sends_a_reward_back_along_the_trace(show):
    step = show("along the trace").step()
    assert step.reward > 0 and sum(each.q_after > each.q_before for each in step.changes) > 5


def test_shaping_is_sooner_and_keeps_the_best_policy(show):
    plain, shaped = show("Shaping", "--seeds", len(SEEDS))
    assert shaped.break_even_episode < plain.break_even_episode
    assert shaped.mean("wrong_arrows") == 0


@pytest.mark.parametrize("seed", SEEDS)
def test_hasarsa_breaks_even_sooner(show, seed):
    sarsa, hasarsa = (run.train(episodes=2000) for run in show("HASARSA", "--seed", seed))
    assert hasarsa.break_even_episode < sarsa.break_even_episode
