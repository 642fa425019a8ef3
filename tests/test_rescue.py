"""What is saved when the app has to end and cannot ask."""

from pathlib import Path

from pilots import using

import maze_tui as mt
from maze_tui.ui.rescue import rescue
from maze_tui.ui.screens.watch import WatchScreen


async def test_replaced_runs_are_rescued_by_the_same_rule_as_the_run_on_screen():
    by_hand = mt.train("tiny", algorithm="sarsa", steps=7)
    by_hand.force("up")
    screen = WatchScreen(by_hand.train(steps=1), paused=True)
    async with using(screen, (80, 24)) as user:
        for _ in range(2):
            screen.debugger.restart()
            await user.press("n")
    assert [run.steps for run in screen.unsaved_work(crashed=True)] == [1, 8, 1]
    rescue(screen.unsaved_work(crashed=False))
    (kept,) = Path("data/rescued").iterdir()
    assert mt.load_run(kept).steps == 8
