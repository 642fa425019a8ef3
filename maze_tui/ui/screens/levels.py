"""Opening a level on the screen of its kind, and going on from it to the next."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from maze_tui.game.campaign import main_path
from maze_tui.game.level import DETECTIVE, GUIDE, PREDICT, TUNE, Level
from maze_tui.game.progress import Progress
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.controls.stage import Visit
from maze_tui.ui.screens.detective import DetectiveScreen
from maze_tui.ui.screens.ending import EndingScreen
from maze_tui.ui.screens.guide import GuideScreen
from maze_tui.ui.screens.predict import PredictScreen
from maze_tui.ui.screens.tune import TuneScreen


class LevelScreen(NamedTuple):
    screen: Callable[[Visit], BaseScreen]
    about: str


LEVEL_SCREENS = {
    GUIDE: LevelScreen(GuideScreen, "Place a few pieces on the maze, and watch the agent learn."),
    DETECTIVE: LevelScreen(DetectiveScreen, "Find the bug that hides in a learner."),
    PREDICT: LevelScreen(PredictScreen, "Say what the agent will do or learn next."),
    TUNE: LevelScreen(TuneScreen, "Find the best setting in few tries."),
}


def level_screen(
    level: Level,
    among: Sequence[Level] = (),
    on_open: Callable[[Level], object] = lambda _: None,
    stage_index: int | None = None,
) -> BaseScreen:
    """At its weakest stage. The main path of the levels that it is `among` leads to the ending."""
    index = Progress().weakest_stage(level) if stage_index is None else stage_index
    path = main_path(among)
    later = [each for each in among[among.index(level) + 1 :] if each in path] if among else []

    def go_on() -> None:
        if index + 1 < len(level.stages):
            screen.app.switch_screen(level_screen(level, among, on_open, index + 1))
        elif later:
            screen.app.switch_screen(level_screen(later[0], among, on_open))
        elif among:
            screen.app.switch_screen(EndingScreen(among))
        else:
            screen.say("That was the whole level. E exports your result, and q quits.", "good")

    on_open(level)
    screen = LEVEL_SCREENS[level.kind].screen(Visit(level, index, go_on))
    return screen
