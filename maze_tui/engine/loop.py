"""What the loops of the three kinds of run share. None of them names an algorithm."""

from typing import Any, NamedTuple

from maze_tui.base.arrays import Ints, Records, Row
from maze_tui.engine.probe import Probe
from maze_tui.kit.random_streams import Generator
from maze_tui.maze.mdp import ARRIVED, FlatMDP

# Learning has blown up. Stopping here leaves every value finite, to be looked at.
RUNAWAY_DELTA = 1e100


class Task(NamedTuple):
    """What the loop needs that the algorithm may not see."""

    mdp: FlatMDP
    visits: Ints
    max_steps: int
    epsilon_decay: float
    min_epsilon: float
    alpha_decay: float
    noise_key: int
    # For an algorithm that sweeps, the states in their order.
    swept: Ints


class Arguments(NamedTuple):
    """Those of a loop, after `my`."""

    task: Task
    steps: int
    step_stream: Generator
    episode_stream: Generator
    finished: Records
    probe: Probe


def at_step(my: Any, epsilon: float, step: int, alpha: float, episode: int) -> Any:
    return my._make((epsilon, step, alpha, episode, *my[4:]))


def note_episode(at: Row, length: int, earned: float, event: int, row: Row) -> None:
    at["episodes"] += 1
    at["goals"] += event == ARRIVED
    at["total"] += earned
    at["lowest"] = at["total"] if at["episodes"] == 1 else min(at["lowest"], at["total"])
    at["last_loss"] = at["episodes"] if at["total"] <= 0 else at["last_loss"]
    row["episode"], row["end_step"], row["steps"] = at["episodes"], at["steps"], length
    row["reward"], row["total"], row["event"] = earned, at["total"], event
