"""The pieces of a Guide level, on the maze and in hand, and the tries made with them."""

from collections import Counter
from collections.abc import Sequence

from maze_tui.base.text import amount, counted
from maze_tui.game.level import Score, Stage
from maze_tui.game.measures import MEASURES
from maze_tui.game.pieces import CRUMB, SIGNPOST, Piece, Placement
from maze_tui.history.run import Run
from maze_tui.maze.grid import Cell
from maze_tui.maze.rules import Rules
from maze_tui.ui.lines import Line, bold, dim, key_name, line
from maze_tui.ui.panels.stars import mark_lines, stars_span, verdict_on
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views import glyphs
from maze_tui.views.scene import Marker

# The colour and the glyph of each kind.
_LOOKS = {
    SIGNPOST: ("accent", glyphs.ARROWS[1]),
    CRUMB: ("good", glyphs.CRUMB),
    "wall": ("accent", "#"),
    "trap": ("trap", glyphs.TRAP),
}


def token_for(cell: Cell, piece: Piece) -> Marker:
    colour, glyph = _LOOKS[piece.kind]
    glyph = glyph if piece.action is None else glyphs.ARROWS[piece.action]
    label = {SIGNPOST: SIGNPOST, CRUMB: CRUMB, "wall": "your wall"}.get(piece.kind, "")
    return Marker("token", cell, colour=colour, glyph=glyph, label=label)


def _what_it_does(kind: str, stage: Stage, rules: Rules) -> str:
    costing = f"pays {amount(rules.trap)}"
    on_trap = {"end": "ends the episode", "pass": costing, "restart": "sends it back to the start"}
    return {
        SIGNPOST: f"A hunch of {amount(stage.signpost)} for one move. Space places and turns it.",
        CRUMB: f"It pays {amount(stage.crumb)} on every entry. Space places it.",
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


def show_tries(
    panel: Panel, stage: Stage, baseline: float | None, tries: Sequence[Score], latest: Run | None
) -> None:
    measure, ending = MEASURES[stage.measure], []
    rows = [
        line(dim(f"{'no pieces':<18}"), dim("…" if baseline is None else measure.spell(baseline)))
    ]
    for number, (stars, figure, solution) in enumerate(tries, 1):
        count = len(solution["pieces"])
        name = f"try {number}, {counted(count, 'piece')}".ljust(18)
        spelled = measure.spell(figure).ljust(7), "bold text" if number == len(tries) else "text"
        rows.append(line(name, spelled, stars_span(stars)))
        verdict = verdict_on(stage, figure, count, "piece")
        ending = panel.wrapped([*verdict, dim(_lost_episodes(latest))]) if latest else []
    marks = mark_lines(stage, "piece")
    room = panel.inner.height - len(marks) - len(ending)
    gap: list[Line] = [[]] if room >= len(rows) + 2 else []
    if len(rows) > room:  # The baseline stays, beside the latest tries.
        rows = [rows[0], *rows[1 - room :]] if room > 1 else rows[-1:]
    panel.show([*marks, *gap, *rows, *gap, *ending], measure.label.capitalize())


def _lost_episodes(run: Run | None) -> str:
    lost = int((run.results["event"] == "truncated").sum()) if run else 0
    return (
        f" This run timed out in {lost} of {run.episodes} episodes."
        if run and 4 * lost >= run.episodes
        else ""
    )
