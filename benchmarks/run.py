"""Time everything in one run: python benchmarks/run.py [PART...] [--seed N] [--peer CHECKOUT]

The parts are engine, scale, commands, screen, game, duel, learning, solving, homework and memory.
The part endurance takes ten minutes, and runs only if it is named. Given a checkout of AI-Toolbox,
the part peer compares with that. Mazes are generated afresh from the seed, which by default is new
each time. `screen`, `memory` and `endurance` need a POSIX system.
"""

import argparse
import compileall
import contextlib
import importlib
import os
import platform
import secrets
import tempfile
from dataclasses import replace
from pathlib import Path

PARTS = ("engine", "scale", "commands", "screen", "game", "duel")
PARTS += ("learning", "solving", "homework", "memory")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--peer", type=lambda name: Path(name).resolve())
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    arguments = parser.parse_args()
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, seed {arguments.seed}")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["MAZE_TUI_DATA"] = folder
        import maze_tui as mt
        from maze_tui.algorithms import MAPPER, NAMES
        from maze_tui.kit.planning import planned_action
        from maze_tui.maze.rules import Rules

        for name in NAMES:
            for probed in (False, True):
                mt.start(algorithm=name).learner.compile(probed)
        slippery = replace(mt.generate(size=(40, 40)), rules=Rules(slip=0.2))
        planned_action.compile_for(mt.start(slippery, algorithm=MAPPER).learner.learned_map, 0)
        mt.evaluate(mt.start(slippery, algorithm=NAMES[0]))
        # As pip does when it installs.
        compileall.compile_dir(Path(__file__).resolve().parent.parent / "maze_tui", quiet=2)
        for part in arguments.parts or ([*PARTS, "peer"] if arguments.peer else PARTS):
            print(f"\n## {part}", flush=True)
            extra = [arguments.peer] if part == "peer" else []
            importlib.import_module(f"{part}_part").measure(arguments.seed, *extra)
