"""Any maze as a Gymnasium environment."""

from functools import cached_property
from typing import Any

import gymnasium

from maze_tui.base.errors import InputError
from maze_tui.maze.grid import N_ACTIONS, Maze
from maze_tui.maze.mdp import (
    EVENTS,
    Move,
    ends_episode,
    mdp_of,
    move,
    outcomes,
    with_noise,
)

Transition = tuple[float, int, float, bool]


class MazeEnv(gymnasium.Env[int, int]):
    """Observations are `row * cols + col`. Actions 0 to 3 are up, right, down and left."""

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(self, maze: Maze, max_steps: int | None, render_mode: str | None = None) -> None:
        self._first_maze, self.max_steps, self.render_mode = maze, max_steps, render_mode
        self.observation_space = gymnasium.spaces.Discrete(maze.cells.size)  # type: ignore[assignment]
        self.action_space = gymnasium.spaces.Discrete(N_ACTIONS)  # type: ignore[assignment]
        self._use(maze)
        self._state = self._start = int(self._mdp.starts[0])
        self._steps = self._all_steps = 0

    def _use(self, maze: Maze) -> None:
        self.maze, self._mdp = maze, mdp_of(maze)
        vars(self).pop("P", None)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None and self._first_maze.changes:  # The same seed gives the same run.
            self._use(self._first_maze)
            self._all_steps = 0
        starts = self._mdp.starts
        return self.begin_at(int(starts[self.np_random.integers(len(starts))]))

    def begin_at(self, state: int) -> tuple[int, dict[str, Any]]:
        self._state = self._start = state
        self._steps = 0
        return self._state, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if action not in (0, 1, 2, 3):
            raise InputError(f"an action is 0, 1, 2 or 3, not {action!r}")
        went = self.went = self._move(int(action))
        self._state, terminated = went.next_state, ends_episode(went.event)
        self._steps += 1
        self._all_steps += 1
        truncated = not terminated and self.max_steps is not None and self._steps >= self.max_steps
        if self.maze.changes and self.maze.changes[0].step <= self._all_steps:
            self._use(self.maze.after_change)
            # An agent that is left with no way to the goal begins again.
            truncated |= not terminated and bool(self._mdp.to_goal[self._state] <= 0)
        return self._state, float(went.reward), terminated, truncated, {"event": EVENTS[went.event]}

    def _move(self, action: int) -> Move:
        draw = self.np_random.random() if self._mdp.slip else 0.0
        went = move(self._mdp.flat, self._state, action, draw, self._start)
        if self._mdp.noise.size:
            return with_noise(self._mdp.flat, went, self._state, self.np_random.random())
        return went

    def render(self) -> Any:
        if self.render_mode != "ansi":
            return None
        text, at = str(self.maze), self._state + self._state // self.maze.cols
        return f"{text[:at]}@{text[at + 1 :]}\n"

    @cached_property
    def P(self) -> dict[int, dict[int, list[Transition]]]:
        """The transition table, as Gymnasium's toy text environments have it."""
        maze = self.maze
        if self._mdp.depends_on_start:
            raise InputError(
                "this maze has no table P: a trap leads back to whichever of several starts the "
                "episode began at, and the observation does not tell which"
            )

        def row(state: int, action: int) -> list[Transition]:
            if not maze.standable.flat[state]:
                return [(1.0, state, 0.0, True)]
            found = outcomes(maze, maze.cell(state), action)
            return [
                (each.chance, maze.state(each.cell), each.reward, each.terminated) for each in found
            ]

        return {
            state: {a: row(state, a) for a in range(N_ACTIONS)} for state in range(maze.cells.size)
        }
