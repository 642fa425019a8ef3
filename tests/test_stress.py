"""Random keys, clicks and resizes on every screen.

MAZE_TUI_STRESS sets how many, and adds every algorithm, a file and a loop of the user's.
"""

import os
import random
from pathlib import Path

import pytest
from helpers import ROOT, assert_same_state, straight_replay
from pilots import using

import maze_tui as mt
from maze_tui.algorithms import NAMES, TOPICS
from maze_tui.engine.algorithm import loaded
from maze_tui.game.campaign import campaign_levels
from maze_tui.game.duel import Duel
from maze_tui.game.duel_board import seeded_board
from maze_tui.game.opponents import LADDER
from maze_tui.ui.screens.duel import DuelScreen
from maze_tui.ui.screens.editor import EditorScreen
from maze_tui.ui.screens.levels import level_screen
from maze_tui.ui.screens.race import RaceScreen
from maze_tui.ui.screens.title import TitleScreen
from maze_tui.ui.screens.watch import WatchScreen

EVENTS = int(os.environ.get("MAZE_TUI_STRESS", "20"))
ARROWS = ["up", "right", "down", "left"]
KEYS = [
    *"UnNbBrvVzZciuwglxXasFoLmeISERpthDAdMWPy0125",
    *["space", "enter", "escape"] * 5,
    *ARROWS * 3,
    *(f"shift+{arrow}" for arrow in ARROWS),
    *["plus", "minus", "question_mark", "left_square_bracket", "right_square_bracket"],
    *["tab", "backspace", "ctrl+z", "ctrl+y", "ctrl+s", "f"],
]
SIZES = [(20, 5), (20, 40), (45, 12), (61, 8), (80, 24), (100, 29), (120, 36), (200, 6)]
SCREENS = {
    "watch": lambda: WatchScreen(mt.start("paper")),
    "small watch": lambda: WatchScreen(mt.start("four-by-three", algorithm="hasarsa-map")),
    "stuck watch": lambda: WatchScreen(mt.train("cup", max_steps=9, episodes=50)),
    "planner": lambda: WatchScreen(mt.train("blocking", steps=990, planning_steps=3)),
    "sweeps": lambda: WatchScreen(mt.start("gridworld")),
    "race": lambda: RaceScreen(
        [mt.start("two-goals", algorithm=name) for name in ("sarsa", "hasarsa")]
    ),
    "editor": lambda: EditorScreen(mt.load("windy")),
    "title": TitleScreen,
    "duel": lambda: DuelScreen(Duel(seeded_board(1), LADDER[2], {"max_steps": 20}, 1)),
    **{
        name: lambda name=name: level_screen(campaign_levels()[name])
        for name in ("your-own-h", "the-cliff", "the-exam", "cold-trail")
    },
}
OWN_FILE, OWN_LOOP = ROOT / "maze_tui/algorithms/sarsa.py", ROOT / "examples/my_sarsa.py"


def screens_with(algorithm):
    def start(name=algorithm):
        return mt.start("two-goals", algorithm=name)

    def duel():
        return DuelScreen(Duel(seeded_board(2), None, {"algorithm": loaded(algorithm)}, 1))

    name = Path(algorithm).name
    screens = {
        f"watch {name}": lambda: WatchScreen(start()),
        f"race {name}": lambda: RaceScreen([start(), start()]),
    }
    return (
        screens
        if algorithm in (OWN_LOOP, *TOPICS["Dynamic programming"])
        else screens | {f"duel {name}": duel}
    )


if "MAZE_TUI_STRESS" in os.environ:
    for each in (*NAMES, OWN_FILE, OWN_LOOP):
        SCREENS |= screens_with(each)


@pytest.mark.parametrize("name", SCREENS)
async def test_nothing_crashes_and_runs_equal_their_replay(name):
    rng, screen = random.Random(f"{name} {EVENTS}"), SCREENS[name]()
    async with using(screen, (80, 24)) as user:
        for _ in range(EVENTS):
            draw, (width, height) = rng.random(), user.app.size
            if draw < 0.08:
                await user.pilot.resize_terminal(*rng.choice(SIZES))
            elif draw < 0.2:  # Not on the bottom row, where a click can quit.
                await user.pilot.click(offset=(rng.randrange(width), rng.randrange(height - 1)))
            else:
                await user.pilot.press(rng.choice(KEYS))
        assert user.app.is_running
        for each in user.app.screen_stack:
            if isinstance(each, WatchScreen | RaceScreen):
                each.session.pause()
                each.session.close(wait=True)
                for run in each.session.runs:
                    if not run.position.diverged:
                        assert_same_state(run, straight_replay(run))
