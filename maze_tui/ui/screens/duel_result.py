"""How a duel ended: where the learner spent its moves, each round's score, and its weakness."""

from collections.abc import Sequence
from dataclasses import replace

from textual.geometry import Region

from maze_tui.game.duel import Duel
from maze_tui.game.opponents import LADDER, Opponent
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.keys import EVERYWHERE, KeyGroup, key
from maze_tui.ui.lines import Line, bold, dim, line
from maze_tui.ui.panels.duel import board_and_side, show_rounds, titles, tokens
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.maze_view import MazeView
from maze_tui.ui.widgets.panel import BARE, Panel

RESULT_KEYS = KeyGroup(
    "The result",
    [
        key("enter", "go_on", "Play a fresh board, after a win against the next opponent"),
        key("r", "again", "Play this board again"),
    ],
)


class DuelResultScreen(BaseScreen):
    """Answers with the next duel, if the player wants one."""

    ABOUT = "The board shows your pieces, and how many moves the learner made from each cell."
    KEY_GROUPS = RESULT_KEYS, EVERYWHERE

    def __init__(self, duel: Duel, record: float | None) -> None:
        """`record` is the best score from before this duel."""
        super().__init__()
        self.duel, self.record = duel, record
        self.verdict, self.maze_view = Panel("verdict", BARE), MazeView(prefers_overview=True)
        self.table, self.weakness = Panel("table"), Panel("weakness")

    @property
    def _next_rung(self) -> Opponent | None:
        duel = self.duel
        if duel.opponent and duel.opponent is not LADDER[-1] and duel.is_won:
            return LADDER[LADDER.index(duel.opponent) + 1]
        return None

    def panels(self) -> Sequence[Panel]:
        return self.verdict, self.maze_view, self.table, self.weakness

    def hints(self) -> list[Hint]:
        onward = f"play {self._next_rung.title}" if self._next_rung else "new duel"
        return [("enter", onward, "go_on"), ("r", "this board again", "again")]

    def lay_out(self, body: Region) -> None:
        verdict, rest = self.place_note(body).split_horizontal(min(1, body.height))
        maze, side = board_and_side(rest)
        rows = min(side.height, len(self.duel.rounds) + 3) if self.duel.opponent else side.height
        boxes = verdict, maze, *side.split_horizontal(rows)
        for panel, box in zip(self.panels(), boxes, strict=True):
            panel.place(box)

    def draw(self) -> None:
        duel = self.duel
        self.header.show_ends(titles(duel), [[]])
        self.verdict.show(self.verdict.wrapped(self._verdict()))
        self._draw_maze()
        show_rounds(self.table, duel, duel.rounds)
        if duel.opponent:
            said = line(dim(f"{duel.opponent.about} "), duel.opponent.weakness)
            self.weakness.show(self.weakness.wrapped(said), "Its weakness")

    def _verdict(self) -> Line:
        duel = self.duel
        said = line(bold(f"It wasted {duel.score:,} moves."))
        if duel.mark:
            outcome = bold("You win! ", "good") if duel.is_won else bold("It wins. ", "bad")
            said = line(outcome, *said, f" You needed {duel.mark:,}.")
        if self.record is not None:
            said.append(dim(f" Your best was {self.record:,.0f}."))
        return said

    def _draw_maze(self) -> None:
        duel, scene = self.duel, self.maze_view.scene_of(self.duel.run.maze, None)
        visits = (duel.run.learner.visits - duel.rounds[0].before.learner.visits)[scene.states]
        pieces = tokens(duel.board, duel.rounds)
        scene = scene.shaded("visits", visits.astype(float), visits > 0)
        self.maze_view.paint(replace(scene, markers=tuple(pieces)), "Where it spent its moves")

    def action_go_on(self) -> None:
        if self.is_active:
            self.dismiss(self.duel.again(self._next_rung))

    def action_again(self) -> None:
        if self.is_active:
            self.dismiss(self.duel.again(fresh=False))
