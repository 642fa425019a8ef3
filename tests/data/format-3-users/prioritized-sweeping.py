"""Plans backwards from values that have just changed.

Sutton and Barto, section 8.4. Every update comes from the queue.
"""

from maze_tui.kit import (
    END,
    NO_ACTION,
    PLANNING_STEPS,
    Agent,
    Maze,
    Memory,
    Option,
    Options,
    dequeue,
    enqueue,
    epsilon_greedy,
    first_move_into,
    max_q,
    model,
    move_of,
    next_move_into,
    priority_queue,
    queue_length,
    recall,
    remember,
    step_size,
)

TITLE = "Prioritized sweeping"
THRESHOLD = Option(
    "threshold", "Threshold", "A move is queued if its |δ| is above this.", (0, 1e12), default=1e-4
)
OPTIONS = [PLANNING_STEPS, THRESHOLD]
OFF_POLICY = True


def memory(maze: Maze, options: Options) -> Memory:
    return {"model": model(maze, predecessors=True), "queue": priority_queue(maze)}


def act(my: Agent, S: int) -> int:
    return epsilon_greedy(my, S)


def learn(
    my: Agent, S: int, A: int, R: float, S2: int, terminated: bool, truncated: bool
) -> tuple[int, float]:
    remember(my.model, S, A, R, END if terminated else S2, my.step)
    delta = R + my.gamma * (0.0 if terminated else max_q(my.Q, S2)) - my.Q[S, A]
    if abs(delta) > my.threshold:
        enqueue(my.queue, S, A, abs(delta))
    return NO_ACTION, delta  # The next action is chosen after planning.


def plan(my: Agent) -> None:
    for _ in range(my.planning_steps):
        if not queue_length(my.queue):
            break
        S, A = dequeue(my.queue)
        R, S2 = recall(my.model, S, A)
        delta = R + my.gamma * (0.0 if S2 == END else max_q(my.Q, S2)) - my.Q[S, A]
        my.Q[S, A] += step_size(my, S, A) * delta
        queue_moves_into(my, S)


def queue_moves_into(my: Agent, S2: int) -> None:
    q_next, entry = max_q(my.Q, S2), first_move_into(my.model, S2)
    while entry:
        S, A, R, _ = move_of(my.model, entry)
        priority = abs(R + my.gamma * q_next - my.Q[S, A])
        if priority > my.threshold:
            enqueue(my.queue, S, A, priority)
        entry = next_move_into(my.model, entry)
