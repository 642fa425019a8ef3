"""Runs inside the pseudo-terminal: presses keys in the real app and times its paints."""

import asyncio
import json
import sys
import time
from pathlib import Path
from statistics import median

from textual import events

import maze_tui as mt
from maze_tui.ui import launch
from maze_tui.ui.app import MazeApp

paints = []


def press(app, key):
    app.post_message(events.Key(key, key if len(key) == 1 else None))


async def answer_time(app, key):
    """Then wait for any work that the key began."""
    began, count = time.perf_counter(), len(paints)
    press(app, key)
    while len(paints) == count and time.perf_counter() < began + 2:
        await asyncio.sleep(0.001)
    took = (paints[count] if len(paints) > count else time.perf_counter()) - began
    await asyncio.sleep(0.15)
    while hasattr(app.screen, "busy_label") and app.screen.busy_label():
        await asyncio.sleep(0.05)
    return took


async def holding(app, key):
    """How long the last of sixty presses, at thirty a second, waits to be painted."""
    for _ in range(60):
        press(app, key)
        await asyncio.sleep(1 / 30)
    return await answer_time(app, key)


async def drive(pilot):
    app = pilot.app
    await asyncio.sleep(1)
    screen, found, keys = app.screen, {}, {}
    while not screen.oracle.verdict:
        await asyncio.sleep(0.1)
    press(app, "f")
    await asyncio.sleep(1)
    began, count, steps = time.perf_counter(), len(paints), screen.run.steps
    await asyncio.sleep(3)
    elapsed = time.perf_counter() - began
    found["paints"], found["rate"] = (
        (len(paints) - count) / elapsed,
        (screen.run.steps - steps) / elapsed,
    )
    keys["pause"] = await answer_time(app, "space")
    await asyncio.sleep(0.5)
    cpu = time.process_time()
    await asyncio.sleep(3)
    found["idle"] = (time.process_time() - cpu) / 3
    for key in "nbNB":
        keys[f"{key}, median of 5"] = median([await answer_time(app, key) for _ in range(5)])
    keys["n held down"], keys["b held down"] = await holding(app, "n"), await holding(app, "b")
    while "view: policy" not in keys:
        took = await answer_time(app, "v")
        keys[f"view: {screen.view.name}"] = took
    for name, key in {
        "zoom out": "z",
        "zoom in": "Z",
        "chart": "c",
        "cursor": "up",
        "inside": "i",
        "leave": "i",
    }.items():
        keys[name] = await answer_time(app, key)
    dialogs = {
        "help": "question_mark",
        "settings": "s",
        "steps": "l",
        "why": "w",
        "open": "o",
        "race": "R",
        "game": "p",
    }
    for name, key in dialogs.items():
        keys[name] = await answer_time(app, key)
        await asyncio.sleep(0.3)
        while app.screen is not screen:
            await answer_time(app, "escape")
    keys["editor"] = await answer_time(app, "e")
    await asyncio.sleep(0.5)
    keys["paint"] = median([await answer_time(app, "space") for _ in range(4)])
    Path(sys.argv[2]).write_text(json.dumps(found | {"keys": keys}))
    app.exit()


class Timed(MazeApp):
    def _display(self, screen, renderable):
        super()._display(screen, renderable)
        if renderable is not None and not self._batch_count:
            paints.append(time.perf_counter())

    def run(self):
        return super().run(auto_pilot=drive)


if __name__ == "__main__":
    Timed.CSS_PATH = Path(launch.__file__).with_name(MazeApp.CSS_PATH)
    launch.MazeApp = Timed
    launch.watch_run(mt.start(sys.argv[1]))
