"""The screens under a clock that is often read twice between two of its ticks."""

import re
import time

import pytest
from helpers import ROOT
from pilots import using

import maze_tui as mt
from maze_tui.session.launch_options import LaunchOptions
from maze_tui.ui.screens.race import RaceScreen
from maze_tui.ui.screens.watch import WatchScreen

# That of `time.monotonic` on Windows, before Python 3.13.
TICK = 1 / 64


@pytest.fixture
def coarse_clock(monkeypatch):
    fine = time.perf_counter
    monkeypatch.setattr(time, "perf_counter", lambda: fine() // TICK * TICK)


async def test_the_main_screen_steps_runs_and_measures_its_speed(coarse_clock):
    screen = WatchScreen(mt.start("tiny", algorithm="sarsa"), paused=True)
    async with using(screen, (80, 24)) as user:
        await user.press("n", "n", "b")
        assert screen.frame.run.position.steps == 1
        await user.press("space")
        await user.until(lambda: screen.frame.status.measured_speed > 0)


async def test_a_race_steps(coarse_clock):
    runs = [mt.start("tiny", algorithm=name) for name in ("sarsa", "q-learning")]
    screen = RaceScreen(runs, LaunchOptions(), paused=True)
    async with using(screen, (80, 24)) as user:
        await user.press("n")
        assert [run.position.steps for run in screen.frame.runs] == [1, 1]


def test_nothing_reads_the_clock_that_is_coarse_on_windows():
    sources = (ROOT / "maze_tui").rglob("*.py")
    reads_it = re.compile(r"time\.monotonic|import .*monotonic").search
    assert [path.name for path in sources if reads_it(path.read_text("utf-8"))] == []
