"""Where a run stands between two steps."""

from typing import NamedTuple

from maze_tui.base.arrays import record_type
from maze_tui.maze.mdp import EVENTS


class Position(NamedTuple):
    steps: int
    episodes: int
    episode_steps: int
    goals: int
    # The sweeps after which dynamic programming had finished.
    settled: int
    # The latest episode after which the total was not above 0.
    last_loss: int
    # The agent's state, where this episode began, and the action that it is about to take.
    state: int
    start: int
    action: int
    # The key of the algorithm's own random stream, and how many numbers it has taken from it.
    own_key: int
    own_draws: int
    # The random word for the next choice. It means nothing between steps.
    choice_word: int
    epsilon: float
    alpha: float
    episode_reward: float
    # These two count finished episodes only.
    total: float
    lowest: float
    # In the sweep under way.
    largest_change: float
    # How the waiting action was chosen.
    explored: bool
    forced: bool
    diverged: bool
    # Whether H has overruled Q in the step under way. Only a probe notes this.
    overruled: bool
    # Whether Python has taken over, since a step of the user's file failed in its compiled form.
    interpreted: bool


def _named(kind: type) -> str:
    return " ".join(name for name, each in Position.__annotations__.items() if each is kind)


POSITION_ROW = record_type(i8=_named(int), f8=_named(float), bool=_named(bool))
# How a sweep ended. An episode ends with an event of the MDP.
SWEPT, SETTLED = len(EVENTS), len(EVENTS) + 1
# A sweep's row has its largest change under `reward`, which is no part of `total`.
EPISODE_ROW = record_type(i8="episode end_step", f8="reward total", i4="steps", i1="event")
