"""What the user's loop was seen to do: each move, and each change to its Q."""

from pathlib import Path
from struct import Struct
from threading import Lock
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints, Records, record_type
from maze_tui.base.errors import InputError, require_extra
from maze_tui.base.text import counted
from maze_tui.maze.grid import ACTIONS, N_ACTIONS, Maze
from maze_tui.maze.mdp import Move
from maze_tui.observing.process import Child

# `changes` counts those up to and including this move's. `then_...` are about the next move.
MOVE_ROW = record_type(
    i8="changes",
    f8="reward",
    i4="state next_state landed then_state",
    i1="action direction event then_action",
    bool="ends",
)
_pack = Struct("=qd4i4b?3x").pack
MOST_MOVES = MOST_CHANGES = 2**25
# The loop's own process reports a stall much sooner, unless it is stuck in a library's C code.
SECONDS_TO_WAIT = 60


def packed_move(
    changes: int, state: int, action: int, went: Move, then: tuple[int, int], ends: bool
) -> bytes:
    """One MOVE_ROW, several times quicker than NumPy makes it."""
    next_state, reward, event, direction, landed = went
    return _pack(
        changes, reward, state, next_state, landed, then[0], action, direction, event, then[1], ends
    )


class Request(NamedTuple):
    """What the loop is asked to do."""

    maze: Maze
    episodes: int
    alpha: float
    gamma: float
    lam: float
    epsilon: float
    max_steps: int
    seed: int = 0
    n: int = 4

    def arguments(self) -> dict[str, object]:
        names = "episodes", "alpha", "gamma", "lam", "epsilon", "n", "max_steps"
        return {name: getattr(self, name) for name in names}


class Opening(NamedTuple):
    first_q: Floats
    # False if Q could be seen only once it was returned.
    sees_q: bool


class Batch(NamedTuple):
    moves: Records
    pairs: Ints
    values: Floats
    is_last: bool
    # Whether --agent-episodes decided where the loop ends.
    was_given_episodes: bool = True


class LoopEndedError(InputError):
    """There is no further step to show."""


class LoopFinishedError(LoopEndedError):
    """The loop has played all its episodes."""


class Tape:
    """The arrays have room to spare. Only `steps` of the moves are real."""

    def __init__(self, opening: Opening, ending: str) -> None:
        self.first_q, self.sees_q = opening
        # Why there are no more steps, once that is so.
        self.ending, self._has_finished = ending, False
        # From the homework check: what Q should have been, at the start and after each step.
        self.expected: Floats | None = None
        self.moves = np.zeros(1, MOVE_ROW)
        self.pairs: Ints = np.zeros(1, np.int32)
        self.values = np.zeros(1)
        self.steps = self.changes = 0

    def __reduce__(self) -> tuple[object, ...]:
        # A process cannot be pickled, so a copy ends where this has got to.
        ending = self.ending or "Only the steps up to here were recorded."
        return tape_of, (Opening(self.first_q, self.sees_q), self.recorded(), ending)

    def recorded(self) -> Batch:
        steps = self.steps
        changes = int(self.moves["changes"][steps - 1]) if steps else 0
        return Batch(self.moves[:steps], self.pairs[:changes], self.values[:changes], True)

    def ends_at(self, step: int) -> bool:
        return bool(self.ending) and step >= self.steps

    def require_step(self, number: int) -> None:
        if number > self.steps:
            raise (LoopFinishedError if self._has_finished else LoopEndedError)(self.ending)

    def extend(self, batch: Batch) -> None:
        """Stops short of a step after which Q is not a number."""
        moves, (wild,) = batch.moves, np.nonzero(~(np.abs(batch.values) < 1e100))
        if wild.size:
            moves = moves[moves["changes"] <= self.changes + wild[0]]
            step = self.steps + len(moves) + 1
            self.ending = self._why_wild(step, int(batch.pairs[wild[0]]), batch.values[wild[0]])
        self.moves = _extended(self.moves, self.steps, moves)
        self.pairs = _extended(self.pairs, self.changes, batch.pairs)
        self.values = _extended(self.values, self.changes, batch.values)
        self.steps, self.changes = self.steps + len(moves), self.changes + len(batch.pairs)

    @staticmethod
    def _why_wild(step: int, pair: int, value: float) -> str:
        state, action = divmod(pair, N_ACTIONS)
        entry = f"Q[{state}, {action}] ({ACTIONS[action]} in state {state})"
        if np.isnan(value):
            return (
                f"The loop's {entry} became NaN at step {step:,}. Look in its update for 0 / 0, "
                "or for the root or the logarithm of a negative number."
            )
        if np.isinf(value):
            return f"The loop's {entry} became infinite at step {step:,}. Look for a division by 0."
        return f"The loop's {entry} grew without bound at step {step:,}. Lower alpha."


def tape_of(opening: Opening, batch: Batch, ending: str) -> Tape:
    tape = Tape(opening, ending)
    tape.extend(batch)
    return tape


class LiveTape(Tape):
    """It grows as steps are asked for. The loop waits while its earlier steps go unread."""

    def __init__(self, path: Path, request: Request, closely: bool = True) -> None:
        require_extra("gymnasium", "gym")
        self._child = Child(path, "maze_tui.observing.streaming:stream", request, closely)
        self._name, self._lock = path.name, Lock()
        super().__init__(self._child.receive(SECONDS_TO_WAIT), "")
        self.require_step(1)

    def require_step(self, number: int) -> None:
        with self._lock:
            while number > self.steps and not self.ending:
                self._receive()
        super().require_step(number)

    def _receive(self) -> None:
        try:
            batch = self._child.receive(SECONDS_TO_WAIT)
        except InputError as error:
            self.ending = str(error)
            raise
        self.extend(batch)
        if batch.is_last and not self.ending:
            episodes = counted(int(self.moves["ends"].sum()), "episode")
            more = " --agent-episodes sets how many." if batch.was_given_episodes else ""
            self.ending = f"{self._name} has finished, after {episodes}.{more}"
            self._has_finished = True
        elif self.steps > MOST_MOVES or self.changes > MOST_CHANGES:
            self.ending = f"The record is full, at {MOST_MOVES:,} steps or changes to Q."
        if self.ending:
            self._child.close()


def _extended(array: Records, used: int, more: Records) -> Records:
    if used + len(more) > len(array):
        array, earlier = np.zeros(2 * (used + len(more)), array.dtype), array[:used]
        array[:used] = earlier
    array[used : used + len(more)] = more
    return array
