"""Driving the screens."""

import time
from contextlib import asynccontextmanager

from textual._wait import SLEEP_GRANULARITY, wait_for_idle

from maze_tui.ui.app import MazeApp
from maze_tui.ui.screens.framed import Framed

# Pilot waits up to a second for the process to fall idle, which it never does while learning runs.
wait_for_idle.__defaults__ = (SLEEP_GRANULARITY, 0.03)


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def prose(self):
        """The screen's words with no regard to line ends, within each panel."""
        panels = self.app.screen.query("Panel")
        lines = (panel.render_line(y).text for panel in panels for y in range(panel.box.height))
        return " ".join(" ".join(line.strip("│ ") for line in lines).split())

    async def press(self, *keys):
        """Then wait until any work but running is done and drawn."""
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def type(self, text):
        await self.pilot.press(*text)
        await self.settle()

    async def settle(self):
        def idle():
            screen = self.app.screen
            if not isinstance(screen, Framed):
                return True
            return not (screen.errand.busy or screen.busy_label())

        await self.pilot.pause()
        await self.until(idle)
        if isinstance(self.app.screen, Framed):
            self.app.screen._frame()
            self.app.screen._frame()
        await self.pilot.pause()

    async def until(self, condition):
        deadline = time.monotonic() + 40
        while not condition():
            assert time.monotonic() < deadline, self.text
            await self.pilot.pause(0.01)

    async def sees(self, words):
        await self.until(lambda: words in self.text or words in self.prose)


@asynccontextmanager
async def using(screen, size=(120, 36), display=None):
    async with MazeApp(lambda: screen, display).run_test(size=size) as pilot:
        user = User(pilot)
        await user.settle()
        yield user
        for fault in user.app.faults:
            raise fault
