"""Time everything in one run: python benchmarks/run.py [PART...] [--seed N]

The parts are engine, scale, commands, screen, learning and memory. Mazes are generated afresh
from the seed, which by default is new each time. `screen` and `memory` need a POSIX system.
"""

import argparse
import compileall
import contextlib
import importlib
import os
import platform
import secrets
import tempfile
from pathlib import Path

PARTS = ("engine", "scale", "commands", "screen", "learning", "memory")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    arguments = parser.parse_args()
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, seed {arguments.seed}")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["MAZE_TUI_DATA"] = folder
        from maze_tui.engine.learner import compile_now

        compile_now()
        # As pip does when it installs.
        compileall.compile_dir(Path(__file__).resolve().parent.parent / "maze_tui", quiet=2)
        for part in arguments.parts:
            print(f"\n## {part}", flush=True)
            importlib.import_module(f"{part}_part").measure(arguments.seed)
