"""You against the agent."""

import time
from collections.abc import Sequence
from typing import Any

from textual.geometry import Region
from textual.screen import Screen

from maze_tui.base.text import amount, printable
from maze_tui.engine.algorithm import Algorithm
from maze_tui.game.match import Episode, Match
from maze_tui.game.opponents import LADDER, Opponent
from maze_tui.game.prize_maze import PRIZES, TOLL
from maze_tui.game.progress import Progress
from maze_tui.maze.mdp import EVENTS
from maze_tui.ui import dialogs
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.keys import EVERYWHERE, KeyGroup, directions, key
from maze_tui.ui.lines import Line, bold, dim, key_name, line, shorten
from maze_tui.ui.panels import score
from maze_tui.ui.panels.headers import busy_line
from maze_tui.ui.screens.match_result import MatchResultScreen
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.maze_view import MazeView
from maze_tui.ui.widgets.panel import BARE, Panel
from maze_tui.views.glyphs import GOAL, STAR
from maze_tui.views.markers import FLASH_SECONDS
from maze_tui.views.scene import Marker

# A key still held from the last move should not carry on into the next episode.
BREATHER_SECONDS = 0.7
SECONDS_FOR_A_MOVE = 0.05
SIDE = 34
MATCH_KEYS = KeyGroup(
    "The match",
    [
        *directions("", "move", "Move"),
        key("1", "walk_to('1')", "Walk to that prize, through no untried gate", "1-5"),
        *(key(str(n), f"walk_to('{n}')", "") for n in range(2, len(PRIZES) + 1)),
        key("enter", "result", "Show the result, once the match is over"),
        key("a", "opponent", "Play against another learner"),
        key("r", "again", "Begin a fresh match"),
    ],
)


def opponent_list(progress: Progress, chosen: Opponent) -> Screen[Any]:
    choices = [
        (f"{STAR if each.key in progress.entries else ' '} {each.title:<21}{each.about}", each)
        for each in LADDER
    ]
    intro = f"They grow stronger down the list. {STAR} marks those that you have beaten."
    return dialogs.Choose("Your opponent", choices, LADDER.index(chosen), intro, classes="long")


class MatchScreen(BaseScreen):
    ABOUT = (
        "You and the agent play the same episodes from the same starts, and the higher total wins. "
        "In a maze with numbered prizes you both have the map, and learn what a prize or a gate "
        "pays only by going there. In any other maze you both know only where the goals are. "
        "Neither sees what the other finds. A click walks to a cell that you know."
    )
    KEY_GROUPS = MATCH_KEYS, EVERYWHERE

    def __init__(self, match: Match) -> None:
        super().__init__()
        self.progress = Progress()
        # While this is busy, the rival's run belongs to its thread.
        self.rivals_turn = self.new_job()
        self.caption, self.maze_view = Panel("caption", BARE), MazeView()
        self.facts, self.scores = Panel("facts"), Panel("scores")
        self.maze_view.agent_name = "you"
        self._begin(match)

    def _begin(self, match: Match) -> None:
        self.rivals_turn.cancel()
        self.match, self._record = match, self.progress.entries.get(match.key)
        self._feedback: Line = []
        self._event, self._moved_at = "step", 0.0
        # The moves still to make, and a prize that was asked for between two episodes.
        self._walk: list[int] = []
        self._next_prize = ""

    def panels(self) -> Sequence[Panel]:
        return self.caption, self.maze_view, self.facts, self.scores

    def hints(self) -> list[Hint]:
        again = [("r", "new match", "again"), ("a", "opponent", "opponent")]
        if self.match.over:
            return [("enter", "result", "result"), *again]
        walking = [("1-5", "walk to a prize", "")] if self.match.has_prizes else []
        return [("arrows", "move", ""), *walking, *again]

    @property
    def animated(self) -> bool:
        return super().animated or time.perf_counter() < self._moved_at + 2 * FLASH_SECONDS

    def busy_label(self) -> Line:
        job = self.rivals_turn
        return busy_line(job.label, job.progress) if job.busy else super().busy_label()

    def tick(self) -> None:
        match, waited = self.match, time.perf_counter() - self._moved_at
        if self._walk and waited >= SECONDS_FOR_A_MOVE:
            self._play(self._walk.pop(0))
        elif self._can_go_on and waited >= BREATHER_SECONDS:
            match.next_episode()
            self.action_walk_to(self._next_prize)
            self.redraw()

    @property
    def _can_go_on(self) -> bool:
        match = self.match
        return match.between_episodes and len(match.yours) == len(match.theirs) < match.episodes

    def lay_out(self, body: Region) -> None:
        caption, rest = self.place_note(body).split_horizontal(min(body.height, 2))
        maze, side = rest.split_vertical(max(rest.width // 2, rest.width - SIDE))
        facts, scores = side.split_horizontal(min(side.height, 9))
        for panel, box in zip(self.panels(), (caption, maze, facts, scores), strict=True):
            panel.place(box)

    def draw(self) -> None:
        match = self.match
        episode = min(match.episodes, len(match.yours) + (not match.between_episodes))
        title = line(bold("You against "), bold(match.rival_title, "bad"))
        named = line(*title, dim(f" · {shorten(printable(match.maze.name), 24)}"))
        counter = line(dim("episode "), f"{episode} of {match.episodes}")
        self.header.show_ends([named, title], [self.busy_label() or counter])
        said = [self._feedback, self._advice()] if self._feedback else [self._opening()]
        self.caption.show([each for part in said for each in self.caption.wrapped(part)])
        cell = match.maze.cell(match.state)
        scene = score.known_scene(self.maze_view, match, cell)
        if self._event != "step" and time.perf_counter() < self._moved_at + FLASH_SECONDS:
            scene = scene.marked(
                Marker("flash", cell, None, "goal" if self._event == "goal" else "loss")
            )
        self.maze_view.paint(scene.marked(Marker("agent", cell)), "Maze")
        (score.show_prizes if match.has_prizes else score.show_rules)(self.facts, match)
        score.show_scores(self.scores, match)

    def _opening(self) -> Line:
        if not self.match.has_prizes:
            return line(f"Find the way to {GOAL} with the arrow keys. Walls and traps are hidden.")
        cost = amount(-self.match.maze.rules.step)
        return line(
            f"Each episode ends at one prize, and each move before it costs {cost}. Neither side "
            "knows which prize pays what. A gate ? is a short cut, and is free or costs "
            f"{amount(-TOLL)}."
        )

    def _advice(self) -> Line:
        match, left = self.match, self.match.episodes - len(self.match.yours)
        if match.over:
            return line(
                dim("That was the last episode. "), key_name("enter"), dim(" shows the result.")
            )
        if not (match.has_prizes and match.yours):
            return []
        return [
            dim(
                "The last episode: cash in!"
                if left == 1
                else f"{left} episodes are left. Explore, or cash in?"
            )
        ]

    def action_move(self, action: int) -> None:
        self._walk = []
        self._play(action)

    def _play(self, action: int) -> None:
        match = self.match
        if match.between_episodes:
            return
        went = match.play(action)
        self._feedback = score.feedback_on(match, went, action)
        self._event, self._moved_at = EVENTS[went.event], time.perf_counter()
        if match.between_episodes or went.direction != action:
            self._walk = []
        if match.between_episodes:
            self.rivals_turn.start(
                match.rival_playing(), "the agent is playing", self._rival_played
            )
        self.redraw()

    def action_walk_to(self, prize: str) -> None:
        self._next_prize = prize if self.match.between_episodes else ""
        if prize in self.match.prizes and not self.match.between_episodes:
            self._walk = self.match.way_to(self.match.prizes[prize], self.match.state)

    def on_maze_view_pointed(self, event: MazeView.Pointed) -> None:
        match = self.match
        if not (event.dragged or match.between_episodes):
            self._walk = match.way_to(match.maze.state(event.cell), match.state)

    def _rival_played(self, episode: Episode) -> None:
        match = self.match
        match.theirs.append(episode)
        if match.over:
            self.progress.note_best(match.key, match.total)
            if match.opponent and match.is_standard and match.lead > 0:
                self.progress.note_best(match.opponent.key, match.lead)
            self.say(self.progress.trouble)
            self.set_timer(BREATHER_SECONDS, self.action_result)
        self.redraw()

    @property
    def _next_rung(self) -> Opponent | None:
        """After a win."""
        match = self.match
        if match.opponent and match.opponent is not LADDER[-1] and match.over and match.lead > 0:
            return LADDER[LADDER.index(match.opponent) + 1]
        return None

    def action_result(self) -> None:
        def closed(again: object) -> None:
            if again:
                self.action_again(self._next_rung)
            elif self.can_leave:
                self.call_later(self.leave)

        match, rung = self.match, self._next_rung
        if len(match.theirs) == match.episodes and self.is_active:
            result = MatchResultScreen(match, self._record, rung.title if rung else "")
            self.app.push_screen(result, closed)

    def action_opponent(self) -> None:
        match = self.match
        if match.has_prizes:
            choices = opponent_list(self.progress, match.opponent or LADDER[0])
        else:
            choices = dialogs.algorithm_list(match.rival.settings, of_its_kind=True)
        self.app.ask(choices, self.action_again)

    def action_again(self, opponent: Opponent | Algorithm | None = None) -> None:
        self._begin(self.match.rematch(opponent))
        self.redraw()
