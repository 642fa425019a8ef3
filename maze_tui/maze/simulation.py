"""Estimating what a policy earns by running episodes, where the exact answer costs too much."""

from maze_tui.base.arrays import Floats
from maze_tui.base.jit import Kernel
from maze_tui.base.jobs import Job
from maze_tui.maze.generate import seeded_draws
from maze_tui.maze.grid import N_ACTIONS, Maze
from maze_tui.maze.horizon import Earnings
from maze_tui.maze.mdp import ARRIVED, FlatMDP, ends_episode, mdp_of, move

# Episodes are added until there are the most, or there are the fewest and the steps have run out.
FEWEST_EPISODES, MOST_EPISODES, MOST_STEPS = 5, 1000, 20_000_000
SHORTEST_SLICE, LONGEST_SLICE = 2**8, 2**17


def simulating(maze: Maze, policy: Floats, max_steps: int) -> Job[Earnings]:
    """The random numbers are always the same, so a policy always gets the same estimate."""
    mdp, draw = mdp_of(maze).flat, seeded_draws(0)
    cumulative = policy.reshape(-1, N_ACTIONS).cumsum(axis=1)
    max_steps = min(max_steps, MOST_STEPS)
    episodes = arrivals = steps = 0
    total = 0.0
    while episodes < FEWEST_EPISODES or (episodes < MOST_EPISODES and steps < MOST_STEPS):
        state = start = int(mdp.starts[int(draw((1,))[0] * len(mdp.starts))])
        length = event = 0
        while length < max_steps and not ends_episode(event):
            count = min(max_steps - length, LONGEST_SLICE, max(SHORTEST_SLICE, length))
            walk = _walk.suited_to(count * 5e-6)
            state, taken, earned, event = walk(mdp, cumulative, state, start, draw((count, 2)))
            length, total = length + taken, total + earned
            yield min(1.0, max(episodes / MOST_EPISODES, (steps + length) / MOST_STEPS))
        episodes, arrivals, steps = episodes + 1, arrivals + (event == ARRIVED), steps + length
    return Earnings(arrivals / episodes, total / episodes)


@Kernel
def _walk(
    mdp: FlatMDP, cumulative: Floats, state: int, start: int, draws: Floats
) -> tuple[int, int, float, int]:
    """Returns the state reached, the steps taken, their reward and the last one's event."""
    taken, earned, event = 0, 0.0, 0
    while taken < len(draws) and not ends_episode(event):
        action = 0
        while action < 3 and draws[taken, 0] >= cumulative[state, action]:
            action += 1
        went = move(mdp, state, action, draws[taken, 1], start)
        state, event = went.next_state, went.event
        taken, earned = taken + 1, earned + float(went.reward)
    return state, taken, earned, event
