"""Rewards that a file gives for its symbols: in its legend, or as the symbols themselves."""

from collections.abc import Mapping
from dataclasses import replace
from string import ascii_lowercase

from maze_tui.maze.formats.families import REWARDS
from maze_tui.maze.formats.overrides import Legend
from maze_tui.maze.formats.symbol_grid import NUMBER, FileError, SymbolGrid
from maze_tui.maze.grid import Maze
from maze_tui.maze.rules import Tile

_RULE_OF_KIND = {"floor": "step", "goal": "goal", "trap": "trap", "wall": "wall"}


def numbers_as_rewards(grid: SymbolGrid, legend: Legend, family: str) -> dict[str, float]:
    """Empty if the numbers are only codes. As rewards, they are above 0 for goals alone."""
    numbers = {symbol: float(symbol) for symbol in legend if NUMBER.fullmatch(symbol)}
    kinds = {legend[symbol] for symbol in numbers}
    signs_fit = all((value > 0) == (legend[s] == "goal") for s, value in numbers.items())
    # Beside floor that is drawn, a number is a reward. Beside floor that is 0, it may be a code.
    has_cost = any(value < 0 and legend[s] != "wall" for s, value in numbers.items())
    is_table = signs_fit and "goal" in kinds and (has_cost or "floor" not in kinds)
    if family == REWARDS or (grid.layout and is_table and "start" not in kinds):
        return {symbol: value for symbol, value in numbers.items() if legend[symbol] != "wall"}
    return {}


def with_rewards(
    blank: Maze, grid: SymbolGrid, legend: Legend, rewards: Mapping[str, float], are_symbols: bool
) -> tuple[Maze, dict[str, str]]:
    """The commonest floor, and the largest goal and trap, set the rules. Others become tiles."""
    rules: dict[str, object] = {}
    tiles, with_tiles = list(blank.tiles), dict(legend)
    weights = {s: grid.counts()[s] if legend[s] == "floor" else abs(rewards[s]) for s in rewards}
    for symbol in sorted(rewards, key=weights.__getitem__, reverse=True):
        reward, rule = rewards[symbol], _RULE_OF_KIND.get(legend[symbol])
        if rule and rules.setdefault(rule, reward) != reward and rule != "wall":
            if len(tiles) == len(ascii_lowercase):
                raise FileError(f"it has more than {len(tiles)} different rewards")
            tiles.append(Tile.checked(ascii_lowercase[len(tiles)], legend[symbol], reward))
            with_tiles[symbol] = f"tile {tiles[-1].symbol}"
    if are_symbols:
        # A bump stays in the cell, and so pays as floor does. With no number for floor, it is
        # Berkeley's gridworld, which pays on the move out of a goal or trap.
        step = rules.get("step", 0.0)
        rules |= {"step": step, "wall": step, "exit": "step" not in rules}
    return replace(blank, rules=blank.rules.changed(rules), tiles=tuple(tiles)), with_tiles
