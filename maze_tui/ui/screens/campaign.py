"""The map of the levels."""

from collections.abc import Sequence

from textual import events
from textual.geometry import Region

from maze_tui.base.text import printable
from maze_tui.game.campaign import Chapter, levels_of, main_path
from maze_tui.game.level import Level
from maze_tui.game.progress import Progress
from maze_tui.maze.grid import OFFSETS
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.keys import EVERYWHERE, KeyGroup, directions, key
from maze_tui.ui.lines import bold, dim, line
from maze_tui.ui.panels.level_map import LevelMap
from maze_tui.ui.panels.stars import stars_span
from maze_tui.ui.screens.levels import LEVEL_SCREENS, level_screen
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.maze_view import MazeView
from maze_tui.ui.widgets.panel import BARE, BOX, RULE, Panel

MAP_KEYS = KeyGroup(
    "The map", [*directions("", "move", "Choose a level"), key("enter,space", "open", "Play it")]
)


class CampaignScreen(BaseScreen):
    ABOUT = (
        "Each level has three stars to earn, and all are open. Those joined by a line are the main "
        "path, and build on one another. Those marked + are optional exercises."
    )
    KEY_GROUPS = MAP_KEYS, EVERYWHERE

    def __init__(self, title: str, chapters: Sequence[Chapter]) -> None:
        super().__init__()
        self.heading, self.levels, self.progress = title, levels_of(chapters), Progress()
        levels = [*main_path(self.levels), *self.levels]
        unpassed = [each for each in levels if not self.progress.stars(each)]
        self.chosen: Level | None = next(iter(unpassed or levels), None)
        self.map, self.about = LevelMap(chapters), Panel("about")
        self.preview = MazeView("preview", prefers_overview=True)

    def panels(self) -> Sequence[Panel]:
        return self.map, self.about, self.preview

    def hints(self) -> list[Hint]:
        return [("arrows", "choose", ""), ("enter", "play", "open")]

    def on_screen_resume(self) -> None:
        self.progress = Progress()
        self.say(self.progress.trouble)

    def lay_out(self, body: Region) -> None:
        body = self.place_note(body)
        if is_roomy := body.width >= 130 and body.height >= 30:
            levels, side = body.split_vertical(max(90, body.width * 2 // 3))
            about, preview = side.split_horizontal(7)
        else:
            levels, about = body.split_horizontal(max(0, body.height - 3))
            preview = Region()
        self.map.place(levels, BOX if is_roomy else BARE)
        self.about.place(about, BOX if is_roomy else RULE)
        self.preview.place(preview)

    def draw(self) -> None:
        earned = f"{self.progress.tally(self.levels)} stars"
        self.header.show_ends([[bold(printable(self.heading))]], [[bold(earned, "warn")]])
        self.map.draw(self.progress, self.chosen)
        if not (level := self.chosen):
            self.about.show([[dim("No level here could be read.")]])
            return
        name = f"Optional {level.kind}" if level.optional else level.kind.capitalize()
        kind = line(bold(f"{name}: ", "accent"), dim(LEVEL_SCREENS[level.kind].about))
        lines = [*self.about.wrapped(line(printable(level.maze.about))), *self.about.wrapped(kind)]
        self.about.show(lines, printable(level.name), [stars_span(self.progress.stars(level))])
        if self.preview.display:
            self.preview.paint(self.preview.scene_of(level.maze, None), "Maze")

    def _choose(self, level: Level) -> None:
        self.chosen = level
        self.redraw()

    def action_move(self, direction: int) -> None:
        if not self.chosen:
            return
        (down, right), rows = OFFSETS[direction], self.map.rows
        number = next(number for number, row in enumerate(rows) if self.chosen in row)
        row = rows[(number + down) % len(rows)]
        level = row[min(rows[number].index(self.chosen), len(row) - 1)]
        as_shown = [each for row in rows for each in row]
        self._choose(as_shown[(as_shown.index(level) + right) % len(as_shown)])

    def on_click(self, event: events.Click) -> None:
        x, y = event.screen_offset - self.map.box.offset
        level = self.map.level_at(x, y) if event.widget is self.map else None
        if level and level is self.chosen:
            self.action_open()
        elif level:
            self._choose(level)

    def action_open(self) -> None:
        if self.chosen:
            self.app.push_screen(level_screen(self.chosen, self.levels, self._choose))
