"""Settings for one learner, sweeps over learners that differ, and the figure."""

import json
from pathlib import Path

import pytest

import maze_tui as mt
from maze_tui.study.entrants import racers

BRIEF = {"seeds": 2, "episodes": 5}


def test_each_learner_can_have_settings_of_its_own(cli):
    arguments = "--algorithm", "sarsa alpha=0.25 slip=0.1", "--algorithm", "q-learning"
    printed = cli("compare", "tiny", *arguments, "--alpha", 0.75, "--episodes", 5, "--json")[1]
    found = [(each["label"], each["settings"]["alpha"]) for each in json.loads(printed)["results"]]
    assert found == [("sarsa alpha=0.25 slip=0.1", 0.25), ("q-learning", 0.75)]
    sides = racers(mt.load("tiny"), ["sarsa epsilon=0.5", "sarsa"], {}, None, {})
    assert [each.settings.epsilon for each in sides] == [0.5, 0.2]
    assert "sarsa has no use for lambda" in cli("compare", "--algorithm", "sarsa lam=0.5")[2]


def test_an_option_of_a_file_does_not_silently_change_another_learner(cli, never_compiling_files):
    option = (
        '\nfrom maze_tui.kit import Option\nOPTIONS = [Option("beta", "", "", (0, 9), default=1)]'
    )
    Path("my file.py").write_text(cli("algorithms", "sarsa")[1] + option, encoding="utf-8")
    with pytest.raises(mt.InputError, match=r'--algorithm "my file\.py beta=3"'):
        mt.compare("tiny", ["my file.py", "hasarsa"], beta=3, **BRIEF)
    found = mt.compare("tiny", ["my file.py beta=3", "hasarsa"], **BRIEF)
    assert [each.settings.beta for each in found.results] == [3, "auto"]


def test_a_sweep_does_not_repeat_a_learner_that_lacks_the_option():
    found = mt.compare("tiny", ["sarsa", "sarsa-lambda"], sweep={"lam": [0, 0.5]}, **BRIEF)
    labels = ["sarsa", "sarsa-lambda lambda=0", "sarsa-lambda lambda=0.5"]
    assert [each.label for each in found.results] == labels
    axes = found.plot().axes[0]
    level, swept = axes.get_lines()
    assert axes.get_xlabel() == "lambda" and list(swept.get_xdata()) == [0, 0.5]
    assert list(level.get_ydata()) == [found.results[0].mean("total_reward")] * 2
    with pytest.raises(mt.InputError, match="no learner here takes its lambda"):
        mt.compare("tiny", "sarsa", sweep={"lam": [0, 0.5]}, **BRIEF)


def test_one_learner_with_one_sweep_is_still_charted_over_time():
    figure = mt.compare("tiny", "sarsa", sweep={"alpha": [0.1, 0.5]}, **BRIEF).plot("plot.png")
    assert figure.axes[0].get_xlabel() == "Episode" and Path("plot.png").stat().st_size
