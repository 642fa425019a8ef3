"""The glyphs that a console of Windows is sent, and the closing of its window."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT

import maze_tui as mt
from maze_tui.base.console import ConsoleStream, with_basic_glyphs
from maze_tui.views import glyphs

# A part of WGL4, which every console font covers.
BASIC = {
    *bytes(range(256)).decode("cp437"),
    *bytes(range(256)).decode("cp1252", "ignore"),
    *map(chr, range(ord("Α"), ord("ω") + 1)),
    *"▲►▼◄☻☼○◦▪◊♦←↑→↓−′",
}
# The window closes once training has begun. Windows ends the process when the handler returns.
CLOSED_IN_TRAINING = """
import os, pathlib, threading, time
from maze_tui.base.windows import CTRL_CLOSE_EVENT, on_console_event
from maze_tui.cli.main import exit_with_main

def close():
    while not any(pathlib.Path().glob(".log*")):
        time.sleep(0.01)
    on_console_event(CTRL_CLOSE_EVENT)
    os._exit(1)

threading.Thread(target=close, daemon=True).start()
exit_with_main()
"""


def test_every_glyph_on_our_screens_has_a_substitute_of_the_same_length():
    snapshots = [path.read_text("utf-8") for path in (ROOT / "tests/snapshots").iterdir()]
    ours = "".join([*snapshots, *(value for name, value in vars(glyphs).items() if name.isupper())])
    basic = with_basic_glyphs(ours)
    assert set(basic) - BASIC == set() and len(basic) == len(ours)


def test_the_markers_stay_distinct():
    marks = "".join(v for name, v in vars(glyphs).items() if name.isupper() and name != "QUADRANTS")
    assert len(set(with_basic_glyphs(marks))) == len(marks)


@pytest.mark.parametrize(
    ("name", "shown"),
    [("OTHER", "☻► λ 迷"), ("WT_SESSION", "◉▸ λ 迷"), ("TERM_PROGRAM", "◉▸ λ 迷")],
)
def test_only_the_old_console_gets_substitutes(monkeypatch, name, shown):
    monkeypatch.setattr(os, "environ", {name: "1"})
    stream = ConsoleStream(io.BytesIO(), "utf-8")
    print("◉▸ λ 迷", end="", file=stream, flush=True)
    assert stream.buffer.getvalue().decode() == shown


def test_writing_to_a_closed_console_does_not_fail():
    class Closed(io.BytesIO):
        def write(self, data):
            raise OSError(22, "Invalid argument")

    assert ConsoleStream(Closed(), "utf-8", line_buffering=True).write("gone\n") == 5


def test_closing_the_window_in_training_keeps_the_work_so_far():
    arguments = "train tiny --algorithm sarsa --steps 1e12 --save run.npz --log log.csv"
    command = [sys.executable, "-c", CLOSED_IN_TRAINING, *arguments.split()]
    done = subprocess.run(command, capture_output=True, timeout=100)
    assert done.returncode == 130 and mt.load_run("run.npz").steps > 0


def test_the_compiler_does_not_use_colorama_which_swaps_the_streams(monkeypatch):
    monkeypatch.delenv("NUMBA_DISABLE_ERROR_MESSAGE_HIGHLIGHTING")
    # numba would accept this one, and then fail to find its functions.
    Path("colorama.py").write_text('__version__ = "0.4.6"')
    assert subprocess.call([sys.executable, "-c", "import maze_tui.base.jit, numba"]) == 0
