"""How a duel ended: where the learner spent its moves, each round's score, and its weakness."""

from collections.abc import Sequence

from textual.geometry import Region

from maze_tui.game.duel import Duel
from maze_tui.game.opponents import LADDER, Opponent
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.keys import EVERYWHERE, KeyGroup, key
from maze_tui.ui.lines import Line, bold, dim, line
from maze_tui.ui.panels.duel import titles, tokens
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.maze_view import MazeView
from maze_tui.ui.widgets.panel import BARE, Panel
from maze_tui.views.glyphs import STAR

VERDICT_HEIGHT = 6
RESULT_KEYS = KeyGroup(
    "The result",
    [
        key("enter", "go_on", "Play a new board, after a win against the next opponent"),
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

    @property
    def _next_rung(self) -> Opponent | None:
        duel = self.duel
        if duel.opponent and duel.opponent is not LADDER[-1] and duel.is_won:
            return LADDER[LADDER.index(duel.opponent) + 1]
        return None

    def panels(self) -> Sequence[Panel]:
        return self.verdict, self.maze_view

    def hints(self) -> list[Hint]:
        onward = f"play {self._next_rung.title}" if self._next_rung else "new board"
        return [("enter", onward, "go_on"), ("r", "retry", "again")]

    def lay_out(self, body: Region) -> None:
        verdict, maze = self.place_note(body).split_horizontal(min(VERDICT_HEIGHT, body.height))
        self.verdict.place(verdict)
        self.maze_view.place(maze)

    def draw(self) -> None:
        duel = self.duel
        self.header.show_ends(titles(duel), [[]])
        rounds = ", ".join(f"{each.kind} {duel.wasted(each.moves):,}" for each in duel.rounds)
        said = [self._verdict(), [dim(f"By round: {rounds}.")]]
        if duel.opponent:
            said += [[], line(bold("Its weakness. "), duel.opponent.weakness)]
        self.verdict.show([each for part in said for each in self.verdict.wrapped(part)])
        self._draw_maze()

    def _verdict(self) -> Line:
        duel = self.duel
        said = line(bold(f"It wasted {duel.score:,} moves."))
        if duel.mark:
            won = f" {STAR} You win! ", "bold paper on good"
            outcome = won if duel.is_won else bold("It wins.", "bad")
            said = line(outcome, " ", *said, f" You needed {duel.mark:,}.")
        if self.record is not None:
            said.append(dim(f" Your best was {self.record:,.0f}."))
        return said

    def _draw_maze(self) -> None:
        duel, scene = self.duel, self.maze_view.scene_of(self.duel.run.maze, None)
        visits = (duel.run.learner.visits - duel.rounds[0].before.learner.visits)[scene.states]
        scene = scene.shaded("moves", visits.astype(float), visits > 0, "amount")
        scene = scene.marked(*tokens(duel.board, duel.rounds))
        self.maze_view.paint(scene, "How many moves it made from each cell")

    def action_go_on(self) -> None:
        if self.is_active:
            self.dismiss(self.duel.again(self._next_rung))

    def action_again(self) -> None:
        if self.is_active:
            self.dismiss(self.duel.again(fresh=False))
