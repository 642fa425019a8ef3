"""For dynamic programming, which knows the maze's transitions and sweeps its cells in order."""

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.base.jit import checks_bounds
from maze_tui.base.options import Option
from maze_tui.kit.agent import Agent, Memory, shown_as
from maze_tui.kit.choosing import max_q
from maze_tui.kit.pair_lists import check_pair
from maze_tui.maze.bellman import expected_return, returns_from
from maze_tui.maze.grid import N_ACTIONS, Maze
from maze_tui.maze.mdp import mdp_of
from maze_tui.maze.solver import TIED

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
    """The MDP's tables, as knowledge for `bellman_sum`."""
    mdp = mdp_of(maze).require_one_table()
    return {"leads_to": mdp.next_states, "pays": mdp.rewards, "chances": mdp.chances}


@shown_as("Σ p·(r + γ·V(s′)) over the outcomes of {state},{action}")
def bellman_sum(my: Agent, state: int, action: int) -> float:
    """The expected reward of a move, and the discounted value of where it leads."""
    check_pair(state, action, my.pays.size)
    if not len(my.V) == len(my.V_old) == len(my.pays):
        raise IndexError("V and V_old must be those of state_values(maze)")
    swept = my.V if my.backups == IN_PLACE else my.V_old
    returns = returns_from(my.leads_to, my.pays, my.gamma, swept, my.V, state)
    return expected_return(my.chances, action, returns)


@shown_as("Σ {policy}({state},a)·{table}({state},a) over the actions")
@checks_bounds
def mean_under(policy: Floats, table: Floats, state: int) -> float:
    mean = 0.0
    for action in range(N_ACTIONS):
        mean += policy[state, action] * table[state, action]
    return mean


@shown_as("make {policy} greedy on {table} in {state}")
@checks_bounds
def make_greedy(policy: Floats, table: Floats, state: int) -> bool:
    """Share the chance among the best actions. Says whether any other had had some of it."""
    top = max_q(table, state)
    bound, ties, improved = top - TIED * abs(top), 0, False
    for action in range(N_ACTIONS):
        ties += table[state, action] >= bound
    for action in range(N_ACTIONS):
        is_best = table[state, action] >= bound
        improved |= policy[state, action] > 0 and not is_best
        policy[state, action] = is_best / max(1, ties)
    return improved
