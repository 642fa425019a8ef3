"""Commands that we print, patterns that we are given, and output that a shell redirects."""

import ast
import json
import ntpath
import os
from pathlib import Path

import pytest

import maze_tui as mt
from maze_tui.algorithms import NAMES
from maze_tui.base import shell
from maze_tui.base.files import with_home
from maze_tui.cli import output
from maze_tui.engine.algorithm import source_of
from maze_tui.maze.formats.overrides import parse_legend, spell_legend
from maze_tui.session.command_line import command_for
from maze_tui.session.launch_options import LaunchOptions
from maze_tui.session.observer import Focus
from maze_tui.views.catalogue import VIEWS


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(shell, "WINDOWS", True)


@pytest.mark.parametrize("word", ["--at", "slip=0.2", r"C:\Zoë\m.txt", "./train", "1e-05"])
def test_a_plain_word_is_not_quoted_on_windows(windows, word):
    assert shell.command_line([word]) == word


@pytest.mark.parametrize(
    "word", ["1,2", "my maze.txt", "a&b", "#=wall", "@a", "it's", "(1)", "a;b", "^", "--x=-0.5", ""]
)
def test_any_other_word_gets_double_quotes_on_windows(windows, word):
    assert shell.command_line([word]) == f'"{word}"'


def test_the_copied_command_the_advice_and_the_help_are_quoted_for_windows(windows, cli, capsys):
    Path("my maze.txt").write_text("S..\n..G")
    command = command_for([mt.start("my maze.txt")], LaunchOptions(), Focus(VIEWS[0], (1, 2)))
    assert command.startswith('maze-tui "my maze.txt" ') and command.endswith(' --cursor "1,2"')
    Path("odd.txt").write_text("#####\nλ...#\n#.#.#\n#...μ\n#####", encoding="utf-8")
    assert '--legend "' in cli("show", "odd.txt")[2]
    with pytest.raises(SystemExit):
        cli("race", "--help")
    assert '--sweep "lambda=0,0.9"' in capsys.readouterr().out


def test_a_legend_names_the_symbols_that_cannot_be_quoted():
    legend = {'"': "wall", "`": "floor"}
    assert spell_legend(legend) == "quote=wall,backtick=floor"
    assert parse_legend(spell_legend(legend)) == parse_legend('"=wall,`=floor') == legend


def test_check_expands_a_pattern(cli):
    Path("hw[1]").mkdir()
    for name in ("b.py", "a.py", "c.txt"):
        Path("hw[1]", name).write_bytes(b"\xff")
    files = json.loads(cli("check", Path("hw[1]", "*.py"), "--json")[1])["files"]
    assert [Path(each["file"]).name for each in files] == ["a.py", "b.py"]
    assert "*.pie: no such file" in cli("check", "*.pie")[2]


def test_scoring_expands_a_pattern(cli):
    for name in ("b.json", "a.json", "ab.json"):
        Path(name).write_text("{}")
    results = json.loads(cli("play", "--score", "?.json", "--json")[1])["results"]
    assert [each["file"] for each in results] == ["a.json", "b.json"]


def test_only_a_pipe_on_windows_may_be_recoded(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading), os.fdopen(writing) as pipe, Path("file").open("w") as file:
        statuses = [os.fstat(each.fileno()) for each in (pipe, file)]
    found = []
    for on_windows in (True, False):
        for status in statuses:
            with monkeypatch.context() as patch:
                patch.setattr(shell, "WINDOWS", on_windows)
                patch.setattr(os, "fstat", lambda _, status=status: status)
                found.append(shell.may_recode_output())
    assert found == [True, False, False, False]


def test_printed_source_survives_the_redirection_of_powershell_5(cli, monkeypatch):
    monkeypatch.setattr(output, "may_recode_output", lambda: True)

    def redirected(*arguments):
        return cli(*arguments)[1].encode().decode("cp437")

    for name in NAMES:
        copy, ours = redirected("algorithms", name), source_of(name)
        assert ast.dump(ast.parse(copy)) == ast.dump(ast.parse(ours)), name
    assert redirected("check", "--template").isascii()
    Path("mine.py").write_text(redirected("algorithms", "sarsa-lambda"), encoding="utf-16")
    assert mt.start("tiny", algorithm="mine.py").step().step == 1


def test_a_tilde_is_a_home_folder_only_if_there_is_one(monkeypatch):
    monkeypatch.setenv("USERPROFILE", str(Path.cwd()))
    monkeypatch.setenv("USERNAME", Path.cwd().name)
    monkeypatch.setattr(os.path, "expanduser", ntpath.expanduser)
    assert with_home("~/m.txt") == Path.cwd() / "m.txt"
    assert with_home("~$maze.csv") == Path("~$maze.csv")
