"""A person and a learner play the same episodes, with the same rules, starts and knowledge.

In a prize maze both have the map, and neither knows what a prize or a gate pays. In any other maze
both know only where the goals are.
"""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from maze_tui.algorithms import MAPPER
from maze_tui.base.arrays import Ints
from maze_tui.base.errors import InputError
from maze_tui.base.jobs import Job, finish
from maze_tui.engine.algorithm import Algorithm
from maze_tui.engine.heuristic import Heuristic
from maze_tui.engine.settings import Settings
from maze_tui.game.opponents import Opponent
from maze_tui.game.prize_maze import PRIZES, RULES, as_believed, fresh_prize_maze
from maze_tui.history.run import Run
from maze_tui.kit import random_streams as streams
from maze_tui.maze.grid import GOAL, KINDS, OFFSETS, WALL, Maze
from maze_tui.maze.mdp import BUMPED, Move, ends_episode, mdp_of, move, with_noise
from maze_tui.maze.rules import Tile
from maze_tui.maze.search import moves_to
from maze_tui.maze.solver import Objective, solving

EPISODES, EPISODES_FOR_PRIZES = 5, 7


class Episode(NamedTuple):
    score: float
    moves: int
    # The states that it went through, and the one at which it reached a goal, if it did.
    route: Ints
    goal: int | None


def rival_settings(maze: Maze, options: Mapping[str, object] | None = None) -> Settings:
    """A match is a few episodes long, and only a learner that draws a map is a rival so soon."""
    return Settings.for_maze(maze, options, MAPPER)


class Match:
    def __init__(
        self,
        maze: Maze,
        settings: Settings,
        episodes: int = EPISODES,
        heuristic: Heuristic | None = None,
        has_prizes: bool = False,
        opponent: Opponent | None = None,
    ) -> None:
        if episodes < 1:
            raise InputError("a match needs at least one episode")
        settings.method.require_agent("play a match")
        settings.method.require_own_steps("play a match")
        # The two sides take different numbers of steps, so a change would come unfairly to one.
        maze = replace(maze, changes=())
        if maze.traps and maze.rules.on_trap == "end":  # No blind step may end an episode.
            maze = maze.with_rules({"on_trap": "restart"})
        self.maze, self.episodes = maze, episodes
        self.has_prizes, self.opponent = has_prizes, opponent
        self._settings, self._heuristic = settings, heuristic
        self.rival = self.new_rival()
        self.known = (maze.kinds == GOAL) | has_prizes
        # What each tile is known to pay. A learner that draws a map is told what the goals pay.
        told = [tile for tile in maze.tiles if tile.kind == "goal" and self._rival_knows_prizes]
        self.found = {tile.symbol: tile.reward for tile in told}
        self.yours: list[Episode] = []
        self.theirs: list[Episode] = []
        self.starts: list[int] = []
        self._slips = streams.Stream(settings.seed, streams.PLAYER)
        self._moves = 0
        self.next_episode()

    @classmethod
    def for_prizes(
        cls,
        maze: Maze,
        opponent: Opponent | None,
        options: Mapping[str, object] | None = None,
        episodes: int | None = None,
        heuristic: Heuristic | None = None,
    ) -> Match:
        """Options change the opponent, which is then no longer one of the ladder."""
        learning = {**(opponent.learning if opponent else {}), **(options or {})}
        settings = rival_settings(maze, learning)
        episodes = EPISODES_FOR_PRIZES if episodes is None else episodes
        return cls(maze, settings, episodes, heuristic, True, None if options else opponent)

    def rematch(self, opponent: Opponent | Algorithm | None = None) -> Match:
        """In a fresh maze if this one had prizes, and otherwise with the next seed.

        A heuristic was made for one maze, and stays with it.
        """
        settings = self._settings.with_later_seed(1)
        if not self.has_prizes:
            settings = settings.changed({"algorithm": opponent})
            return Match(self.maze, settings, self.episodes, self._heuristic)
        maze = fresh_prize_maze().with_rules(_changed_rules(self.maze))
        if isinstance(opponent := opponent or self.opponent, Opponent):
            return Match.for_prizes(maze, opponent, episodes=self.episodes)
        return Match(maze, settings, self.episodes, has_prizes=True)

    @property
    def _rival_knows_prizes(self) -> bool:
        return self.rival.learner.learned_map is not None

    def new_rival(self) -> Run:
        """Given a map, it begins with the values that the map implies."""
        run = Run(self.maze, self._settings, self._heuristic)
        if self.has_prizes:
            hope = self._settings.options().get("hope", min(PRIZES))
            run.q = finish(solving(Objective(as_believed(self.maze, hope), self._settings.gamma))).q
        return run

    @property
    def rival_title(self) -> str:
        return self.opponent.title if self.opponent else self._settings.method.title

    @property
    def is_standard(self) -> bool:
        """Whether a win would count on the ladder."""
        is_altered = self._heuristic or _changed_rules(self.maze)
        return self.has_prizes and self.episodes == EPISODES_FOR_PRIZES and not is_altered

    @property
    def over(self) -> bool:
        return len(self.yours) == self.episodes

    @property
    def total(self) -> float:
        return sum(each.score for each in self.yours) + (0 if self.between_episodes else self.score)

    @property
    def rival_total(self) -> float:
        return sum(each.score for each in self.theirs)

    @property
    def lead(self) -> float:
        return round(self.total - self.rival_total, 2)

    @property
    def key(self) -> str:
        """What a best score is kept under: it changes with anything that makes the task another."""
        maze = self.maze
        task = f"{maze}{maze.rules}{maze.tiles}{self.episodes} {self._settings.seed}"
        # Scores from before there was noise are kept under a text that does not mention it.
        task = re.sub(r", \w*noise=0\.0(?!\d|e)", "", task)
        return f"match {hashlib.sha256(task.encode()).hexdigest()[:16]}"

    def tile_at(self, state: int) -> Tile | None:
        index = int(self.maze.cells.flat[state]) - len(KINDS)
        return self.maze.tiles[index] if index >= 0 else None

    def next_episode(self) -> None:
        """The learner, which has finished as many episodes, already stands on the start."""
        self.state = self.maze.state(self.rival.cell)
        self.starts.append(self.state)
        self.known.flat[self.state] = True
        self.route = [self.state]
        self.score, self.between_episodes = 0.0, False

    def play(self, action: int) -> Move:
        noise, slip = map(streams.uniform, self._slips.words(self._moves, 1)[0].tolist())
        mdp = mdp_of(self.maze).flat
        went = move(mdp, self.state, action, slip, self.starts[-1])
        went = with_noise(mdp, went, self.state, noise) if mdp.noise.size else went
        self._reveal(went)
        self.state, self.score = went.next_state, self.score + float(went.reward)
        self.route.append(went.landed)
        self._moves, moves = self._moves + 1, len(self.route) - 1
        if ends_episode(went.event) or moves >= self._settings.max_steps:
            goal = went.landed if ends_episode(went.event) else None
            self.yours.append(Episode(self.score, moves, np.unique(self.route), goal))
            self.between_episodes = True
        return went

    def _reveal(self, went: Move) -> None:
        self.known.flat[went.landed] = True
        if tile := self.tile_at(went.landed):
            self.found[tile.symbol] = tile.reward
        row, col = np.add(self.maze.cell(self.state), OFFSETS[went.direction])
        if went.event == BUMPED and 0 <= row < self.maze.rows and 0 <= col < self.maze.cols:
            self.known[row, col] |= self.maze.kinds[row, col] == WALL

    @property
    def prizes(self) -> dict[str, int]:
        """The state of each, by its number."""
        states = map(self.maze.state, self.maze.goals if self.has_prizes else [])
        return dict(sorted((tile.symbol, s) for s in states if (tile := self.tile_at(s))))

    def way_to(self, state: int, start: int) -> list[int]:
        """The fewest actions over known cells, through no gate that is not known to be free."""
        maze, mdp = self.maze, mdp_of(self.maze)
        usable = maze.standable & self.known & (maze.entry_rewards >= maze.rules.step)
        for code, tile in enumerate(maze.tiles, len(KINDS)):
            usable &= (maze.cells != code) | (tile.symbol in self.found)
        if not self.known.flat[state]:  # Whether there is a way would tell what the cell is.
            return []
        usable.flat[start] = True
        lands = mdp.lands
        moves = moves_to(np.arange(maze.cells.size) == state, lands, usable)
        here, actions = start, []
        for left in reversed(range(moves[here])):
            actions.append(moves[lands[here]].tolist().index(left))
            here = int(lands[here, actions[-1]])
        return actions

    def rival_playing(self) -> Job[Episode]:
        """Its episode of the same number as the one that the player has finished."""
        rival, before = self.rival, self.rival.learner.visits.copy()
        yield from rival.navigator.forward(episode=len(self.yours))
        rival.check_bounded()
        row, route = rival.episode_rows[-1], np.flatnonzero(rival.learner.visits > before)
        goal = _goal_reached(self.maze, rival) if ends_episode(row["event"]) else None
        return Episode(float(row["reward"]), int(row["steps"]), route, goal)


def _changed_rules(maze: Maze) -> dict[str, object]:
    return {name: value for name, value in vars(maze.rules).items() if value != vars(RULES)[name]}


def _goal_reached(maze: Maze, run: Run) -> int:
    assert run.last
    return maze.state(run.last.landed)
