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
from maze_tui.algorithms import MAPPER, NAMES
from maze_tui.cli.main import main
from maze_tui.engine.algorithm import built_in
from maze_tui.engine.derived import tuned_learner
from maze_tui.maze.generate import LAYOUTS
from maze_tui.maze.grid import FLOOR
from maze_tui.maze.mdp import flaw
from maze_tui.maze.rules import Rules, Tile
from maze_tui.study.stalls import NEAR_BEST, has_failed

CHECKS, STALLS, EACH_KIND = 10, 100, 50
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
    return replace(
        maze, cells=cells, tiles=tuple(map(Tile, "abc", ["goal"] * 3, prizes, strict=True))
    )


def plain(maze, rng):
    return maze


def ruled(**rules):
    return lambda maze, rng: maze.with_rules(rules)


def muddy(maze, rng):
    cells = maze.cells.copy()
    cells[(cells == FLOOR) & (rng.random(cells.shape) < 0.1)] = 5
    return replace(maze, cells=cells, tiles=(Tile("m", "floor", -0.5),))


# For each group, the share of traps if not the generator's own, and the variations that take turns.
VARIED = {
    "traps": (0.04, [plain, ruled(on_trap="restart"), ruled(on_trap="pass")]),
    "slip": (None, [ruled(slip=slip) for slip in (0.05, 0.1, 0.2)]),
    "wind": (None, [windy]),
    "several goals": (None, [with_goals]),
    "other rewards": (
        None,
        [
            *(ruled(goal=prize) for prize in (1, 100, 1000)),
            ruled(goal=1, trap=-1, wall=0),
            ruled(step=-0.04),
            ruled(step=-1, goal=0, trap=-100),
            muddy,
        ],
    ),
}


def fresh_mazes(group, seed, each_kind, sides=(7, 41)):
    traps, variations = VARIED[group]
    for kind, n in product(LAYOUTS, range(seed, seed + each_kind)):
        rng = np.random.default_rng(n)
        side = int(rng.integers(*sides, endpoint=True))
        yield variations[n % len(variations)](mt.generate(kind, (side, side), n, traps), rng)


# For each group that hasarsa-map is tried on, the side, the mazes of each kind, and the variation.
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


def passes(maze, **options):
    """Whether `train` would find 95% of the best chance of arriving, and not say Stuck."""
    run = mt.train(maze, episodes=1000, **options)
    found = mt.evaluate(run)
    return found.arrives(0.95) and not has_failed(run.learner, found)


def measure(seed):
    _default_learner(seed)
    _size_limit(seed)
    _mapper(seed)
    _advice(seed)


def _default_learner(seed):
    for group in VARIED:
        mazes = list(fresh_mazes(group, seed, EACH_KIND))
        solved = np.reshape([passes(maze) for maze in mazes], (len(LAYOUTS), -1))
        unlearned = sum(passes(maze, alpha=0) for maze in mazes)
        figures = f"{solved.sum()} of {len(mazes)}; {unlearned}"
        report(f"no options, {group}: solved; with α 0", figures, "95%")
        print(f"  ({', '.join(f'{n} {k}' for n, k in zip(solved.sum(1), LAYOUTS, strict=True))})")


def _size_limit(seed):
    for side in (44, 51, 61):
        mazes = [maze for group in VARIED for maze in fresh_mazes(group, seed, 7, (side, side))]
        tuned = sum(passes(maze, **tuned_learner(maze)) for maze in mazes)
        mapped = sum(passes(maze, algorithm=MAPPER) for maze in mazes)
        report(f"{side}x{side}: hasarsa as derived; {MAPPER}", f"{tuned}; {mapped} of {len(mazes)}")


def _mapper(seed):
    for name, (side, each_kind, vary) in GROUPS.items():
        histories = []
        for kind, n in product(LAYOUTS, range(seed, seed + each_kind)):
            maze = vary(mt.generate(kind, (side, side), n), np.random.default_rng(n))
            run = mt.start(maze, algorithm=MAPPER)
            histories.append([is_solved(run.train(episodes=100)) for _ in range(CHECKS)])
        solved, lapsed = sum(h[-1] for h in histories), sum(h != sorted(h) for h in histories)
        report(
            f"{name}: solved; lapsed once solved", f"{solved} of {len(histories)}; {lapsed}", "95%"
        )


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
