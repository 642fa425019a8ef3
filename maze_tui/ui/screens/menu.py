"""The game's front door."""

import secrets
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from textual import events
from textual.binding import BindingType
from textual.geometry import Region
from textual.screen import Screen

from maze_tui.base.text import printable
from maze_tui.engine.settings import Settings
from maze_tui.game.attempts import Progress
from maze_tui.game.level import Level, bundled_levels
from maze_tui.game.match import Match, fresh_maze
from maze_tui.maze.grid import GOAL, START, Maze
from maze_tui.ui import dialogs
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.keys import EVERYWHERE, KeyGroup, bindings_of, key
from maze_tui.ui.lines import Line, bold, line, shorten
from maze_tui.ui.panels.brief import stars_span
from maze_tui.ui.screens.level import LevelScreen
from maze_tui.ui.screens.match import MatchScreen
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.maze_view import MazeView
from maze_tui.ui.widgets.panel import Panel

MENU_KEYS = KeyGroup(
    "The menu",
    [
        key("up", "move(-1)", "Previous entry"),
        key("down", "move(1)", "Next entry"),
        key("enter,space", "start", "Play it"),
    ],
)


class Entry(NamedTuple):
    label: str
    about: str
    maze: Maze | None
    level: Level | None = None


def screen_for(what: Level | Match | None) -> Screen[Any]:
    if what is None:
        return MenuScreen()
    return LevelScreen(what) if isinstance(what, Level) else MatchScreen(what)


class MenuScreen(BaseScreen):
    ABOUT = (
        "Race a learner through a maze that you cannot see, or learn its ideas one level at a time."
    )
    KEY_GROUPS = MENU_KEYS, EVERYWHERE
    BINDINGS: ClassVar[list[BindingType]] = bindings_of(KEY_GROUPS)

    def __init__(self, current: Maze | None = None) -> None:
        super().__init__()
        self.progress, self.levels = Progress(), bundled_levels()
        self.entries = [
            Entry(
                "A fresh maze",
                "You know where the goal is, and nothing else. So does the agent.",
                fresh_maze(secrets.randbelow(10_000)),
            ),
            Entry("A maze by its seed", "Play the same maze as someone else.", None),
        ]
        if current:
            self.entries.append(
                Entry(
                    shorten(printable(current.name), 24),
                    "The maze that you were watching.",
                    current,
                )
            )
        self.entries += [
            Entry(f"{n} {each.maze.name}", each.maze.about, each.maze, each)
            for n, each in enumerate(self.levels, 1)
        ]
        self.chosen = 0
        self.menu, self.preview = Panel("menu"), MazeView("preview", prefers_overview=True)
        self._rows: dict[int, int] = {}

    def panels(self) -> Sequence[Panel]:
        return self.menu, self.preview

    def hints(self) -> list[Hint]:
        return [("▴▾", "choose", "move(1)"), ("enter", "play", "start")]

    def shown_note(self) -> Line:
        return self.note or [(self.entries[self.chosen].about, "text")]

    def on_screen_resume(self) -> None:
        self.progress = Progress()
        if self.progress.trouble:
            self.say(self.progress.trouble)

    def lay_out(self, body: Region) -> None:
        left, right = self.place_note(body).split_vertical(
            min(body.width, max(38, body.width // 3))
        )
        self.menu.place(left)
        self.preview.place(right if right.width > 10 else None)

    def draw(self) -> None:
        earned = sum(map(self.progress.stars, self.levels))
        self.header.show_ends(
            [[bold("Play")]], [[bold(f"{earned} of {3 * len(self.levels)} stars", "warn")]]
        )
        lines: list[Line] = [[bold("You against the agent")]]
        rows, airy = {}, self.menu.inner.height >= 2 * len(self.entries) + 6
        for index, entry in enumerate(self.entries):
            if entry.level is self.levels[0]:
                lines += [[], [bold("Levels")]]
            if airy:
                lines.append([])
            rows[len(lines)] = index
            label = (
                f" {entry.label}".ljust(self.menu.inner.width - 5),
                "bold paper on accent" if index == self.chosen else "text",
            )
            lines.append(
                line(
                    label,
                    " ",
                    *([stars_span(self.progress.stars(entry.level))] if entry.level else []),
                )
            )
        first = max(0, list(rows)[self.chosen] - self.menu.inner.height + 1)
        self._rows = {row - first: index for row, index in rows.items()}
        self.menu.show(lines[first:], "Two ways to play")
        entry = self.entries[self.chosen]
        if maze := entry.maze or self.entries[0].maze:
            known = None if entry.level else (maze.kinds == GOAL) | (maze.kinds == START)
            scene = self.preview.scene_of(maze, None, known)
            self.preview.paint(scene, printable(maze.name) if entry.maze else "Your seed")

    def action_move(self, by: int) -> None:
        self.chosen = (self.chosen + by) % len(self.entries)
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        row = event.screen_y - self.menu.box.y - self.menu.inner.y
        if event.widget is self.menu and row in self._rows:
            self.chosen = self._rows[row]
            self.action_start()

    def action_start(self) -> None:
        def race_on(maze: Maze) -> None:
            self.app.push_screen(MatchScreen(Match(maze, Settings.for_maze(maze))))

        entry = self.entries[self.chosen]
        if entry.level:
            self.app.ask(LevelScreen(entry.level), self._next_level)
        elif entry.maze:
            race_on(entry.maze)
            self.entries[0] = self.entries[0]._replace(maze=fresh_maze(secrets.randbelow(10_000)))
        else:
            self.app.ask(
                dialogs.single_form(
                    "A maze by its seed", "Seed", "Any whole number.", "1", fresh_maze
                ),
                race_on,
            )

    def _next_level(self, _: object) -> None:
        if self.chosen + 1 < len(self.entries):
            self.chosen += 1
            self.action_start()
        else:
            self.say("That was the last level. The main screen has the whole debugger.", "good")
