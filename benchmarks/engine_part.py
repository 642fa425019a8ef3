"""Steps per CPU second on one core, and the other targets that are ratios."""

import os
import tempfile
import time
from pathlib import Path
from statistics import median
from unittest.mock import patch

import gymnasium
from timing import command_seconds, like_paper, report, seconds

import maze_tui as mt
import maze_tui.gym
from maze_tui.algorithms import NAMES as ALGORITHMS
from maze_tui.base.jobs import finish
from maze_tui.engine.algorithm import source_of
from maze_tui.history.breakpoints import Breakpoint, probe_for
from maze_tui.maze.grid import WALL

STEPS, MAZES = 10_000_000, 5


def rate(work, steps):
    return steps / seconds(work, clock=time.process_time)


def our_rate(maze, algorithm):
    return rate(lambda: mt.train(maze, algorithm=algorithm, steps=STEPS), STEPS)


def measure(seed):
    small, large = ([like_paper(side, seed + n) for n in range(MAZES)] for side in (20, 100))
    for name in ALGORITHMS:
        Path("mine.py").write_text(source_of(name), encoding="utf-8")
        our_rate(small[0], "mine.py")
        rates = [
            [our_rate(m, name), our_rate(m, "mine.py"), our_rate(big, name)]
            for m, big in zip(small, large, strict=True)
        ]
        here, copied, there = map(median, zip(*rates, strict=True))
        report(f"{name}, 20x20", f"{here / 1e6:.1f}M/s")
        report(f"{name}, 100x100 against 20x20", f"{there / here:.2f}")
        report(f"{name}, a copy as the user's file", f"{copied / here:.2f}", "0.70")
        report(f"{name}, the wait after an install", f"{_first_wait(name):.1f} s", "2 s")
    _breakpoints()
    _rewinding()
    _interfaces(small[0])


def _first_wait(algorithm):
    """What an empty compile cache adds to a command."""
    arguments = ("train", "tiny", "--algorithm", algorithm, "--steps", 100_000)
    with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, NUMBA_CACHE_DIR=empty):
        return command_seconds(*arguments, repeats=1) - command_seconds(*arguments)


def _breakpoints():
    maze = mt.load("paper")
    wall = maze.cell((maze.kinds == WALL).argmax())
    quiet = [Breakpoint("cell", wall), Breakpoint("policy", wall), Breakpoint("delta", value=1e9)]
    quiet += [Breakpoint("episode", value=10**11), Breakpoint("truncated")]

    def run_with(breakpoints):
        run = mt.start(maze, max_steps=10**9)
        finish(run.navigator.forward(STEPS, probe=probe_for(breakpoints, maze)))
        assert run.steps == STEPS

    cost = seconds(lambda: run_with(quiet), 3) / seconds(lambda: run_with([]), 3) - 1
    report("five breakpoints that do not fire", f"+{cost:.0%}", "25%")


def _rewinding():
    run = mt.train("paper", steps=STEPS)
    backs = [seconds(lambda: run.seek(run.steps - 1)) for _ in range(3000)]
    jumps = [seconds(lambda n=n: run.seek(n * 7_654_321 % STEPS)) for n in range(1, 200)]
    report(
        "a step back in 10M steps, median / worst",
        f"{1000 * median(backs):.1f} / {1000 * max(backs):.1f} ms",
        "33 ms",
    )
    report("a jump in 10M steps, worst", f"{1000 * max(jumps):.1f} ms", "100 ms")


def _lake_like(maze):
    """FrozenLake has no walls, so they become ice. Every floor cell is a start."""
    rows = str(maze).translate(str.maketrans(".#T", "SFH")).split()
    return gymnasium.make("FrozenLake-v1", desc=rows, is_slippery=False, max_episode_steps=1000)


def _interfaces(maze):
    steps = 10 * STEPS
    by_command = command_seconds("train", "paper", "--steps", steps)
    by_command -= command_seconds("train", "paper", "--steps", 100_000)
    by_api = seconds(lambda: mt.train("paper", steps=steps), 2)
    report(
        "API time against the command's, less its start-up", f"{by_api / by_command:.2f}", "1.10"
    )

    def stepping(env):
        env.reset(seed=0)
        for n in range(100_000):
            if any(env.step(n * n // 7 % 4)[2:4]):
                env.reset()

    ours, theirs = gymnasium.make("maze_tui/Maze-v0", maze=maze), _lake_like(maze)
    ratio = seconds(lambda: stepping(theirs), 2) / seconds(lambda: stepping(ours), 2)
    report("Gymnasium steps against FrozenLake's", f"{ratio:.1f}x", "2x")

    one, two = (seconds(lambda n=n: mt.compare("paper", workers=n), 3) for n in (1, 2))
    report("compare on two cores against one", f"{one / two:.2f}x", "1.7x")
    one, two = (command_seconds("compare", "paper", "--workers", n) for n in (1, 2))
    report("the whole compare command, two cores / one", f"{two:.2f} / {one:.2f} s", "10 s")
