"""Learns from the average of its next moves.

Sutton and Barto, section 6.6.
"""

from maze_tui.kit import NO_ACTION, Agent, epsilon_greedy, expected_q

TITLE = "Expected SARSA"


def act(my: Agent, S: int) -> int:
    return epsilon_greedy(my, S)


def learn(
    my: Agent, S: int, A: int, R: float, S2: int, terminated: bool, truncated: bool
) -> tuple[int, float]:
    if terminated:
        A2 = NO_ACTION
        delta = R - my.Q[S, A]
    else:
        A2 = act(my, S2)
        delta = R + my.gamma * expected_q(my, S2) - my.Q[S, A]
    my.Q[S, A] += my.alpha * delta
    return A2, delta
