"""How often fresh mazes get solved with no options, and how often advice cures a stall."""

import contextlib
import io
import json
import random
import re
from dataclasses import replace
from itertools import count, product

import numpy as np
from timing import report

import maze_tui as mt
from maze_tui.algorithms import NAMES
from maze_tui.cli.main import main
from maze_tui.engine.algorithm import built_in
from maze_tui.maze.generate import LAYOUTS
from maze_tui.maze.grid import FLOOR
from maze_tui.maze.mdp import flaw
from maze_tui.maze.rules import Rules, Tile
from maze_tui.study.stalls import NEAR_BEST

CHECKS, STALLS = 10, 100
WITH_AN_AGENT = [name for name in NAMES if built_in(name).kind.has_agent]


def slippery(slip):
    return lambda maze, rng: replace(maze, rules=Rules(slip=slip))


def windy(maze, rng):
    """Ever calmer winds are drawn until one leaves a route."""
    for calm in count(3):
        wind = tuple(rng.choice([0] * (calm // 20 + 3) + [1, 1, 2], maze.cols).tolist())
        if not flaw(blown := replace(maze, rules=replace(maze.rules, wind=wind))):
            return blown


def with_goals(maze, rng):
    cells = maze.cells.copy()
    cells.flat[rng.choice(np.flatnonzero(cells == FLOOR), 3, replace=False)] = 5, 6, 7
    prizes = rng.integers(1, 20, 3).tolist()
    return replace(maze, cells=cells, tiles=tuple(map(Tile, "abc", ["goal"] * 3, prizes)))


def plain(maze, rng):
    return maze


# For each group, the side, the mazes of each kind, and what is done to them.
GROUPS = {
    "slip 0.05": (21, 25, slippery(0.05)),
    "slip 0.2": (21, 25, slippery(0.2)),
    "wind": (21, 25, windy),
    "slip 0.1 and wind": (21, 25, lambda maze, rng: windy(slippery(0.1)(maze, rng), rng)),
    "four goals": (21, 25, with_goals),
    "plain 101x101": (101, 10, plain),
    "plain 201x201": (201, 10, plain),
}


def is_solved(run):
    """Among several goals, only the best return counts."""
    found = mt.evaluate(run)
    arrives = (found.arrival_chance or 0) >= 0.95 and not run.maze.tiles
    return arrives or (found.best_return is not None and found.shortfall(run.maze) <= NEAR_BEST)


def measure(seed):
    for name, (side, each_kind, vary) in GROUPS.items():
        histories = []
        for kind, n in product(LAYOUTS, range(seed, seed + each_kind)):
            run = mt.start(vary(mt.generate(kind, (side, side), n), np.random.default_rng(n)))
            histories.append([is_solved(run.train(episodes=100)) for _ in range(CHECKS)])
        solved, lapsed = sum(h[-1] for h in histories), sum(h != sorted(h) for h in histories)
        report(
            f"{name}: solved; lapsed once solved", f"{solved} of {len(histories)}; {lapsed}", "95%"
        )
    _advice(seed)


def _train(*arguments):
    with (
        contextlib.redirect_stdout(io.StringIO()) as out,
        contextlib.redirect_stderr(io.StringIO()),
    ):
        main(["train", *arguments, "--json"])
    return json.loads(out.getvalue() or "{}")


def _advice(seed):
    """Spoil one setting at random, and run the command again with the flags that it advises."""
    rng, causes, cured = random.Random(seed), [], 0
    spoilers = ["", "--max-steps 12", "--gamma 0.4", "--epsilon 0", "--epsilon 0.7", "--beta 6"]
    spoilers += ["--alpha 0.001", "--alpha 0.9", "--epsilon-decay 0.5", "--initial-q=-20"]
    while len(causes) < STALLS:
        side, n = rng.choice([7, 11, 15, 21]), rng.randrange(10**6)
        maze = mt.generate(rng.choice(list(LAYOUTS)), (side, side), n, random_starts=n % 3 == 0)
        vary = rng.choice([plain, plain, slippery(0.1), windy, with_goals])
        mt.save(vary(maze, np.random.default_rng(n)), "stall.toml")
        arguments = [
            "stall.toml",
            "--algorithm",
            rng.choice(WITH_AN_AGENT),
            *rng.choice(spoilers).split(),
        ]
        if stuck := (found := _train(*arguments)).get("stuck"):
            causes.append(found["advice"]["cause"])
            flags = re.search(r"With (.*), it arrives", stuck)
            cured += bool(flags) and _train(*arguments, *flags[1].split()).get("stuck", 1) is None
    counted = ", ".join(f"{causes.count(cause)} {cause}" for cause in sorted(set(causes)))
    report("stalls cured by following the advice", f"{cured} of {STALLS}", "90%")
    print(f"  ({counted})")
