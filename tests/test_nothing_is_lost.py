"""Work survives other programs, mistyped names, signals and slips of the finger."""

import copy
import json
import multiprocessing
import os
import pickle
import select
import signal
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from helpers import ROOT, assert_same_state, maze_of
from pilots import using
from rich.style import Style

import maze_tui as mt
import maze_tui.gym
from maze_tui.base.chart import Series, draw_chart
from maze_tui.base.compile_cache import fingerprint
from maze_tui.game.progress import Progress
from maze_tui.history import export
from maze_tui.ui.controls.mazes import Mazes
from maze_tui.ui.screens.editor import EditorScreen
from maze_tui.ui.screens.watch import WatchScreen

COMMAND = [sys.executable, "-m", "maze_tui"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses signals")
ROOM = "S..\n...\n..G\n"
DIVERGING = ["--algorithm", "sarsa-lambda", "--alpha", 1, "--gamma", 1, "--lambda", 1]
QUICK = ["--seeds", 2, "--episodes", 5]


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("name", "content", "arguments"),
    [
        ("mine.toml", 'grid = "S.G"', "compare --csv mine.toml"),
        ("h.py", "h = lambda *_: 0", "compare --heuristic h.py --csv h.py"),
        ("m.csv", "2,0,3", "train - --log m.csv"),
        ("marks.csv", "name,mark", "train --log marks.csv"),
        ("data.npz", "PK", "train --save data.npz"),
        ("photo.png", "PNG", "compare --plot photo.png"),
        ("h.py", "h = lambda *_: 0", "generate --force --output h.py"),
    ],
)
def test_an_output_never_replaces_a_file_of_another_kind(cli, name, content, arguments):
    Path(name).write_text(content)
    code, _, err = cli(*arguments.split())
    assert code == 2 and "would replace a file that is not" in err
    assert Path(name).read_text() == content


@pytest.mark.parametrize(
    "arguments",
    [
        "train --steps 9 --log a.csv --save a.npz",
        "train --steps 9 --log a.jsonl",
        "compare tiny --episodes 5 --csv a.csv --plot a.png",
        "compare tiny --episodes 5 --plot a.svg",
        "generate --force --output a.toml",
    ],
)
def test_an_output_replaces_its_own_kind(cli, arguments):
    assert [cli(*arguments.split())[0] for _ in range(2)] == [0, 0]


def test_a_diverged_run_does_not_replace_a_good_one(cli):
    cli("train", "--steps", 50, "--save", "keep.npz")
    code, _, err = cli("train", "keep.npz", *DIVERGING, "--steps", 1e6, "--save", "keep.npz")
    assert code == 2 and "Lower alpha" in err and "left as it was" in err
    assert mt.load_run("keep.npz").steps == 50


def test_a_locked_file_loses_neither_its_content_nor_the_other_outputs(cli, monkeypatch):
    usual = Path.replace

    def locked(draft, target):
        if target.suffix == ".csv":
            raise PermissionError(13, "Permission denied")
        return usual(draft, target)

    monkeypatch.setattr(Path, "replace", locked)
    code, out, err = cli("compare", "tiny", *QUICK, "--csv", "c.csv", "--plot", "c.svg")
    (spare,) = Path().glob("c-*.csv")
    assert code == 2 and spare.name in err and "break-" in out and Path("c.svg").exists()


def test_training_outlives_its_log(cli, monkeypatch):
    def disk_full(self, rows):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(export.StepWriter, "write", disk_full)
    code, out, err = cli("train", "--steps", 50_000, "--log", "l.csv", "--save", "r.npz")
    assert code == 2 and "No space" in err and "50,000 steps" in out
    assert mt.load_run("r.npz").steps == 50_000


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_in_training_keeps_the_work_so_far(name):
    arguments = ["train", "--steps", "1e12", "--save", "run.npz", "--log", "log.csv"]
    process = subprocess.Popen(
        [*COMMAND, *arguments],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(getattr(signal, name), signal.SIG_DFL),
    )
    wait_for(lambda: any(path.stat().st_size for path in Path().glob(".log*")))
    process.send_signal(getattr(signal, name))
    assert process.stderr.read() == b"maze-tui: interrupted\n" and process.wait() == 130
    assert mt.load_run("run.npz").steps == len(Path("log.csv").read_text().splitlines()) - 1
    assert not list(Path().glob("*.part"))


@posix_only
@pytest.mark.parametrize("ending", ["signal", "terminal closed"])
def test_the_app_ends_in_order_and_keeps_an_unsaved_edit(ending):
    import termios

    Path("b.txt").write_text(ROOM)
    ours, theirs = os.openpty()
    usual, shown = termios.tcgetattr(theirs), bytearray()
    process = subprocess.Popen(
        [*COMMAND, "edit", "b.txt"], stdin=theirs, stdout=theirs, stderr=theirs
    )

    def shows(text):
        while select.select([ours], [], [], 0)[0]:
            shown.extend(os.read(ours, 2**16))
        return text in shown

    wait_for(lambda: shows(b"no changes"))
    os.write(ours, b" ")
    wait_for(lambda: shows(b"not saved"))
    if ending == "signal":
        process.terminate()
        wait_for(lambda: shows(b"unsaved work is kept in"))
        assert termios.tcgetattr(theirs) == usual and b"\x1b[?1049l" in shown
    else:
        os.close(ours)
    assert process.wait(30)
    (kept,) = Path("data/rescued").iterdir()
    assert str(mt.load(kept)) == "S..\n.#.\n..G"


@posix_only
@pytest.mark.parametrize(
    ("line", "code"), [("show - <&-", 2), ("list >&-", 0), ("show nothing 2>&-", 2)]
)
def test_closed_streams(line, code):
    done = subprocess.run(f"{' '.join(COMMAND)} {line}", shell=True, capture_output=True)
    assert done.returncode == code and b"Traceback" not in done.stderr


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_a_minus_sign_survives_any_encoding(encoding):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    out = subprocess.check_output([*COMMAND, "solve", "cliff"], env=environment)
    assert b"-14.000" in out and b"gamma 1" in out and b"?" not in out


@pytest.mark.parametrize(
    "number", ["9" * 6000, "0x" + "f" * 6000, "[1, " + "9" * 6000 + "]"], ids=len
)
def test_an_endless_number_gets_a_message(cli, number):
    Path("m.toml").write_text(f'grid = "S.G"\n[rules]\ngoal = {number}')
    assert "line 3, column 1: this number has far too many digits" in cli("show", "m.toml")[2]


@posix_only
def test_a_loop_of_links_as_output(cli):
    Path("loop.csv").symlink_to("loop.csv")
    assert "in a loop" in cli("train", "--log", "loop.csv")[2]


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda run: pickle.loads(pickle.dumps(run))])
@pytest.mark.parametrize("algorithm", ["hasarsa", "hasarsa-map", "sarsa"])
def test_a_copied_run_goes_its_own_way(copied, algorithm):
    run = mt.train("paper", steps=500, algorithm=algorithm)
    other = copied(run).train(steps=500)
    assert run.steps == 500
    assert_same_state(other, run.train(steps=500))
    assert_same_state(other.seek(9), run.seek(9))


def train_on(run):
    return run.train(steps=200)


def test_runs_and_their_errors_cross_between_processes():
    wild = mt.start("paper", algorithm="sarsa-lambda", alpha=1, gamma=1, lam=1)
    with pytest.raises(mt.InputError) as raised:
        wild.train(steps=10**6)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert_same_state(pool.apply(train_on, [mt.start("tiny")]), mt.train("tiny", steps=200))


@pytest.mark.parametrize(
    "arguments",
    ["--seeds 1e9", "--seeds 9e5", "--episodes 1e14", "--workers 1e6", "--csv a --csv b"],
)
def test_a_comparison_past_the_limits_is_refused_at_once(cli, arguments):
    assert cli("compare", *arguments.split())[0] == 2


def test_a_comparison_keeps_a_few_figures_for_each_run():
    def peak(seeds):
        tracemalloc.start()
        mt.compare("tiny", "sarsa", seeds=seeds, episodes=500, workers=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(600) - peak(100) < 500 * 1000


def test_repeated_sweeps_add_up(cli):
    sweeps = ["--sweep", "lambda=0.1", "--sweep", "Lambda=0.2", "--sweep", "lambda=0.3"]
    found = json.loads(cli("compare", "tiny", *QUICK, *sweeps, "--json")[1])
    assert sorted(each["settings"]["lambda"] for each in found["results"]) == [0.1, 0.2, 0.3]


@pytest.mark.parametrize(
    ("options", "length"),
    [({}, 100), ({"max_episode_steps": 300}, 300), ({"max_episode_steps": 7}, 7)],
)
def test_gymnasiums_own_limit_can_lengthen_an_episode(options, length):
    env = gymnasium.make("maze_tui/Maze-v0", maze=maze_of("S.G"), **options)
    env.reset()
    assert [env.step(0)[3] for _ in range(400)].index(True) + 1 == length


def test_a_second_copy_of_the_game_never_lowers_a_score():
    first, second = Progress(), Progress()
    first.note_best("stars", 3)
    second.note_best("stars", 1)
    assert Progress().entries == {"stars": 3}


def test_a_chart_stays_level_until_the_reward_comes():
    series = Series(np.array([0, 1]), np.array([0.0, 1.0]), Style())
    *rows, zero, _ = draw_chart([series], [], 40, 8, Style(), "episode").lines
    texts = ["".join(part.text for part in row)[4:] for row in rows]
    rises = {len(text) - len(text.lstrip()) for text in texts if text.strip()}
    assert len(rises) == 1 and rises.pop() > 12 and "0┼" in zero[0].text


def test_compiled_code_is_told_apart_by_distant_constants():
    def build(constant):
        inner = {"LIMIT": constant}
        exec("def limit(): return LIMIT", inner)
        outer = {"limit": inner["limit"]}
        exec("def kernel(): return limit()", outer)
        return outer["kernel"]

    assert fingerprint(build(1)) == fingerprint(build(1)) != fingerprint(build(2))


def test_a_damaged_compile_cache_mends_itself():
    program = [sys.executable, "-c", "import maze_tui as mt; print(mt.generate(size=(400, 400)))"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(Path("cache").resolve())}
    expected = subprocess.check_output(program, env=environment)
    files = list(Path("cache").rglob("*.nb?"))
    for file in files:
        data = file.read_bytes()
        file.write_bytes(data[:200] + bytes(len(data) // 2) + data[200 + len(data) // 2 :])
    assert files and subprocess.check_output(program, env=environment) == expected


async def test_edits_made_while_training_come_back_to_the_editor():
    Path("b.txt").write_text(ROOM)
    editor = EditorScreen(mt.load("b.txt"))
    async with using(editor) as user:
        await user.press("enter", "e", "space", "enter")
        while user.app.screen is not editor:
            await user.press("escape")
        assert editor.unsaved
        await user.press("ctrl+s")
        assert Path("b.txt").read_text() == "S..\n.#.\n..G\n"
        await user.press("enter", "e", "space", "ctrl+s", "enter")
        while user.app.screen is not editor:
            await user.press("escape")
        await user.press("up", "d", "right", "ctrl+s")
        assert Path("b.txt").read_text() == "S##\n...\n..G\n"


async def test_saving_asks_if_the_file_has_changed_and_keeps_options_out_of_it():
    Path("b.txt").write_text(ROOM)
    async with using(EditorScreen(mt.load("b.txt", start=(2, 0)))) as user:
        await user.press("space", "ctrl+s")
        assert "Save the maze" in user.text and Path("b.txt").read_text() == ROOM
    async with using(EditorScreen(mt.load("b.txt"))) as user:
        Path("b.txt").write_text("S.G")
        await user.press("space", "ctrl+s")
        assert "has changed since" in user.text and Path("b.txt").read_text() == "S.G"
        await user.press("down", "enter")
        assert "#" in Path("b.txt").read_text()


async def test_a_restart_and_a_new_future_can_be_undone():
    run = mt.train("tiny", steps=100)
    run.change(alpha=0.9)
    screen = WatchScreen(run.train(steps=100), paused=True)
    async with using(screen) as user:
        await user.press("r", "r", "shift+u")
        assert screen.debugger.run is run and run.steps == 200
        await user.press("g", *"50", "enter", "F", "enter", "U")
        assert (
            screen.debugger.run.navigator.furthest == 200
            and screen.debugger.run.seek(150).settings.alpha == 0.9
        )


async def test_keys_do_not_cancel_an_export(monkeypatch):
    usual, released = export.writing_q, []

    def slowly(*arguments):
        while not released:
            yield -1.0
        yield from usual(*arguments)

    monkeypatch.setattr(export, "writing_q", slowly)
    screen = WatchScreen(mt.train("tiny", steps=100), paused=True)
    expected = screen.debugger.run.q[0, 0, 1]
    async with using(screen) as user:
        await user.press("E", "down", "enter")
        await user.pilot.press("enter", "N", "r", "space", "escape")
        await user.sees("still being written")
        await user.pilot.press("enter")
        released.append(True)
        await user.sees("Wrote tiny-q.csv")
    assert float(Path("tiny-q.csv").read_text().split()[1].split(",")[3]) == expected


async def test_odd_files_odd_keys_and_faults_leave_the_run_alone(monkeypatch):
    Path("~$maze.csv").write_bytes(b"\x05owner\0\0")
    data = (ROOT / "tests/data/format-1/short.npz").read_bytes()
    Path("damaged.npz").write_bytes(data.replace(b"'shape': (", b"'shape':(("))
    screen = WatchScreen(mt.train("tiny", steps=100), paused=True)
    async with using(screen) as user:
        for name, message in (("~$", "it is not text"), ("damaged", "not a saved run")):
            await user.press("o", *name)
            await user.sees(message)
            await user.press("escape")
        for key in ("ctrl+p", "pageup", "pagedown"):
            user.app.simulate_key(key)
        await user.press("pageup", "escape", "add", "add", "subtract")
        assert "Speed: 50/s" in user.prose and not user.app.faults
        monkeypatch.setattr(Mazes, "action_info", lambda _: 1 / 0)
        await user.press("I", "n")
        assert "ZeroDivisionError" in user.prose and screen.debugger.run.steps == 101
        user.app.faults.clear()


async def test_going_to_an_episode_shows_its_number():
    async with using(WatchScreen(mt.start("tiny"), paused=True)) as user:
        await user.press("g", "down", *"500", "enter")
        assert "episode 500 " in user.text
