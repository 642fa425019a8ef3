"""Peak memory over a billion steps, in a process of its own."""

import json
import subprocess
import sys

from timing import report

PROGRAM = """
import json, resource, sys, time
import maze_tui as mt
run = mt.train("paper", steps=10**9, **json.loads(sys.argv[1]))
began = time.perf_counter()
run.seek(123_456_789)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(peak / (2**20 if sys.platform == "darwin" else 2**10), time.perf_counter() - began)
"""
RUNS = {
    "hasarsa": {},
    "dyna-q": {"algorithm": "dyna-q"},
    "monte-carlo": {"algorithm": "monte-carlo", "max_steps": 10**9},
}


def measure(_seed):
    for name, options in RUNS.items():
        # By way of a shell, so that the child does not inherit this process's own peak.
        call = ["sh", "-c", '"$0" -c "$1" "$2"; true', sys.executable, PROGRAM, json.dumps(options)]
        megabytes, jump = map(float, subprocess.check_output(call).split())
        report(f"a billion steps on paper, {name}: peak memory", f"{megabytes:.0f} MB", "400 MB")
        report("a jump back in that run", f"{1000 * jump:.0f} ms")
