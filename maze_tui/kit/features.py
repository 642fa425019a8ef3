"""Linear function approximation on binary features, which come from tile coding.

Weights have a row for each feature and a column for each action.
"""

import numpy as np

from maze_tui.base.arrays import Flags, Floats, Ints
from maze_tui.base.jit import checks_bounds
from maze_tui.base.options import Option
from maze_tui.kit.agent import shown_as
from maze_tui.kit.eligibility import Traces, add_trace, set_trace
from maze_tui.maze.grid import N_ACTIONS, Maze

TILINGS = Option(
    "tilings",
    "Tilings",
    "How many grids of tiles lie over the maze.",
    (1, 16),
    whole=True,
    default=4,
    fixed_at_start=True,
)
TILE_SIZE = Option(
    "tile_size",
    "Tile size",
    "The side of a tile, in cells.",
    (1, 1024),
    whole=True,
    default=4,
    fixed_at_start=True,
)


def tile_coding(maze: Maze, tilings: int, tile_size: int) -> Ints:
    """For each state, the feature that is on in each tiling. Tiles take no notice of walls.

    The tilings are offset by even shares of a tile, three times as far across as down.
    """
    rows, cols = np.divmod(np.arange(maze.cells.size)[:, None], maze.cols)
    tiling = np.arange(tilings)
    down, across = (steps * tiling % tilings * tile_size // tilings for steps in (1, 3))
    height, width = maze.rows // tile_size + 2, maze.cols // tile_size + 2
    tile = (rows + down) // tile_size * width + (cols + across) // tile_size
    return np.asarray(tiling * height * width + tile, np.int32)


def weights_for(q: Floats, features: Ints, states: Flags) -> Floats:
    """Each feature's share of the mean Q of its tile's `states`. A constant Q is kept exactly."""
    flat, tilings, size = features[states].ravel(), features.shape[1], int(features.max()) + 1
    sums = [np.bincount(flat, column.repeat(tilings), size) for column in q[states].T]
    counts = np.maximum(1, np.bincount(flat, minlength=size))
    weights: Floats = np.column_stack(sums) / counts[:, None] / tilings
    return weights


@shown_as("Σ {weights}(i,{action}) over the features i of {state}")
@checks_bounds
def sum_of_weights(weights: Floats, features: Ints, state: int, action: int) -> float:
    total = 0.0
    for tiling in range(features.shape[1]):
        total += weights[features[state, tiling], action]
    return total


@shown_as("raise {z}(i,{action}) for the features i of {state}")
@checks_bounds
def trace_features(z: Traces, features: Ints, state: int, action: int, replacing: bool) -> None:
    """Set each trace to 1 if `replacing`, and otherwise add 1."""
    for tiling in range(features.shape[1]):
        if replacing:
            set_trace(z, int(features[state, tiling]), action, 1.0)
        else:
            add_trace(z, int(features[state, tiling]), action, 1.0)


@shown_as("{weights} ← {weights} + {step}·{z}")
@checks_bounds
def add_to_weights(weights: Floats, z: Traces, step: float) -> None:
    """Add `step` times its trace to every weight."""
    for slot in range(z.used[0]):
        pair = z.pairs[slot]
        weights[pair // N_ACTIONS, pair % N_ACTIONS] += step * z.values[slot]
