"""The examples in the docs, run as written."""

import re
import shlex
from pathlib import Path

import pytest
from helpers import ROOT

import maze_tui as mt
from maze_tui.base.jobs import finish
from maze_tui.game.attempts import attempting
from maze_tui.game.level_file import load_level
from maze_tui.ui.screens.watch import WatchScreen

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"))


@pytest.mark.parametrize("source", blocks("docs/api.md", "python"), ids=range(5))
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
    Path("curious.py").write_text(blocks("docs/your-algorithm.md", "python")[0], encoding="utf-8")
    for command in "".join(blocks(page, "sh")).splitlines():
        assert cli(*shlex.split(command)[1:])[0] == 0, command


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


def test_the_walk_through_has_the_right_numbers():
    step = mt.train("tiny", episodes=1).last
    gains = [round(change.q_after - change.q_before, 2) for change in step.changes[:3]]
    assert (step.step, step.delta, gains) == (35, 10, [5, 2.25, 1.01])


def test_every_key_of_the_main_screen_is_documented():
    text = (ROOT / "docs/keys.md").read_text(encoding="utf-8")
    keys = [each.key_display for group in WatchScreen.KEY_GROUPS for each in group.listed]
    assert [key for key in keys if f"`{key}`" not in text and "arrows" not in key] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_files_lead_somewhere(page):
    for target in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8")):
        assert target.startswith("https://") or (page.parent / target).exists(), target
