"""The environment that the user's loop is given, which tells us of each step that it takes."""
# The loop may use NumPy's older, global generator.
# ruff: noqa: NPY002

import random
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from types import FrameType
from typing import Any, NamedTuple

import numpy as np
from gymnasium.envs.registration import EnvSpec

from maze_tui.base.errors import InputError
from maze_tui.base.user_code import UserFault, heartbeat
from maze_tui.kit.random_streams import EPISODES, WORLD, Stream, pick
from maze_tui.maze.environment import MazeEnv
from maze_tui.maze.mdp import SENT_BACK, Move
from maze_tui.observing.tape import Request

# Calls to the environment in a trial, beyond which the loop is taken to be endless.
MOST_TRIAL_CALLS = 300_000
STARTS_AT_ONCE = 256

Train = Callable[[Mapping[str, object]], object]
_unseeded_generator = np.random.default_rng


class Taken:
    """One step. What followed it is filled in when the next is about to be taken."""

    __slots__ = "action", "ends", "is_cut", "number", "state", "then", "went"

    def __init__(self, number: int, state: int, action: int, went: Move, is_cut: bool) -> None:
        self.number, self.state, self.action, self.went = number, state, action, went
        # Whether the environment said `truncated`, and whether the loop then reset it.
        self.is_cut, self.ends = is_cut, False
        # The next step's state and action.
        self.then = 0, 0


class Enough(UserFault):
    """A listener has seen all that it needs."""


# It is called before each step, with the step before, and with the frame that called `step`.
Listener = Callable[[Taken | None, FrameType], None]


class Recorded(NamedTuple):
    returned: object
    # The last step, which no listener has heard of. None if the listener had had enough.
    last: Taken | None


class RecordingEnv(MazeEnv):
    def __init__(self, request: Request, listener: Listener, is_trial: bool) -> None:
        super().__init__(request.maze, request.max_steps)
        self.spec = EnvSpec("maze_tui/Maze-v0", max_episode_steps=self.max_steps)
        self.np_random = _unseeded_generator([request.seed, 1])
        self.action_space.seed(request.seed)
        self.first = 0, 0
        self.latest: Taken | None = None
        self._listener, self._is_trial, self._is_over = listener, is_trial, True
        self._calls = self._episodes = 0
        self._start_stream = Stream(request.seed, EPISODES)
        self._start_words: list[int] = []
        self._certain_moves: dict[tuple[int, int], Move] = {}

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        """A seed is ignored, so that the run's own decides. Starts are those of our learners."""
        self._count_call()
        if self.latest and not self.latest.ends:
            self.latest.ends, self._episodes = True, self._episodes + 1
        while len(self._start_words) <= self._episodes:
            words = self._start_stream.words(len(self._start_words), STARTS_AT_ONCE)
            self._start_words += words[:, WORLD].tolist()
        self._is_over = False
        return self.begin_at(pick(self._mdp.starts, self._start_words[self._episodes]))

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        self._count_call()
        if self._is_over:
            raise UserFault(
                "env.step was called after the episode had terminated, or before the first "
                "env.reset. End the episode when `terminated or truncated` is true, and then reset."
            )
        state, previous = self._state, self.latest
        next_state, reward, terminated, truncated, info = super().step(action)
        if previous:
            previous.then = state, int(action)
            # A loop that takes no notice of `truncated` must still come to the end of a trial.
            terminated |= self._is_trial and previous.is_cut and not previous.ends
        else:
            self.first = state, int(action)
        self._listener(previous, sys._getframe(1))
        number = previous.number + 1 if previous else 1
        self.latest, self._is_over = (
            Taken(number, state, int(action), self.went, truncated),
            terminated,
        )
        return next_state, reward, terminated, truncated, info

    def _move(self, action: int) -> Move:
        """Remembering moves that are certain makes up for some of the time that recording takes."""
        if known := self._certain_moves.get((self._state, action)):
            return known
        went, maze = super()._move(action), self.maze
        if not (self._mdp.slip or self._mdp.noise.size or maze.changes or went.event == SENT_BACK):
            self._certain_moves[self._state, action] = went._replace(reward=float(went.reward))
        return went

    def _count_call(self) -> None:
        heartbeat()
        self._calls += 1
        if self._is_trial and self._calls > MOST_TRIAL_CALLS:
            raise UserFault("it plays far more episodes than it was asked for, and may never end.")


def record(train: Train, request: Request, listener: Listener, is_trial: bool = False) -> Recorded:
    env = RecordingEnv(request, listener, is_trial)
    heartbeat()
    try:
        with _seeded(request.seed), np.errstate(all="ignore"):
            returned = train({"env": env, **request.arguments()})
    except Enough:
        return Recorded(None, None)
    except ArithmeticError as error:
        error.add_note(
            f"(train was given episodes={request.episodes}, epsilon={request.epsilon:g})"
        )
        raise
    if env.latest is None:
        raise InputError("train never calls env.step, so there is nothing to learn from.")
    env.latest.ends, env.latest.then = True, env.first
    return Recorded(returned, env.latest)


def callers(frame: FrameType | None) -> list[FrameType]:
    """The frames of the user's code that led to this one, the outermost first."""

    def outwards(frame: FrameType | None) -> Iterator[FrameType]:
        while frame and not frame.f_globals.get("__name__", "").startswith("maze_tui."):
            yield frame
            frame = frame.f_back

    return list(outwards(frame))[::-1]


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """So that a seed gives the same run, even if the loop makes a generator of its own."""
    usual, seeds = (random.getstate(), np.random.get_state()), np.random.SeedSequence([seed, 2])
    random.seed(seed)
    np.random.seed(seed)

    def seeded(seed: Any = None) -> np.random.Generator:
        return _unseeded_generator(seeds.spawn(1)[0] if seed is None else seed)

    np.random.default_rng = seeded
    try:
        yield
    finally:
        np.random.default_rng = _unseeded_generator
        random.setstate(usual[0])
        np.random.set_state(usual[1])
