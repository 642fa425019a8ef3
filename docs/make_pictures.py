"""Make every picture in the docs from the real app: python docs/make_pictures.py"""

import asyncio
import contextlib
import os
import re
import shutil
import tempfile
from pathlib import Path

from PIL import Image

import maze_tui as mt
from maze_tui.cli.main import main as run_command
from maze_tui.game.campaign import campaign_levels
from maze_tui.game.duel import Duel
from maze_tui.game.duel_board import seeded_board
from maze_tui.game.opponents import LADDER
from maze_tui.pictures.screenshot import image_of
from maze_tui.ui.app import MazeApp
from maze_tui.ui.screens.duel import DuelScreen
from maze_tui.ui.screens.levels import level_screen
from maze_tui.ui.screens.watch import WatchScreen

FOLDER = Path(__file__).parent / "pictures"
FRAME_SECONDS = 0.2


async def shoot(screen, size, script):
    """The script is keys to press, seconds to wait, and names of pictures to take."""
    async with MazeApp(lambda: screen).run_test(size=size) as pilot:
        for item in script.split():
            await pilot.pause(0.3)
            if item.endswith(".png"):
                lines = [list(strip) for strip in pilot.app.screen.lines_on_show()]
                image_of(lines).quantize().save(FOLDER / item, optimize=True)
            elif item.endswith("s") and item[:-1].isdigit():
                await pilot.pause(int(item[:-1]))
            else:
                await pilot.press(item)


async def film(screen, size, script, name):
    """The script is keys to press, and seconds for which to take frames."""
    frames = []
    async with MazeApp(lambda: screen).run_test(size=size) as pilot:
        for item in script.split():
            if not item[0].isdigit():
                await pilot.press(item)
                continue
            for _ in range(round(float(item[:-1]) / FRAME_SECONDS)):
                await asyncio.sleep(FRAME_SECONDS)
                frames.append([list(strip) for strip in pilot.app.screen.lines_on_show()])
    first, *rest = (image_of(lines).quantize(128, dither=Image.Dither.NONE) for lines in frames)
    timing = {"duration": 1000 * FRAME_SECONDS, "loop": 0}
    first.save(FOLDER / name, save_all=True, append_images=rest, optimize=True, **timing)


async def main():
    learning = "1s plus plus 2s plus 2s plus plus 5s space 2s"
    inside = "i 1s n 1s n 1s n 1s n 2s i w 3s"
    await film(WatchScreen(mt.start("paper")), (100, 28), f"{learning} {inside}", "app.gif")
    await shoot(
        WatchScreen(mt.train("paper", steps=12_000), True),
        (120, 36),
        "3s main.png R f 4s race.png",
    )
    await shoot(WatchScreen(mt.train("cliff", steps=20_000), True), (80, 24), "v 4s triangles.png")
    mt.draw("four-by-three", FOLDER / "drawn.png", view="q-values", at="episode=20001")
    walk = "escape X down right enter right_square_bracket 1s b v v escape trace-1.png"
    walk += " n i n n n n trace-2.png i V V up left w 1s trace-3.png"
    await shoot(WatchScreen(mt.start("tiny"), True), (100, 30), walk)
    duel = DuelScreen(Duel(seeded_board(7), LADDER[0]))
    await shoot(duel, (80, 24), "2s up up right right right right space 1s enter 1s duel.png")
    guiding = "right right space enter 3s enter guide.png"
    await shoot(level_screen(campaign_levels()["forks"]), (80, 24), guiding)
    tuning = f"{'right ' * 11}enter 1s enter {'right ' * 7}enter 1s enter"
    tuning += " left left left enter 1s enter 3s tune.png"
    await shoot(level_screen(campaign_levels()["the-far-prize"]), (80, 24), tuning)
    results = (FOLDER.parent / "results.md").read_text(encoding="utf-8")
    for command, name in re.findall(r"(?m)^    maze-tui (.*) (\S+\.(?:png|gif))$", results):
        run_command([*command.split(), name])
        shutil.copy(name, FOLDER)
    page = (FOLDER.parent / "your-algorithm.md").read_text(encoding="utf-8")
    Path("curious.py").write_text(page.split("```python")[1].split("```")[0], encoding="utf-8")
    curious = mt.compare("two-goals", "curious.py", sweep={"kappa": [0, 0.5, 2]}, episodes=500)
    curious.plot(FOLDER / "curious.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ.update(MAZE_TUI_DATA=folder, COLORTERM="truecolor")
        asyncio.run(main())
