"""A view of a maze as plain arrays, which the terminal and pictures each draw in their own way."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Flags, Floats, Ints
from maze_tui.base.text import amount
from maze_tui.maze.grid import FLOOR, GOAL, KINDS, N_ACTIONS, TRAP, WALL, Cell, Cells, Maze
from maze_tui.views.palette import LEVELS, tint
from maze_tui.views.scale import Scale
from maze_tui.views.window import Window

# Beside the kinds of cell, terrain that is yet to be discovered.
UNSEEN = len(KINDS)
_TERRAIN_TINTS = {WALL: "wall", GOAL: "goal", TRAP: "trap", UNSEEN: "fog"}
# In an overview, a square counts as wall when this much of it is.
MOSTLY_WALL = 0.6


class Marker(NamedTuple):
    """At one cell: the `agent`, its latest `move`, the `cursor`, a `breakpoint`, a `flash`, a
    `token` of the game's, or a sign that an update has `reached` it.
    """

    kind: str
    cell: Cell
    action: int | None = None
    colour: str = ""
    strength: float = 1.0
    # What is written on it, and what the legend calls it.
    glyph: str = ""
    label: str = ""
    # Whether a token leaves its cell's number to be seen.
    keeps_number: bool = False


class Highlight(NamedTuple):
    # Cells, or in a scene with four values in each, pairs.
    where: Flags
    tint: str
    label: str
    # For where there is no colour to tell it by.
    glyph: str = ""


@dataclass(frozen=True, eq=False)
class Scene:
    """Each array has a row and a column for each cell of the window."""

    maze: Maze
    window: Window
    terrain: Cells
    # One value for each cell, or four. NaN where there is nothing to show.
    values: Floats | None = None
    scale: Scale | None = None
    # Sets of actions as bits, with up as the lowest: those taken, and those that should be.
    arrows: Ints | None = None
    corrections: Ints | None = None
    highlights: tuple[Highlight, ...] = ()
    remark: str = ""
    markers: tuple[Marker, ...] = ()

    @classmethod
    def of(cls, maze: Maze, window: Window, known: Flags | None = None) -> Scene:
        """The bare maze, or as much of it as is known."""
        states = window.states(maze)
        terrain = maze.kinds.ravel()[states]
        if window.stride > 1:
            walls, goals = _squares(maze, window)
            terrain = np.where(goals, GOAL, np.where(walls >= MOSTLY_WALL, WALL, FLOOR))
        if known is not None:
            terrain = np.where(known.ravel()[states], terrain, UNSEEN)
        return cls(maze, window, terrain.astype(np.uint8))

    @cached_property
    def states(self) -> Ints:
        return self.window.states(self.maze)

    @cached_property
    def open(self) -> Flags:
        """Where the agent has a choice of moves."""
        maze, states = self.maze, self.states
        has_choice: Flags = maze.standable.ravel()[states] & ~maze.exits.ravel()[states]
        return has_choice

    @property
    def has_four_values(self) -> bool:
        return self.values is not None and self.values.ndim == 3

    def shaded(
        self, name: str, values: Floats, where: Flags, ramp: str = "value", descending: bool = False
    ) -> Scene:
        values = values.astype(float)
        values[~(where & self.open)] = np.nan
        return replace(self, values=values, scale=Scale.spanning(name, values, ramp, descending))

    def pointing(self, actions: Flags) -> Scene:
        """With an arrow for each of the actions."""
        return replace(self, arrows=as_bits(actions) * self.open)

    def dotted(self) -> Scene:
        """With a dot in each open cell, as for four tied moves, to show where the cells are."""
        return self.pointing(np.ones((*self.terrain.shape, N_ACTIONS), bool))

    def marked(self, *markers: Marker) -> Scene:
        return replace(self, markers=(*self.markers, *markers))

    @cached_property
    def shares(self) -> Floats | None:
        """Of each value, from the lowest to the highest."""
        if self.scale is None or self.values is None:
            return None
        return np.where(np.isfinite(self.values), self.scale.shares(self.values), np.nan)

    @cached_property
    def tints(self) -> Ints:
        """Numbers in `TINTS`: one for each cell, or four."""
        tints = np.full(
            (*self.terrain.shape, 4 if self.has_four_values else 1), tint("floor"), "u1"
        )
        if self.window.stride > 1:
            walls = _squares(self.maze, self.window)[0]
            shades = tint("walls0") + walls / max(1e-9, walls.max()) * (LEVELS - 1)
            tints[walls > 0] = shades[walls > 0, None]
        for spot in self.floor_tiles:
            tints[spot] = tint("tile")
        if self.scale and self.shares is not None:
            shares = self.shares.reshape(tints.shape)
            tints[shares >= 0] = self.scale.tints(shares[shares >= 0])
        for highlight in self.highlights:
            tints[highlight.where] = tint(highlight.tint)
        for kind, name in _TERRAIN_TINTS.items():
            tints[self.terrain == kind] = tint(name)
        return tints

    @cached_property
    def symbols(self) -> dict[Cell, str]:
        """Of the maze's own tiles, by their places in the window."""
        if not self.maze.tiles or self.window.stride > 1:
            return {}
        codes = self.maze.cells.ravel()[self.states]
        spots = np.argwhere((codes >= len(KINDS)) & (self.terrain != UNSEEN)).tolist()
        return {(r, c): self.maze.tiles[codes[r, c] - len(KINDS)].symbol for r, c in spots}

    @cached_property
    def floor_tiles(self) -> dict[Cell, str]:
        """Those of the symbols that are no goal and no trap."""
        return {spot: s for spot, s in self.symbols.items() if self.terrain[spot] == FLOOR}

    def prizes(self) -> dict[Cell, str]:
        """What each goal and trap pays, and each tile that has no value to show."""
        rewards = self.maze.entry_rewards.ravel()[self.states]
        paying = (self.terrain == GOAL) | (self.terrain == TRAP)
        if self.values is None:
            for spot in self.symbols:
                paying[spot] = True
        spots = np.argwhere(paying & (rewards != 0)).tolist()
        return {(row, col): amount(rewards[row, col], signed=True) for row, col in spots}


def as_bits(actions: Flags) -> Ints:
    return np.packbits(actions, axis=-1, bitorder="little")[..., 0]


def _squares(maze: Maze, window: Window) -> tuple[Floats, Flags]:
    walls, goals = _all_squares(maze, window.stride)
    part = np.s_[window.top : window.top + window.rows, window.left : window.left + window.cols]
    return walls[part], goals[part]


@lru_cache(maxsize=4)
def _all_squares(maze: Maze, stride: int) -> tuple[Floats, Flags]:
    """For each square of cells, the share that is wall and whether it has a goal."""
    padded = np.pad(maze.kinds, [(0, -side % stride) for side in maze.kinds.shape], mode="edge")
    squares = padded.reshape(len(padded) // stride, stride, -1, stride)
    walls = (squares == WALL).sum(axis=1, dtype=np.int32).sum(axis=2) / stride**2
    return walls, (squares == GOAL).sum(axis=1, dtype=np.int32).sum(axis=2) > 0
