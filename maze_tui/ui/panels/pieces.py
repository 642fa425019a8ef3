"""The pieces of a Guide level, on the maze and in hand."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from maze_tui.base.text import amount
from maze_tui.game.level import Stage
from maze_tui.game.pieces import CRUMB, SIGNPOST, STAIR, Piece, Placement
from maze_tui.maze.grid import GOAL, Cell, Maze, cells_where
from maze_tui.maze.rules import Rules
from maze_tui.ui.lines import bold, dim, key_name, line
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views import glyphs
from maze_tui.views.scene import Highlight, Marker, Scene

# The colour and the glyph of each kind.
_LOOKS = {
    SIGNPOST: ("accent", glyphs.ARROWS[1]),
    CRUMB: ("violet", glyphs.CRUMB),
    STAIR: ("bad", glyphs.ARROWS[1]),
    "wall": ("accent", "#"),
    "trap": ("trap", glyphs.TRAP),
}


def token_for(cell: Cell, piece: Piece) -> Marker:
    colour, glyph = _LOOKS[piece.kind]
    glyph = glyph if piece.action is None else glyphs.ARROWS[piece.action]
    label = {"wall": "your wall", "trap": ""}.get(piece.kind, piece.kind)
    return Marker("token", cell, colour=colour, glyph=glyph, label=label)


def placed_tokens(placement: Placement) -> list[Marker]:
    """Each is named in the legend, and leaves its cell's count of visits to be seen."""
    tokens = (token_for(*each) for each in placement.items())
    return [each._replace(label=each.label or "your trap", keeps_number=True) for each in tokens]


def unpaid_goals(maze: Maze) -> list[Marker]:
    """Tokens that hide the reward of a goal which only costs what any move does."""
    goals = cells_where((maze.kinds == GOAL) & (maze.entry_rewards == maze.rules.step))
    return [Marker("token", cell, colour="goal", glyph=glyphs.GOAL) for cell in goals]


def fall_counts(falls: Mapping[Cell, int], width: int) -> list[Marker]:
    """On the cells from which the agent fell, in at most so many characters."""

    def text(count: int) -> str:
        choices = f"{glyphs.TRAP}{count}", str(count)
        return next((each for each in choices if len(each) <= width), glyphs.TRAP)

    return [
        Marker("token", cell, colour="loss", glyph=text(count), label="falls from here")
        for cell, count in falls.items()
    ]


def with_unvisited_dotted(scene: Scene) -> Scene:
    """So that the cells can still be told apart where the heat map is empty."""
    if scene.values is None or scene.has_four_values:
        return scene
    unvisited = scene.open & np.isnan(scene.values)
    for spot in scene.floor_tiles:
        unvisited[spot] = False
    return replace(scene, highlights=(Highlight(unvisited, "floor", "no visit", glyphs.TIE),))


def changing_cells(maze: Maze, step: int = 0) -> list[Marker]:
    """A mark on each cell that the maze's file will change after this step."""
    later = (change for change in maze.changes if change.step > step)
    states = sorted({state for change in later for state, _ in change.cells})
    return [
        Marker("token", maze.cell(state), colour="violet", glyph="?", label="will change")
        for state in states
    ]


def _what_it_does(kind: str, stage: Stage, rules: Rules) -> str:
    costing = f"pays {amount(rules.trap)}"
    on_trap = {"end": "ends the episode", "pass": costing, "restart": "sends it back to the start"}
    return {
        SIGNPOST: f"It adds {amount(stage.signpost)} to a move's score. Space places and turns it.",
        CRUMB: f"It pays {amount(stage.crumb)} on every entry. Space places it.",
        STAIR: f"Leaving by its arrow pays {amount(stage.stair)}. Going back costs as much.",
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
