"""A person and a learner play the same episodes, from the same starts, under the same rules."""

import hashlib
import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from maze_tui.algorithms import DEFAULT
from maze_tui.base.errors import InputError
from maze_tui.base.jobs import Job
from maze_tui.engine.heuristic import Heuristic
from maze_tui.engine.probe import new_probe
from maze_tui.engine.settings import Settings
from maze_tui.history.replay import DivergedError
from maze_tui.history.run import Run
from maze_tui.history.searching import continuing
from maze_tui.kit import random_streams as streams
from maze_tui.maze.generate import SEED, generate
from maze_tui.maze.grid import GOAL, OFFSETS, WALL, Maze
from maze_tui.maze.rules import Rules
from maze_tui.maze.solver import solving
from maze_tui.maze.value_iteration import UnsolvableError
from maze_tui.maze.world import BUMPED, Move, ends_episode, move, with_noise, world_of

DEFAULT_EPISODES = 5
# How long the learner is given to match the player's best episode.
MOST_STEPS_TO_MATCH = 3_000_000


def fresh_maze(seed: object) -> Maze:
    """Moves cost a little here, so that a short route counts."""
    number = SEED.parse(seed)
    kind, traps = (("scattered", 0.07), ("rooms", 0.05), ("loops", 0.02))[number % 3]
    maze = generate(kind, (9, 11), number, traps)
    return replace(
        maze,
        name=f"seed {number}",
        rules=Rules(step=-0.1),
        learning={"algorithm": DEFAULT, "epsilon": 0.1},
    )


class Summary(NamedTuple):
    # None where there is no best score, or where the learner never matched the player.
    best_possible: float | None
    episodes_to_match: int | None
    episodes_tried: int


class Match:
    def __init__(
        self,
        maze: Maze,
        settings: Settings,
        episodes: int = DEFAULT_EPISODES,
        heuristic: Heuristic | None = None,
    ) -> None:
        if episodes < 1:
            raise InputError("a match needs at least one episode")
        settings.method.require_agent("play a match")
        settings.method.require_own_steps("play a match")
        # The two sides take different numbers of steps, so a change would come unfairly to one.
        maze = replace(maze, changes=())
        self.maze, self.episodes = maze, episodes
        self.rival = Run(maze, settings, heuristic)
        self.known = maze.kinds == GOAL
        self.scores: list[float] = []
        self.starts: list[int] = []
        self.last: Move | None = None
        self._slips = streams.Stream(settings.seed, streams.PLAYER)
        self._moves = 0
        self.next_episode()

    def next_episode(self) -> None:
        """The learner, which has finished as many episodes, already stands on the start."""
        self.state = self.maze.state(self.rival.cell)
        self.starts.append(self.state)
        self.known.flat[self.state] = True
        self.score, self.steps, self.between_episodes = 0.0, 0, False

    @property
    def over(self) -> bool:
        return len(self.scores) == self.episodes

    @property
    def total(self) -> float:
        return sum(self.scores) + (0 if self.between_episodes else self.score)

    @property
    def key(self) -> str:
        """What a best score is kept under: it changes with anything that makes the task another."""
        maze, seed = self.maze, self.rival.settings.seed
        task = f"{maze}{maze.rules}{maze.tiles}{self.episodes} {seed}"
        # Scores from before there was noise are kept under a text that does not mention it.
        task = re.sub(r", \w*noise=0\.0(?!\d|e)", "", task)
        return f"match {hashlib.sha256(task.encode()).hexdigest()[:16]}"

    def episode_scores(self) -> tuple[list[float], list[float]]:
        """The player's and the learner's, with the episodes under way."""
        players = [*self.scores] if self.between_episodes else [*self.scores, self.score]
        under_way = self.rival.position.episode_reward
        return players, [*self.rival.episode_rows["reward"].tolist(), under_way][: len(players)]

    def play(self, action: int) -> Move:
        """The player moves, and so does the learner unless it has finished this episode."""
        noise, slip = map(streams.uniform, self._slips.words(self._moves, 1)[0].tolist())
        world = world_of(self.maze)
        went = move(world, self.state, action, slip, self.starts[-1])
        went = self.last = with_noise(world, went, self.state, noise) if world.noise.size else went
        self._reveal(went)
        if self.rival.episodes == len(self.scores):
            self.rival.step()
        self.state, self.score = went.next_state, self.score + float(went.reward)
        self.steps, self._moves = self.steps + 1, self._moves + 1
        if ends_episode(went.event) or self.steps >= self.rival.settings.max_steps:
            self.scores.append(self.score)
            self.between_episodes = True
        return went

    def _reveal(self, went: Move) -> None:
        self.known.flat[went.landed] = True
        row, col = np.add(self.maze.cell(self.state), OFFSETS[went.direction])
        if went.event == BUMPED and 0 <= row < self.maze.rows and 0 <= col < self.maze.cols:
            self.known[row, col] |= self.maze.kinds[row, col] == WALL

    def catching_up(self) -> Job[None]:
        """Let the learner finish the episode that the player has finished."""
        yield from continuing(self.rival, [], len(self.scores))

    def summing_up(self) -> Job[Summary]:
        best_possible = None
        with suppress(UnsolvableError):
            solution = yield from solving(self.maze, 1.0)
            best_possible = float(solution.values.ravel()[self.starts].sum())
        again = Run(self.maze, self.rival.settings, self.rival.heuristic)
        with suppress(DivergedError):
            while again.steps < MOST_STEPS_TO_MATCH:
                ended = again.navigator.take_slice(
                    MOST_STEPS_TO_MATCH, MOST_STEPS_TO_MATCH, new_probe()
                )
                # The margin is for sums of the same rewards in another order.
                matched = ended["episode"][ended["reward"] >= max(self.scores) - 1e-9]
                if matched.size:
                    return Summary(best_possible, int(matched[0]), again.episodes)
                yield again.steps / MOST_STEPS_TO_MATCH
        return Summary(best_possible, None, again.episodes)
