"""The learners that remember most, all at once and flat out in the real app for ten minutes."""

import os
import re
import select
import subprocess
import time

from screen_part import start_on_terminal
from timing import like_paper

import maze_tui as mt

MINUTES = 10
LEARNERS = (
    "monte-carlo --max-steps 1e12",
    "n-step-sarsa --n 4096",
    "dyna-q-plus",
    "prioritized-sweeping",
    "hasarsa-map",
)


def megabytes(process):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.pid)])) // 1024


def measure(seed):
    mt.save(like_paper(100, seed), "maze.toml")
    command = "-m maze_tui maze.toml --algorithm"
    apps = [start_on_terminal(f"{command} {each}".split()) for each in LEARNERS]
    waiting = [terminal for _, terminal in apps]
    sizes, began, latest = [], time.monotonic(), dict.fromkeys(waiting, b"")
    while len(sizes) < MINUTES:
        for terminal in select.select(list(latest), [], [], 1)[0]:
            latest[terminal] = (latest[terminal] + os.read(terminal, 2**20))[-(2**18) :]
            if terminal in waiting and b"auto" in latest[terminal]:
                os.write(terminal, b"f")
                waiting.remove(terminal)
        if time.monotonic() > began + 60 * (len(sizes) + 1):
            sizes.append([megabytes(process) for process, _ in apps])
    print("MB after each minute:")
    for name, (process, terminal), row in zip(
        LEARNERS, apps, zip(*sizes, strict=True), strict=True
    ):
        process.kill()
        text = re.sub(rb"\x1b\[[\d;]*m", b"", latest[terminal]).decode(errors="ignore")
        steps = re.findall(r"step ([\d,]+) ", text)[-1]
        print(f"{name:<30}{''.join(f'{size:>5}' for size in row)}  at step {steps}")
