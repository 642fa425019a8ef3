"""Driving the screens."""

import asyncio
import time
from contextlib import asynccontextmanager
from unittest.mock import patch

from rich.cells import cell_len
from textual._wait import SLEEP_GRANULARITY, wait_for_idle

from maze_tui.ui.app import MazeApp
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.lines import spell
from maze_tui.ui.widgets.panel import BARE, Panel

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
        # Twice, since a frame can show that the maze needs another, for a new window.
        for _ in range(2):
            await self.pilot.pause()
            await self.until(self._is_idle)
            if isinstance(self.app.screen, BaseScreen):
                self.app.screen.draw_frame()
        await self.pilot.pause()

    async def at_rest(self):
        """Wait also for what is worked out in the background, and for any motion to end."""

        def has_judged(session):
            publisher = session.publisher
            jobs = [job for o in publisher.observers for job in (o.exact.job, o.assessor.judging)]
            judged = all(each.assessor.performance for each in publisher.observers)
            return judged and not any(job.busy for job in jobs)

        for screen in self.app.screen_stack:
            if session := getattr(screen, "session", None):
                await self.settle()
                await self.until(lambda s=session: s.submit(lambda: has_judged(s)).result())
        await self.until(lambda: not getattr(self.app.screen, "animated", False))
        await self.settle()

    def _is_idle(self):
        for screen in self.app.screen_stack:
            if session := getattr(screen, "session", None):
                worker = session.worker
                if worker.has_commands or worker.label or session.frame.status.label:
                    return False
        screen = self.app.screen
        if hasattr(screen, "stage_controls") and screen.stage_controls.baseline_job.busy:
            return False
        return not (
            isinstance(screen, BaseScreen) and (screen.background.busy or screen.busy_label())
        )

    async def until(self, condition):
        deadline = time.monotonic() + 40
        while not condition():
            assert time.monotonic() < deadline, self.text
            await self.pilot.pause(0.01)

    async def sees(self, words):
        await self.until(lambda: words in self.text or words in self.prose)


def noting_clipped_lines(clipped):
    show = Panel.show

    def checked(panel, lines, title="", corner=None, foot=None):
        width, height = panel.app.size
        if panel.display and panel.box and width >= 80 and height >= 24:
            shown = [each for each in lines[: panel.inner.height] if isinstance(each, list)]
            wanted = [(each, panel.inner.width) for each in shown]
            edges = [(title, "text")] if isinstance(title, str) else title, foot or []
            wanted += [(each, panel.box.width - 4) for each in edges if panel.border != BARE]
            for spans, room in wanted:
                text = "".join(text for text, _ in spell(spans, panel.palette.ascii_only)).rstrip()
                if cell_len(text) > room:
                    clipped.add((panel.id, room, text))
        show(panel, lines, title, corner, foot)

    return patch.object(Panel, "show", checked)


@asynccontextmanager
async def using(screen, size=(120, 36), display=None):
    """From 80×24 up, no line of any panel may be clipped."""
    clipped = set()
    # Textual starts tasks eagerly in a terminal, but not under Pilot.
    asyncio.get_running_loop().set_task_factory(asyncio.eager_task_factory)
    with noting_clipped_lines(clipped):
        async with MazeApp(lambda: screen, display).run_test(size=size) as pilot:
            user = User(pilot)
            await user.settle()
            yield user
            for fault in user.app.faults:
                raise fault
    assert not clipped, clipped
