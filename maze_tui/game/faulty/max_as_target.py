"""SARSA with a bug: its target is Q-learning's."""

from maze_tui.kit import NO_ACTION, Agent, epsilon_greedy, max_q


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
        delta = R + my.gamma * max_q(my.Q, S2) - my.Q[S, A]
    my.Q[S, A] += my.alpha * delta
    return A2, delta
