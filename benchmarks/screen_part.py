"""The real app on a pseudo-terminal of 160x48."""

import fcntl
import json
import os
import pty
import struct
import subprocess
import sys
import termios
import time
from contextlib import suppress
from pathlib import Path

from timing import SIDES, like_paper, report, report_table, seconds

import maze_tui as mt

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("Cumulative")
Empty().run()
"""


def start_on_terminal(arguments, **environment):
    """Python with these arguments, and our end of its terminal."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 48, 160, 0, 0))
    environment = {**os.environ, "TERM": "xterm-256color", "COLORTERM": "truecolor", **environment}
    ends = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    process = subprocess.Popen([sys.executable, *arguments], env=environment, **ends)
    os.close(theirs)
    return process, ours


def on_terminal(arguments, until=None, **environment):
    """Seconds until some output appears, or until the program ends."""
    began, seen = time.perf_counter(), b""
    process, ours = start_on_terminal(arguments, **environment)
    with suppress(OSError):
        while (chunk := os.read(ours, 2**16)) and not (until and until in seen + chunk):
            seen = (seen + chunk)[-4000:]
    took = time.perf_counter() - began
    process.kill()
    process.wait()
    os.close(ours)
    return took


def measure(seed):
    empty = min(on_terminal(["-c", EMPTY_APP], b"Cumulative") for _ in range(5))
    for cache, environment in (("warm", {}), ("cold", {"NUMBA_CACHE_DIR": "empty-cache"})):
        ours = min(on_terminal(["-m", "maze_tui"], b"Cumulative", **environment) for _ in range(5))
        report(
            f"first frame against an empty app's, {cache} cache",
            f"{1000 * ours:.0f} ms {ours / empty:.2f}x",
            "2x",
        )
    columns = []
    for side in SIDES:
        maze = like_paper(side, seed)
        mt.save(maze, "maze.toml")
        on_terminal(
            [str(Path(__file__).with_name("screen_driver.py")), "maze.toml", f"{side}.json"]
        )
        found = json.loads(Path(f"{side}.json").read_text())
        run = mt.train(maze, steps=10**7)
        headless = 5e7 / seconds(lambda run=run: run.train(steps=5 * 10**7))
        for name, key in (("flat out", ""), ("flat out with triangles", "triangle ")):
            report(f"{side}x{side} {name}, paints a second", f"{found[f'{key}paints']:.1f}", "25")
            share = found[f"{key}rate"] / headless
            report(f"{side}x{side} {name}, share of the headless speed", f"{share:.0%}", "50%")
        moving = f"{found['motion paints']:.1f}"
        report(f"{side}x{side} with triangles and motion, paints a second", moving, "25")
        report(f"{side}x{side} paused, share of a core", f"{found['idle']:.1%}", "2%")
        columns.append(found["keys"])
    print("From a key to the next paint (target 50 ms):")
    report_table(columns)
