"""Running the student's `train` on a small maze and writing down what it did."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import FrameType
from typing import Any, NamedTuple

import numpy as np
from gymnasium.envs.registration import EnvSpec

from maze_tui.base.arrays import Floats
from maze_tui.base.errors import InputError
from maze_tui.base.user_code import UserFault, heartbeat
from maze_tui.engine.settings import Settings
from maze_tui.maze.environment import MazeEnv
from maze_tui.maze.grid import Maze

# Calls to the environment, beyond those that the episodes allow, that mean an endless loop.
SPARE_CALLS = 5000


class Exercise(NamedTuple):
    maze: Maze
    settings: Settings
    episodes: int


class Transition(NamedTuple):
    episode: int
    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool


@dataclass(frozen=True)
class Recording:
    exercise: Exercise
    transitions: list[Transition]
    q: Floats
    # Their Q after each transition, if it was an array that could be seen as they went.
    history: list[Floats] | None
    began_at_zero: bool


class _Recorder(MazeEnv):
    def __init__(self, exercise: Exercise) -> None:
        super().__init__(exercise.maze, exercise.settings.max_steps)
        self.spec = EnvSpec("maze_tui/Maze-v0", max_episode_steps=self.max_steps)
        self.transitions: list[Transition] = []
        self.glimpses: dict[int, tuple[Floats, dict[int, Floats]]] = {}
        self._episode, self._over = 0, True
        self._calls_left = exercise.episodes * self.max_steps + SPARE_CALLS

    def reset(self, **options: Any) -> tuple[int, dict[str, Any]]:
        self._count_call()
        self._episode = self.transitions[-1].episode + 1 if self.transitions else 1
        self._over = False
        return super().reset(**options)

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        self._count_call()
        if self._over:
            raise UserFault("env.step was called with no episode under way. Call env.reset first.")
        self._glimpse(sys._getframe(1))
        state = self._state
        result = next_state, reward, self._over, _, _ = super().step(action)
        self.transitions.append(
            Transition(self._episode, state, int(action), reward, next_state, self._over)
        )
        return result

    def _count_call(self) -> None:
        heartbeat()
        self._calls_left -= 1
        if self._calls_left < 0:
            raise UserFault("far more steps than the episodes allow. Is this an endless loop?")

    def _glimpse(self, frame: FrameType | None) -> None:
        """Copy every array in the caller that could be Q. The one returned will show which was."""
        for _ in range(3):
            if frame is None or frame.f_code is record.__code__:
                return
            values = list(frame.f_locals.values())
            values += [held for value in values for held in getattr(value, "__dict__", {}).values()]
            for value in values:
                if isinstance(value, np.ndarray) and value.shape == (self.maze.cells.size, 4):
                    copies = self.glimpses.setdefault(id(value), (value, {}))[1]
                    copies[len(self.transitions)] = value.copy()
            frame = frame.f_back


def record(train: Callable[..., object], exercise: Exercise, seed: int) -> Recording:
    env, settings = _Recorder(exercise), exercise.settings
    MazeEnv.reset(env, seed=seed)
    env.action_space.seed(seed)
    heartbeat()
    arguments = (exercise.episodes, settings.alpha, settings.gamma, settings.lam, settings.epsilon)
    try:
        with np.errstate(all="ignore"):
            returned = train(env, *arguments)
    except ArithmeticError as error:
        error.add_note(
            f"(train was called with episodes={exercise.episodes}, epsilon={settings.epsilon:g})"
        )
        raise
    q = _as_table(returned, exercise.maze.cells.size)
    if not env.transitions:
        raise InputError("train never called env.step")
    # Any further episodes are taken for a look at the result.
    moves = [move for move in env.transitions if move.episode <= exercise.episodes]
    steps = len(moves)
    copies = env.glimpses.get(id(returned), (q, {}))[1]
    history = (
        [*(copies[n] for n in range(1, steps)), q] if len(copies) == len(env.transitions) else None
    )
    return Recording(exercise, moves, q, history, not (history and copies[0].any()))


def _as_table(returned: object, states: int) -> Floats:
    wanted = f"train must return Q with shape ({states}, 4) for this maze"
    if returned is None or isinstance(returned, tuple | Mapping | str):
        raise InputError(
            f"{wanted}, not {'None' if returned is None else f'a {type(returned).__name__}'}"
        )
    try:
        q = np.array(returned, float)
    except (TypeError, ValueError):
        raise InputError(f"{wanted}, not a {type(returned).__name__} of other things") from None
    if q.shape != (states, 4):
        raise InputError(f"{wanted}, not {q.shape}")
    return q
