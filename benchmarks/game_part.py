"""The game: a try at each level, and the same kinds of work in larger mazes."""

import itertools
from dataclasses import replace
from functools import partial
from pathlib import Path

from timing import SIDES, command_seconds, like_paper, report, report_table, seconds

import maze_tui as mt
from maze_tui.base.jobs import finish
from maze_tui.game.campaign import campaign_levels
from maze_tui.game.case import Case
from maze_tui.game.guiding import guiding, score_of
from maze_tui.game.level_file import load_level
from maze_tui.game.quiz import Quiz
from maze_tui.game.results import LevelResult, write_result
from maze_tui.game.tuning import Tuning

RESULTS = 60
LEVELS = {
    "guide": 'pieces = { signposts = 2 }\nmeasure = "steps"\nstars = [3, 2, 1]\n'
    "seeds = 3\nepisodes = 20",
    "predict": 'questions = ["action"]',
    "detective": 'bugs = ["no-discount", "old-action"]\nlearning = { algorithm = "sarsa" }',
}


def tries_at(level, seed):
    """A function for each, which starts its job."""
    maze = level.maze
    for stage in level.stages:
        if level.kind == "guide":
            yield partial(guiding, maze, stage, {})
        elif level.kind == "tune":
            choices = itertools.product(*stage.choices.values())
            yield from (partial(Tuning(maze, stage).attempting, each) for each in choices)
        elif level.kind == "predict":
            for question in stage.questions:
                yield Quiz(maze, replace(stage, questions=(question,)), seed).finding_question
        else:
            yield partial(Case(maze, stage, seed).accusing, stage.bugs[0], 300)


def slowest(levels, seed):
    jobs = (job for level in levels for job in tries_at(level, seed))
    return max(seconds(lambda job=job: finish(job()), 2) for job in jobs)


def column(side, seed):
    maze, times = like_paper(side, seed), {}
    mt.save(maze, "maze.toml")
    for kind, entries in LEVELS.items():
        Path("level.toml").write_text(f"{Path('maze.toml').read_text()}\n[level]\n{entries}")
        times[f"a try at a {kind} level"] = slowest([load_level(Path("level.toml"))], seed)
    return times


def measure(seed):
    levels = campaign_levels()
    for kind in dict.fromkeys(level.kind for level in levels.values()):
        took = slowest([level for level in levels.values() if level.kind == kind], seed)
        report(f"the slowest try at a {kind} level", f"{1000 * took:.0f} ms", "1 s")
    report_table([column(side, seed) for side in SIDES])
    Path("results").mkdir()
    level = levels["forks"]
    for number in range(RESULTS):
        result = LevelResult(level.name, level.key, [score_of(level.stages[0], {}, 0)])
        write_result(Path(f"results/{number}.json"), result)
    report(
        f"play --score, {RESULTS} results", f"{command_seconds('play', '--score', 'results'):.1f} s"
    )
    report("play --list", f"{command_seconds('play', '--list'):.2f} s")
