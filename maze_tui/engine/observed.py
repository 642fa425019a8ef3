"""A learner that plays back what the user's own training loop was seen to do."""

from typing import Any

from maze_tui.base.arrays import Floats, Records
from maze_tui.base.errors import InputError
from maze_tui.engine.heuristic import Heuristic
from maze_tui.engine.learner import Learner
from maze_tui.engine.memory import saved_arrays
from maze_tui.engine.probe import Probe
from maze_tui.engine.settings import Settings
from maze_tui.kit.agent import Memory
from maze_tui.maze.grid import Maze
from maze_tui.observing.tape import LiveTape, Request, Tape


def new_learner(
    maze: Maze, settings: Settings, heuristic: Heuristic | None, tape: Tape | None
) -> Learner:
    return ObservedLearner(maze, settings, tape) if tape else Learner(maze, settings, heuristic)


def start_loop(
    maze: Maze, settings: Settings, heuristic: Heuristic | None, closely: bool = True
) -> Tape | None:
    """None unless the algorithm is such a loop. Without `closely`, Q changes once an episode."""
    method = settings.method
    if not method.observed:
        return None
    if method.path is None:
        raise InputError(
            f"opening a run never runs code. To run it again, give --agent {method.name}"
        )
    if heuristic or isinstance(settings.alpha, str):
        what = "a heuristic" if heuristic else "alpha average"
        raise InputError(f"{method.name} runs its own loop, which cannot be given {what}")
    rates = settings.alpha, settings.gamma, settings.lam, settings.epsilon
    request = Request(maze, settings.agent_episodes, *rates, settings.max_steps, settings.seed)
    return LiveTape(method.path, request._replace(n=settings.n), closely)


class ObservedLearner(Learner):
    tape: Tape

    def __init__(self, maze: Maze, settings: Settings, tape: Tape) -> None:
        self.tape = tape
        super().__init__(maze, settings, None)

    def __reduce__(self) -> tuple[Any, ...]:
        return ObservedLearner, (self.maze, self.settings, self.tape), (self.snapshot(), None)

    @property
    def expected_q(self) -> Floats | None:
        return None if self.tape.expected is None else self.tape.expected[self.steps]

    def start(self) -> None:
        first, at = self.tape.moves[0], self._at
        self._tables.q[:] = self.tape.first_q
        at["state"], at["start"], at["action"] = first["state"], first["state"], first["action"]
        at["epsilon"], at["alpha"] = self.settings.epsilon, self.settings.first_alpha

    def require_next_step(self) -> None:
        self.tape.require_step(self.steps + 1)
        self._steps_at_hand = self.tape.steps
        if any(getattr(self._my, k).base is not v for k, v in self._recorded().items()):
            self.edit(self.maze)  # The tape has outgrown its arrays.

    def work(self, steps: int, episodes: int, probe: Probe, seconds: float) -> Records:
        return super().work(min(steps, self._steps_at_hand - self.steps), episodes, probe, seconds)

    def edit(self, maze: Maze) -> None:
        """Only for a change that the maze schedules, which the loop has met too."""
        self._assemble(maze, self.settings, saved_arrays(self._memory))

    def _recorded(self) -> Memory:
        return {"moves": self.tape.moves, "pairs": self.tape.pairs, "values": self.tape.values}
