"""What the parts share."""

import subprocess
import sys
import time
from dataclasses import replace

import maze_tui as mt

SIDES = (20, 100, 1024)
PAPER = {"epsilon": 0.2, "alpha": 0.1, "gamma": 0.9, "max_steps": 1000}


def like_paper(side, seed, kind="scattered"):
    maze = mt.generate(kind, (side, side), seed, random_starts=True)
    return replace(maze, learning=PAPER | {"algorithm": "hasarsa"})


def seconds(work, repeats=1, clock=time.perf_counter):
    """The best of so many tries."""
    times = []
    for _ in range(repeats):
        began = clock()
        work()
        times.append(clock() - began)
    return min(times)


def command_seconds(*arguments, repeats=2, check=True):
    call = [sys.executable, "-m", "maze_tui", *map(str, arguments)]
    return seconds(lambda: subprocess.run(call, stdout=subprocess.DEVNULL, check=check), repeats)


def report(what, figure, target=""):
    print(f"{what:<58}{figure:>22}   {f'target {target}' if target else ''}".rstrip(), flush=True)


def report_table(columns):
    """Milliseconds for each size, and how the largest compares with the middle one."""
    cells = (SIDES[2] / SIDES[1]) ** 2
    sizes = "".join(f"{side}x{side}".rjust(11) for side in SIDES)
    print(f"{'ms':<34}{sizes}  for {cells:.0f}x the cells")
    for name in columns[0]:
        times = [column[name] for column in columns]
        print(
            f"{name:<34}"
            + "".join(f"{1000 * t:>11.1f}" for t in times)
            + f"{times[2] / times[1]:>10.1f}x"
        )
