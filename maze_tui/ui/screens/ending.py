"""What comes after the last level."""

from collections.abc import Sequence

from textual.geometry import Region

from maze_tui.base.text import counted
from maze_tui.game.campaign import main_path
from maze_tui.game.level import Level
from maze_tui.game.progress import Progress
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.keys import EVERYWHERE, KeyGroup, key
from maze_tui.ui.lines import Line, bold, centred, dim, line, wrap
from maze_tui.ui.widgets.banner import banner
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.panel import BARE, Panel

TEXT_WIDTH = 68
ENDING_KEYS = KeyGroup("The ending", [key("enter,tab,space", "back", "Go back to the map")])
_FAREWELL = (
    "The agent never saw a maze as you do. It had four numbers in each cell, and one rule for "
    "moving them towards what happened next. Every route, habit and swindle that you have seen "
    "came from that."
)
_NEXT = (
    "From here, open a maze of your own with maze-tui FILE, or change an algorithm and watch it: "
    "maze-tui algorithms sarsa-lambda prints one to start from."
)


class EndingScreen(BaseScreen):
    ABOUT = "You have come to the end of these levels. The map shows which have stars left to earn."
    KEY_GROUPS = ENDING_KEYS, EVERYWHERE

    def __init__(self, levels: Sequence[Level]) -> None:
        super().__init__()
        self.levels, self.progress, self.page = levels, Progress(), Panel("page", BARE)

    def panels(self) -> Sequence[Panel]:
        return (self.page,)

    def hints(self) -> list[Hint]:
        return [("enter", "map", "back")]

    def lay_out(self, body: Region) -> None:
        self.page.place(self.place_note(body))

    def draw(self) -> None:
        (width, height), levels = self.page.inner.size, self.levels
        earned = f"{self.progress.tally(levels)} stars"
        self.header.show_ends([[bold("The end")]], [[bold(earned, "warn")]])
        unpassed = sum(not self.progress.stars(each) for each in main_path(levels))
        closing = f"The path still has {counted(unpassed, 'level')} to pass." if unpassed else _NEXT
        tally: Line = []
        for kind in dict.fromkeys(each.kind for each in levels):
            own = [each for each in levels if each.kind == kind]
            stars = f"{self.progress.tally(own)}   "
            tally += [dim(f"{kind} "), bold(stars, "warn")]
        paragraphs = line(_FAREWELL), tally, line((closing, "accent"))
        text = [each for part in paragraphs for each in ([], *wrap(part, min(width, TEXT_WIDTH)))]
        lines = [
            *banner("HOME", self.app.palette, width, height - len(text)),
            *centred(text, width),
        ]
        self.page.show([*[[]] * ((height - len(lines)) // 2), *lines])
