"""Whole commands, start-up included."""

import re
from pathlib import Path

from timing import SIDES, command_seconds, like_paper, report, report_table, seconds

import maze_tui as mt


def column(side, seed):
    mt.save(like_paper(side, seed), "maze.toml")
    commands = {
        "generate": f"generate --size {side}",
        "show": "show maze.toml",
        "train 1,000 steps": "train maze.toml --steps 1000",
        "train 1M steps and save": "train maze.toml --steps 1e6 --save run.npz",
        "resume for 1M more": "train run.npz --steps 1e6",
        "train and log 100k steps": "train maze.toml --steps 1e5 --log log.jsonl",
        "draw a view at step 30,000": "draw maze.toml --view q-values --at 30000 --output view.png",
        "draw a GIF of 30,000 steps": "draw maze.toml --at 30000 --output learning.gif",
        "solve": "solve maze.toml",
        "compare, 2 seeds of 100 episodes": "compare maze.toml --seeds 2 --episodes 100",
    }
    return {name: command_seconds(*line.split()) for name, line in commands.items()}


def measure(seed):
    for arguments in ("--version", "--help", "list"):
        report(arguments, f"{1000 * command_seconds(arguments):.0f} ms")
    report_table([column(side, seed) for side in SIDES])
    whole = command_seconds("compare", "paper", "--workers", 1, repeats=3)
    mt.compare("paper", seeds=2)
    share = seconds(lambda: mt.compare("paper", workers=1), 3) / whole
    report(
        "compare paper on one core, and the share that is work", f"{whole:.2f} s {share:.0%}", "50%"
    )
    for name, target in (("png", "2 s"), ("pdf", "2 s"), ("gif", "10 s, 3 MB")):
        took = command_seconds("draw", "paper", "--view", "policy", "--output", f"paper.{name}")
        megabytes = Path(f"paper.{name}").stat().st_size / 1e6
        report(f"draw paper as {name}", f"{took:.2f} s {megabytes:.2f} MB", target)
    results = (Path(__file__).parent.parent / "docs/results.md").read_text(encoding="utf-8")
    for command, name in re.findall(r"(?m)^    maze-tui (.*) (\S+\.(?:png|gif))$", results):
        report(f"the figure {name}", f"{command_seconds(*command.split(), name):.1f} s", "10 s")
