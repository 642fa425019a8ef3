"""For dynamic programming, which knows the maze's transitions and sweeps its cells in order."""

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.base.options import Option
from maze_tui.kit.agent import Agent, Memory, shown_as
from maze_tui.kit.choosing import max_q
from maze_tui.maze.grid import Maze
from maze_tui.maze.solver import TIED
from maze_tui.maze.transitions import shared_transitions

BACKUPS = Option(
    "backups",
    "Backups",
    "Whether a sweep reads only the last sweep's values, or each new value at once.",
    words=("synchronous", "in-place"),
    default="synchronous",
)
IN_PLACE = BACKUPS.words.index("in-place")
TOLERANCE = Option(
    "tolerance",
    "Tolerance",
    "The values count as settled once a sweep changes none by more than this.",
    (0, 1e12),
    default=1e-6,
)


def state_values(maze: Maze) -> Memory:
    """V, and each cell's V before its latest backup. The last entry is the end of the episode."""
    return {"V": np.zeros(maze.cells.size + 1), "V_old": np.zeros(maze.cells.size + 1)}


def transitions(maze: Maze) -> Memory:
    """The solver's own tables, as knowledge for `bellman_sum`."""
    known = shared_transitions(maze)
    return {"leads_to": known.onward, "pays": known.rewards, "chances": known.chances}


@shown_as("Σ p·(r + γ·V(s′)) over the outcomes of {state},{action}")
def bellman_sum(my: Agent, state: int, action: int) -> float:
    """The expected reward of a move, and the discounted value of where it leads."""
    if not (0 <= action < 4 and 0 <= state < len(my.pays)):
        raise IndexError("no such state or action")
    total = 0.0
    for direction in range(4):
        chance = my.chances[action, direction]
        if chance > 0:
            value = value_for(my, state, int(my.leads_to[state, direction]))
            total += chance * (my.pays[state, direction] + my.gamma * value)
    return total


def value_for(my: Agent, state: int, next_state: int) -> float:
    """V of the next state as the backup of `state` reads it. Earlier cells are swept already."""
    is_too_new = next_state < state and my.backups != IN_PLACE
    return float(my.V_old[next_state] if is_too_new else my.V[next_state])


@shown_as("Σ {policy}({state},a)·{table}({state},a) over the actions")
def mean_under(policy: Floats, table: Floats, state: int) -> float:
    mean = 0.0
    for action in range(4):
        mean += policy[state, action] * table[state, action]
    return mean


@shown_as("make {policy} greedy on {table} in {state}")
def make_greedy(policy: Floats, table: Floats, state: int) -> bool:
    """Share the chance among the best actions. Says whether any other had had some of it."""
    top = max_q(table, state)
    bound, ties, improved = top - TIED * abs(top), 0, False
    for action in range(4):
        ties += table[state, action] >= bound
    for action in range(4):
        is_best = table[state, action] >= bound
        improved |= policy[state, action] > 0 and not is_best
        policy[state, action] = is_best / max(1, ties)
    return improved
