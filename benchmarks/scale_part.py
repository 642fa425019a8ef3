"""Each feature through the API at three sizes."""

import io
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from timing import SIDES, like_paper, report, report_table, seconds

import maze_tui as mt
from maze_tui.algorithms import NAMES as ALGORITHMS
from maze_tui.base.jobs import finish
from maze_tui.history.breakpoints import Breakpoint
from maze_tui.history.export import writing_q, writing_steps
from maze_tui.history.searching import reversing
from maze_tui.history.why import tracing
from maze_tui.maze.formats.reader import read_maze
from maze_tui.maze.generate import LAYOUTS
from maze_tui.maze.grid import WALL

STEPS = 1_000_000


def files_of(maze, seed):
    text, numbers = str(maze), maze.cells.tolist()
    np.save(array := io.BytesIO(), maze.cells)
    side = maze.rows - 3 + maze.rows % 2
    walls = np.pad(
        mt.generate("corridor", (side, side), seed).cells == WALL, 1, constant_values=True
    )
    drawn = np.tile([["+", "--"], ["|", "  "]], (len(walls), len(walls)))[
        : len(walls), : len(walls)
    ]
    thin = np.where(walls, drawn, np.resize([" ", "  "], len(walls)))
    sides = [walls[:-1:2, 1::2], walls[1::2, 2::2], walls[2::2, 1::2], walls[1::2, :-1:2]]
    sides = np.stack(sides, -1).astype(int)
    files = {
        "plain": text,
        "TOML": f'grid = """\n{text}\n"""',
        "CSV": "\n".join(",".join(map(str, row)) for row in numbers),
        "spaced": "\n".join(" ".join(map(str, row)) for row in numbers),
        "JSON": json.dumps(numbers),
        "Moving AI": "type octile\nmap\n" + text.replace("#", "@"),
        "thin walls": "\n".join(map("".join, thin.tolist())),
        "a script": f"import sys\nmaze = {numbers}\nprint(maze)".replace("], ", "],\n"),
        "a script of characters": f"maze = {[[*row] for row in text.split()]}",
        "hex walls": "\n".join("".join(f"{n:X}" for n in row) for row in sides @ [1, 2, 4, 8]),
        "pyamaze": "cell,N,E,S,W\n"
        + "\n".join(
            '"({}, {})",{},{},{},{}'.format(row + 1, col + 1, *(1 - sides[row, col]))
            for row, col in np.ndindex(sides.shape[:2])
        ),
        "JSON cells": json.dumps(
            [[dict(zip("nesw", cell, strict=True)) for cell in row] for row in sides.tolist()]
        ),
    }
    binary = {".npy": array.getvalue(), "a picture of blocks": picture(walls, 2, 2)}
    binary["a picture of lines"] = picture(walls, 1, 5)
    return {name: content.encode() for name, content in files.items()} | binary


def picture(walls, wall, room):
    widths = np.resize([wall, room], len(walls))
    image = Image.fromarray(
        np.pad(~walls.repeat(widths, 0).repeat(widths, 1), 9, constant_values=1)
    )
    image.convert("RGB").save(file := io.BytesIO(), "png")
    return file.getvalue()


def column(side, seed):
    maze, times = like_paper(side, seed), {}

    def time(name, work, repeats=1):
        times[name] = seconds(work, repeats)

    for kind in LAYOUTS:
        time(f"generate {kind}", lambda kind=kind: mt.generate(kind, (side, side), seed), 2)
    for name, data in files_of(maze, seed).items():
        time(f"read {name}", lambda data=data: read_maze(data, "maze"), 2)
    for name in ALGORITHMS:
        time(f"1M steps of {name}", lambda name=name: mt.train(maze, algorithm=name, steps=STEPS))
    run = mt.train(maze, steps=STEPS)
    time("1,000 step records", lambda: list(run.records(1000)))
    time(
        "log 100k steps",
        lambda: finish(
            writing_steps(Path("l.csv"), run.navigator.logging(run.steps + 100_000), side)
        ),
    )
    time("first step back", lambda: run.seek(run.steps - 1))
    time("next step back", lambda: run.seek(run.steps - 1))
    time(
        "why, over 1M steps",
        lambda: finish(tracing(run.navigator.second_learner(), run.cell, run.steps)),
    )
    time("back to a breakpoint", lambda: finish(reversing(run, [Breakpoint("trap")])))
    time("edit in training", lambda: run.edit(replace(maze, rules=replace(maze.rules, wall=-2.0))))
    time("save", lambda: mt.save(run, "run.npz"))
    time("load", lambda: mt.load_run("run.npz"))
    time("export Q", lambda: finish(writing_q(Path("q.csv"), maze, run.q, run.h)))
    time("solve", lambda: mt.solve(maze), 2)
    time("solve at ε 0.2", lambda: mt.solve(maze, epsilon=0.2))
    time("compare, 2 seeds of 100 episodes", lambda: mt.compare(maze, seeds=2, episodes=100))
    return times


def measure(seed):
    columns = {side: column(side, seed) for side in reversed(SIDES)}
    report_table([columns[side] for side in SIDES])
    maze = like_paper(20, seed)
    for what, work in {
        "steps": lambda n: mt.train(maze, steps=n * STEPS),
        "seeds": lambda n: mt.compare(maze, seeds=n, episodes=2000),
    }.items():
        few, many = (seconds(lambda n=n, work=work: work(n), 2) for n in (10, 100))
        report(f"ten times the {what}", f"{many / few:.1f}x", "about 10x")
    large = mt.generate("corridor", "512x512", seed)
    run = mt.start(large, algorithm="hasarsa-map")
    took = seconds(lambda: run.train(episodes=1))
    outcome = "reached" if run.position.goals else "missed"
    report(f"hasarsa-map, 512x512 corridors: goal {outcome} in", f"{took:.1f} s")
