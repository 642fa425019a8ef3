"""The process that runs a user's code does not outlive ours."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from maze_tui.base.errors import InputError
from maze_tui.observing.process import Child

# The sum holds the GIL for far longer than the test waits, but ends by itself if the test fails.
STUCK = """
def train(env, episodes, alpha, gamma, lam, epsilon):
    print("stuck", flush=True)
    sum(range(5 * 10**9))
"""


def test_a_child_that_is_stuck_in_c_ends_when_its_parent_is_killed():
    Path("stuck.py").write_text(STUCK)
    parent = subprocess.Popen(
        [sys.executable, "-m", "maze_tui", "check", "stuck.py"], stderr=subprocess.PIPE
    )
    assert parent.stderr.readline().strip() == b"stuck"
    parent.kill()
    # The child shares this pipe, so it closes only when both have ended.
    assert not parent.communicate(timeout=5)[1]


def test_closing_a_child_ends_another_threads_wait_for_it():
    child = Child(Path("unused.py"), "builtins:print")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(child.receive, 10)
        child.close()
        assert isinstance(waiting.exception(timeout=5), InputError)
