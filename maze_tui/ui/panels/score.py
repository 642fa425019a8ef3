"""How a match stands: what is known of the maze, and what each episode earned."""

from dataclasses import replace

import numpy as np

from maze_tui.base.text import amount
from maze_tui.game.match import Episode, Match
from maze_tui.game.prize_maze import PRIZES, TOLL
from maze_tui.maze.grid import Cell, cells_where
from maze_tui.maze.mdp import EVENTS, Move, ends_episode
from maze_tui.ui.lines import Line, Span, bold, dim, key_name, line, signed
from maze_tui.ui.widgets.maze_view import MazeView
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views.scene import Marker, Scene

_FEEDBACK = {
    "step": ("A step.", "text"),
    "wall": ("Bump!", "bad"),
    "trap": ("A trap!", "bad"),
    "goal": ("Goal!", "good"),
}


def score_span(value: float, width: int = 0) -> Span:
    return signed(value, amount(round(value, 2), True).rjust(width))


def feedback_on(match: Match, went: Move, action: int) -> Line:
    words, ink = _FEEDBACK[EVENTS[went.event]]
    if match.has_prizes and (tile := match.tile_at(went.landed)):
        words = f"Prize {tile.symbol} pays" if tile.kind == "goal" else "This gate is free."
        words, ink = ("A toll!", "bad") if tile.reward == TOLL else (words, "good")
    if match.between_episodes and not ends_episode(went.event):
        words = "Out of moves."
    slipped = bold("You slipped. " if went.direction != action else "", "warn")
    said = line(slipped, bold(f"{words} ", ink), score_span(went.reward))
    if match.between_episodes:
        said += line(". With the walk, that episode earned ", score_span(match.score), ".")
    return said


def known_scene(view: MazeView, match: Match, focus: Cell | None, revealed: bool = False) -> Scene:
    """Only what the player has found, unless all is revealed."""
    maze = match.maze
    found = {tile.symbol: tile.reward for tile in maze.tiles} if revealed else match.found
    tiles = tuple(replace(tile, reward=found.get(tile.symbol, 0.0)) for tile in maze.tiles)
    scene = view.scene_of(maze, focus, None if revealed else match.known)
    scene = scene.dotted() if match.has_prizes and not revealed else scene
    scene = replace(scene, maze=replace(maze, tiles=tiles)) if tiles else scene
    for cell in cells_where(maze.cells > maze.kinds) if match.has_prizes else ():
        tile = match.tile_at(maze.state(cell))
        if tile and tile.kind == "floor":
            looks = {None: ("violet", "?", "gate"), TOLL: ("wrong", "$", "toll")}
            colour, glyph, label = looks.get(found.get(tile.symbol), ("accent", "=", "free"))  # type: ignore[arg-type]
            scene = scene.marked(Marker("token", cell, colour=colour, glyph=glyph, label=label))
    return scene


def show_prizes(panel: Panel, match: Match) -> None:
    lines = [[dim("prize  moves   pays   earns")]]
    for symbol, state in match.prizes.items():
        way = match.way_to(state, match.starts[-1])
        row = line(key_name(f"{symbol:>3}"), f"{len(way):>9}")
        if (worth := match.found.get(symbol)) is None:
            lines.append([*row, dim(f"{'?':>7}")])
        else:
            earned = worth + (len(way) - 1) * match.maze.rules.step
            lines.append([*row, bold(f"{amount(worth):>7}"), score_span(earned, 8)])
    unfound = [amount(worth) for worth in PRIZES if worth not in match.found.values()]
    panel.show([*lines, line(dim("Still hidden: "), " ".join(unfound) or "none")], "Prizes")


def show_rules(panel: Panel, match: Match) -> None:
    rules = match.maze.rules
    lines = [line(dim(f"{event:<6}"), score_span(getattr(rules, event), 8)) for event in _FEEDBACK]
    facts = {
        "It is slippery.": rules.slip,
        "It is windy.": any(rules.wind),
        "A trap sends you back.": match.maze.traps and rules.on_trap == "restart",
    }
    said = " ".join(fact for fact, holds in facts.items() if holds)
    panel.show([*lines, *panel.wrapped([dim(said)])], "Rewards")


def show_scores(panel: Panel, match: Match) -> None:
    def cell(episodes: list[Episode], index: int) -> Span:
        return score_span(episodes[index].score, 9) if index < len(episodes) else dim("∙".rjust(9))

    room, playing = max(1, panel.inner.height - 1), min(len(match.yours), match.episodes - 1)
    first = int(np.clip(playing - room + 1, 0, match.episodes))
    lines = [[dim("episode"), bold("you".rjust(9), "accent"), bold("agent".rjust(9), "bad")]]
    for index in range(first, min(match.episodes, first + room)):
        yours = cell(match.yours, index)
        if index == len(match.yours) and not match.between_episodes:
            yours = dim(score_span(match.score, 9)[0])
        lines.append([dim(f"{index + 1:>4}   "), yours, cell(match.theirs, index)])
    totals = line("you ", score_span(match.total), ", agent ", score_span(match.rival_total))
    panel.show(lines, "Score", foot=totals)
