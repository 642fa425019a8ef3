"""The update rules. Compare Sutton and Barto, sections 6.4 to 6.6, 12.7 and 12.10."""

from typing import NamedTuple

from maze_tui.base.arrays import Floats, Ints
from maze_tui.base.jit import inlined
from maze_tui.learning.algorithms import BEST_ACTION, CHOSEN_ACTION
from maze_tui.learning.policy import best_actions, chance, max_q
from maze_tui.learning.tables import (
    Tables,
    clear_traces,
    drop_traces,
    q_of,
    trace_slot,
    traced_slots,
)

NEGLIGIBLE_TRACE = 1e-9
STEPS_BETWEEN_DROPS = 64


class Rule(NamedTuple):
    """The settings in the form that the compiled loop takes."""

    alpha: float
    gamma: float
    lam: float
    theta: float
    epsilon_decay: float
    max_steps: int
    target: int
    traced: bool
    replacing: bool
    chooses_after_update: bool
    cuts_traces: bool
    learns_h: bool
    maps: bool
    # d(s), the bonus for arriving in each state, and that for each pair. Empty when unused.
    goal_distance: Ints
    arrival_bonus: Floats
    move_bonus: Floats


class Lesson(NamedTuple):
    next_value: float
    delta: float
    q_before: float
    q_after: float


@inlined
def learn(
    tables: Tables,
    rule: Rule,
    pair: int,
    reward: float,
    next_state: int,
    next_action: int,
    terminated: bool,
    epsilon: float,
) -> Lesson:
    """δ = R + γ·Q(s′,a′) − Q(s,a), and then Q(x) += α·δ·e(x) for every pair x.

    With traces, `mark_trace` comes first and `fade_traces` last.
    """
    q_before = q_of(tables, pair)
    next_value = 0.0 if terminated else value_of(tables, rule, next_state, next_action, epsilon)
    delta = reward + rule.gamma * next_value - q_before
    if rule.traced:
        for x in traced_slots(tables):
            tables.q[x] += rule.alpha * delta * tables.e[x]
    else:
        tables.q[tables.place[pair]] += rule.alpha * delta
    return Lesson(next_value, delta, q_before, q_of(tables, pair))


@inlined
def value_of(tables: Tables, rule: Rule, state: int, action: int, epsilon: float) -> float:
    """What s′ is worth: to SARSA, to Q-learning, or to Expected SARSA."""
    if rule.target == CHOSEN_ACTION:
        return q_of(tables, 4 * state + action)
    if rule.target == BEST_ACTION:
        return max_q(tables, state)
    best = best_actions(tables, state)
    mean = 0.0
    for each in range(4):
        mean += chance(each, best, epsilon) * q_of(tables, 4 * state + each)
    return mean


@inlined
def mark_trace(tables: Tables, rule: Rule, pair: int) -> None:
    """e(s,a) = 1 when replacing, e(s,a) += 1 when accumulating."""
    x = trace_slot(tables, pair)
    tables.e[x] = 1.0 if rule.replacing else tables.e[x] + 1.0


@inlined
def fade_traces(tables: Tables, rule: Rule, cut: bool, episode_steps: int) -> None:
    """e *= γλ, or e = 0 when the episode is over or Q(λ) has left the greedy path."""
    if cut:
        clear_traces(tables)
        return
    for x in traced_slots(tables):
        tables.e[x] *= rule.gamma * rule.lam
    if episode_steps % STEPS_BETWEEN_DROPS == 0:
        drop_traces(tables, NEGLIGIBLE_TRACE)


@inlined
def bonus_for(rule: Rule, pair: int, next_state: int) -> float:
    """The paper's equation 9, β·W(s′), or the user's own bonus."""
    bonus = 0.0
    if rule.arrival_bonus.size:
        bonus = rule.arrival_bonus[next_state]
    elif rule.move_bonus.size:
        bonus = rule.move_bonus[pair]
    return bonus


@inlined
def distance_change(rule: Rule, state: int, next_state: int) -> int:
    """Δd, which is negative for a move towards the goal."""
    return int(rule.goal_distance[next_state] - rule.goal_distance[state])


@inlined
def learn_h(tables: Tables, rule: Rule, target: float) -> None:
    """Our reading of the paper's equation 11. The target is Q(s,a) − Δd."""
    for x in traced_slots(tables):
        tables.h[x] += min(1.0, rule.theta * tables.e[x]) * (target - tables.h[x])
