"""Median break-even over fresh mazes, with the paper's settings and random starts."""

import math
from statistics import median

from timing import like_paper, report

import maze_tui as mt

MAZES, EPISODES = 30, 5000
TARGETS = {
    ("scattered", "hasarsa"): "7x",
    ("scattered", "hasarsa-map"): "100x",
    ("corridor", "hasarsa-map"): "200x",
}


def measure(seed):
    for kind, side in (("scattered", 20), ("corridor", 13), ("loops", 13), ("rooms", 20)):
        mazes = [like_paper(side, seed + n, kind) for n in range(MAZES)]
        plain = None
        for name in ("sarsa-lambda", "hasarsa", "hasarsa-map"):
            runs = (
                mt.train(maze, algorithm=name, episodes=EPISODES, seed=n)
                for n, maze in enumerate(mazes)
            )
            even = median(run.break_even_episode or math.inf for run in runs)
            plain = plain or even
            report(
                f"{kind} {side}x{side}, {name}",
                f"{even:g}, {plain / even:.1f}x sooner",
                TARGETS.get((kind, name)),
            )
