"""Make every picture in the docs from the real app: python docs/make_pictures.py"""

import asyncio
import contextlib
import os
import tempfile
from pathlib import Path

from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

import maze_tui as mt
from maze_tui.game.level import bundled_levels
from maze_tui.game.match import Match, fresh_maze
from maze_tui.ui.app import MazeApp
from maze_tui.ui.screens.level import LevelScreen
from maze_tui.ui.screens.match import MatchScreen
from maze_tui.ui.screens.watch import WatchScreen

FOLDER = Path(__file__).parent / "pictures"
WIDTH, HEIGHT = 9, 18


def font(family, weight="normal"):
    found = font_manager.findfont(font_manager.FontProperties(family=[family], weight=weight))
    return ImageFont.truetype(found, 15)


MONO, BOLD, SYMBOLS = (
    font("DejaVu Sans Mono"),
    font("DejaVu Sans Mono", "bold"),
    font("DejaVu Sans"),
)


def paint(strips):
    image = Image.new("RGB", (strips[0].cell_length * WIDTH, len(strips) * HEIGHT))
    pen = ImageDraw.Draw(image)
    for row, strip in enumerate(strips):
        cells = ((character, each.style) for each in strip for character in each.text)
        for col, (character, style) in enumerate(cells):
            x, y = col * WIDTH, row * HEIGHT
            pen.rectangle((x, y, x + WIDTH, y + HEIGHT), style.bgcolor.get_truecolor())
            ink = style.color and style.color.get_truecolor()
            if character == "▀":
                pen.rectangle((x, y, x + WIDTH, y + HEIGHT // 2 - 1), ink)
            elif character != " ":
                face = SYMBOLS if character >= "\u2800" else BOLD if style.bold else MONO
                pen.text((x + WIDTH / 2, y + 14), character, ink, face, anchor="ms")
    return image


async def shoot(screen, size, script):
    """The script is keys to press, seconds to wait, and names of pictures to take."""
    async with MazeApp(lambda: screen).run_test(size=size) as pilot:
        for item in script.split():
            await pilot.pause(0.3)
            if item.endswith(".png"):
                paint(pilot.app.screen._compositor.render_strips()).save(
                    FOLDER / item, optimize=True
                )
            elif item.endswith("s") and item[:-1].isdigit():
                await pilot.pause(int(item[:-1]))
            else:
                await pilot.press(item)


async def main():
    await shoot(
        WatchScreen(mt.train("paper", steps=12_000), True),
        (120, 36),
        "3s escape main.png R f 2s race.png",
    )
    walk = "escape X down right enter right_square_bracket 1s b v v escape trace-1.png"
    walk += " i n n n n trace-2.png i V V up left w 1s trace-3.png"
    await shoot(WatchScreen(mt.start("tiny"), True), (100, 30), walk)
    maze = fresh_maze(4)
    moves = "right right down down right down right right down right down down match.png"
    await shoot(MatchScreen(Match(maze, mt.Settings.for_maze(maze))), (80, 24), moves)
    await shoot(
        LevelScreen(bundled_levels()[4]), (80, 24), "right down left left enter 2s level.png"
    )
    mt.compare("paper").plot(FOLDER / "paper.png")
    page = (FOLDER.parent / "your-algorithm.md").read_text(encoding="utf-8")
    Path("curious.py").write_text(page.split("```python")[1].split("```")[0], encoding="utf-8")
    curious = mt.compare("two-goals", "curious.py", sweep={"kappa": [0, 0.5, 2]}, episodes=500)
    curious.plot(FOLDER / "curious.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ.update(MAZE_TUI_DATA=folder, COLORTERM="truecolor")
        asyncio.run(main())
