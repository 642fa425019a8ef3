"""Runs that play back what the user's own training loop was seen to do."""

import math
from dataclasses import replace
from typing import Any

from maze_tui.base.arrays import Floats, Ints, Records
from maze_tui.base.errors import InputError
from maze_tui.base.jit import lightened, with_light_structures
from maze_tui.engine.estimates import Estimates
from maze_tui.engine.heuristic import Heuristic
from maze_tui.engine.kinds import RECORDED
from maze_tui.engine.learner import Learner
from maze_tui.engine.loop import Task, at_step, note_episode
from maze_tui.engine.probe import Probe, after_step, before_step, note_watched
from maze_tui.engine.settings import Settings
from maze_tui.kit.agent import NO_ACTION, Agent, Memory
from maze_tui.kit.random_streams import Generator
from maze_tui.maze.grid import N_ACTIONS, Maze
from maze_tui.maze.mdp import Move, ends_episode
from maze_tui.observing.tape import LiveTape, Request, Tape

# Each copy of the loop sees its own value of this, as in `acting.py`.
PROBING = False


def run_recorded(
    my: Agent,
    task: Task,
    count: int,
    step_stream: Generator,
    episode_stream: Generator,
    finished: Records,
    probe: Probe,
) -> None:
    """Like `run_steps`, for the moves and changes that are on the tape."""
    agent, rules, light_probe = with_light_structures(my), lightened(task), lightened(probe)
    at, episodes = agent.position[0], 0
    for index in range(count):
        row = agent.moves[at["steps"]]
        first_change = agent.moves[at["steps"] - 1]["changes"] if at["steps"] else 0
        state, action, event = int(row["state"]), int(row["action"]), int(row["event"])
        at["steps"] += 1
        now = at_step(agent, float(at["epsilon"]), int(at["steps"]), float(at["alpha"]), 0)
        if PROBING:
            before_step(light_probe, index, now, state, action)
        change_q(now, first_change, row["changes"])
        rules.visits[state] += 1
        at["episode_steps"] += 1
        at["episode_reward"] += row["reward"]
        at["state"], at["action"] = row["then_state"], row["then_action"]
        if row["ends"]:
            note_episode(at, at["episode_steps"], at["episode_reward"], event, finished[episodes])
            episodes += 1
            at["episode_steps"], at["episode_reward"], at["start"] = 0, 0.0, row["then_state"]
        halted = False
        if PROBING:
            note_watched(light_probe, now, math.nan, False)
            places = int(row["direction"]), int(row["landed"])
            went = Move(int(row["next_state"]), row["reward"], event, *places)
            chosen = NO_ACTION if row["ends"] else int(row["then_action"])
            is_cut = row["ends"] and not ends_episode(event)
            halted = after_step(light_probe, index, now, went, 0.0, chosen, math.nan, is_cut)
        if halted or episodes == len(finished):
            break


def change_q(my: Agent, first: int, last: int) -> None:
    for index in range(first, last):
        my.Q[my.pairs[index] // N_ACTIONS, my.pairs[index] % N_ACTIONS] = my.values[index]


def start_loop(
    maze: Maze, settings: Settings, heuristic: Heuristic | None, closely: bool = True
) -> Tape | None:
    """None unless the algorithm is such a loop. Without `closely`, Q changes once an episode."""
    method = settings.method
    if method.kind is not RECORDED:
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


class RecordedLearner(Learner):
    loop = staticmethod(run_recorded)

    def __init__(self, maze: Maze, settings: Settings, tape: Tape) -> None:
        self.tape = tape
        super().__init__(maze, settings, None)

    def __reduce__(self) -> tuple[Any, ...]:
        return RecordedLearner, (self.maze, self.settings, self.tape), (self.snapshot(), None)

    @property
    def expected_q(self) -> Floats | None:
        return None if self.tape.expected is None else self.tape.expected[self.steps]

    def estimates(self, states: Ints | None = None, with_h: bool = True) -> Estimates:
        """Its Q ranks the moves, but how it explores cannot be seen."""
        return replace(super().estimates(states, with_h), epsilon=None, is_greedy=True)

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

    def _resume_in_new_maze(self) -> None:
        """The maze has changed as its file schedules, and the tape has where the loop went."""

    def _recorded(self) -> Memory:
        return {"moves": self.tape.moves, "pairs": self.tape.pairs, "values": self.tape.values}
