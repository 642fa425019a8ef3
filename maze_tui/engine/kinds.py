"""The three kinds of run: what each is called, and what can be done with it.

How each takes a step is in `acting.py`, `sweeping.py` and `recorded.py`.
"""

from typing import NamedTuple


class Kind(NamedTuple):
    name: str
    # The functions that an algorithm's file must define.
    required_hooks: tuple[str, ...]
    # The common options that mean nothing to it.
    unused_options: tuple[str, ...]
    # Whether it moves through the maze and earns rewards.
    has_agent: bool
    # Whether the engine takes its steps, and so can change their course and see how they choose.
    is_live: bool
    # What its steps and episodes are called, the marker in the maze, and what makes an update.
    step: str = "step"
    episode: str = "episode"
    marker: str = "agent"
    updater: str = "a move"


ACTING = Kind("acting", ("act", "learn"), (), has_agent=True, is_live=True)
SWEEPING = Kind(
    "sweeping",
    ("backup", "end_sweep"),
    ("epsilon", "alpha", "epsilon_decay", "min_epsilon", "alpha_decay", "max_steps", "seed"),
    has_agent=False,
    is_live=True,
    step="backup",
    episode="sweep",
    marker="backup",
    updater="backup",
)
RECORDED = Kind(
    "recorded",
    (),
    ("epsilon_decay", "min_epsilon", "alpha_decay", "initial_q"),
    has_agent=True,
    is_live=False,
    updater="its loop",
)
KINDS_OF_RUN = {kind.name: kind for kind in (ACTING, SWEEPING, RECORDED)}
