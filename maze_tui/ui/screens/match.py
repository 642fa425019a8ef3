"""You against the agent."""

import time
from collections.abc import Sequence
from copy import copy
from typing import ClassVar

from textual.binding import BindingType
from textual.geometry import Region

from maze_tui.base.text import printable
from maze_tui.game.attempts import Progress
from maze_tui.game.match import Match, Summary
from maze_tui.maze.grid import Cell
from maze_tui.maze.world import EVENTS
from maze_tui.session.background_job import BackgroundJob
from maze_tui.ui import dialogs
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.keys import EVERYWHERE, KeyGroup, bindings_of, directions, key
from maze_tui.ui.layout import two_mazes
from maze_tui.ui.lines import Line, bold, dim, line, shorten
from maze_tui.ui.panels.headers import busy_line
from maze_tui.ui.panels.score import feedback_on, score_span, show_result, show_scores, show_totals
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.chart_panel import ChartPanel
from maze_tui.ui.widgets.maze_view import MazeView
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views.glyphs import GOAL
from maze_tui.views.markers import FLASH_SECONDS, FLASHES
from maze_tui.views.scene import Marker

# A key still held from the last move should not carry on into the next episode.
BREATHER_SECONDS = 0.4
_ENDINGS = {"goal": " reached the goal", "trap": " fell into a trap"}
MATCH_KEYS = KeyGroup(
    "The match",
    [
        *directions("", "move", "Move; w, a, s and d work too", "wdsa"),
        key("enter,space", "go_on", "Begin the next episode"),
        key("A", "algorithm", "Play against another learner"),
        key("r", "restart", "Play this match again"),
        key("D", "debug", "Open the agent's run in the debugger, once the match is over"),
    ],
)


class MatchScreen(BaseScreen):
    ABOUT = (
        "You and the agent play the same episodes from the same starts. You both know where the "
        "goal is, and find walls and traps only by meeting them. What you find stays on your map."
    )
    KEY_GROUPS = MATCH_KEYS, EVERYWHERE
    BINDINGS: ClassVar[list[BindingType]] = bindings_of(KEY_GROUPS)

    def __init__(self, match: Match) -> None:
        super().__init__()
        self.match, self.progress = match, Progress()
        # While this is busy, the rival's run belongs to its thread.
        self.catching_up = BackgroundJob(self.call_later)
        self.yours, self.theirs = MazeView("yours"), MazeView("theirs")
        self.board, self.chart = Panel("board"), ChartPanel("chart")
        self.theirs.prefers_overview, self.yours.agent_name = True, "you"
        self._begin(match)

    def _begin(self, match: Match) -> None:
        self.match = match
        self.summary: Summary | None = None
        self._best_before = self.progress.entries.get(match.key)
        self._feedback: Line = line(
            f"Find the way to {GOAL} with the arrow keys. Walls and traps are hidden."
        )
        self._moved_at = 0.0

    def panels(self) -> Sequence[Panel]:
        return self.yours, self.theirs, self.board, self.chart

    def hints(self) -> list[Hint]:
        again = [("r", "again", "restart"), ("A", "opponent", "algorithm")]
        if self.match.over:
            return [*again, ("D", "debug its run", "debug")]
        return [
            ("enter", "next episode", "go_on")
            if self.match.between_episodes
            else ("arrows", "move", ""),
            *again,
        ]

    @property
    def animated(self) -> bool:
        return super().animated or time.monotonic() < self._moved_at + 2 * FLASH_SECONDS

    def lay_out(self, body: Region) -> None:
        body, maze = self.place_note(body), self.match.maze
        left, right, bottom = two_mazes(maze, body, overview=False)
        if (
            left.height < maze.rows + 2 and body.width >= 70
        ):  # Give the player's maze the full height.
            left, side = body.split_vertical(body.width - 36)
            right, bottom = Region(), side
            board, chart = bottom.split_horizontal(min(bottom.height, 12))
        else:
            board, chart = bottom.split_vertical(bottom.width // 2)
        for panel, box in zip(self.panels(), (left, right, board, chart), strict=True):
            panel.place(box)

    def draw(self) -> None:
        match, rival = self.match, self.match.rival
        episode = min(match.episodes, len(match.scores) + (not match.between_episodes))
        title = line(
            bold("You against "),
            bold(rival.settings.method.title, "bad"),
            dim(" · "),
            shorten(printable(match.maze.name), 24),
        )
        self.header.show_ends(
            [title, title[:2]],
            [self.busy_label() or line(dim("episode "), f"{episode} of {match.episodes}")],
        )
        event = EVENTS[match.last.event] if match.last else "step"
        flashing = event != "step" and time.monotonic() < self._moved_at + FLASH_SECONDS
        cell = match.maze.cell(match.state)
        flash = [Marker("flash", cell, None, FLASHES[event])] if flashing else []
        self._draw_maze(self.yours, cell, [bold("You", "accent")], match.total, flash)
        if not self.catching_up.busy:
            done = rival.last if rival.episodes >= episode else None
            name = line(
                bold("Agent", "bad"),
                dim(_ENDINGS.get(done.event, " ran out of moves") if done else ""),
            )
            self._draw_maze(
                self.theirs,
                done.next_state if done else rival.cell,
                name,
                rival.total_reward,
            )
            show_totals(self.chart, match)
        if self.summary:
            show_result(self.board, match, self.summary, self._best_before)
        else:
            show_scores(self.board, match, self._feedback)

    def _draw_maze(
        self, view: MazeView, cell: Cell, title: Line, total: float, flash: Sequence[Marker] = ()
    ) -> None:
        """Both mazes show only what the player has found, until the match is over."""
        scene = view.scene_of(self.match.maze, cell, None if self.match.over else self.match.known)
        view.paint(scene.marked(*flash, Marker("agent", cell)), title, [score_span(total)])

    def action_move(self, action: int) -> None:
        if self.match.between_episodes:
            if time.monotonic() > self._moved_at + BREATHER_SECONDS:
                self.action_go_on()
            return
        self._feedback = feedback_on(self.match, self.match.play(action), action)
        self._moved_at = time.monotonic()
        if self.match.between_episodes:
            self.catching_up.start(
                self.match.catching_up(), "the agent is playing", self._episode_over
            )
        self.redraw()

    def busy_label(self) -> Line:
        job = self.catching_up
        return busy_line(job.label, job.progress) if job.busy else super().busy_label()

    def on_unmount(self) -> None:
        self.catching_up.cancel()

    def _episode_over(self, _: None) -> None:
        self.redraw()
        match = self.match
        if match.over:
            self.progress.note_best(match.key, match.total)
            self.say(self.progress.trouble)
            self.background.start(match.summing_up(), "summing up", self._summed_up)

    def _summed_up(self, summary: Summary) -> None:
        self.summary = summary
        self.redraw()

    def action_go_on(self) -> None:
        if self.match.between_episodes and not (self.match.over or self.catching_up.busy):
            self.match.next_episode()
            self._feedback = line("Again. You remember what you found, and so does the agent.")
            self.redraw()

    def action_algorithm(self) -> None:
        self.app.ask(
            dialogs.algorithm_list(self.match.rival.settings, of_its_kind=True), self.action_restart
        )

    def action_restart(self, algorithm: object = None) -> None:
        old = self.match
        self.catching_up.cancel()
        self.background.cancel()
        settings = old.rival.settings.changed({"algorithm": algorithm})
        self._begin(Match(old.maze, settings, old.episodes, old.rival.heuristic))
        self.redraw()

    def action_debug(self) -> None:
        if self.summary:
            self.app.push_screen(self.app.debugger_for(copy(self.match.rival)))
        else:
            self.say(
                "The debugger would show the walls, so it opens once the match is over.", seconds=3
            )
