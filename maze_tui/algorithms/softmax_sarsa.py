"""SARSA that tries better moves more often.

Sutton and Barto, section 6.4, with the soft-max choice of section 2.8 in place of ε-greedy.
"""

from maze_tui.kit import NO_ACTION, Agent, Four, Option, row_of, sample, softmax

TITLE = "Softmax SARSA"
TEMPERATURE = Option(
    "temperature",
    "τ temperature",
    "A move that is worth this much more than another is 2.7 times as likely.",
    (1e-9, 1e12),
    default=0.1,
    symbol="τ",
)
OPTIONS = [TEMPERATURE]


def policy(my: Agent, S: int) -> Four:
    return softmax(row_of(my.Q, S), my.temperature)


def act(my: Agent, S: int) -> int:
    return sample(my, policy(my, S))


def learn(
    my: Agent, S: int, A: int, R: float, S2: int, terminated: bool, truncated: bool
) -> tuple[int, float]:
    if terminated:
        A2 = NO_ACTION
        delta = R - my.Q[S, A]
    else:
        A2 = act(my, S2)
        delta = R + my.gamma * my.Q[S2, A2] - my.Q[S, A]
    my.Q[S, A] += my.alpha * delta
    return A2, delta
