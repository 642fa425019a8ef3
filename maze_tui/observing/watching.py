"""Hearing of each step in an environment of Gymnasium, or of the old Gym."""

import math
import operator
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import FrameType
from typing import Any

import numpy as np

from maze_tui.base.errors import InputError
from maze_tui.base.user_code import UserFault, heartbeat

# The lines of the calls that led to an episode's first step. It tells one loop from another.
Site = tuple[tuple[str, int], ...]


class Enough(UserFault):
    """An observer has seen all that it needs."""


class Taken:
    """One step. An observer may change its reward and its ending before the program sees them."""

    __slots__ = "action", "next_state", "reward", "state", "terminated", "truncated"

    def __init__(
        self, state: int, action: int, reward: float, next_state: int, ending: tuple[bool, bool]
    ) -> None:
        self.state, self.action, self.reward, self.next_state = state, action, reward, next_state
        self.terminated, self.truncated = ending


class Observer:
    """This one ends every episode at once, so that a loop of no interest is soon over."""

    def before_step(self, env: Watched, action: int) -> None:
        pass

    def after_step(self, env: Watched, taken: Taken) -> None:
        taken.terminated = True


class Watched:
    """It takes over `step` and `reset` in every layer, since a program may unwrap some."""

    def __init__(self, env: Any, observer: Observer) -> None:
        self.env, self.observer = env, observer
        self.name: str = env.spec.id if env.spec else type(env.unwrapped).__name__
        # The time limit of the layer that the program steps.
        self.limit: int | None = None
        self.shape, self.actions = _sizes(env.observation_space), int(env.action_space.n)
        self.states = math.prod(self.shape)
        # Whether `step` returns four values, of which `done` stands for both kinds of ending.
        self.is_old = False
        # Of the present episode: its steps so far, and the user's frames, the outermost first.
        self.state = self.steps = 0
        self.frames: list[FrameType] = []
        self.site: Site = ()
        # Whether it has terminated, or not yet begun.
        self.is_over, self._is_inside = True, False
        while env is not None:
            env.step, env.reset = (
                partial(self._step, env, env.step),
                partial(self._reset, env.reset),
            )
            env.reset.__wrapped__ = env.reset.args[0]  # Gymnasium inspects its parameters.
            env = vars(env).get("env")

    def _reset(self, reset: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        heartbeat()
        result = reset(*arguments, **options)
        has_info = isinstance(result, tuple) and isinstance(result[-1], dict)
        self.state = self._number(result[0] if has_info else result)
        self.steps, self.is_over = 0, False
        return result

    def _step(self, layer: Any, step: Callable[[Any], Any], action: Any) -> tuple[Any, ...]:
        if self._is_inside:
            return tuple(step(action))
        heartbeat()
        if not self.steps:
            self.frames, self.limit = _callers(sys._getframe(1)), _limit_of(layer)
            self.site = tuple((each.f_code.co_filename, each.f_lineno) for each in self.frames)
        is_plain = type(action) is int and 0 <= action < self.actions
        number = action if is_plain else self._checked(action)
        self.observer.before_step(self, number)
        self._is_inside = True
        try:
            observation, reward, *ending, info = step(action)
        finally:
            self._is_inside = False
        if len(ending) == 1:
            self.is_old, is_cut = True, info.get("TimeLimit.truncated", False)
            ending = [ending[0] and not is_cut, is_cut]
        next_state = observation if type(observation) is int else self._number(observation)
        taken = Taken(self.state, number, reward, next_state, (bool(ending[0]), bool(ending[1])))
        self.state, self.steps, self.is_over = next_state, self.steps + 1, taken.terminated
        self.observer.after_step(self, taken)
        if self.is_old:
            if taken.truncated and not taken.terminated:
                info["TimeLimit.truncated"] = True
            return observation, taken.reward, taken.terminated or taken.truncated, info
        return observation, taken.reward, taken.terminated, taken.truncated, info

    def _checked(self, action: Any) -> int:
        with suppress(TypeError, ValueError):
            if 0 <= (number := int(action)) < self.actions and number == action:
                return number
        others = ", ".join(map(str, range(self.actions - 1)))
        raise InputError(f"an action is {others} or {self.actions - 1}, not {action!r}")

    def _number(self, observation: Any) -> int:
        if len(self.shape) == 1:
            return operator.index(observation)
        return int(np.ravel_multi_index(tuple(map(int, observation)), self.shape))


def is_discrete(env: Any) -> bool:
    return bool(_sizes(env.observation_space)) and len(_sizes(env.action_space)) == 1


def _sizes(space: Any) -> tuple[int, ...]:
    """Of a Discrete space, or of each in a Tuple of them. Empty for any other."""
    parts = space.spaces if type(space).__name__ == "Tuple" else [space]
    is_counted = all(type(each).__name__ == "Discrete" for each in parts)
    return tuple(int(each.n) for each in parts) if is_counted else ()


def _limit_of(layer: Any) -> int | None:
    """That of its TimeLimit wrapper, or of a maze itself."""
    parts = vars(layer)
    limit = parts.get("_max_episode_steps", parts.get("max_steps"))
    return limit or (_limit_of(parts["env"]) if "env" in parts else None)


def _callers(frame: FrameType | None) -> list[FrameType]:
    frames = []
    while frame and not frame.f_globals.get("__name__", "").startswith("maze_tui."):
        frames.append(frame)
        frame = frame.f_back
    return frames[::-1]
