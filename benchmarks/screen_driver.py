"""Runs inside the pseudo-terminal: presses keys in the real app and times its paints."""

import asyncio
import json
import math
import sys
import time
from pathlib import Path
from statistics import median

from textual import events

import maze_tui as mt
from maze_tui.ui import launch
from maze_tui.ui.app import MazeApp

DIALOGS = {"help": "question_mark", "settings": "s", "algorithm": "a", "breakpoints": "X"}
DIALOGS |= {"steps": "l", "why": "w", "open": "o", "race": "R", "game": "p", "picture": "P"}
paints = []
# When each step was first on screen.
painted_steps = {}


def press(app, key):
    app.post_message(events.Key(key, key if len(key) == 1 else None))


def is_current(screen):
    """Whether it has drawn the frame that its commands led to."""
    if not (session := getattr(screen, "session", None)):
        return True
    view = getattr(screen, "maze_view", None) or screen.views[0]
    drawn = screen.frame is session.frame and view.is_ready_for(screen.frame.run)
    return drawn and not session.worker.has_commands


def is_busy(app):
    screen = app.screen
    session = getattr(screen, "session", None)
    if session and (session.worker.has_commands or session.frame.status.label):
        return True
    return hasattr(screen, "busy_label") and bool(screen.busy_label())


async def answer_time(app, key, to_another_screen=False):
    """To the paint that shows the result, or that says that long work has begun."""
    screen = app.screen
    while getattr(screen, "animated", False):  # Its paints would be taken for the answer.
        await asyncio.sleep(0.02)
    began, count = time.perf_counter(), len(paints)
    press(app, key)

    def answers():
        return [
            at
            for at, shown, current, busy in paints[count:]
            if busy or (shown is not screen if to_another_screen else current)
        ]

    while not answers() and time.perf_counter() < began + 1:
        await asyncio.sleep(0.001)
    # A frame that changes nothing is not painted, and the paint before it was then the answer.
    took = [*answers(), *(paint[0] for paint in paints[count:][-1:]), math.inf][0] - began
    await asyncio.sleep(0.15)
    while is_busy(app):
        await asyncio.sleep(0.05)
    return took


async def holding(app, key):
    """How long after the last of sixty presses, at thirty a second, its step is on screen."""
    screen = app.screen
    goal = screen.frame.run.position.steps + (60 if key == "n" else -60)
    painted_steps.clear()
    for _ in range(60):
        await asyncio.sleep(1 / 30)
        press(app, key)
    began = time.perf_counter()
    while goal not in painted_steps and time.perf_counter() < began + 2:
        await asyncio.sleep(0.001)
    return painted_steps.get(goal, math.inf) - began


async def running(app):
    """Paints and steps a second."""
    await asyncio.sleep(1)
    began, count, steps = time.perf_counter(), len(paints), app.screen.frame.run.position.steps
    await asyncio.sleep(3)
    elapsed, taken = time.perf_counter() - began, app.screen.frame.run.position.steps - steps
    return (len(paints) - count) / elapsed, taken / elapsed


async def drive(pilot):
    app = pilot.app
    await asyncio.sleep(1)
    screen, found, keys = app.screen, {}, {}
    while not screen.session.publisher.is_compiled:
        await asyncio.sleep(0.1)
    press(app, "f")
    found["paints"], found["rate"] = await running(app)
    press(app, "v")
    found["triangle paints"], found["triangle rate"] = await running(app)
    for key in ("f", *["minus"] * 3, *["plus"] * 4):
        press(app, key)
    found["motion paints"], _ = await running(app)
    press(app, "V")
    press(app, "space")
    await asyncio.sleep(4)
    cpu = time.process_time()
    await asyncio.sleep(3)
    found["idle"] = (time.process_time() - cpu) / 3
    for key in "nbNB":
        keys[f"{key}, median of 5"] = median([await answer_time(app, key) for _ in range(5)])
    keys["n held down"], keys["b held down"] = await holding(app, "n"), await holding(app, "b")
    while "view: policy" not in keys:
        took = await answer_time(app, "v")
        keys[f"view: {screen.frame.view.title}"] = took
    others = {"zoom out": "z", "zoom in": "Z", "chart": "c", "cursor": "up", "inside": "i"}
    for name, key in (others | {"leave": "i", "maze alone": "M", "panels": "M"}).items():
        keys[name] = await answer_time(app, key)
    for name, key in DIALOGS.items():
        times = []
        for _ in range(3):
            times.append(await answer_time(app, key, to_another_screen=True))
            await asyncio.sleep(0.3)
            while app.screen is not screen:
                await answer_time(app, "escape")
        keys[f"{name}, median of 3"] = median(times)
    keys["editor"] = await answer_time(app, "e", to_another_screen=True)
    await asyncio.sleep(0.5)
    keys["paint"] = median([await answer_time(app, "space") for _ in range(5)])
    keys["apply the edit"] = await answer_time(app, "enter", to_another_screen=True)
    Path(sys.argv[2]).write_text(json.dumps(found | {"keys": keys}))
    app.exit()


class Timed(MazeApp):
    def _display(self, screen, renderable):
        super()._display(screen, renderable)
        if renderable is not None and not self._batch_count:
            says_so = hasattr(screen, "header") and "esc stops" in screen.header.render_line(0).text
            paints.append((time.perf_counter(), screen, is_current(screen), says_so))
            if hasattr(screen, "frame"):
                painted_steps.setdefault(screen.frame.run.position.steps, time.perf_counter())

    def run(self):
        return super().run(auto_pilot=drive)


if __name__ == "__main__":
    Timed.CSS_PATH = Path(launch.__file__).with_name(MazeApp.CSS_PATH)
    launch.MazeApp = Timed
    launch.watch_run(mt.start(sys.argv[1]))
