"""Where numba cannot compile our code, it runs interpreted to the same result."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from maze_tui.engine.algorithm import source_of

# Stand-ins for a later release: one that cannot be imported, and one that lacks what we use.
SABOTAGE = {
    "switched off": "os.environ['NUMBA_DISABLE_JIT'] = '1'",
    "not importable": "sys.modules['numba'] = None",
    "changed": "import numba.extending; del numba.extending.intrinsic",
}


@pytest.mark.parametrize(
    ("fault", "algorithm"),
    [("switched off", "mine.py"), ("not importable", "hasarsa-map"), ("changed", "sarsa")],
)
def test_training_goes_on_with_one_message(cli, fault, algorithm):
    Path("mine.py").write_text(source_of("sarsa"), encoding="utf-8")
    arguments = ["train", "cliff", "--steps", "12000", "--json", "--no-advice", "--algorithm"]
    code = f"import os, sys; {SABOTAGE[fault]}; import maze_tui.__main__"
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments, algorithm],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
    )
    (message,) = done.stderr.splitlines()
    assert done.returncode == 0 and "numba cannot compile maze-tui" in message
    usual = json.loads(cli(*arguments, algorithm.replace("mine.py", "sarsa"))[1])
    assert json.loads(done.stdout)["total_reward"] == usual["total_reward"]
