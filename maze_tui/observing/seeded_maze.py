"""The maze that a user's loop is given, as an environment that the run's seed decides."""

from typing import Any

import numpy as np
from gymnasium.envs.registration import EnvSpec

from maze_tui.kit.random_streams import EPISODES, WORLD, Stream, pick
from maze_tui.maze.environment import MazeEnv
from maze_tui.maze.mdp import SENT_BACK, Move
from maze_tui.observing.tape import Request

STARTS_AT_ONCE = 256


class SeededMaze(MazeEnv):
    def __init__(self, request: Request) -> None:
        super().__init__(request.maze, request.max_steps)
        self.spec = EnvSpec("maze_tui/Maze-v0", max_episode_steps=self.max_steps)
        self.np_random = np.random.default_rng([request.seed, 1])
        self.action_space.seed(request.seed)
        self._episodes = 0
        self._start_stream = Stream(request.seed, EPISODES)
        self._start_words: list[int] = []
        self._certain_moves: dict[tuple[int, int], Move] = {}

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        """A seed is ignored, so that the run's own decides. Starts are those of our learners."""
        self._episodes += self._steps > 0
        while len(self._start_words) <= self._episodes:
            words = self._start_stream.words(len(self._start_words), STARTS_AT_ONCE)
            self._start_words += words[:, WORLD].tolist()
        return self.begin_at(pick(self._mdp.starts, self._start_words[self._episodes]))

    def _move(self, action: int) -> Move:
        """Remembering moves that are certain makes up for some of the time that recording takes."""
        if known := self._certain_moves.get((self._state, action)):
            return known
        went, maze = super()._move(action), self.maze
        if not (self._mdp.slip or self._mdp.noise.size or maze.changes or went.event == SENT_BACK):
            self._certain_moves[self._state, action] = went._replace(reward=float(went.reward))
        return went
