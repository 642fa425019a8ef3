"""The examples in the docs, run as written."""

import re
import shlex
from collections import defaultdict
from importlib import import_module
from pathlib import Path

import pytest
from helpers import ROOT
from pilots import using

import maze_tui as mt
from maze_tui.base.jobs import finish
from maze_tui.cli.commands import COMMANDS
from maze_tui.game.attempts import attempting
from maze_tui.game.campaign import campaign_levels
from maze_tui.game.level_file import load_level
from maze_tui.history.moments import Moment
from maze_tui.ui import launch
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.screens.watch import WatchScreen

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"))


@pytest.mark.parametrize("source", blocks("docs/api.md", "python"), ids=range(6))
def test_python_examples(source, capsys):
    Path("example.py").write_text(source)
    if source.startswith("def h"):
        assert mt.train("tiny", heuristic="example.py", steps=5).h.max() == 0.5
    else:
        exec(source, {})
        assert capsys.readouterr().out


@pytest.mark.parametrize(
    "page", ["docs/commands.md", "docs/homework.md", "docs/your-algorithm.md", "docs/lecturing.md"]
)
def test_shell_examples(page, cli):
    sources = blocks("docs/your-algorithm.md", "python")
    for name, source in zip(("curious.py", "critic.py"), sources, strict=True):
        Path(name).write_text(source, encoding="utf-8")
    for command in "".join(blocks(page, "sh")).splitlines():
        assert cli(*shlex.split(command)[1:])[0] == 0, command


def test_the_policy_gradient_example_has_arrows_that_arrive(never_compiling_files):
    Path("critic.py").write_text(blocks("docs/your-algorithm.md", "python")[1], encoding="utf-8")
    assert mt.evaluate(mt.train("tiny", algorithm="critic.py", episodes=200)).arrival_chance == 1


def test_the_maze_and_the_level_examples():
    Path("maze.toml").write_text(blocks("docs/mazes.md", "toml")[0])
    assert mt.train("maze.toml", episodes=5).settings.algorithm == "sarsa"
    Path("maze.toml").write_text(blocks("docs/mazes.md", "toml")[1])
    assert mt.train("maze.toml", steps=2000).maze.rules.slip == 0.2
    Path("level.toml").write_text(blocks("docs/levels.md", "toml")[0])
    level = load_level(Path("level.toml"))
    (stage,) = level.stages
    tries = (stage.settings, stage.settings.changed({"epsilon": 0.05}))
    figures = [finish(attempting(level.maze, stage, each)).figure for each in tries]
    assert [stage.stars_for(each) for each in figures] == [0, 3]
    kinds = []
    for source in blocks("docs/levels.md", "toml"):
        Path("level.toml").write_text(source)
        kinds.append(load_level(Path("level.toml")).kind)
    assert kinds == ["tune", "guide", "predict", "detective"]


async def test_the_tutorials_walk_through_matches_the_screen():
    async with using(WatchScreen(mt.start("tiny"), at=Moment("step", 34)), (80, 24)) as user:
        await user.press("n")
        assert "δ = 10 − 0 = +10.000" in user.text and "Q = 0 + 0.5 × 10 × 1 = 5.000" in user.text
        assert len(re.findall(r"(?:up|right|down|left) +0 ", user.text)) == 4
        await user.press("b", "v", "v")
        assert all(each in user.text for each in ("view: traces", "0.45", "0.20"))
        await user.press("n", "i", "n", "n", "n", "n")
        assert "▸ Q ← Q + α·δ·e" in user.text
        await user.press("u")
        _, names, *rows = (each.strip("│ ") for each in user.text.splitlines())
        assert re.split("  +", names)[3] == "gain"
        assert [re.split("  +", row)[3] for row in rows[:3]] == ["5.000", "2.250", "1.013"]
        await user.press("escape", "i", "up", "up", "up", "left", "left", "left", "w")
        await user.sees("Moved them last")
        assert re.search(r"35 .*down", user.text)


def test_every_key_of_the_main_screen_is_documented():
    text = (ROOT / "docs/keys.md").read_text(encoding="utf-8")
    keys = [each.key_display for group in WatchScreen.KEY_GROUPS for each in group.listed]
    assert [key for key in keys if f"`{key}`" not in text and "arrows" not in key] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for target, heading in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / (target or page.name)
        assert target.startswith("https://") or path.exists(), target
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8").lower())
            assert heading in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles], target


@pytest.mark.parametrize("name", COMMANDS)
def test_help_leads_with_examples_that_the_command_takes(name, cli, capsys, monkeypatch):
    with pytest.raises(SystemExit):
        cli(name, "--help")
    opening = capsys.readouterr().out.splitlines()[:4]
    assert "examples:" in opening and all(len(line) <= 80 for line in opening)
    module = import_module(f"maze_tui.cli.{name}")
    monkeypatch.setattr(module, "run", lambda arguments: 7)
    assert {cli(*example.split())[0] for example in COMMANDS[name].examples} == {7}


def test_a_letter_means_the_same_on_every_screen():
    alike = [
        {"restart", "clear", "new_case", "again"},
        {"algorithm", "opponent"},
        {"step(1)", "redo"},
        {"step(-1)", "undo"},
        {"break_here", "breakpoints", "stop_after"},
        {"save", "save_as"},
        {"view(1)", "view"},
    ]
    meanings = defaultdict(set)
    for name in ("title", "race", "editor"):
        import_module(f"maze_tui.ui.screens.{name}")
    for screen in BaseScreen.__subclasses__():
        assert all(len(screen.MAIN_KEYS or group.listed) <= 10 for group in screen.KEY_GROUPS[:1])
        for binding in (each for group in screen.KEY_GROUPS for each in group.bindings):
            for letter in filter(re.compile(r"[a-zA-Z]").fullmatch, binding.key.split(",")):
                meanings[letter].add(binding.action.rpartition(".")[2])
    clashes = [each for each in meanings.values() if len(each) > 1]
    assert [each for each in clashes if not any(each <= family for family in alike)] == []


def test_the_tutorials_maze_opens_and_its_bug_is_found_and_mended(cli):
    Path("my-maze.txt").write_text(blocks("docs/tutorial.md", "text")[0])
    assert mt.solve("my-maze.txt").start_value > 0
    source = (ROOT / "examples/my_sarsa.py").read_text(encoding="utf-8")
    Path("a.py").write_text(source, encoding="utf-8")
    Path("b.py").write_text(source.replace("Q[s2].max()", "Q[s2, a2]"), encoding="utf-8")
    wrong, right = (mt.check(name, "sarsa", strict=True) for name in ("a.py", "b.py"))
    assert wrong.diagnosis == "max used in SARSA" and right.ok


def test_every_command_for_teachers_opens_and_every_level_named_exists(cli, monkeypatch):
    text = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(launch, "watch_run", lambda *_: None)
    monkeypatch.setattr(launch, "race", lambda *_: None)
    commands = re.findall(r"\| `maze-tui (.*)` \|\n", text)
    for command in commands:
        few = ["--seeds", "1"] if command.startswith("compare") else []
        assert cli(*command.split(), *few)[0] == 0, command
    named = re.findall(r"`([a-z-]{3,})`", text.partition("## Exercises")[2])
    assert len(commands) > 15 < len(named) and set(named) <= campaign_levels().keys()
