"""What a policy earns within an episode's limit of steps, and the most that any policy can."""

from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints
from maze_tui.base.jit import Kernel
from maze_tui.base.jobs import Job
from maze_tui.maze.grid import TRAP, Maze
from maze_tui.maze.transitions import transitions_of
from maze_tui.maze.world import (
    ARRIVED,
    SENT_BACK,
    World,
    direction_chances,
    restarts_differ,
    world_of,
)

# A few seconds of work, in updates of one cell. An answer that needs more is not given.
MOST_UPDATES = 4e8
UPDATES_IN_A_SLICE = 500_000
# Chances and changes below this are lost in rounding.
NEGLIGIBLE = 1e-14
# A chance that is left over matters no more below this, however many steps it might last.
GONE = 1e-21


class Earnings(NamedTuple):
    """The chance of reaching a goal and the expected sum of rewards, as means over the starts."""

    arrival_chance: float
    expected_return: float


def earning(maze: Maze, policy: Floats, max_steps: int) -> Job[Earnings | None]:
    """`policy` has the chance of each action in each state."""
    world = world_of(maze)
    directions = policy.reshape(-1, 4) @ direction_chances(world.slip)
    restarting = (directions.ravel() > 0) & (world.events == SENT_BACK)
    apart = restarts_differ(maze) and restarting.reshape(-1, 4)[maze.standable.ravel()].any()
    groups = world.starts[:, None] if apart else world.starts[None]
    total = np.zeros(2)
    for starts in groups:
        found = yield from _spreading(world, directions, starts, max_steps, len(groups))
        if found is None:
            return None
        total += found
    chance, reward = (total / len(groups)).tolist()
    return Earnings(min(1.0, chance), reward)


def _spreading(
    world: World, directions: Floats, starts: Ints, max_steps: int, repeats: int
) -> Job[Floats | None]:
    """Follow the chance of being in each cell, step by step, until none is left or it repeats."""
    size = len(directions)
    chances, occupied, totals = np.zeros((2, size)), np.zeros((2, size), np.int64), np.zeros(2)
    chances[0, starts], occupied[0, : len(starts)], count = 1 / len(starts), starts, len(starts)
    steps = updates = 0
    farthest, allowance = int(world.to_goal[starts].max()), MOST_UPDATES / repeats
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
        count, work = spread(world, directions, starts[0], chances, occupied, count, stride, totals)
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
    world: World,
    directions: Floats,
    start: int,
    chances: Floats,
    occupied: Ints,
    count: int,
    steps: int,
    totals: Floats,
) -> tuple[int, int]:
    """Row 0 holds the present and row 1 the next step. Returns the cells occupied, and the work."""
    work = 0
    for _ in range(steps):
        reached = 0
        for index in range(count):
            state = occupied[0, index]
            for direction in range(4):
                pair, chance = (
                    4 * state + direction,
                    chances[0, state] * directions[state, direction],
                )
                if chance < 1e-30:
                    continue
                event = world.events[pair]
                totals[0] += chance if event == ARRIVED else 0.0
                totals[1] += chance * world.rewards[pair]
                if event <= SENT_BACK:
                    onward = start if event == SENT_BACK else int(world.lands[pair])
                    if not chances[1, onward]:
                        occupied[1, reached] = onward
                        reached += 1
                    chances[1, onward] += chance
            chances[0, state] = 0.0
        for index in range(reached):
            state = occupied[0, index] = occupied[1, index]
            chances[0, state], chances[1, state] = chances[1, state], 0.0
        work, count = work + count, reached
    return count, work


def best_earning(maze: Maze, max_steps: int) -> Job[Earnings | None]:
    """The best chance and the best return. It may take one policy for each."""
    if plain := _best_in_a_plain_maze(maze, max_steps):
        return plain
    world = world_of(maze)
    groups = world.starts[:, None] if restarts_differ(maze) else world.starts[None]
    allowance = MOST_UPDATES / len(groups) / maze.standable.sum()
    if allowance < min(max_steps, world.to_goal[world.starts].max()):
        return None
    arriving = np.append(world.events == ARRIVED, [False] * 4).reshape(-1, 4).astype(float)
    total = np.zeros(2)
    for starts in groups:
        model = transitions_of(maze, starts[0])
        for index, rewards in enumerate((arriving, model.rewards)):
            values, steps, change = np.zeros((2, len(rewards))), 0, np.inf
            while steps < max_steps and change > NEGLIGIBLE * np.abs(values[0]).max():
                if steps > allowance:
                    return None
                count = min(
                    max_steps - steps, max(1, min(steps, UPDATES_IN_A_SLICE // len(rewards)))
                )
                induce = _induce.suited_to(count * len(model.order) * 1e-5)
                change = induce(model.onward, rewards, model.order, world.slip, values, count)
                steps += count
                yield steps / min(max_steps, allowance)
            total[index] += values[0, starts].mean()
    chance, reward = (total / len(groups)).tolist()
    return Earnings(min(1.0, chance), reward)


@Kernel
def _induce(
    onward: Ints, rewards: Floats, states: Ints, slip: float, values: Floats, steps: int
) -> float:
    """Allow so many more steps in row 0 of the values. Returns the largest last change."""
    change = 0.0
    for _ in range(steps):
        for state in states:
            up = rewards[state, 0] + values[0, onward[state, 0]]
            right = rewards[state, 1] + values[0, onward[state, 1]]
            down = rewards[state, 2] + values[0, onward[state, 2]]
            left = rewards[state, 3] + values[0, onward[state, 3]]
            upright = (1 - slip) * max(up, down) + slip / 2 * (right + left)
            values[1, state] = max(upright, (1 - slip) * max(right, left) + slip / 2 * (up + down))
        change = 0.0
        for state in states:
            change = max(change, abs(values[1, state] - values[0, state]))
            values[0, state] = values[1, state]
    return change


def _best_in_a_plain_maze(maze: Maze, max_steps: int) -> Earnings | None:
    """At once, where nothing slips and nothing can pay better than a shortest route."""
    world, rules = world_of(maze), maze.rules
    moves = world.to_goal[world.starts]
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
