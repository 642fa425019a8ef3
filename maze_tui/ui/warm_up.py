"""Getting ready in the background what later keys would otherwise wait for."""

import gc
from importlib import import_module

import numpy as np

from maze_tui.learning.greedy import follow_greedy
from maze_tui.learning.learner import Learner, compile_now
from maze_tui.learning.settings import Settings
from maze_tui.maze.draft import blank_maze

LATER_MODULES = ("dialogs.all", "screens.menu", "screens.race", "screens.editor")


def warm_up() -> None:
    compile_now()
    for name in LATER_MODULES:
        import_module(f"maze_tui.ui.{name}")
    # numba brings a great many objects, and walking them in each collection would stutter.
    gc.freeze()
    agent = Learner(blank_maze(1, 2), Settings(), None).agent
    follow_greedy.compiled(agent, 0, np.ones(2, np.uint8), np.zeros(2, np.int64))
