"""The random numbers of a run, which depend only on the seed and the step or episode.

Each step and each episode owns two 32-bit words. So a run is the same however it is cut into
slices, and learners with one seed meet the same starts.
"""

from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Ints
from maze_tui.kit.agent import Agent, shown_as

STEPS, EPISODES, INITIAL_Q, PLAYER, ALGORITHM, NOISE = range(6)
# The first word chooses an action. The second decides a step's slip or an episode's start.
WORLD = 1
SPARE_BITS = 15
PCG_MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645
_LOW = 2**64 - 1


class Generator(NamedTuple):
    """NumPy's PCG64 as four 64-bit halves, so that the loop can draw without leaving itself."""

    state_high: np.uint64
    state_low: np.uint64
    increment_high: np.uint64
    increment_low: np.uint64


class Stream:
    def __init__(self, seed: int, purpose: int) -> None:
        self._bits, self._position = np.random.PCG64([seed, purpose]), 0

    def words(self, first: int, count: int) -> Ints:
        """A row of two words for each of `count` items, counted from 0."""
        self._go_to(first)
        self._position += count
        return self._bits.random_raw(count).view(np.uint32).reshape(count, 2)

    def generator(self, first: int) -> Generator:
        """One whose next words are those of this item."""
        self._go_to(first)
        inner = self._bits.state["state"]
        return Generator(*map(np.uint64, (*_halves(inner["state"]), *_halves(inner["inc"]))))

    def _go_to(self, item: int) -> None:
        self._bits.advance((item - self._position) % 2**128)
        self._position = item


def _halves(number: int) -> tuple[int, int]:
    return number >> 64 & _LOW, number & _LOW


def draw(generator: Generator) -> tuple[Generator, int, int]:
    """The generator one step on, and its two words."""
    state_high, state_low, increment_high, increment_low = map(int, generator)
    increment = increment_high << 64 | increment_low
    high, low = _halves((state_high << 64 | state_low) * PCG_MULTIPLIER + increment)
    bits = ((high ^ low) << 64 | high ^ low) >> (high >> 58)
    return Generator(high, low, *generator[2:]), bits & 0xFFFFFFFF, bits >> 32 & 0xFFFFFFFF  # type: ignore[arg-type]


def uniform(word: int) -> float:
    """A number from 0 up to, but never, 1."""
    return word * 2.0**-32


def pick(among: Ints, word: int) -> int:
    return int(among[int(uniform(word) * among.size)])


def scrambled(word: int) -> int:
    """Another 32-bit word that looks unrelated to this one."""
    word = (word ^ word >> 16) * 0x21F0AAAD & 0xFFFFFFFF
    word = (word ^ word >> 15) * 0x735A2D97 & 0xFFFFFFFF
    return word ^ word >> 15


def key_for(seed: int, purpose: int) -> int:
    return int(np.random.SeedSequence([seed, purpose]).generate_state(1)[0])


def keyed_word(count: int, key: int) -> int:
    """That word of the key's own stream."""
    return scrambled(scrambled(count & 0xFFFFFFFF ^ key) + (count >> 32) + key & 0xFFFFFFFF)


@shown_as("random")
def random(my: Agent) -> float:
    """A number from 0 up to 1, from a stream that is the algorithm's own and rewinds with it."""
    return uniform(own_word(my))


def own_word(my: Agent) -> int:
    at = my.position[0]
    at["own_draws"] += 1
    return keyed_word(int(at["own_draws"]), int(at["own_key"]))


def spare_bits(my: Agent) -> int:
    """The middle of the step's first word, on which the choice of an action all but never turns."""
    return int(my.position[0]["choice_word"]) >> 2 & (1 << SPARE_BITS) - 1


@shown_as("a fair coin")
def coin(my: Agent) -> bool:
    """One toss for each step. It is much quicker than `random`."""
    return bool(spare_bits(my) & 1)
