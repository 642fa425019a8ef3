"""No algorithm, but what replaces an algorithm's own choosing under `--policy`."""

from maze_tui.kit import Agent, Four, mean_under, row_of, sample
from maze_tui.kit.agent import shown_as


def policy(my: Agent, S: int) -> Four:
    return row_of(my.fixed_policy, S)


def act(my: Agent, S: int) -> int:
    return sample(my, policy(my, S))


@shown_as("mean Q({state},·)")
def expected_q(my: Agent, state: int) -> float:
    return mean_under(my.fixed_policy, my.Q, state)
