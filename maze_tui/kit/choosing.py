"""Choosing an action. A set of actions is four bits, with up as the lowest."""

import math
from collections.abc import Sequence
from itertools import permutations
from typing import Any

import numpy as np

from maze_tui.base.arrays import Floats, unsigned
from maze_tui.base.jit import checks_bounds
from maze_tui.base.options import Option
from maze_tui.kit.agent import Agent, shown_as
from maze_tui.kit.random_streams import SPARE_BITS, scrambled, spare_bits, uniform
from maze_tui.maze.bellman import Four
from maze_tui.maze.grid import N_ACTIONS

ACTOR_ALPHA = Option(
    "actor_alpha",
    "Actor's step size",
    "How far each update moves the preferences θ. α is then the step size of V.",
    (0, 1e6),
    default=0.1,
    symbol="αθ",
)
ALL_ACTIONS = 0b1111
MEMBERS = [tuple(a for a in range(N_ACTIONS) if actions >> a & 1) for actions in range(16)]
# Twelve tickets divide evenly among one, two, three or four actions. Each ticket names its winner
# in all sixteen sets, two bits for each, so that looking it up need not wait for the scores.
_TICKETS = np.array(
    [
        sum(MEMBERS[s][ticket % len(MEMBERS[s])] << 2 * s for s in range(1, 16))
        for ticket in range(12)
    ]
)
# Every order of the four actions, with two bits for each.
_ORDERS = np.array(
    [a | b << 2 | c << N_ACTIONS | d << 6 for a, b, c, d in permutations(range(N_ACTIONS))]
)
# ln 2 in two parts, of which the first can be multiplied by a whole number with no rounding.
_LN2_HIGH, _LN2_LOW = 6.93147180369123816490e-01, 1.90821492927058770002e-10
_TAYLOR_SERIES = tuple(1 / math.factorial(power) for power in range(13, -1, -1))
_LEAST_EXPONENT, _POWERS_OF_A_HALF = -700, np.ldexp(1.0, -np.arange(1024))


@shown_as("ε-greedy in {state}")
def epsilon_greedy(my: Agent, state: int) -> int:
    """With chance ε any action, the best included; otherwise the largest Q + H, ties at random."""
    word = _choice_word(my)
    explored = my.position[0]["explored"] = uniform(word) < my.epsilon
    among = best_actions(my, state) | ALL_ACTIONS * explored
    return int(_TICKETS[unsigned(word) % unsigned(12)] >> 2 * among & 3)


@shown_as("a draw from {chances}")
@checks_bounds
def sample(my: Agent, chances: Sequence[float]) -> int:
    """An action, drawn with these chances. One that is not the likeliest counts as exploring."""
    draw = uniform(_choice_word(my))
    first = chances[0] + chances[1]
    action = int(draw >= chances[0]) + int(draw >= first) + int(draw >= first + chances[2])
    my.position[0]["explored"] = not largest_among(chances) >> action & 1
    return action


def _choice_word(my: Agent) -> int:
    """The step's random word for a choice. It is kept inverted once it has been used."""
    at = my.position[0]
    word = int(at["choice_word"])
    if word < 0:  # A second choice in one step needs a number of its own.
        word = scrambled(-word)
    at["choice_word"] = ~word
    return word


@shown_as("softmax({values} / {temperature})")
@checks_bounds
def softmax(values: Sequence[float], temperature: float) -> Four:
    """Chances in proportion to exp(value / temperature), with the same bits on any system."""
    top = max(max(values[0], values[1]), max(values[2], values[3]))
    up, right = _exp((values[0] - top) / temperature), _exp((values[1] - top) / temperature)
    down, left = _exp((values[2] - top) / temperature), _exp((values[3] - top) / temperature)
    total = up + right + down + left
    return up / total, right / total, down / total, left / total


def _exp(x: float) -> float:
    """For x ≤ 0. Each system's own exp rounds in its own way, and a saved run would not replay."""
    if not x > _LEAST_EXPONENT:
        return 0.0
    halvings = int(0.5 - x / _LN2_HIGH)
    rest, total = x + halvings * _LN2_HIGH + halvings * _LN2_LOW, 0.0
    for coefficient in _TAYLOR_SERIES:
        total = total * rest + coefficient
    return float(total * _POWERS_OF_A_HALF[unsigned(halvings)])


@shown_as("{table}({state},·)")
@checks_bounds
def row_of(table: Floats, state: int) -> Four:
    """The same numbers as `table[state]`, which compiled code is slower with."""
    return table[state, 0], table[state, 1], table[state, 2], table[state, 3]


@shown_as("{judge}({state}, argmax {chooser}({state},·))")
@checks_bounds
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
    return largest_sums(row_of(my.Q, state), row_of(my.guide, state))


@checks_bounds
def largest_sums(q: Sequence[float], h: Sequence[float]) -> int:
    return largest_among((q[0] + h[0], q[1] + h[1], q[2] + h[2], q[3] + h[3]))


@checks_bounds
def largest_among(scores: Sequence[float]) -> int:
    """The set of the actions with the largest score."""
    up, right, down, left = scores[0], scores[1], scores[2], scores[3]
    top = max(max(up, right), max(down, left))
    return int((up == top) | (right == top) << 1 | (down == top) << 2 | (left == top) << 3)


def epsilon_greedy_chance(is_best: Any, ties: Any, epsilon: float) -> Any:
    """Of one action, or of arrays of them. `ties` counts the best actions."""
    return epsilon / N_ACTIONS + ((1 - epsilon) / ties) * is_best


@shown_as("max {table}({state},·)")
def max_q(table: Floats, state: int) -> float:
    up, right, down, left = row_of(table, state)
    return max(max(up, right), max(down, left))


@shown_as("mean Q({state},·)")
def expected_q(my: Agent, state: int) -> float:
    """The mean of Q over the actions, each weighted by its chance under `epsilon_greedy`."""
    best, mean = best_actions(my, state), 0.0
    ties = max(1, (best & 1) + (best >> 1 & 1) + (best >> 2 & 1) + (best >> 3 & 1))
    for action in range(N_ACTIONS):
        mean += epsilon_greedy_chance(best >> action & 1, ties, my.epsilon) * my.Q[state, action]
    return mean


@shown_as("{action} is greedy in {state}")
@checks_bounds
def is_greedy(table: Floats, state: int, action: int) -> bool:
    """Whether the table alone, with no H, would pick the action."""
    return bool(table[state, action] == max_q(table, state))


def first_best(table: Floats, state: int) -> int:
    best = 0
    for action in range(1, N_ACTIONS):
        if table[state, action] > table[state, best]:
            best = action
    return best
