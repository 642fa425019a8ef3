"""Grids whose numbers are rewards that end the episode, as Berkeley's gridworld writes them."""

from collections.abc import Mapping
from dataclasses import replace
from string import ascii_lowercase

from maze_tui.maze.formats.symbol_grid import BLANK, NUMBER, SymbolGrid
from maze_tui.maze.grid import Maze
from maze_tui.maze.rules import Tile

_OTHERS = {BLANK: "floor", ".": "floor", "_": "floor", "#": "wall", "S": "start", "s": "start"}


def as_rewards(
    grid: SymbolGrid, blank: Maze, stated_rules: Mapping[str, object]
) -> tuple[dict[str, str], Maze] | None:
    """A legend, and the maze with this family's tiles and rules. Stated rules outrank those."""
    counts = grid.counts()
    rewards = {symbol: float(symbol) for symbol in counts if NUMBER.fullmatch(symbol)}
    ends = sum(counts[symbol] for symbol in rewards)
    is_of_rewards = counts.keys() - rewards.keys() <= _OTHERS.keys() and len(rewards) <= 26
    if not (grid.layout and is_of_rewards and rewards and max(rewards.values()) > 0):
        return None
    # Digits that make up the walls are common, and none of them is negative.
    has_floor = any(_OTHERS.get(symbol) == "floor" for symbol in counts)
    if not has_floor or (min(rewards.values()) >= 0 and 5 * ends > grid.codes.size):
        return None
    rules, tiles = {"wall": 0.0, "step": 0.0, "exit": True}, list[Tile]()
    legend = {symbol: _OTHERS[symbol] for symbol in counts if symbol not in rewards}
    for symbol, reward in sorted(rewards.items(), key=lambda each: -abs(each[1])):
        kind = legend[symbol] = "goal" if reward > 0 else "trap"
        if kind in rules:
            tiles.append(Tile.checked(ascii_lowercase[len(tiles)], kind, reward))
            legend[symbol] = f"tile {tiles[-1].symbol}"
        rules.setdefault(kind, reward)
    merged = blank.rules.changed(rules).changed(stated_rules)
    return legend, replace(blank, rules=merged, tiles=tuple(tiles))
