"""Learns from the best next move, whatever it does.

Sutton and Barto, section 6.5.
"""

from maze_tui.kit import NO_ACTION, Agent, epsilon_greedy, max_q

TITLE = "Q-learning"
OFF_POLICY = True


def act(my: Agent, S: int) -> int:
    return epsilon_greedy(my, S)


def learn(
    my: Agent, S: int, A: int, R: float, S2: int, terminated: bool, truncated: bool
) -> tuple[int, float]:
    if terminated:
        delta = R - my.Q[S, A]
    else:
        delta = R + my.gamma * max_q(my.Q, S2) - my.Q[S, A]
    my.Q[S, A] += my.alpha * delta
    A2 = NO_ACTION if terminated else act(my, S2)
    return A2, delta
