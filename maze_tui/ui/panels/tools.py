"""The editor's side panel: whether the goal can be reached, the brushes and the rules."""

from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Flags
from maze_tui.base.text import amount, counted, printable
from maze_tui.maze.grid import GOAL, KINDS, Maze
from maze_tui.maze.mdp import flaw, mdp_of
from maze_tui.maze.search import route_from
from maze_tui.ui.lines import Line, bold, dim, line
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views import glyphs

_FIRST_BRUSH_ROW = 4
_SWATCHES = [("  ", "text on floor"), ("  ", "dim on wall"), ("S ", "text on floor")]
_SWATCHES += [(f"{glyphs.GOAL} ", "bold black on goal"), (f"{glyphs.TRAP} ", "bold white on trap")]


class Survey(NamedTuple):
    maze: Maze
    reachable: bool
    verdict: str
    route: Flags
    cut_off: Flags


def survey(maze: Maze) -> Survey:
    problem, mdp = flaw(maze), mdp_of(maze)
    route = np.zeros(maze.cells.size, bool)
    cut_off = maze.standable.ravel() & (mdp.to_goal < 0) & (maze.kinds == GOAL).any()
    if problem:
        return Survey(maze, False, f"{problem[0].split(':')[0].capitalize()}.", route, cut_off)
    if not maze.starts:
        return Survey(
            maze,
            True,
            f"The goal can be reached from {counted(len(mdp.starts), 'random start')}.",
            route,
            cut_off,
        )
    route = route_from(int(mdp.starts[0]), mdp.lands, mdp.to_goal)
    return Survey(
        maze,
        True,
        f"The goal can be reached in {counted(int(route.sum()), 'move')}.",
        route,
        cut_off,
    )


def brush_at(row: int) -> int:
    return row - _FIRST_BRUSH_ROW


def show_tools(panel: Panel, maze: Maze, brush: int, found: Survey | None) -> None:
    verdict = (
        bold(found.verdict, "good" if found.reachable else "bad")
        if found
        else dim("Checking the route…")
    )
    lines: list[Line] = [*panel.wrapped([verdict]), [], [], []][: _FIRST_BRUSH_ROW - 1]
    lines.append([bold("Brush")])
    rules = maze.rules
    names = [*KINDS, *(f"{tile.kind} {printable(tile.symbol)}" for tile in maze.tiles)]
    for code, (name, reward) in enumerate(zip(names, maze.rewards_by_code, strict=True)):
        swatch = _SWATCHES[KINDS.index(name.split()[0])]
        label = (f" {name:<8}", "bold paper on accent" if code == brush else "text")
        key = bold(f"{code + 1} " if code < 9 else "  ", "accent")
        lines.append(line(key, swatch, " ", label, dim(f"{amount(reward, True):>8}")))
    wind = " ".join(map(str, rules.wind)) if any(rules.wind) else "none"
    lines += [[], line(bold("Size and rules "), bold("s", "accent"))]
    lines += [
        line(dim(f"{k:<9}"), v)
        for k, v in (("on trap", rules.on_trap), ("slip", amount(rules.slip)), ("wind", wind))
    ]
    lines += [
        [],
        *panel.wrapped([dim("Space paints. Drag with the mouse, or put the pen down with d.")]),
    ]
    panel.show(lines, "Tools")
