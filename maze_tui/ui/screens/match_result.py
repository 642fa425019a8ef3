"""How a match ended: both sides' routes, and the table of episodes."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

import numpy as np
from textual.geometry import Region

from maze_tui.base.text import amount, counted, printable
from maze_tui.game.match import Episode, Match
from maze_tui.game.match_summary import Summary, summing_up
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.keys import EVERYWHERE, KeyGroup, key
from maze_tui.ui.lines import Line, bold, dim, line
from maze_tui.ui.panels.score import known_scene, score_span
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.maze_view import MazeView
from maze_tui.ui.widgets.panel import BARE, Panel
from maze_tui.views.scene import Highlight

COLUMN = 7
RESULT_KEYS = KeyGroup(
    "The result",
    [
        key("left", "episode(-1)", "Show the routes of the episode before, or of all"),
        key("right", "episode(1)", "Show the routes of the next episode"),
        key("enter,r", "again", "Play again, in a fresh maze"),
        key("D", "debug", "Open the agent's run in the debugger"),
    ],
)


class MatchResultScreen(BaseScreen):
    """Answers True if the player wants another match."""

    ABOUT = "Both mazes now hide nothing. They show where you went, and where the agent did."
    KEY_GROUPS = RESULT_KEYS, EVERYWHERE

    def __init__(self, match: Match, record: float | None, next_rival: str) -> None:
        """`record` is the best total from before this match."""
        super().__init__()
        self.match, self.record, self.next_rival = match, record, next_rival
        self.summary: Summary | None = None
        # Counted from 1. With 0, all are shown.
        self.episode = 0
        self.yours, self.theirs = (
            MazeView(id, prefers_overview=True) for id in ("yours", "theirs")
        )
        self.verdict, self.table = Panel("verdict", BARE), Panel("table")

    def on_mount(self) -> None:
        self.background.start(summing_up(self.match), "", self._summed_up)

    def _summed_up(self, summary: Summary) -> None:
        self.summary = summary
        self.redraw()

    def panels(self) -> Sequence[Panel]:
        return self.verdict, self.yours, self.theirs, self.table

    def hints(self) -> list[Hint]:
        again = f"play {self.next_rival}" if self.next_rival else "play again"
        return [("enter", again, "again"), ("◂▸", "episode", "episode(1)"), ("D", "debug", "debug")]

    def lay_out(self, body: Region) -> None:
        verdict, rest = self.place_note(body).split_horizontal(min(3, body.height))
        mazes, table = rest.split_horizontal(max(0, rest.height - 7))
        for panel, box in zip(
            self.panels(), (verdict, *mazes.split_vertical(body.width // 2), table), strict=True
        ):
            panel.place(box)

    def draw(self) -> None:
        match = self.match
        title = line(bold("You against "), bold(match.rival_title, "bad"))
        self.header.show_ends([title], [[dim(printable(match.maze.name))]])
        said = *self._verdict(), self._prizes()
        self.verdict.show([each for part in said for each in self.verdict.wrapped(part)])
        self._draw_routes(self.yours, "Your", match.yours)
        self._draw_routes(self.theirs, "The agent's", match.theirs)
        self.table.show(self._table(), "Episodes")

    def _verdict(self) -> list[Line]:
        match, summary, lead = self.match, self.summary, self.match.lead
        first = [bold(f"You win by {amount(lead)}!", "good") if lead else bold("A tie.")]
        if lead < 0:
            first = [bold(f"The agent wins by {amount(-lead)}.", "bad")]
        if self.record is not None:
            words = " A new record. Before: " if match.total > self.record else " Your record: "
            first += line(words, score_span(self.record), ".")
        if not summary:
            return [first]
        if summary.best_possible is not None:
            on_average = " on average." if match.maze.rules.slip else "."
            first += line(" Knowing all would earn ", score_span(summary.best_possible), on_average)
        best = score_span(max(each.score for each in match.yours))
        tried = counted(summary.episodes_to_match or summary.episodes_tried, "episode")
        if summary.episodes_to_match:
            return [first, line(f"The agent needs {tried} to match your best one, ", best, ".")]
        return [
            first,
            line(f"After {tried} the agent has still not matched your best, ", best, "."),
        ]

    def _prizes(self) -> Line:
        tiles = map(self.match.tile_at, self.match.prizes.values())
        paid = ", ".join(f"{tile.symbol} pays {amount(tile.reward)}" for tile in tiles if tile)
        return [dim(f"Prize {paid}.")] if paid else []

    def _draw_routes(self, view: MazeView, whose: str, episodes: list[Episode]) -> None:
        shown = episodes[self.episode - 1 : self.episode] if self.episode else episodes
        scene = known_scene(view, self.match, None, revealed=True)
        walked = np.isin(scene.states, np.concatenate([each.route for each in shown]))
        route = Highlight(walked & scene.open, "route", "route", "◦")
        title = f"{whose} route in episode {self.episode}" if self.episode else f"{whose} routes"
        total = score_span(sum(each.score for each in shown))
        view.paint(replace(scene, highlights=(route,)), title, [total])

    def _table(self) -> list[Line]:
        match = self.match
        room = max(1, (self.table.inner.width - 13) // COLUMN - 1)
        first = max(0, self.episode - room)
        shown = range(first, min(match.episodes, first + room))
        numbers = [
            (f"{n + 1:>{COLUMN}}", "bold accent" if n + 1 == self.episode else "dim") for n in shown
        ]
        lines = [[dim(" " * 13), *numbers, dim("total".rjust(COLUMN))]]
        for name, ink, episodes in (("you", "accent", match.yours), ("agent", "bad", match.theirs)):
            scores = [score_span(episodes[n].score, COLUMN) for n in shown]
            total = score_span(sum(each.score for each in episodes), COLUMN)[0]
            ends = [dim(self._ending(episodes[n]).rjust(COLUMN)) for n in shown]
            lines.append([bold(f"{name:<6}", ink), dim("earned "), *scores, bold(total)])
            lines.append([dim(f"      {'prize' if match.has_prizes else 'moves':<7}"), *ends])
        return lines

    def _ending(self, episode: Episode) -> str:
        if not self.match.has_prizes:
            return f"{episode.moves:,}"
        tile = None if episode.goal is None else self.match.tile_at(episode.goal)
        return tile.symbol if tile else "none"

    def action_episode(self, by: int) -> None:
        self.episode = (self.episode + by) % (self.match.episodes + 1)
        self.redraw()

    def action_again(self) -> None:
        if self.is_active:
            self.dismiss(True)

    def action_debug(self) -> None:
        self.app.push_screen(self.app.debugger_for(copy(self.match.rival)))
