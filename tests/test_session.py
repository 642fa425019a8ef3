"""A session with no screen: commands in, frames out."""

import dataclasses
import math
import shlex
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_same_state

import maze_tui as mt
from maze_tui.history.breakpoints import Breakpoint
from maze_tui.history.moments import Moment
from maze_tui.session.command_line import command_for
from maze_tui.session.debugger import Debugger
from maze_tui.session.launch_options import LaunchOptions
from maze_tui.session.observer import Focus
from maze_tui.session.pace import Pace
from maze_tui.session.race import Race
from maze_tui.session.session import Session
from maze_tui.ui import launch
from maze_tui.views.catalogue import view_named
from maze_tui.views.window import Window


class Listener:
    def __init__(self):
        self.notes, self.errors = [], []

    def call_later(self, function):
        function()

    def redraw(self):
        pass

    def say(self, note, ink="", seconds=0):
        self.notes.append(note)

    def report(self, error):
        self.errors.append(error)


@contextmanager
def opened(*runs, pace=None):
    listener = Listener()
    session = Session(runs, listener, pace)
    session.look_through([Window(99, 99)] * len(runs))
    session.open()
    try:
        yield session, listener
    finally:
        session.close(wait=True)
    assert not listener.errors


def at_rest(session):
    deadline = time.monotonic() + 40
    while session.worker.has_commands or session.worker.has_job or session.worker.has_news:
        assert time.monotonic() < deadline
        session.take_frame()
        time.sleep(0.005)
    return session.submit(session.frame_now).result()


def test_it_needs_no_textual():
    code = "import sys, maze_tui.session.debugger; sys.exit('textual' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_frame_stays_as_it_was_while_the_run_goes_on():
    with opened(mt.start("paper")) as (session, _):
        session.show_view(view_named("q-values"))
        session.go_to([500])
        frame = at_rest(session).run
        kept = [each.copy() for each in (frame.scene.values, frame.inspected.q, frame.curves.rows)]
        session.go_to([100])
        session.go_to([4000])
        assert at_rest(session).run.position.steps == 4000
    for before, now in zip(
        kept, (frame.scene.values, frame.inspected.q, frame.curves.rows), strict=True
    ):
        np.testing.assert_array_equal(before, now)
    shown = np.isfinite(frame.scene.values)
    assert (frame.scene.values[shown] == mt.train("paper", steps=500).q[shown]).all()
    with pytest.raises(dataclasses.FrozenInstanceError):
        frame.total_reward = 0


def test_commands_are_obeyed_in_order_however_fast_they_come():
    with opened(mt.start("tiny")) as (session, _):
        debugger = Debugger(session, LaunchOptions())
        for change in [1] * 30 + [-1] * 10:
            session.step(change)
        debugger.force(2)
        debugger.change({"alpha": 0.25})
        session.step(1)
        at_rest(session)
    expected = mt.train("tiny", steps=20)
    expected.force("down")
    expected.step()
    expected.change(alpha=0.25)
    assert_same_state(debugger.run, expected.train(steps=1))


@pytest.mark.parametrize("maze", ["paper", "tiny", "cliff", "four-by-three", "dyna"])
@pytest.mark.parametrize("seed", [0, 1])
def test_left_alone_the_pace_rises_until_it_has_learned(maze, seed):
    run, pace, owed = mt.start(maze, seed=seed), Pace(automatic=True), 0.0
    # The first goal is lingered on, which takes the rest of 45 seconds.
    for tenth in range(425):
        pace.pass_time(0.1, run)
        owed += 0.1 * pace.speed
        run.train(steps=int(owed))
        owed %= 1
        assert tenth > 150 or run.steps <= 3
    assert pace.has_learned and pace.speed <= 10_000
    assert run.total_reward > 0 or not run.maze.can_break_even


def test_slowing_down_hands_over_control():
    pace, run = Pace(automatic=True), mt.start("tiny")
    pace.change(faster=False)
    pace.pass_time(60, run)
    assert (pace.speed, pace.automatic) == (1, False)


def test_the_automatic_pace_stops_to_show_the_first_goal():
    pace = Pace(automatic=True)
    pace.speed = 1000
    with opened(mt.start("tiny"), pace=pace) as (session, _):
        session.play()
        deadline = time.monotonic() + 20
        while not session.take_frame().status.lingering:
            assert time.monotonic() < deadline
            time.sleep(0.005)
        assert (session.frame.run.step.step, session.frame.run.step.event) == (35, "goal")


def test_a_race_stops_at_an_episode_and_goes_back_to_one():
    names = "sarsa", "q-learning"
    runs = [mt.start("cliff", algorithm=name) for name in names]
    with opened(*runs, pace=Pace(math.inf)) as (session, listener):
        race = Race(session)
        for episodes in (200, 40):
            race.run_until(episodes)
            at_rest(session)
            for run, name in zip(runs, names, strict=True):
                assert_same_state(run, mt.train("cliff", algorithm=name, episodes=episodes))
    assert listener.notes == ["Stopped on the end of episode 200."]


@pytest.fixture
def launched(cli, monkeypatch):
    """Runs a command that opens the app. Returns its runs at their moments, and its options."""

    def call(*words):
        found = []

        def watch(run, paused, display, options, at):
            found.extend([[run], options, [at]])

        def race(runs, display, options, view, at, *_):
            found.extend([runs, options, at])

        monkeypatch.setattr(launch, "watch_run", watch)
        monkeypatch.setattr(launch, "race", race)
        code, _, errors = cli(*words)
        assert code == 0, errors
        runs, options, at = found
        for run, moment in zip(runs, [*at, *at], strict=False):
            for _ in moment.seeking(run) if moment else ():
                pass
        return runs, options

    return call


@pytest.mark.parametrize(
    "command",
    [
        "cliff --at 300",
        "tiny --algorithm hasarsa --theta 0.3 --initial-q=-2.5 --seed 4 --at episode=7",
        "'my maze.txt' --legend X=wall --goal 0,2 --rule slip=0.2 --rule 'wind=0 1 0' --at 1e2",
        "./train --algorithm mine.py --lambda 0.3 --heuristic h.py --at 40",
        "race cliff --at episode=5",
        "race tiny --algorithm sarsa --algorithm mine.py --alpha 0.3 --at 50",
        "race dyna --sweep epsilon=0.05,0.3 --sweep slip=0,0.1 --rule step=-1 --at 70",
        "race tiny --heuristic h.py --at 9",
    ],
)
def test_the_command_for_a_moment_reproduces_it(launched, cli, command):
    Path("my maze.txt").write_text("S..\n.X.\n..G")
    Path("train").write_text("S.\n.G")
    Path("mine.py").write_text(cli("algorithms", "sarsa-lambda")[1], encoding="utf-8")
    Path("h.py").write_text("def h(maze, cell, action): return action == 1")
    runs, options = launched(*shlex.split(command))
    again, _ = launched(*shlex.split(command_for(runs, options, Focus(view_named("policy"))))[1:])
    for one, other in zip(runs, again, strict=True):
        assert one.steps and (one.settings, one.maze.rules) == (other.settings, other.maze.rules)
        assert_same_state(one, other)


def test_a_command_names_only_what_differs_and_needs_a_file_for_what_was_done_by_hand(launched):
    run = mt.train("cliff", steps=30, alpha=0.25)
    focus = Focus(view_named("Q-values"), (1, 2), [Breakpoint.parse("delta>2.5")])
    cursor = '"1,2"' if sys.platform == "win32" else "1,2"
    looks = f"--view q-values --cursor {cursor} --break delta=2.5"
    assert (
        command_for([run], LaunchOptions(), focus) == f"maze-tui cliff --alpha 0.25 --at 30 {looks}"
    )
    run.force("up")
    assert command_for([run.train(steps=5)], LaunchOptions(), focus) is None
    mt.save(run, "run.npz")
    options = LaunchOptions(saved_run=Path("run.npz"))
    command = command_for([run.train(steps=5)], options, focus)
    assert command == f"maze-tui run.npz --at 40 {looks}"
    (again,), _ = launched(*shlex.split(command)[1:])
    assert_same_state(again, run)
    assert again.bookmark == ("q-values", (1, 2), tuple(focus.breakpoints))
    run.change(alpha=1)
    assert command_for([run], options, focus) is None


@pytest.mark.parametrize(
    ("command", "sides"),
    [
        ("paper", ["sarsa-lambda", "hasarsa"]),
        ("cliff", ["sarsa", "q-learning"]),
        ("tiny --algorithm hasarsa-map", ["sarsa-lambda", "hasarsa-map"]),
        ("tiny --algorithm q-lambda --algorithm sarsa", ["q-lambda", "sarsa"]),
        ("tiny --sweep algorithm=sarsa,q-lambda", ["sarsa", "q-lambda"]),
        ("cliff --sweep epsilon=0,0.5", ["sarsa", "sarsa"]),
    ],
)
def test_the_sides_of_a_race(launched, command, sides):
    runs, _ = launched("race", *command.split())
    assert [run.settings.algorithm for run in runs] == sides


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("race tiny --sweep alpha=0.1,0.2,0.3", "two values for alpha"),
        ("race tiny --algorithm sarsa,sarsa,sarsa", "two algorithms at most"),
        ("tiny --view q-value", "Did you mean 'q-values'"),
        ("tiny --at soon", "must be a whole number"),
        ("tiny --at lap=3", "like episode=20"),
        ("tiny --cursor 9,9", "outside the maze"),
        ("show tiny --rule slip", "like slip=0.2"),
        ("show tiny --rule slip=2", "from 0 to 1"),
        ("show tiny --rule slop=0", "Did you mean 'slip'"),
        ("train tiny --rule wind=1", "there are 4 columns"),
        ("compare tiny --sweep wind=1,2", "there are 4 columns"),
    ],
)
def test_bad_options_get_one_message(cli, command, message):
    code, output, errors = cli(*command.split())
    assert (code, output) == (2, "") and message in errors and errors.count("\n") == 1


def test_a_rule_acts_as_if_the_file_had_it(cli):
    Path("plain.toml").write_text('grid = """\nS..T\n...G\n"""')
    Path("icy.toml").write_text(Path("plain.toml").read_text() + "\n[rules]\nslip = 0.2\ngoal = 3")
    ruled = "plain.toml", "--rule", "slip=0.2", "--rule", "Goal=3"
    for command in (["solve"], ["train", "--steps", 300]):
        given, filed = (cli(*command, *each, "--json")[1] for each in (ruled, ["icy.toml"]))
        assert given.replace("plain", "icy") == filed
    maze = mt.load("plain.toml", rules={"goal": 3})
    swept = mt.compare(maze, "sarsa", sweep={"slip": [0, 0.2]}, seeds=2, episodes=20).results[1]
    alone = mt.compare("icy.toml", "sarsa", seeds=2, episodes=20).results[0]
    assert (swept.label, swept.trials) == ("sarsa slip=0.2", alone.trials)


def test_a_rule_changes_a_saved_run_from_its_last_step(cli):
    cli("train", "tiny", "--steps", 50, "--save", "run.npz")
    cli("train", "run.npz", "--rule", "slip=0.5", "--steps", 50, "--save", "run.npz")
    run = mt.load_run("run.npz")
    assert (run.maze.rules.slip, run.seek(49).maze.rules.slip) == (0.5, 0)


def test_moments():
    assert [Moment.parse(each)[:2] for each in (7, "1,500", "2e3", "Episode=4")] == [
        ("step", 7),
        ("step", 1500),
        ("step", 2000),
        ("episode", 4),
    ]
