"""The pieces of a Guide level, on the maze and in hand."""

from collections import Counter

from maze_tui.base.text import amount
from maze_tui.game.level import Stage
from maze_tui.game.pieces import CRUMB, SIGNPOST, STAIR, Piece, Placement
from maze_tui.maze.grid import Cell, Maze
from maze_tui.maze.rules import Rules
from maze_tui.ui.lines import bold, dim, key_name, line
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views import glyphs
from maze_tui.views.scene import Marker

# The colour and the glyph of each kind.
_LOOKS = {
    SIGNPOST: ("accent", glyphs.ARROWS[1]),
    CRUMB: ("good", glyphs.CRUMB),
    STAIR: ("good", glyphs.ARROWS[1]),
    "wall": ("accent", "#"),
    "trap": ("trap", glyphs.TRAP),
}


def token_for(cell: Cell, piece: Piece) -> Marker:
    colour, glyph = _LOOKS[piece.kind]
    glyph = glyph if piece.action is None else glyphs.ARROWS[piece.action]
    label = {"wall": "your wall", "trap": ""}.get(piece.kind, piece.kind)
    return Marker("token", cell, colour=colour, glyph=glyph, label=label)


def changing_cells(maze: Maze) -> list[Marker]:
    """A mark on each cell that the maze's file will change during a run."""
    states = sorted({state for change in maze.changes for state, _ in change.cells})
    return [
        Marker("token", maze.cell(state), colour="violet", glyph="?", label="changes")
        for state in states
    ]


def _what_it_does(kind: str, stage: Stage, rules: Rules) -> str:
    costing = f"pays {amount(rules.trap)}"
    on_trap = {"end": "ends the episode", "pass": costing, "restart": "sends it back to the start"}
    return {
        SIGNPOST: f"A hunch of {amount(stage.signpost)} for one move. Space places and turns it.",
        CRUMB: f"It pays {amount(stage.crumb)} on every entry. Space places it.",
        STAIR: f"It pays {amount(stage.stair)} along its arrow, and costs as much back.",
        "wall": "A way home must stay open. Space places it.",
        "trap": f"A trap {on_trap[rules.on_trap]}. Space places it.",
    }[kind]


def show_pieces(
    panel: Panel, stage: Stage, rules: Rules, placement: Placement, in_hand: str
) -> None:
    used, lines = Counter(piece.kind for piece in placement.values()), []
    for number, (kind, count) in enumerate(stage.pieces.items(), 1):
        colour, glyph = _LOOKS[kind]
        token = f" {glyph} ", f"bold {panel.palette.ink_on(colour)} on {colour}"
        name = f" {kind}".ljust(11), "bold text" if kind == in_hand else "dim"
        pointer = bold("▸" if kind == in_hand else " ", "accent")
        left = f"{count - used[kind]} of {count} left"
        lines.append(line(pointer, key_name(f"{number} "), token, name, left))
    panel.show([*lines, *panel.wrapped([dim(_what_it_does(in_hand, stage, rules))])], "Pieces")
