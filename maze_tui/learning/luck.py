"""The random numbers of a run, which depend only on the seed and the step or episode.

Each step and each episode owns two 32-bit words. So a run is the same however it is cut into
slices, and learners with one seed meet the same starts.
"""

import numpy as np

from maze_tui.base.arrays import Ints
from maze_tui.base.jit import inlined

STEPS, EPISODES, INITIAL_Q, PLAYER = range(4)
# The first word chooses an action; the second decides a step's slip or an episode's start.
CHOICE, WORLD = range(2)


class Luck:
    def __init__(self, seed: int, stream: int) -> None:
        self._bits = np.random.PCG64([seed, stream])
        self._position = 0

    def words(self, first: int, count: int) -> Ints:
        """A row of two words for each of `count` items, counted from 0."""
        self._bits.advance((first - self._position) % 2**128)
        self._position = first + count
        return self._bits.random_raw(count).view(np.uint32).reshape(count, 2)


@inlined
def uniform(word: int) -> float:
    """A number from 0 up to, but never, 1."""
    return word * 2.0**-32


@inlined
def pick(among: Ints, word: int) -> int:
    return int(among[int(uniform(word) * among.size)])
