"""One step of each update rule, in every way that a student may mean it, rightly or wrongly.

Right and wrong variants have to be followed side by side, so these are whole-table updates of
their own. The tests hold them to the engine's algorithms.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.maze.grid import N_ACTIONS
from maze_tui.maze.mdp import ARRIVED, MOVED
from maze_tui.study.homework.recording import Transition
from maze_tui.study.homework.update_rules import (
    BEST_ACTION,
    CHOSEN_ACTION,
    N_STEPS,
    ONE_STEP,
    UpdateRule,
)

Pair = tuple[int, int]


class Variant(NamedTuple):
    """`words` say how it departs from the engine's own form of the rule."""

    rule: UpdateRule
    words: frozenset[str] = frozenset()
    n: int = 1

    def has(self, *words: str) -> bool:
        return not self.words.isdisjoint(words)

    def plus(self, *words: str) -> Variant:
        return self._replace(words=self.words.union(words))

    @property
    def target(self) -> int:
        if self.has("max-as-target"):
            return BEST_ACTION
        return CHOSEN_ACTION if self.has("chosen-as-target") else self.rule.target


class Rates(NamedTuple):
    alpha: float
    gamma: float
    lam: float
    epsilon: float


class Memory(NamedTuple):
    """All that the loop carries from one step to the next."""

    q: Floats
    e: Floats
    q_old: float = 0.0
    # How often each pair has been updated, for a sample average.
    counts: Floats | None = None


class Target(NamedTuple):
    """What a pair was moved towards: some rewards, and then the value of where they led."""

    pair: Pair
    rewards: list[float]
    next_value: float
    total: float
    q_before: float


class RuleOutput(NamedTuple):
    # With the traces as they were used, before they fade.
    memory: Memory
    targets: list[Target]


def as_they_see_it(variant: Variant, move: Transition) -> Transition:
    went = move.went
    if move.ends and variant.has("truncation-as-termination", "no-bootstrap"):
        went = went._replace(event=ARRIVED)
    elif move.terminated and variant.has("terminal-bootstrap"):
        went = went._replace(event=MOVED)
    elif move.terminated and variant.has("bootstrap-after-reset"):
        went = went._replace(event=MOVED, next_state=0)  # Every exercise starts there.
    if variant.has("stuck-at-start"):
        return move._replace(state=0, went=went)
    return move if went is move.went else move._replace(went=went)


def next_actions(variant: Variant, q: Floats, move: Transition) -> list[int]:
    """Those that the target may have used. One that was never taken cannot be seen."""
    if variant.target != CHOSEN_ACTION or move.terminated:
        return [0]
    if variant.has("same-action-as-target"):
        return [move.action]
    if move.next_action is not None and not variant.has("action-redrawn"):
        return [move.next_action]
    values = q[move.went.next_state].tolist()
    best_first = sorted(range(N_ACTIONS), key=values.__getitem__, reverse=True)
    if variant.rule.waits_for != ONE_STEP:  # Equal values may not stay equal.
        return best_first
    return list({values[action]: action for action in best_first}.values())


def updated(
    variant: Variant, rates: Rates, memory: Memory, episode: Sequence[Transition], next_action: int
) -> RuleOutput:
    """For the last step of the episode so far."""
    if variant.rule.waits_for == ONE_STEP:
        return _temporal_difference(variant, rates, memory, episode[-1], next_action)
    due = _due_after_n_steps if variant.rule.waits_for == N_STEPS else _due_at_the_end
    return _towards_returns(variant, rates, memory, episode, next_action, due(variant, episode))


def _next_value(
    variant: Variant, q: Floats, move: Transition, action: int, epsilon: float
) -> float:
    if move.terminated:
        return 0.0
    values: list[float] = q[move.went.next_state].tolist()
    if variant.target == CHOSEN_ACTION:
        return values[action]
    if variant.target == BEST_ACTION:
        return max(values)
    return epsilon * sum(values) / 4 + (1 - epsilon) * max(values)


def _temporal_difference(
    variant: Variant, rates: Rates, memory: Memory, move: Transition, next_action: int
) -> RuleOutput:
    q, pair, alpha = memory.q, move.pair, rates.alpha
    next_value = _next_value(variant, q, move, next_action, rates.epsilon)
    total = move.went.reward + rates.gamma * next_value
    delta, e = total - q[pair], memory.e.copy()
    if variant.has("clears-others"):
        e[move.state] = 0
    if variant.has("dutch", "true-online"):
        e[pair] *= 1 - alpha
    e[pair] = 1 if variant.has("replacing") else e[pair] + 1
    drift = q[pair] - memory.q_old if variant.has("true-online") else 0.0
    if variant.has("only-current-pair", "only-current-pair-by-e"):
        learned = q.copy()
        learned[pair] += (
            alpha * (delta + drift) * (1 if variant.has("only-current-pair") else e[pair])
        )
    else:
        learned = q + alpha * (delta + drift) * e
    learned[pair] -= alpha * drift
    target = Target(pair, [move.went.reward], next_value, total, q[pair])
    q_old = 0.0 if move.ends and not variant.has("q-old-kept") else next_value
    return RuleOutput(Memory(learned, e, q_old), [target])


def _due_after_n_steps(variant: Variant, episode: Sequence[Transition]) -> Sequence[int]:
    """The steps of the episode that are updated now, by their places in it."""
    last, oldest = episode[-1], len(episode) - variant.n
    is_dropped = variant.has("tail-dropped") or (variant.has("cut-drops-tail") and last.is_cut)
    return range(max(0, oldest), len(episode) if last.ends and not is_dropped else oldest + 1)


def _due_at_the_end(variant: Variant, episode: Sequence[Transition]) -> Sequence[int]:
    if not episode[-1].ends:
        return ()
    places = list(range(len(episode)))
    if variant.has("every-visit"):
        return places[::-1] if variant.has("backwards") else places
    by_state = variant.has("first-visit-of-state")
    # In a dict, the last of equal keys wins.
    order = places if variant.has("last-visit") else places[::-1]
    return list({episode[n].state if by_state else episode[n].pair: n for n in order}.values())


def _towards_returns(
    variant: Variant,
    rates: Rates,
    memory: Memory,
    episode: Sequence[Transition],
    next_action: int,
    due: Sequence[int],
) -> RuleOutput:
    if not due:
        return RuleOutput(memory, [])
    q, targets = memory.q.copy(), []
    counts = np.zeros_like(q) if memory.counts is None else memory.counts.copy()
    # Monte Carlo works out all its returns first. n-step SARSA reads Q as it then is.
    read_from = (
        q if variant.rule.waits_for == N_STEPS and not variant.has("tail-read-once") else memory.q
    )
    for place in due:
        pair, rewards = episode[place].pair, [each.went.reward for each in episode[place:]]
        total = next_value = _next_value(variant, read_from, episode[-1], next_action, 0.0)
        for reward in reversed(rewards):
            total = reward + rates.gamma * total
        if variant.has("bootstrap-discounted-once"):
            total += (rates.gamma - rates.gamma ** len(rewards)) * next_value
        targets.append(Target(pair, rewards, next_value, total, q[pair]))
        counts[pair] += 1
        q[pair] += (1 / counts[pair] if variant.has("average") else rates.alpha) * (total - q[pair])
    return RuleOutput(memory._replace(q=q, counts=counts), targets)


def faded_traces(
    variant: Variant, rates: Rates, e: Floats, before: Floats, after: Floats, move: Transition
) -> list[Floats]:
    """What the traces may be for the next step. `move` is as it really was."""
    if not variant.rule.traced:
        return [np.zeros_like(e)]
    kept = e * (rates.lam if variant.has("decay-without-gamma") else rates.gamma * rates.lam)
    return [np.zeros_like(e) if cut else kept for cut in _cuts(variant, before, after, move)]


def _cuts(variant: Variant, before: Floats, after: Floats, move: Transition) -> list[bool]:
    watkins = variant.rule.cuts_traces and not variant.has("cut-missing")
    if move.next_action is None:
        outlives = variant.has("traces-outlive-truncation") and not move.terminated
        if outlives or variant.has("traces-not-cleared"):
            return [False, True] if watkins else [False]
        return [True]
    if not watkins:
        return [False]
    if variant.has("cuts-freely"):
        state, action = move.went.next_state, move.next_action
        is_greedy = any(q[state, action] == q[state].max() for q in (before, after))
        return [False, True] if is_greedy else [True]
    state = move.state if variant.has("cut-on-last-pair") else move.went.next_state
    action = (
        move.action if variant.has("cut-on-last-pair", "cut-on-last-action") else move.next_action
    )
    values = (after if variant.has("judges-late") else before)[state]
    if variant.has("cuts-on-ties"):
        return [action != values.argmax()]
    return [values[action] < values.max()]
