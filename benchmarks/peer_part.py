"""Against AI-Toolbox, a C++ library, on one core. Needs g++, Eigen and Boost's headers."""

import os
import subprocess
from pathlib import Path
from statistics import geometric_mean, median

from engine_part import MAZES, STEPS, our_rate
from timing import like_paper, report

from maze_tui.maze.mdp import TRAPPED, mdp_of

TARGETS = {"q-learning": "1.4x", "sarsa": "1.4x", "expected-sarsa": "1.4x", "sarsa-lambda": "2x"}
TARGETS |= {"double-q": "2x", "dyna-q": "2x"}
SOURCES = [
    "MDP/Algorithms/DoubleQLearning",
    *(f"MDP/Algorithms/{name}" for name in ("QLearning", "SARSA", "ExpectedSARSA", "SARSAL")),
    *(f"MDP/Policies/{name}" for name in ("QGreedyPolicy", "EpsilonPolicy", "QPolicyInterface")),
    *("MDP/Utils", "Seeder"),
]
ROUNDS = 3


def build(checkout):
    flags = ["-std=c++20", "-O3", "-march=native", "-flto", "-DNDEBUG", "-w"]
    flags += [f"-I{checkout}/include", "-I/usr/include/eigen3"]
    sources = [Path(__file__).with_name("peer.cpp"), *(f"{checkout}/src/{n}.cpp" for n in SOURCES)]
    subprocess.run([os.environ.get("CXX", "g++"), *flags, *sources, "-o", "peer"], check=True)


def their_rate(maze, algorithm):
    mdp = mdp_of(maze).flat
    moves = zip(mdp.lands, mdp.rewards[: len(mdp.lands)], mdp.events >= TRAPPED, strict=True)
    lines = [f"{maze.cells.size} {len(mdp.starts)}"]
    lines += [f"{lands} {reward} {int(ends)}" for lands, reward, ends in moves]
    table = "\n".join([*lines, *map(str, mdp.starts)])
    return float(subprocess.check_output(["./peer", algorithm, str(STEPS)], input=table, text=True))


def measure(seed, checkout):
    build(checkout)
    mazes, ratios = [like_paper(20, seed + n) for n in range(MAZES)], []
    for name, target in TARGETS.items():
        our_rate(mazes[0], name)
        # Taking turns gives both the same share of whatever else the machine is doing.
        rates = [(our_rate(m, name), their_rate(m, name)) for m in mazes for _ in range(ROUNDS)]
        ours, theirs = (median(column) / 1e6 for column in zip(*rates, strict=True))
        ratios.append(median(mine / other for mine, other in rates))
        report(
            f"{name}, M steps/s: ours, theirs",
            f"{ours:.1f}, {theirs:.1f}: {ratios[-1]:.2f}x",
            target,
        )
    report("geometric mean", f"{geometric_mean(ratios):.2f}x", "2x")
