"""The user's own training loop, watched as a run."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_same_state, ruled
from pilots import using
from student_code import source_of, train_of
from test_homework_files import in_form, written

import maze_tui as mt
from maze_tui.base.jobs import finish
from maze_tui.history.breakpoints import Breakpoint
from maze_tui.history.searching import continuing
from maze_tui.history.why import tracing
from maze_tui.observing import changes
from maze_tui.observing.q_tables import TableReader
from maze_tui.study.homework.debugging import run_up_to
from maze_tui.ui.screens.race import RaceScreen
from maze_tui.ui.screens.watch import WatchScreen

# The loop writes down what it did itself, which is what we must have seen.
DIARY = {
    "    rng =": "    diary = []\n    rng =",
    "s, a = s2, a2": "diary.append((s, a, r, s2, *Q.ravel())); s, a = s2, a2",
    "    return Q": "    np.save('diary.npy', diary)\n    return Q",
}
MAZE = 'slip = 0.2\non_trap = "restart"\nstep_noise = 0.1'


def test_every_move_and_value_is_the_loops_own():
    maze = ruled("...T.\n.#...\n...#G", MAZE)
    run = mt.train(maze, agent=written(source_of("sarsa-lambda", DIARY)), episodes=12, max_steps=25)
    diary = np.load("diary.npy")
    assert run.steps == len(diary) and run.total_reward == pytest.approx(diary[:, 2].sum())
    assert {"goal", "truncated"} == set(run.results["event"])
    run.seek(0)
    for row, step in zip(diary, run.records(len(diary)), strict=True):
        move = maze.state(step.state), mt.ACTIONS.index(step.action), step.reward
        assert (*move, maze.state(step.next_state)) == tuple(row[:4])
        assert np.array_equal(run.q.ravel(), row[4:])
    with pytest.raises(mt.InputError, match="has finished, after 12 episodes"):
        run.step()

    past, cell = run.navigator.second_learner(), (2, 2)
    moved = np.diff(diary[:, 4:].reshape(-1, 3, 5, 4)[:, 2, 2], axis=0, prepend=0)
    assert finish(tracing(past, cell, run.steps)).updates == np.count_nonzero(moved)
    finish(continuing(run.seek(0), [Breakpoint("goal")]))
    assert run.steps == 1 + np.flatnonzero(diary[:, 3] == 14)[0]


def test_it_is_saved_as_data_and_rewinds_without_its_file():
    run = mt.train("blocking", agent=written(source_of("q-learning")), steps=1500, alpha=0.5)
    mt.save(run, "run.npz")
    copy = pickle.loads(pickle.dumps(run))
    Path("mine.py").unlink()
    loaded = mt.load_run("run.npz")
    for other in (loaded, copy):
        assert np.array_equal(other.seek(1100).q, run.seek(1100).q)
        assert str(other.maze) == str(run.maze) != str(other.seek(900).maze)
    for change in (lambda: run.force(0), lambda: run.change(alpha=0.1), lambda: run.edit(run.maze)):
        with pytest.raises(mt.InputError, match="own loop"):
            change()


def test_a_seed_gives_the_same_run_and_our_learners_starts():
    one, two = (mt.train(agent=written(in_form("a defaultdict")), episodes=9, seed=4) for _ in "12")
    assert_same_state(one, two)
    assert one.seek(0).cell == mt.start(seed=4).cell


@pytest.mark.parametrize("reach", [1, 3, 40])
def test_in_a_large_table_only_recent_rows_are_compared_and_nothing_is_lost(reach):
    table = [[0.0] * 4 for _ in range(3000)]
    reader = TableReader((30, 100), 4)
    finder, rng = changes.ChangeFinder(reader, reader.whole(table)), np.random.default_rng(0)
    finder._next_whole = -np.inf
    states, known = rng.integers(3000, size=150).tolist(), np.zeros(12_000)
    for step, state in enumerate(states):
        if step == 60:
            finder._next_whole = np.inf
        table[states[max(0, step + 1 - reach)]][1] += 1
        finder.after_step(table, state, ends_episode=False)
        known[finder.pairs] = finder.values
        assert np.array_equal(known, np.ravel(table))


def test_a_fault_names_the_line_and_keeps_the_steps_before():
    run = mt.start(
        "tiny", agent=written(source_of("sarsa", {"        pass": "        1 / (episode - 300)"}))
    )
    with pytest.raises(mt.InputError, match=r"line 3\d .*ZeroDivisionError"):
        run.train(episodes=400)
    assert run.seek(1).last.step == 1


def test_commands(cli):
    written(source_of("q-learning"))
    sizes = "--seeds", 2, "--episodes", 150, "--json"
    found = json.loads(
        cli("compare", "cliff", "--agent", "mine.py", "--algorithm", "q-learning", *sizes)[1]
    )
    assert [(each["label"], each["expected_return"]) for each in found["results"]] == [
        ("mine.py", -13),
        ("q-learning", -13),
    ]
    assert (
        cli("train", "tiny", "--agent", "mine.py", "--episodes", 1200, "--log", "l.jsonl")[0] == 0
    )
    assert json.loads(Path("l.jsonl").read_text().splitlines()[0])["delta"] is None
    assert "cannot show" in cli("train", "--agent", "mine.py", "--break", "explore")[2]
    assert "define train(" in cli("train", "--agent", written("x = 1", "other.py"))[2]


async def test_the_app_shows_only_what_was_observed():
    run = mt.train("tiny", agent=written(source_of("sarsa-lambda")), episodes=1, agent_episodes=3)
    async with using(WatchScreen(run, paused=True)) as user:
        assert "Its reasons are not seen" in user.prose and "old Q" in user.text
        assert "δ" not in user.text and "drew" not in user.text
        await user.press("w")
        assert "after that move" in user.text
        await user.press("escape", "b", "i", "n", "u", "escape", "i", "f")
        await user.sees("has finished")
        await user.press("R")
        assert isinstance(user.app.screen, RaceScreen)
        await user.press("f")
        await user.sees("has finished")
        assert user.app.screen.session.runs[1].episodes == 3


async def test_debugging_opens_at_the_first_difference():
    report = mt.check(train_of(source_of("sarsa-lambda", {"E *= gamma * lam": "E *= lam"})))
    difference = report.first_difference
    run = run_up_to(difference, "mine.py")
    pair = difference.state, difference.action
    theirs, ours = run.q.reshape(-1, 4)[pair], difference.expected[-1][pair]
    async with using(WatchScreen(run, paused=True), (80, 24)) as user:
        shown = (f"{value:.3f}".replace("-", "−") for value in (theirs, ours))
        assert "is {}, and should be {}.".format(*shown) in user.prose and "ours" in user.text
