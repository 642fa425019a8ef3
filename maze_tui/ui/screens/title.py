"""The game's title screen."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import NamedTuple

from textual import events
from textual.geometry import Region

from maze_tui.base.text import counted, printable
from maze_tui.game.campaign import Chapter, Course, campaign, levels_of, own_course
from maze_tui.game.duel import Duel
from maze_tui.game.duel_board import board_from, fresh_seed, seed_of_the_day, seeded_board
from maze_tui.game.opponents import LADDER, Opponent, first_unbeaten
from maze_tui.game.progress import Progress
from maze_tui.maze.grid import Maze
from maze_tui.ui import dialogs
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.keys import EVERYWHERE, KeyGroup, key
from maze_tui.ui.lines import Line, centred, dim, line, shorten
from maze_tui.ui.screens.campaign import CampaignScreen
from maze_tui.ui.screens.duel import DuelScreen, opponent_list
from maze_tui.ui.widgets.banner import banner
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.panel import BARE, Panel
from maze_tui.views.glyphs import STAR

LABEL_WIDTH, STATUS_WIDTH = 24, 24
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
    status: str
    about: str
    start: Callable[[], object]


class TitleScreen(BaseScreen):
    ABOUT = (
        "The campaign teaches how an agent learns, one level at a time. In a duel you put "
        "walls and a trap in the way of such an agent, and score the moves that it wastes."
    )
    KEY_GROUPS = MENU_KEYS, EVERYWHERE

    def __init__(self, current: Maze | None = None, folder: Course | None = None) -> None:
        """`current` is the maze that was being watched, and `folder` a teacher's levels."""
        super().__init__()
        self._current = current
        self._courses = [each for each in (folder, own_course()) if each and each.chapters]
        self.page, self.progress = Panel("page", BARE), Progress()
        self.entries = self._entries()
        self.chosen = 1 if folder else 0
        # The line of the page that has the first entry, and how far apart they are.
        self._first_line, self._spacing = 0, 1

    def _entries(self) -> list[Entry]:
        about = "Guide an agent, predict it, tune it, and find its bugs."
        entries = [self._levels("Campaign", about, campaign())]
        for title, chapters in self._courses:
            about = f"A folder of {counted(len(levels_of(chapters)), 'level')}."
            entries.append(self._levels(title, about, chapters))
        beaten = sum(each.key in self.progress.entries for each in LADDER)
        about = "Read an agent's mind, block its way, and score the moves that it wastes."
        entries.append(Entry("Duel", f"{beaten} of {len(LADDER)} beaten", about, self._climb))
        about = "Everyone has this board today, against the hardest agent to fool."
        today = date.today()
        entries.append(Entry("Duel of the day", f"{today.day} {today:%B}", about, self._play_daily))
        about = "Play the same board as someone else."
        entries.append(Entry("Duel by a seed", "", about, self._ask_for_seed))
        if maze := self._current:
            about = "A duel in the maze that you were watching."
            label = f"Duel on {printable(maze.name)}"
            entries.append(Entry(label, "", about, lambda: self._play_own(maze)))
        return entries

    def _levels(self, title: str, about: str, chapters: Sequence[Chapter]) -> Entry:
        levels = levels_of(chapters)
        stars = f"{self.progress.tally(levels)} {STAR}"
        return Entry(
            title, stars, about, lambda: self.app.push_screen(CampaignScreen(title, chapters))
        )

    def panels(self) -> Sequence[Panel]:
        return (self.page,)

    def hints(self) -> list[Hint]:
        return [("▴▾", "choose", "move(1)"), ("enter", "play", "start")]

    def on_screen_resume(self) -> None:
        self.progress = Progress()
        self.entries = self._entries()
        self.say(self.progress.trouble)

    def lay_out(self, body: Region) -> None:
        self.page.place(self.place_note(body))

    def draw(self) -> None:
        self.header.show_ends([[]], [[]])
        width, height = self.page.inner.size
        self._spacing = 2 if height >= 2 * len(self.entries) + 18 else 1
        menu: list[Line] = []
        for index, entry in enumerate(self.entries):
            label = f"  {shorten(entry.label, LABEL_WIDTH):<{LABEL_WIDTH}}"
            status = f"{entry.status}  ".rjust(STATUS_WIDTH)
            lit = "bold paper on accent"
            menu.append(
                [(label + status, lit)] if index == self.chosen else line(label, dim(status))
            )
            menu += [[]] * (self._spacing - 1)
        about = self.page.wrapped([dim(self.entries[self.chosen].about)])
        top = banner("MAZE TUI", self.app.palette, width, height - len(menu) - 5)
        top += [[], *centred([line("Learn how an agent learns.")], width), [], []]
        lines = [*top, *centred(menu, width), [], *centred(about, width)]
        margin = (height - len(lines)) // 2
        if margin < 0:
            margin = min(0, height - len(top) - self.chosen - 1)
        self._first_line = len(top) + margin
        self.page.show([*[[]] * margin, *lines[max(0, -margin) :]])

    def action_move(self, by: int) -> None:
        self.chosen = (self.chosen + by) % len(self.entries)
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        index, between = divmod(event.screen_y - self.page.box.y - self._first_line, self._spacing)
        if 0 <= index < len(self.entries) and not between:
            self.chosen = index
            self.action_start()

    def action_start(self) -> None:
        self.entries[self.chosen].start()

    def _play(self, maze: Maze, opponent: Opponent) -> None:
        self.app.push_screen(DuelScreen(Duel(maze, opponent)))

    def _climb(self) -> None:
        ladder = opponent_list(self.progress, first_unbeaten(self.progress))
        self.app.ask(ladder, lambda opponent: self._play(seeded_board(fresh_seed()), opponent))

    def _play_daily(self) -> None:
        self._play(seeded_board(seed_of_the_day()), LADDER[-1])

    def _ask_for_seed(self) -> None:
        form = dialogs.single_form("Duel by a seed", "Seed", "Any whole number.", "1", seeded_board)
        self.app.ask(form, lambda maze: self._play(maze, first_unbeaten(self.progress)))

    def _play_own(self, maze: Maze) -> None:
        self._play(board_from(maze), first_unbeaten(self.progress))
