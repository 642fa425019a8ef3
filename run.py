"""Run maze-tui from a checkout, in a virtual environment of its own.

python3 run.py [ARGUMENTS]   the app, or any maze-tui command
python3 run.py --test        the tests
"""

import compileall
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

OLDEST_PYTHON = (3, 15)
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def is_usable() -> bool:
    """Whether the environment exists, has pip, and was made by a Python that is new enough."""
    check = f"import pip, sys; sys.exit(sys.version_info < {OLDEST_PYTHON})"
    return PYTHON.exists() and not subprocess.call([PYTHON, "-c", check], stderr=subprocess.DEVNULL)


def install(extras: str) -> None:
    """Only the first time, and again when the dependencies change or the checkout moves."""
    stamp = VENV / f"installed-{extras}"
    wanted = f"{ROOT}\n{(ROOT / 'pyproject.toml').read_text(encoding='utf-8')}"
    if stamp.exists() and stamp.read_text(encoding="utf-8") == wanted:
        return
    print(f"Installing into {VENV}. This happens once.", file=sys.stderr)
    if not is_usable():
        venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".[{extras}]"], cwd=ROOT):
        sys.exit("The installation failed. See pip's message above.")
    compileall.compile_dir(ROOT / "maze_tui", quiet=2)
    stamp.write_text(wanted, encoding="utf-8")


def main(arguments: list[str]) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("maze-tui needs Python 3.15 or later.")
    if arguments[:1] == ["--test"]:
        install("dev")
        os.chdir(ROOT)
        # One more than the cores, since tests of the screens spend much of their time waiting.
        workers = ["-n", str(min(8, (os.cpu_count() or 1) + 1)), "--dist", "worksteal"]
        command = [str(PYTHON), "-m", "pytest", *workers, *arguments[1:]]
    else:
        install("gym")
        command = [str(PYTHON), "-m", "maze_tui", *arguments]
    if os.name == "nt":  # There, exec would return to the shell at once.
        # The command gets these keys too, and we wait while it saves its work.
        for number in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(number, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
