"""How a duel stands: the score, the pieces in hand, and the beliefs that the last one broke."""

from textual.geometry import Region

from maze_tui.base.text import counted, in_column, printable
from maze_tui.game.duel import HAND, Duel, Round
from maze_tui.game.pieces import Piece
from maze_tui.maze.grid import GOAL, Maze, cells_where
from maze_tui.ui.lines import Line, bold, dim, key_name, line, shorten, width_of
from maze_tui.ui.panels.pieces import token_for
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views import glyphs
from maze_tui.views.scene import Marker

_EFFECTS = {"wall": "blocks it", "trap": "sends it back"}
LONGEST_BAR, SIDE_WIDTH = 60, 34


def board_and_side(body: Region) -> tuple[Region, Region]:
    side = min(body.width // 2, max(SIDE_WIDTH, body.width // 4))
    return body.split_vertical(body.width - side)


def titles(duel: Duel) -> list[Line]:
    """For the header, the longer first."""
    name = shorten(printable(duel.run.settings.method.title), 30)
    title = line(bold("You against "), bold(name, "bad"))
    return [line(*title, dim(f" · {shorten(printable(duel.board.name), 24)}")), title]


def tokens(maze: Maze, rounds: list[Round]) -> list[Marker]:
    """The pieces, with no labels, which leaves the legend room for the route."""
    pieces = [token_for(each.cell, Piece(each.kind))._replace(label="") for each in rounds]
    # As a token a goal does not show its reward, which is the −1 of any move and looks like a fine.
    goals = cells_where(maze.kinds == GOAL)
    return pieces + [Marker("token", cell, colour="goal", glyph=glyphs.GOAL) for cell in goals]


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
                (f" {kind} ×{left} ", "bold text" if is_held else "dim"),
                dim(_EFFECTS[kind]),
            )
        )
    panel.show(lines, "Your pieces")


def show_about(panel: Panel, duel: Duel) -> None:
    said = line(printable((duel.opponent or duel.run.settings.method).about))
    if duel.q_counts_moves:
        said.append(dim(" Each move pays −1, so a Q of −7 means that it expects 7 more moves."))
    panel.show(panel.wrapped(said), "How it thinks")


def show_beliefs(panel: Panel, played: Round | None) -> None:
    """The moves of its old route: those that it gave up, and then, dimmed, the others."""
    if not played:
        waiting = dim("After the round, this lists the moves of its route that it has given up.")
        panel.show(panel.wrapped([waiting]), "The beliefs you broke")
        return
    broken = played.broken
    lines = [line("It gave up ", bold(counted(len(broken), "trusted move"), "bad"), ".")]
    if played.after.learner.has_q:
        lines.append([dim(f"{'move':<14}{'Q was':>8}{'is now':>8}")])
        for each in broken + [each for each in played.beliefs if not each.is_broken]:
            move = f"{glyphs.ARROWS[each.action]} at {each.cell}"
            row = f"{move:<14}{in_column(each.before, 8)}{in_column(each.after, 8)}"
            lines.append([(row, "bad" if each.is_broken else "dim")])
    panel.show(lines, f"The beliefs your {played.kind} broke")
