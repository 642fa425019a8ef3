"""What a policy earns within an episode's limit of steps, and the most that any policy can."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints, has_any, sum_of_four, unsigned
from maze_tui.base.jit import Kernel
from maze_tui.base.jobs import Job
from maze_tui.maze.bellman import UPDATES_IN_A_SLICE, backups_of
from maze_tui.maze.grid import N_ACTIONS, TRAP, Maze
from maze_tui.maze.mdp import ARRIVED, MDP, SENT_BACK, mdp_of

# A few seconds of work, in updates of one cell. An answer that needs more is not given.
MOST_UPDATES = 4e8
# Chances and changes below this are lost in rounding.
NEGLIGIBLE = 1e-14
# A chance that is left over matters no more below this, however many steps it might last.
GONE = 1e-21
# With a start in one of so many cells, working on all the cells at once is quicker.
MANY_STARTS = 8


class Earnings(NamedTuple):
    """The chance of reaching a goal and the expected sum of rewards, as means over the starts."""

    arrival_chance: float
    expected_return: float


def earning(maze: Maze, policy: Floats, max_steps: int) -> Job[Earnings | None]:
    """`policy` has the chance of each action in each state."""
    mdp = mdp_of(maze)
    directions = policy.reshape(-1, N_ACTIONS) @ mdp.chances
    moving = maze.standable.ravel()
    restarting = has_any((directions > 0) & (mdp.events == SENT_BACK)) & moving
    apart = mdp.depends_on_start and bool(restarting.any())
    groups, total = len(mdp.starts) if apart else 1, np.zeros(2)
    is_certain = not (has_any((directions > 0) & (directions < 1)) & moving).any()
    for each, starts in _by_start(mdp, apart):
        chain = _chain_of(each, directions)
        if is_certain and len(starts) * MANY_STARTS >= len(directions):
            found: Floats | None = yield from _doubling(chain, starts, max_steps)
        else:
            farthest = int(mdp.to_goal[starts].max())
            found = yield from _spreading(chain, starts, max_steps, farthest, groups)
        if found is None:
            return None
        total += found
    chance, reward = (total / groups).tolist()
    return Earnings(min(1.0, chance), reward)


def _by_start(mdp: MDP, apart: bool) -> Iterator[tuple[MDP, Ints]]:
    """The starts together, or each with the MDP of its own episodes."""
    if not apart:
        return iter([(mdp, mdp.starts)])
    return ((each, np.array([each.start])) for each in mdp.for_each_start())


class _Chain(NamedTuple):
    """One step under a policy."""

    # For each state and direction, the chance of going that way without ending, and where it leads.
    chances: Floats
    onward: Ints
    # For each state, the step's chance of arriving and its expected reward.
    gains: Floats


def _chain_of(mdp: MDP, directions: Floats) -> _Chain:
    paid, goes_on = (mdp.events == ARRIVED, mdp.rewards[:-1]), mdp.events <= SENT_BACK
    gains = np.column_stack([sum_of_four(directions * each) for each in paid])
    return _Chain(directions * goes_on, mdp.next_states[:-1] * goes_on, gains)


def _doubling(chain: _Chain, starts: Ints, max_steps: int) -> Job[Floats]:
    """Where every cell has one way on, two leaps of n steps make one of 2n."""
    # One more state stands for an episode that has ended.
    ended, totals = len(chain.onward), np.zeros(2)
    onward = np.where(has_any(chain.chances > 0), sum_of_four(chain.chances * chain.onward), ended)
    leads_to, gains = np.append(onward, ended).astype(np.int64), np.vstack([chain.gains, [0, 0]])
    for power in range(max_steps.bit_length()):
        if max_steps >> power & 1:
            totals += gains.take(starts, axis=0).mean(axis=0)
            starts = leads_to[starts]
        gains, leads_to = gains + gains.take(leads_to, axis=0), leads_to[leads_to]
        yield power / max_steps.bit_length()
    return totals


def _spreading(
    chain: _Chain, starts: Ints, max_steps: int, farthest: int, repeats: int
) -> Job[Floats | None]:
    """Follow the chance of being in each cell, step by step, until none is left or it repeats."""
    size = len(chain.onward)
    chances, occupied, totals = np.zeros((2, size)), np.zeros((2, size), np.int64), np.zeros(2)
    chances[0, starts], occupied[0, : len(starts)], count = 1 / len(starts), starts, len(starts)
    steps = updates = 0
    allowance = MOST_UPDATES / repeats
    while steps < max_steps and count:
        if updates > allowance:
            return None
        # Most loops on a grid have a length that divides this.
        stride = min(max_steps - steps, 12 * max(1, min(steps, UPDATES_IN_A_SLICE // count) // 12))
        before, cells, earlier = (
            totals.copy(),
            occupied[0, :count].copy(),
            chances[0].take(occupied[0, :count]),
        )
        spread = _spread.suited_to(stride * count * 4e-6)
        count, work = spread(chain, chances, occupied, count, stride, totals)
        steps, updates = steps + stride, updates + work
        left = chances[0].take(occupied[0, :count]).sum()
        if left < GONE:
            break
        if np.abs(chances[0].take(cells) - earlier).sum() < NEGLIGIBLE * left:
            rounds = (max_steps - steps) // stride
            totals += rounds * (totals - before)
            steps += rounds * stride
        # Give up early where the cells in play stay many, and the chance leaves them too slowly.
        needed = farthest - steps
        if steps > 8 * farthest:
            needed = steps * np.log(GONE) / min(-1e-9, np.log(left))
        is_hopeless = count * min(needed, max_steps - steps) > allowance and 2 * count > len(cells)
        if is_hopeless and updates > allowance / 40:
            return None
        yield min(1.0, updates / allowance)
    return totals


@Kernel
def _spread(
    chain: _Chain,
    chances: Floats,
    occupied: Ints,
    count: int,
    steps: int,
    totals: Floats,
) -> tuple[int, int]:
    """Row 0 holds the present and row 1 the next step. Returns the cells occupied, and the work."""
    work = 0
    for _ in range(steps):
        reached, arrived, earned = 0, 0.0, 0.0
        for index in range(count):
            state = unsigned(occupied[0, index])
            here, chances[0, state] = chances[0, state], 0.0
            if here < 1e-30:
                continue
            arrived += here * chain.gains[state, 0]
            earned += here * chain.gains[state, 1]
            for direction in range(N_ACTIONS):
                onward, chance = (
                    chain.onward[state, direction],
                    here * chain.chances[state, direction],
                )
                # An `if` here would be a branch that the processor cannot predict.
                occupied[1, unsigned(reached)] = onward
                reached += (chances[1, onward] == 0) & (chance > 0)
                chances[1, onward] += chance
        totals[0] += arrived
        totals[1] += earned
        for index in range(reached):
            state = occupied[0, index] = occupied[1, index]
            chances[0, state], chances[1, state] = chances[1, state], 0.0
        work, count = work + count, reached
    return count, work


def best_earning(maze: Maze, max_steps: int) -> Job[Earnings | None]:
    """The best chance and the best return. It may take one policy for each."""
    if plain := _best_in_a_plain_maze(maze, max_steps):
        return plain
    mdp = mdp_of(maze)
    groups = len(mdp.starts) if mdp.depends_on_start else 1
    allowance = MOST_UPDATES / groups / maze.standable.sum()
    if allowance < min(max_steps, int(mdp.to_goal[mdp.starts].max())):
        return None
    arriving, total = np.vstack([mdp.events == ARRIVED, np.zeros(N_ACTIONS)]), np.zeros(2)
    for each, starts in _by_start(mdp, mdp.depends_on_start):
        for index, rewards in enumerate((arriving, mdp.rewards)):
            # Backward induction: each synchronous sweep allows one more step.
            backups = backups_of(each, 1, mdp.every_action)._replace(rewards=rewards)
            values, steps, change = np.zeros(len(rewards)), 0, np.inf
            while steps < max_steps and change > NEGLIGIBLE * np.abs(values).max():
                if steps > allowance:
                    return None
                count = min(
                    max_steps - steps, max(1, min(steps, UPDATES_IN_A_SLICE // len(values)))
                )
                change = backups.sweep(values, count, in_place=False)
                steps += count
                yield steps / min(max_steps, allowance)
            total[index] += values[starts].mean()
    chance, reward = (total / groups).tolist()
    return Earnings(min(1.0, chance), reward)


def _best_in_a_plain_maze(maze: Maze, max_steps: int) -> Earnings | None:
    """At once, where nothing slips and nothing can pay better than a shortest route."""
    mdp, rules = mdp_of(maze), maze.rules
    moves = mdp.to_goal[mdp.starts] + rules.exit
    returns = rules.goal + rules.step * (moves - 1.0)
    has_traps = bool((maze.kinds == TRAP).any())
    # A route may have to cross a trap, or to bump into a wall for the wind to take it.
    if rules.slip or maze.tiles or any(rules.wind) or (has_traps and rules.on_trap == "pass"):
        return None
    restarts = has_traps and rules.on_trap == "restart"
    cheapest = max(rules.step, rules.wall, rules.trap if restarts else -np.inf)
    giving_up = max(max_steps * cheapest, rules.trap if has_traps and not restarts else -np.inf)
    if cheapest > 0 or moves.max() > max_steps or returns.min() < giving_up:
        return None
    return Earnings(1.0, float(returns.mean()))
