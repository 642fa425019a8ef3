"""Steps per CPU second on one core, and the other targets that are ratios."""

import time
from statistics import median

import baseline
import gymnasium
from timing import command_seconds, like_paper, report, seconds

import maze_tui as mt
import maze_tui.gym
from maze_tui.algorithms import NAMES as ALGORITHMS
from maze_tui.base.jobs import finish
from maze_tui.history.breakpoints import Breakpoint, probe_for
from maze_tui.maze.grid import WALL

STEPS, BASELINE_STEPS, MAZES = 10_000_000, 30_000, 5
TARGETS = {"sarsa-lambda": "350x", "hasarsa": "200x", "q-learning": "500x"}


def rate(work, steps):
    return steps / seconds(work, clock=time.process_time)


def our_rate(maze, algorithm):
    return rate(lambda: mt.train(maze, algorithm=algorithm, steps=STEPS), STEPS)


def baseline_rate(maze, traced):
    lake = baseline.lake_like(maze)
    return rate(lambda: baseline.train(lake, BASELINE_STEPS, traced), BASELINE_STEPS)


def measure(seed):
    small, large = ([like_paper(side, seed + n) for n in range(MAZES)] for side in (20, 100))
    usual = {
        traced: median(baseline_rate(maze, traced) for maze in small) for traced in (False, True)
    }
    report("baseline Q-learning / SARSA(λ), steps/s", f"{usual[False]:,.0f} / {usual[True]:,.0f}")
    for name, method in ALGORITHMS.items():
        here, there = (median(our_rate(maze, name) for maze in mazes) for mazes in (small, large))
        report(
            f"{name}, 20x20",
            f"{here / 1e6:.1f}M/s {here / usual[method.traced]:.0f}x",
            TARGETS.get(name),
        )
        report(f"{name}, 100x100 against 20x20", f"{there / here:.2f}", "0.80" * (name in TARGETS))
    _breakpoints()
    _rewinding()
    _interfaces(small[0])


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

    ours, theirs = gymnasium.make("maze_tui/Maze-v0", maze=maze), baseline.lake_like(maze)
    ratio = seconds(lambda: stepping(theirs), 2) / seconds(lambda: stepping(ours), 2)
    report("Gymnasium steps against FrozenLake's", f"{ratio:.1f}x", "2x")

    one, two = (seconds(lambda n=n: mt.compare("paper", workers=n), 3) for n in (1, 2))
    report("compare on two cores against one", f"{one / two:.2f}x", "1.7x")
    one, two = (command_seconds("compare", "paper", "--workers", n) for n in (1, 2))
    report("the whole compare command, two cores / one", f"{two:.2f} / {one:.2f} s", "10 s")
