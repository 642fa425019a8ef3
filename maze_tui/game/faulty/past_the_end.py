"""SARSA with a bug: at the end it looks ahead to where the next episode starts."""

from maze_tui.kit import NO_ACTION, Agent, Maze, Memory, Options, epsilon_greedy, max_q


def knowledge(maze: Maze, options: Options) -> Memory:
    return {"start": maze.state(maze.starts[0]) if maze.starts else int(maze.standable.argmax())}


def act(my: Agent, S: int) -> int:
    return epsilon_greedy(my, S)


def learn(
    my: Agent, S: int, A: int, R: float, S2: int, terminated: bool, truncated: bool
) -> tuple[int, float]:
    if terminated:
        A2 = NO_ACTION
        delta = R + my.gamma * max_q(my.Q, my.start) - my.Q[S, A]
    else:
        A2 = act(my, S2)
        delta = R + my.gamma * my.Q[S2, A2] - my.Q[S, A]
    my.Q[S, A] += my.alpha * delta
    return A2, delta
