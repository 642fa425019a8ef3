"""The ε-greedy choice of an action. A set of actions is four bits, with up as the lowest."""

from itertools import permutations

import numpy as np

from maze_tui.base.arrays import Floats, unsigned
from maze_tui.kit.agent import Agent, shown_as
from maze_tui.kit.random_streams import SPARE_BITS, scrambled, spare_bits, uniform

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
# Every order of the four actions, with two bits for each.
_ORDERS = np.array([a | b << 2 | c << 4 | d << 6 for a, b, c, d in permutations(range(4))])


@shown_as("ε-greedy in {state}")
def epsilon_greedy(my: Agent, state: int) -> int:
    """With chance ε any action, the best included; otherwise the largest Q + H, ties at random."""
    at = my.position[0]
    word = int(at["choice_word"])
    if word < 0:  # It has been used, and a second choice in one step needs a number of its own.
        word = scrambled(-word)
    explored = uniform(word) < my.epsilon
    at["choice_word"], at["explored"] = ~word, explored
    among = best_actions(my, state) | ALL_ACTIONS * explored
    return int(_TICKETS[unsigned(word) % unsigned(12)] >> 2 * among & 3)


@shown_as("{judge}({state}, argmax {chooser}({state},·))")
def value_of_best(my: Agent, chooser: Floats, judge: Floats, state: int) -> float:
    """What one table makes of the other's best action. Ties go by one draw for the whole step."""
    order = int(_ORDERS[unsigned(len(_ORDERS) * (spare_bits(my) >> 1) >> SPARE_BITS - 1)])
    a, b, c, d = order & 3, order >> 2 & 3, order >> 4 & 3, order >> 6 & 3
    # The values are compared in pairs, because finding the action first takes twice as long.
    first = _better(chooser[state, a], judge[state, a], chooser[state, b], judge[state, b])
    second = _better(chooser[state, c], judge[state, c], chooser[state, d], judge[state, d])
    return _better(first[0], first[1], second[0], second[1])[1]


def _better(score: float, value: float, other_score: float, other: float) -> tuple[float, float]:
    # An `if` here would be a branch that the processor cannot predict.
    return max(score, other_score), other * (other_score > score) + value * (other_score <= score)


def best_actions(my: Agent, state: int) -> int:
    """The set with the largest Q + H."""
    q, h = my.Q, my.guide
    up, right = q[state, 0] + h[state, 0], q[state, 1] + h[state, 1]
    down, left = q[state, 2] + h[state, 2], q[state, 3] + h[state, 3]
    top = max(max(up, right), max(down, left))
    return int((up == top) | (right == top) << 1 | (down == top) << 2 | (left == top) << 3)


def chance(action: int, best: int, epsilon: float) -> float:
    """How likely `epsilon_greedy` is to pick the action."""
    ties = (best & 1) + (best >> 1 & 1) + (best >> 2 & 1) + (best >> 3 & 1)
    return epsilon / 4 + ((1 - epsilon) / max(1, ties)) * (best >> action & 1)


@shown_as("max {table}({state},·)")
def max_q(table: Floats, state: int) -> float:
    top: float = max(max(table[state, 0], table[state, 1]), max(table[state, 2], table[state, 3]))
    return top


@shown_as("mean Q({state},·)")
def expected_q(my: Agent, state: int) -> float:
    """The mean of Q over the actions, each weighted by its chance under `epsilon_greedy`."""
    best, mean = best_actions(my, state), 0.0
    for action in range(4):
        mean += chance(action, best, my.epsilon) * my.Q[state, action]
    return mean


@shown_as("{action} is greedy in {state}")
def is_greedy(table: Floats, state: int, action: int) -> bool:
    """Whether the table alone, with no H, would pick the action."""
    return bool(table[state, action] == max_q(table, state))


def first_best(table: Floats, state: int) -> int:
    best = 0
    for action in range(1, 4):
        if table[state, action] > table[state, best]:
            best = action
    return best
