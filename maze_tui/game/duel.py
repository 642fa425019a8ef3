"""The duel: each round the player places a piece, and scores the moves that the learner wastes."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from maze_tui.base.errors import InputError
from maze_tui.base.jobs import Job
from maze_tui.engine.heuristic import Heuristic
from maze_tui.engine.settings import Settings
from maze_tui.game.duel_board import RULES, can_block, fresh_seed, seeded_board, shortest_way
from maze_tui.game.duel_route import route_fault, route_of
from maze_tui.game.opponents import Opponent
from maze_tui.game.pieces import Piece, fits, with_obstacles
from maze_tui.history.run import Run, check_learnable
from maze_tui.maze.grid import Cell, Maze
from maze_tui.maze.mdp import mdp_of

HAND = {"wall": 4, "trap": 1}
ROUNDS, EPISODES = sum(HAND.values()), 3
LEARNING = {"gamma": 1, "epsilon": 0.02, "alpha": 0.5}
# Multiples of the shortest way: the moves after which an episode is cut, and episodes of training.
STEP_LIMIT, TRAINING = 12, 12
# Training is repeated up to so many times, while its route does not reach the goal.
MOST_TRAININGS = 5
# A move that loses first place with a smaller fall in Q has only lost a tie.
LEAST_FALL = 0.1


class Belief(NamedTuple):
    """A move that the learner meant to make, with its Q before a round and after."""

    cell: Cell
    action: int
    before: float
    after: float


class Round(NamedTuple):
    cell: Cell
    kind: str
    # The run as it was once the piece was down, and then with the round played.
    before: Run
    after: Run
    moves: list[int]
    # The moves that it gave up, first the one whose Q fell furthest.
    broken: list[Belief]


class Duel:
    def __init__(
        self,
        board: Maze,
        opponent: Opponent | None,
        options: Mapping[str, object] | None = None,
        episodes: int = EPISODES,
        heuristic: Heuristic | None = None,
    ) -> None:
        """With no opponent, the options name the algorithm. `episodes` are those of a round."""
        check_learnable(board)
        if not any(can_block(board, state) for state in shortest_way(board)):
            raise InputError(
                f"{board.name} has no cell on the way to its goal that the agent could go "
                "round. A duel needs a more open maze."
            )
        if board.rules.on_trap != RULES.on_trap:
            raise InputError("in a duel a trap always sends the agent back to the start")
        if episodes < 1:
            raise InputError("a round needs at least one episode")
        self.board, self.opponent, self.episodes = board, opponent, episodes
        self.options, self.heuristic = dict(options or {}), heuristic
        mdp = mdp_of(board)
        self.start = int(mdp.starts[0])
        self.way = int(mdp.to_goal[self.start])
        usual = LEARNING | {"max_steps": STEP_LIMIT * self.way}
        learning = {**usual, **(opponent.learning if opponent else {}), **self.options}
        settings = Settings.for_maze(board, learning)
        settings.method.require_agent("fight a duel")
        settings.method.require_own_steps("fight a duel")
        self.run = Run(board, settings, heuristic)
        self.run.learner.estimates().require_greedy_policy(settings.algorithm)
        self.rounds: list[Round] = []

    @property
    def is_seeded(self) -> bool:
        return "seed" in self.board.learning

    @property
    def mark(self) -> int | None:
        """The score that wins. Only an unaltered duel of the ladder has one."""
        is_altered = self.options or self.heuristic or self.episodes != EPISODES
        is_usual = self.is_seeded and self.board.rules == RULES and not is_altered
        return self.opponent.mark if self.opponent and is_usual else None

    @property
    def q_counts_moves(self) -> bool:
        """Whether −Q is the number of moves that the learner expects to need."""
        rules = replace(self.board.rules, slip=RULES.slip, wind=RULES.wind)
        return self.run.learner.has_q and self.run.settings.gamma == 1 and rules == RULES

    @property
    def key(self) -> str:
        """What a best score is kept under. It changes with anything that makes the task another."""
        settings, heuristic = self.run.settings, self.heuristic and self.heuristic.name
        task = f"{self.board}{self.board.rules}{self.episodes}{settings.flags()}{heuristic}"
        return f"duel {hashlib.sha256(task.encode()).hexdigest()[:16]}"

    @property
    def hand(self) -> Counter[str]:
        return Counter(HAND) - Counter(each.kind for each in self.rounds)

    @property
    def is_over(self) -> bool:
        """A small board can fill up before the hand is empty."""
        maze, states = self.run.maze, range(self.board.cells.size)
        return not any(can_block(maze, state, kind) for kind in self.hand for state in states)

    def wasted(self, moves: list[int]) -> int:
        """In episodes of these lengths, the moves beyond the shortest way of the bare board."""
        return sum(max(0, each - self.way) for each in moves)

    @property
    def score(self) -> int:
        return sum(self.wasted(each.moves) for each in self.rounds)

    @property
    def is_won(self) -> bool:
        return self.mark is not None and self.score >= self.mark

    def training(self) -> Job[Run]:
        """Like `playing`, it works on a copy, so that it can be stopped at any time."""
        run = copy(self.run)
        for _ in range(MOST_TRAININGS):
            yield from run.navigator.forward(episode=run.episodes + TRAINING * self.way)
            run.check_bounded()
            if not route_fault(run.learner):
                break
        return run

    def check(self, cell: Cell, kind: str) -> None:
        maze = self.run.maze
        if not self.hand[kind]:
            raise InputError(f"You have no {kind} left.")
        if not fits(maze, cell, kind):
            raise InputError(f"A {kind} can only go on open floor.")
        if not can_block(maze, maze.state(cell), kind):
            raise InputError("That would leave it no way to the goal.")

    def playing(self, cell: Cell, kind: str) -> Job[Round]:
        """The round counts once it has been given to `add`."""
        self.check(cell, kind)
        before = copy(self.run)
        before.edit(with_obstacles(before.maze, {cell: Piece(kind)}))
        after = copy(before)
        yield from after.navigator.forward(episode=after.episodes + self.episodes)
        after.check_bounded()
        moves = after.episode_rows["steps"][-self.episodes :].tolist()
        return Round(cell, kind, before, after, moves, self._broken(after))

    def add(self, played: Round) -> None:
        self.rounds.append(played)
        self.run = played.after

    def _broken(self, after: Run) -> list[Belief]:
        """The moves of its old route that it no longer favours, in cells off its new route."""
        old, new = (run.learner.estimates() for run in (self.run, after))
        assert new.best is not None
        is_broken = ~new.best & (old.q - new.q >= LEAST_FALL if new.has_q else True)
        is_broken[list(route_of(after.learner))] = False
        broken = [
            Belief(self.board.cell(s), a, old.q[s, a], new.q[s, a])
            for s, a in route_of(self.run.learner).items()
            if is_broken[s, a] and after.maze.standable.flat[s]
        ]
        return sorted(broken, key=lambda each: each.after - each.before)

    def again(self, opponent: Opponent | None = None, fresh: bool = True) -> Duel:
        """A `fresh` duel has a new board, or in a maze of the player's own the next seed."""
        board, options = self.board, self.options
        if opponent:  # The options may have been those of another algorithm.
            options = {name: value for name, value in options.items() if name == "seed"}
        # A heuristic was made for one board, so that board stays.
        if fresh and self.is_seeded and not self.heuristic:
            board = replace(seeded_board(fresh_seed()), rules=board.rules)
        elif fresh:
            options = options | {"seed": self.run.settings.with_later_seed(1).seed}
        return Duel(board, opponent or self.opponent, options, self.episodes, self.heuristic)
