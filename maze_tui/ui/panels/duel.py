"""How a duel stands: the score, the pieces in hand, and what the learner believes."""

from maze_tui.base.text import in_column, printable, squeezed
from maze_tui.game.duel import HAND, Belief, Duel, Round
from maze_tui.game.pieces import Piece
from maze_tui.maze.grid import ACTIONS, GOAL, Maze, cells_where
from maze_tui.session.frame import CellValues
from maze_tui.ui.lines import Line, bold, dim, key_name, line, shorten, width_of
from maze_tui.ui.panels.pieces import token_for
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views import glyphs
from maze_tui.views.scene import Marker

_EFFECTS = {"wall": "blocks a cell", "trap": "back to start"}
LONGEST_BAR, COLUMN = 60, 7
ABOUT_Q = "Q −7 means it expects 7 more moves. Block it where the way round is far longer."
ABOUT_ARROWS = (
    "An arrow is its favourite move, right or wrong. It cannot see walls, so it favours a bump "
    "until that move's Q has fallen. A move that it has never tried still has Q 0."
)


def titles(duel: Duel) -> list[Line]:
    """For the header, the longer first."""
    name = shorten(printable(duel.run.settings.method.title), 30)
    title = line(bold("You against "), bold(name, "bad"))
    return [line(*title, dim(f" · {shorten(printable(duel.board.name), 24)}")), title]


def tokens(maze: Maze, rounds: list[Round]) -> list[Marker]:
    """The pieces and the goals."""
    pieces = [token_for(each.cell, Piece(each.kind)) for each in rounds]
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
        if mark and score >= mark:
            end = bold(f" {glyphs.STAR} {mark:,} reached: you win!", "good")
        room = max(0, min(LONGEST_BAR, panel.inner.width - width_of([*said, end])))
        filled = min(room, room * score // aim)
        said += [("━" * filled, ink), ("∙" * (room - filled), "border"), end]
    panel.show([said])


def show_hand(panel: Panel, duel: Duel, in_hand: str) -> None:
    lines = []
    for number, kind in enumerate(HAND, 1):
        token, left = token_for((0, 0), Piece(kind)), duel.hand[kind]
        is_held = kind == in_hand and left
        name = f"{kind} ×{left}" if left else f"no {kind} left"
        lines.append(
            line(
                bold("▸" if is_held else " ", "accent"),
                key_name(f"{number} "),
                (
                    f" {token.glyph} ",
                    f"bold {panel.palette.ink_on(token.colour)} on {token.colour}",
                ),
                (f" {name} ", "bold text" if is_held else "dim"),
                dim(_EFFECTS[kind] if left else ""),
            )
        )
    panel.show(lines, "Your pieces", foot=[dim("they stay; leave a way open")])


def show_about(panel: Panel, duel: Duel) -> None:
    lines = panel.wrapped(line(ABOUT_Q)) if duel.q_counts_moves else []
    lines += panel.wrapped([dim(printable((duel.opponent or duel.run.settings.method).about))])
    more = [[], *panel.wrapped([dim(ABOUT_ARROWS)])]
    has_room = duel.q_counts_moves and len(lines + more) <= panel.inner.height
    panel.show(lines + more if has_room else lines, "How it thinks")


def _in_table(value: float) -> str:
    """With two decimals, since the moves of a lost learner often differ by less than 0.1."""
    return f"{value:{COLUMN}.2f}".replace("-", "−") if abs(value) < 99 else in_column(value, COLUMN)


def show_moves(panel: Panel, values: CellValues, maze: Maze, broken: list[Belief]) -> None:
    """The last column is the one that it chooses by, and only its favourite moves are lit."""
    if not maze.standable[values.cell] or values.scores is None:
        panel.show([[dim("It makes no move from here.")]], "At the cursor")
        return
    columns = {} if values.q is None else {"Q": values.q}
    if values.chances is not None:
        columns["chance"] = values.chances
    elif values.h is not None:
        columns |= {"H": values.h, "Q+H": values.scores}
    lines = [[dim("".join(name.rjust(COLUMN) for name in ("", *columns)))]]
    for action, name in enumerate(ACTIONS):
        numbers = "".join(_in_table(each[action]) for each in columns.values())
        ink = "bold good" if values.scores[action] == values.scores.max() else "dim"
        lines.append([(f"{glyphs.ARROWS[action]} {name:<5}{numbers}", ink)])
    foot = f"it picks the highest {list(columns)[-1]}", "good"
    for each in broken:
        if each.cell == values.cell:
            was = "" if values.q is None else f": its Q was {squeezed(each.before)}"
            foot = f"gave up {glyphs.ARROWS[each.action]}{was}", "bad"
    panel.show(lines, "At the cursor", foot=[foot])
