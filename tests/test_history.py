"""Rewinding, breakpoints, why, and saved runs."""

import io
import json
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_same_state, maze_of, straight_replay
from hypothesis import given, settings
from hypothesis import strategies as st

import maze_tui as mt
from maze_tui.algorithms import NAMES as ALGORITHMS
from maze_tui.base.jobs import finish
from maze_tui.history import episodes, timeline
from maze_tui.history.breakpoints import Breakpoint
from maze_tui.history.export import writing_episodes
from maze_tui.history.searching import continuing, reversing
from maze_tui.history.why import tracing

GRIDS = ["S..T.\n.#...\n...#G", "S#.T.\n.#...\n....G", "...T.\nS##.#\n....G"]
MOVES = st.one_of(
    st.tuples(st.sampled_from(["step", "back", "reload"]), st.none()),
    st.tuples(st.just("jump"), st.integers(0, 900)),
    st.tuples(st.just("episode"), st.integers(1, 30)),
    st.tuples(st.just("force"), st.sampled_from(mt.ACTIONS)),
    st.tuples(st.just("edit"), st.sampled_from(GRIDS)),
    st.tuples(st.just("algorithm"), st.sampled_from(list(ALGORITHMS))),
    st.tuples(
        st.sampled_from(["epsilon", "gamma", "lam", "theta"]), st.sampled_from([0, 0.3, 0.9])
    ),
)


@pytest.fixture
def crowded(monkeypatch):
    """Checkpoints that are frequent and soon thinned."""
    monkeypatch.setattr(timeline, "SHORTEST_INTERVAL", 16)
    monkeypatch.setattr(timeline, "CHECKPOINT_BYTES", 0)
    monkeypatch.setattr("maze_tui.history.navigator.NEARBY_STEPS", 4)


@settings(max_examples=120)
@given(st.sampled_from(list(ALGORITHMS)), st.lists(MOVES, min_size=3, max_size=25))
def test_any_sequence_ends_in_the_state_of_a_straight_replay(crowded, algorithm, moves):
    run = mt.start(maze_of(GRIDS[0]), algorithm=algorithm, max_steps=40, epsilon_decay=0.99)
    for move, value in moves:
        if move == "step":
            run.step()
        elif move in ("back", "jump"):
            run.seek(run.steps - 1 if value is None else value)
        elif move == "episode":
            finish(run.navigator.seeking_episode(value))
            assert (run.episodes, run.position.episode_steps) == (value - 1, 0)
        elif move == "reload":
            mt.save(run, "run.npz")
            run = mt.load_run("run.npz")
        elif move == "force":
            if run.settings.kind.has_agent:
                run.force(value)
        elif move == "edit":
            run.edit(maze_of(value))
        elif not run.settings.needs_new_run({move: value}):
            run.change(**{move: value})
    assert_same_state(run, straight_replay(run))
    assert_same_state(run.train(steps=100), straight_replay(run))


def test_going_back_and_forth_repeats_every_record():
    run = mt.start("paper")
    first = list(run.records(300))
    assert run.seek(120).last == first[119] and run.last.changes == first[119].changes
    assert list(run.records(180)) == first[120:]


def test_changing_the_past_starts_a_new_future():
    run = mt.train("tiny", steps=200)
    run.change(alpha=0.9)
    assert run.seek(50).settings.alpha == 0.5 and run.navigator.furthest == 200
    run.change(epsilon=1)
    assert run.navigator.furthest == 50 and run.seek(300).settings.alpha == 0.5
    assert [str(event) for event in run.timeline.events] == ["epsilon 1"]


def test_history_thins_out_and_every_step_stays_reachable(crowded, monkeypatch):
    monkeypatch.setattr(episodes, "MAX_ROWS", 256)
    monkeypatch.setattr(episodes, "EARLY_EPISODES", 16)
    run = mt.train("tiny", episodes=5000)
    assert len(run.timeline.checkpoints) <= 5 and len(run.results) <= 256
    finish(writing_episodes(Path("all.csv"), run))
    table = np.genfromtxt("all.csv", delimiter=",", names=True)
    assert table["episode"].tolist() == list(range(1, 5001))
    assert table["reward"].sum() == run.total_reward
    assert np.array_equal(run.seek(12_345).q, mt.train("tiny", steps=12_345).q)


def upcoming(step):
    return step.opening or step.decision


@cache
def first_steps():
    return list(mt.start("paper", max_steps=50).records(2500))


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("cell=17,18", lambda s: s.landed == (17, 18) and s.event != "wall"),
        ("trap", lambda s: s.event == "trap"),
        ("goal", lambda s: s.event == "goal"),
        ("explore", lambda s: upcoming(s).explored),
        ("overrule", lambda s: upcoming(s).overruled),
        ("delta>6", lambda s: abs(s.delta) > 6),
        ("episode=7", lambda s: s.episode == 6 and s.opening),
        ("truncated", lambda s: s.truncated),
    ],
)
def test_breakpoints_stop_on_exactly_their_steps_both_ways(crowded, text, holds):
    expected = [step.step for step in first_steps() if holds(step)]
    run, breakpoints = mt.start("paper", max_steps=50), [Breakpoint.parse(text)]
    assert expected
    for step in expected[:6]:
        assert finish(continuing(run, breakpoints)) == str(breakpoints[0])
        assert run.steps == step
    run.seek(2501)
    for step in expected[::-1][:6]:
        assert finish(reversing(run, breakpoints)) and run.steps == step
    assert (
        finish(reversing(run.seek(expected[0]), breakpoints)) is None and run.steps == expected[0]
    )


def test_the_policy_breakpoint_fires_when_the_best_action_changes():
    run, changes = mt.start("tiny"), []

    def best():
        return (run.q[1, 2] == run.q[1, 2].max()).tolist()

    for _ in range(300):
        before, step = best(), run.step()
        changes += [step.step] * (best() != before)
    run.seek(0)
    assert len(changes) > 1
    for step in changes:
        finish(continuing(run, [Breakpoint.parse("policy=1,2")]))
        assert run.steps == step


def test_why_finds_the_largest_and_latest_updates():
    run = mt.start("tiny")
    updates = [
        (
            step.step,
            change.action,
            change.q_before,
            change.q_after,
            change[:2] == (step.state, step.action),
        )
        for step in run.records(1500)
        for change in sorted(step.changes, key=lambda change: mt.ACTIONS.index(change.action))
        if change.state == (0, 1) and change.q_before != change.q_after
    ]
    story = finish(tracing(run.navigator.second_learner(), (0, 1), run.steps))
    assert story.updates == len(updates) and story.q[-1].tolist() == run.q[0, 1].tolist()
    assert [(*u[:4], u.direct) for u in story.latest] == updates[::-1][:12]
    assert [(*u[:4], u.direct) for u in story.largest] == sorted(
        updates, key=lambda u: -abs(u[3] - u[2])
    )[:12]


@pytest.fixture
def saved():
    run = mt.train("paper", steps=3000)
    mt.save(run, "run.npz")
    return run


def rewrite(name, content):
    with zipfile.ZipFile("run.npz") as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    if not isinstance(content, bytes):
        np.save(stream := io.BytesIO(), content)
        content = stream.getvalue()
    with zipfile.ZipFile("run.npz", "w") as archive:
        for member, data in (members | {f"{name}.npy": content}).items():
            archive.writestr(member, data)


def test_a_saved_run_opens_with_plain_numpy(saved):
    with np.load("run.npz") as file:
        assert np.array_equal(file["q"], saved.q) and np.array_equal(file["h"], saved.h)
        assert file["q"].shape == (20, 20, 4) and file["format_version"] == 4


def test_a_run_that_replays_differently_still_opens_and_goes_on(saved):
    rewrite("q", saved.q + 1)
    run = mt.load_run("run.npz")
    with pytest.raises(mt.InputError, match="does not replay"):
        run.seek(10)
    assert np.array_equal(run.q, saved.q + 1) and run.train(steps=5).steps == 3005


def test_a_newer_file_says_so(saved):
    rewrite("format_version", np.array(5))
    with pytest.raises(mt.InputError, match="newer maze-tui"):
        mt.load_run("run.npz")


def test_a_file_that_claims_a_huge_size_is_refused(saved):
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6, 4)}
    np.lib.format.write_array_header_1_0(stream := io.BytesIO(), header)
    rewrite("q", stream.getvalue())
    with pytest.raises(mt.InputError, match="past the limit"):
        mt.load_run("run.npz")


def test_pickles_and_wild_indices_are_refused(saved):
    with np.load("run.npz") as file:
        meta = json.loads(file["meta"].item())
    meta["position"]["state"] = 10**6
    for name, content in (("q", np.array([{}])), ("meta", np.array(json.dumps(meta).encode()))):
        mt.save(saved, "run.npz")
        rewrite(name, content)
        with pytest.raises(mt.InputError, match="damaged"):
            mt.load_run("run.npz")


@pytest.mark.parametrize("kept", [0, 0.01, 0.5, 0.999])
def test_a_cut_off_file_gets_a_message(saved, kept):
    data = Path("run.npz").read_bytes()
    Path("run.npz").write_bytes(data[: int(kept * len(data))])
    with pytest.raises(mt.InputError, match="damaged"):
        mt.load_run("run.npz")


def test_a_failed_save_leaves_the_earlier_file(saved, monkeypatch):
    before = Path("run.npz").read_bytes()

    def disk_full(file, **arrays):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np, "savez", disk_full)
    with pytest.raises(mt.InputError, match="No space left"):
        mt.save(saved, "run.npz")
    assert Path("run.npz").read_bytes() == before
    assert [path.name for path in Path().iterdir()] == ["run.npz"]


@pytest.mark.parametrize(
    ("flags", "epsilon", "slip"),
    [
        ([], 0.9, 0.5),
        (["--epsilon", 0.1], 0.1, 0),
        (["--epsilon", 0.3], 0.3, 0),
        (["--rule", "slip=0"], 0.1, 0),
    ],
)
def test_an_option_beats_the_future_that_a_rewound_run_was_saved_with(cli, flags, epsilon, slip):
    run = mt.train("tiny", epsilon=0.1, steps=50)
    run.change(epsilon=0.9)
    run.edit(run.maze.with_rules({"slip": 0.5}))
    mt.save(run.seek(20), "run.npz")
    assert cli("train", "run.npz", "--steps", 100, "--save", "after.npz", *flags)[0] == 0
    after = mt.load_run("after.npz")
    assert (after.settings.epsilon, after.maze.rules.slip) == (epsilon, slip)
