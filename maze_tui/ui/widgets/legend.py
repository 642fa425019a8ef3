"""What a scene's symbols and colours mean, in a line."""

import numpy as np

from maze_tui.base.text import amount
from maze_tui.maze.grid import GOAL, TRAP, WALL, cells_where
from maze_tui.ui.lines import Line, Span, dim
from maze_tui.ui.widgets.canvas import Canvas
from maze_tui.views import glyphs
from maze_tui.views.palette import TINTS, Palette
from maze_tui.views.scene import UNSEEN, Scene

MOST_TILES_NAMED = 3
_MOVES = {"": "move", "H": "by H", glyphs.SLIP: "slipped"}


def legends(canvas: Canvas, agent_name: str, with_scale: bool = True) -> list[Line]:
    """From the longest to the shortest. What is particular to the view is the last to go."""
    scene, palette = canvas.scene, canvas.palette
    kinds = {marker.kind for marker in scene.markers}
    main = [_entry(palette, glyphs.AGENT, "agent", agent_name)] if "agent" in kinds else []
    goals = cells_where(scene.terrain == GOAL) if scene.symbols else []
    all_named = goals and all(goal in scene.symbols for goal in goals)
    main.append(_entry(palette, " " if all_named else glyphs.GOAL, "goal", "goal"))
    if (scene.terrain == TRAP).any():
        main.append(_entry(palette, glyphs.TRAP, "trap", "trap"))
    more = []
    if scene.arrows is not None and scene.values is not None and not scene.has_four_values:
        more.append([(glyphs.TIE, "text"), dim(" tie")])
    if (scene.terrain == WALL).any():
        plain = not palette.colours or palette.ascii_only
        more.append(_entry(palette, "░" if plain else " ", "wall", "wall"))
    labelled = {marker.label: marker for marker in scene.markers if marker.label}.values()
    own = _tiles(scene, palette)
    for marker in labelled:
        if marker.kind == "reached":
            more.append([(glyphs.REACHED, "reached"), dim(f" {marker.label}")])
        else:
            glyph = marker.glyph if len(marker.glyph) == 1 else " "
            own.append(_entry(palette, glyph, marker.colour, marker.label))
    for move in (marker for marker in scene.markers if marker.kind == "move"):
        arrow = move.glyph + glyphs.ARROWS[move.action or 0]
        main.insert(1, _entry(palette, arrow, "move", _MOVES[move.glyph]))
    for each in scene.highlights:
        if each.where.any():
            own.append(_entry(palette, each.glyph or " ", each.tint, each.label))
    if (scene.terrain == UNSEEN).any():
        own.append(_entry(palette, " " if palette.has_shades else "?", "fog", "unseen"))
    if scene.remark:
        own.append([dim(scene.remark)])
    long, short, bare = scales(canvas) if with_scale else ([], [], [])
    choices = (
        [*main, *more, *own, long],
        [*main, *more, *own, short],
        [*main, *more[-1:], *own, short],
        [*main, *own, short],
        [*main, *own, bare],
        [*main[:3], *own, bare],
        [*main[:2], *own, short],
        [*main[:2], *own, bare],
        [*own, short],
        [*own, bare],
        own or [bare],
        own[:2] or [bare],
        [bare],
    )
    return [_joined(each) for each in choices]


def scales(canvas: Canvas) -> list[Line]:
    """What the shades mean, from the longest wording to the shortest."""
    return [_ramp(canvas, *each) for each in ((8, True), (4, True), (3, False))]


def _tiles(scene: Scene, palette: Palette) -> list[Line]:
    shown = set(scene.floor_tiles.values())
    if len(shown) > MOST_TILES_NAMED:
        return [_entry(palette, " ", "tile", "own reward")]
    return [
        _entry(palette, tile.symbol, "tile", _price(tile.reward))
        for tile in scene.maze.tiles
        if tile.symbol in shown
    ]


def _price(reward: float) -> str:
    return f"{'costs' if reward < 0 else 'pays'} {amount(abs(reward))}"


def _entry(palette: Palette, glyph: str, colour: str, name: str) -> Line:
    return [(glyph, f"bold {palette.ink_on(colour)} on {colour}"), dim(f" {name}")]


def _ramp(canvas: Canvas, shades: int, whole_name: bool) -> Line:
    if (scale := canvas.scene.scale) is None:
        return []
    name = f"{scale.name if whole_name else scale.name.split()[-1]} "
    low, high = (scale.label(end, 5) or scale.label(end, 9) for end in (scale.low, scale.high))
    if scale.low == scale.high:
        return [dim(f"{name}{low}")]
    if canvas.shows_digits:
        return [dim(f"{name}{low} to {high} as 1 to 9")]
    if not canvas.palette.has_shades:
        return [dim(f"{name}{low} to {high}")]
    tints = scale.tints(np.linspace(0, 1, shades)).tolist()
    swatches: list[Span] = [(" ", f"text on {TINTS[tint]}") for tint in tints]
    return [dim(f"{name}{low} "), *swatches, dim(f" {high}")]


def _joined(entries: list[Line]) -> Line:
    return [span for entry in entries if entry for span in (dim("  "), *entry)][1:]
