"""How a duel stands: the score, the pieces in hand, and the beliefs that the last one broke."""

from maze_tui.base.text import amount, printable
from maze_tui.game.duel import HAND, Duel, Round
from maze_tui.game.pieces import Piece
from maze_tui.ui.lines import Line, bold, dim, key_name, line, shorten, width_of
from maze_tui.ui.panels.pieces import token_for
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views.glyphs import ARROWS
from maze_tui.views.scene import Marker

_EFFECTS = {"wall": "blocks it", "trap": "restarts it"}
LONGEST_BAR = 60


def titles(duel: Duel) -> list[Line]:
    """For the header, the longer first."""
    name = shorten(printable(duel.run.settings.method.title), 30)
    title = line(bold("You against "), bold(name, "bad"))
    return [line(*title, dim(f" · {shorten(printable(duel.board.name), 24)}")), title]


def tokens(rounds: list[Round]) -> list[Marker]:
    """They have no label, which leaves the legend room for the route."""
    return [token_for(each.cell, Piece(each.kind))._replace(label="") for each in rounds]


def show_score(panel: Panel, score: int, mark: int | None, record: float | None) -> None:
    """As a bar towards the mark that wins, or with no mark towards the player's best."""
    aim = mark or int(record or 0)
    ink = "good" if score >= aim else "accent"
    said = line(dim("Moves wasted "), bold(f"{score:>5,} ", ink))
    if aim > 0:
        end = dim(f" {aim:,} to win" if mark else f" your best is {aim:,}")
        room = max(0, min(LONGEST_BAR, panel.inner.width - width_of([*said, end])))
        filled = min(room, room * score // aim)
        said += [("━" * filled, ink), ("∙" * (room - filled), "border"), end]
    panel.show([said])


def show_rounds(panel: Panel, duel: Duel, rounds: list[Round]) -> None:
    rows = [[dim(f"{'piece':<12}{'moves':>9}{'wasted':>9}")]]
    for number, each in enumerate(rounds, 1):
        wasted = bold(f"{duel.wasted(each.moves):>9,}")
        rows.append(line(f"{number} {each.kind:<10}", dim(f"{sum(each.moves):>9,}"), wasted))
    panel.show(rows, "Rounds")


def show_hand(panel: Panel, duel: Duel, in_hand: str) -> None:
    lines = []
    for number, kind in enumerate(HAND, 1):
        token, left = token_for((0, 0), Piece(kind)), duel.hand[kind]
        is_held = kind == in_hand and left
        lines.append(
            line(
                bold("▸" if is_held else " ", "accent"),
                key_name(f"{number} "),
                (
                    f" {token.glyph} ",
                    f"bold {panel.palette.ink_on(token.colour)} on {token.colour}",
                ),
                (f" {kind} ×{left}  ", "bold text" if is_held else "dim"),
                dim(_EFFECTS[kind]),
            )
        )
    panel.show(lines, "Your pieces")


def show_beliefs(panel: Panel, played: Round) -> None:
    """The moves of its old route that it gave up, by how far their Q fell."""
    broken = played.broken
    lines = panel.wrapped(line("Nothing. Its old route still looks as good as any."))
    if broken:
        count = bold(f"{len(broken)} of its {len(played.beliefs)}", "bad")
        lines = [line("It gave up ", count, " moves.")]
    if broken and played.after.learner.has_q:
        lines.append([dim(f"{'move':<12}{'Q was':>9}{'is now':>9}")])
        for each in broken:
            move = f"{ARROWS[each.action]} at {each.cell[0]},{each.cell[1]}"
            before, after = (f"{amount(round(q, 1)):>9}" for q in (each.before, each.after))
            lines.append(line(f"{move:<12}", before, (after, "bad")))
    panel.show(lines, f"What your {played.kind} broke")
