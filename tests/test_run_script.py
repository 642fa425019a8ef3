"""`run.py`, which starts the command in a checkout."""

import os
import runpy
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers import ROOT

from maze_tui.base.process import interrupt, on_stop_signal


def test_on_windows_it_waits_through_ctrl_c_for_the_commands_exit_code(monkeypatch):
    def interrupted_command(_):
        signal.raise_signal(signal.SIGINT)
        return 7

    main = runpy.run_path(str(ROOT / "run.py"))["main"]
    main.__globals__.update(install=lambda _: None, os=SimpleNamespace(name="nt"))
    monkeypatch.setattr(subprocess, "call", interrupted_command)
    if os.name == "posix":
        monkeypatch.setattr(signal, "SIGBREAK", signal.SIGHUP, raising=False)
    with on_stop_signal(interrupt), pytest.raises(BaseException) as ended:
        main([])
    assert ended.type is SystemExit and ended.value.code == 7


def test_an_environment_made_by_an_older_python_is_not_used():
    is_usable = runpy.run_path(str(ROOT / "run.py"))["is_usable"]
    is_usable.__globals__["PYTHON"] = Path(sys.executable)
    assert is_usable()
    is_usable.__globals__["OLDEST_PYTHON"] = (3, sys.version_info.minor + 1)
    assert not is_usable()
