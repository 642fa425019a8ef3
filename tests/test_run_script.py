"""`run.py`, which starts the command in a checkout."""

import os
import runpy
import signal
import subprocess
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
