"""The ε-greedy choice of an action. A set of actions is four bits, with up as the lowest."""

from typing import NamedTuple

import numpy as np

from maze_tui.base.jit import inlined
from maze_tui.learning.luck import uniform
from maze_tui.learning.tables import Tables, q_of, scores_in

ALL_ACTIONS = 0b1111
MEMBERS = [tuple(a for a in range(4) if actions >> a & 1) for actions in range(16)]
# Twelve tickets divide evenly among one, two, three or four actions. Each ticket names its winner
# in all sixteen sets, two bits for each, so that looking it up need not wait for the scores.
_TICKETS = np.array(
    [
        sum(MEMBERS[s][ticket % len(MEMBERS[s])] << 2 * s for s in range(1, 16))
        for ticket in range(12)
    ]
)


class Choice(NamedTuple):
    action: int
    explored: bool
    # The set of actions with the largest Q + H.
    best: int


@inlined
def choose(tables: Tables, state: int, epsilon: float, luck: int) -> Choice:
    """With chance ε any action, the best included; otherwise the largest Q + H, ties at random."""
    best = best_actions(tables, state)
    explored = uniform(luck) < epsilon
    among = ALL_ACTIONS if explored else best
    return Choice(int(_TICKETS[luck % 12] >> 2 * among & 3), explored, best)


@inlined
def best_actions(tables: Tables, state: int) -> int:
    up, right, down, left = scores_in(tables, state)
    top = max(max(up, right), max(down, left))
    return int((up == top) | (right == top) << 1 | (down == top) << 2 | (left == top) << 3)


@inlined
def chance(action: int, best: int, epsilon: float) -> float:
    """How likely `choose` is to pick the action."""
    ties = (best & 1) + (best >> 1 & 1) + (best >> 2 & 1) + (best >> 3 & 1)
    return epsilon / 4 + (1 - epsilon) * (best >> action & 1) / ties


@inlined
def max_q(tables: Tables, state: int) -> float:
    up, right = q_of(tables, 4 * state), q_of(tables, 4 * state + 1)
    down, left = q_of(tables, 4 * state + 2), q_of(tables, 4 * state + 3)
    return max(max(up, right), max(down, left))


@inlined
def is_greedy(tables: Tables, state: int, action: int) -> bool:
    """Whether Q alone would pick the action."""
    return q_of(tables, 4 * state + action) == max_q(tables, state)
