"""Each screen and view against a stored copy. MAZE_TUI_SNAPSHOTS=update stores them anew.

A copy has the screen's text, and then each character's background as one letter.
"""

import os
from datetime import date
from pathlib import Path
from string import ascii_letters, digits
from types import SimpleNamespace

import pytest
from duel_players import path_lengthener, played
from pilots import using
from textual import constants

import maze_tui as mt
from maze_tui.game.campaign import campaign, campaign_levels
from maze_tui.game.duel import Duel
from maze_tui.game.duel_board import seeded_board
from maze_tui.game.opponents import LADDER
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.controls.stage import Visit
from maze_tui.ui.screens import title
from maze_tui.ui.screens.campaign import CampaignScreen
from maze_tui.ui.screens.detective import DetectiveScreen
from maze_tui.ui.screens.duel import DuelScreen
from maze_tui.ui.screens.duel_result import DuelResultScreen
from maze_tui.ui.screens.editor import EditorScreen
from maze_tui.ui.screens.ending import EndingScreen
from maze_tui.ui.screens.levels import level_screen
from maze_tui.ui.screens.predict import PredictScreen
from maze_tui.ui.screens.race import RaceScreen
from maze_tui.ui.screens.title import TitleScreen
from maze_tui.ui.screens.watch import WatchScreen
from maze_tui.views.catalogue import VIEWS, view_named

FOLDER = Path(__file__).parent / "snapshots"
at_both_sizes = pytest.mark.parametrize("size", [(80, 24), (160, 48)], ids=["80x24", "160x48"])


@pytest.fixture(autouse=True)
def true_colour(monkeypatch):
    monkeypatch.setattr(constants, "COLOR_SYSTEM", "truecolor")


@pytest.fixture(autouse=True)
def lasting_notes(monkeypatch):
    say = BaseScreen.say

    def for_long(screen, note, ink="warn", seconds=8):
        say(screen, note, ink, 1000 * seconds)

    monkeypatch.setattr(BaseScreen, "say", for_long)


def letter(segment):
    red, green, blue = segment.style.bgcolor.get_truecolor()
    if segment.style.bgcolor.get_truecolor().hex == "#10141b":
        return " "
    return (digits + ascii_letters)[(3 * red + 5 * green + 7 * blue) % 62]


async def assert_as_stored(user, name):
    await user.at_rest()
    strips = user.app.screen._compositor.render_strips()
    lines = [strip.text for strip in strips]
    lines += ["".join(letter(each) * each.cell_length for each in strip) for strip in strips]
    shown = "".join(f"{line.rstrip()}\n" for line in lines)
    path = FOLDER / "{}-{}x{}.txt".format(name, *user.app.size)
    if os.environ.get("MAZE_TUI_SNAPSHOTS") == "update":
        path.write_text(shown, encoding="utf-8")
    assert shown == path.read_text(encoding="utf-8"), path.name


@at_both_sizes
async def test_every_view(size):
    run = mt.train("dyna", algorithm="hasarsa-map", steps=95)
    async with using(WatchScreen(run, paused=True), size) as user:
        for view in VIEWS:
            if view.suits(run.learner):
                user.app.screen.session.show_view(view)
                await assert_as_stored(user, f"view-{view.name}")


@at_both_sizes
@pytest.mark.parametrize("name", ["waiting", "episode", "model", "queue"])
async def test_the_views_of_what_a_learner_remembers(size, name):
    view = view_named(name)
    run = mt.train("tiny", algorithm=view.algorithms()[0], steps=14, planning_steps=1)
    async with using(WatchScreen(run, paused=True), size) as user:
        user.app.screen.session.show_view(view)
        await assert_as_stored(user, f"view-{name}")


@at_both_sizes
async def test_a_bellman_backup(size):
    run = mt.train("four-by-three", algorithm="value-iteration", steps=25)
    async with using(WatchScreen(run, paused=True), size) as user:
        await assert_as_stored(user, "backup")


@at_both_sizes
async def test_the_main_screen_and_its_dialogs(size):
    async with using(WatchScreen(mt.train("paper", steps=5000), paused=True), size) as user:
        await assert_as_stored(user, "main")
        for name, key in {"help": "?", "settings": "s", "why": "w", "steps": "l"}.items():
            await user.press(key)
            await assert_as_stored(user, name)
            await user.press("escape")
        await user.press("i", "n", "n", "n")
        await assert_as_stored(user, "inside")


@at_both_sizes
@pytest.mark.parametrize("maze", ["cliff", "four-by-three"])
async def test_triangles(size, maze):
    async with using(WatchScreen(mt.train(maze, steps=5000), paused=True), size) as user:
        await user.press("v", "escape")
        await assert_as_stored(user, f"triangles-{maze}")
        assert user.app.screen.frame.run.scene.terrain.shape == mt.load(maze).cells.shape
        await user.press("M")
        await assert_as_stored(user, f"alone-{maze}")


def race():
    runs = [mt.train("paper", algorithm=name, steps=6000) for name in ("sarsa-lambda", "hasarsa")]
    return RaceScreen(runs, paused=True)


LEVELS = campaign_levels()
SCREENS = {
    "race": (race, []),
    "editor": (lambda: EditorScreen(mt.load("windy")), []),
    "title": (TitleScreen, []),
    "map": (lambda: CampaignScreen("Campaign", campaign()), ["down"]),
    "guide": (lambda: level_screen(LEVELS["forks"]), ["right", "right", "space", "enter", "enter"]),
    "tune": (lambda: level_screen(LEVELS["the-cliff"]), ["right", "enter", "enter"]),
    "predict": (lambda: PredictScreen(Visit(LEVELS["one-update"], 0, print), seed=1), []),
    "detective": (lambda: DetectiveScreen(Visit(LEVELS["the-first-case"], 0, print), seed=1), []),
    "ending": (lambda: EndingScreen(list(LEVELS.values())), []),
    "duel": (lambda: DuelScreen(Duel(seeded_board(4), LADDER[0])), []),
    "duel-round": (
        lambda: DuelScreen(Duel(seeded_board(1), LADDER[2])),
        ["right", "space", "enter"],
    ),
    "duel-result": (lambda: DuelResultScreen(played(4, LADDER[0], path_lengthener), None), []),
}


@at_both_sizes
@pytest.mark.parametrize("name", SCREENS)
async def test_the_other_screens(size, name, monkeypatch):
    monkeypatch.setattr(title, "date", SimpleNamespace(today=lambda: date(2027, 1, 2)))
    screen, keys = SCREENS[name]
    async with using(screen(), size) as user:
        await user.press(*keys)
        await assert_as_stored(user, name)
