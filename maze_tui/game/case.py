"""Detective levels: a learner with one hidden bug, and the accusations made against it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from maze_tui.base.errors import InputError
from maze_tui.base.jobs import Job
from maze_tui.base.options import Option
from maze_tui.engine.learners import new_learner
from maze_tui.engine.probe import new_probe
from maze_tui.engine.settings import Settings
from maze_tui.game.bugs import faulty_learner
from maze_tui.game.level import Score, Stage
from maze_tui.history.run import Run
from maze_tui.kit.random_streams import keyed_word
from maze_tui.maze.generate import SEED
from maze_tui.maze.grid import ACTIONS, Cell, Maze

# A smaller difference does not show in three decimals.
VISIBLE = 0.001
# The case opens after so many episodes, unless the level asks for fewer.
MOST_EPISODES_BEFORE = 30
STEP = Option("the step", "", "", (1, 10**7), whole=True)


class Difference(NamedTuple):
    """A value of Q or of e that a right learner would have left otherwise."""

    table: str
    cell: Cell
    action: str
    found: float
    right: float


class Accusation(NamedTuple):
    bug: str
    step: int
    names_the_bug: bool
    # None if a right learner would have done the same at that step.
    difference: Difference | None

    @property
    def is_proved(self) -> bool:
        return self.names_the_bug and self.difference is not None


class Case:
    """The seed decides the bug and the run."""

    def __init__(self, maze: Maze, stage: Stage, seed: int) -> None:
        self.maze, self.stage, self.seed = maze, stage, seed
        self.bug = stage.bugs[keyed_word(1, seed) % len(stage.bugs)]
        self.first_episode = min(stage.episodes, MOST_EPISODES_BEFORE)
        self.accusations: list[Accusation] = []

    def new_run(self) -> Run:
        settings = self.stage.settings.with_later_seed(self.seed)
        return Run(self.maze, settings.changed({"algorithm": faulty_learner(self.bug)}))

    def opening(self, run: Run) -> Job[None]:
        """Take a new run to where the case opens: one step into an episode, with some values."""
        yield from run.navigator.forward(episode=self.first_episode)
        run.step()

    @property
    def is_solved(self) -> bool:
        return any(each.is_proved for each in self.accusations)

    @property
    def wrong_accusations(self) -> int:
        return sum(not each.is_proved for each in self.accusations)

    @property
    def score(self) -> Score:
        made = [{"bug": each.bug, "step": each.step} for each in self.accusations]
        stars = self.stage.stars_for(self.wrong_accusations) if self.is_solved else 0
        return Score(stars, self.wrong_accusations, {"seed": self.seed, "accusations": made})

    def accusing(self, bug: str, step: int) -> Job[Accusation]:
        if bug not in self.stage.bugs:
            raise InputError("it names a bug that the level does not have")
        right = self.stage.settings.with_later_seed(self.seed)
        difference = yield from finding_difference(self.new_run(), right, STEP.parse(step))
        return Accusation(bug, step, bug == self.bug, difference)


def finding_difference(suspect: Run, settings: Settings, step: int) -> Job[Difference | None]:
    """Have a right learner take each step of that episode from the suspect's own Q.

    It keeps traces of its own, or one that the suspect never cleared would pass for right.
    """
    yield from suspect.navigator.seeking(step - 1)
    twin = new_learner(suspect.maze, settings)
    if twin.has_traces:  # Without any, the earlier steps leave it nothing to remember.
        yield from suspect.navigator.seeking(step - 1 - suspect.position.episode_steps)
    while suspect.steps < step:
        own_memory = twin.snapshot().memory
        twin.restore(replace(suspect.learner.snapshot(), settings=settings, memory=own_memory))
        twin.record_step(new_probe())
        suspect.step()
        yield suspect.steps / step
    pairs = np.arange(twin.q.size)
    tables = {
        "Q": (suspect.q.ravel(), twin.q.ravel()),
        "e": (suspect.learner.traces_at(pairs), twin.traces_at(pairs)),
    }
    for name, (found, right) in tables.items():
        pair = int(np.abs(found - right).argmax())
        if abs(found[pair] - right[pair]) >= VISIBLE:
            place = suspect.maze.cell(pair // 4), ACTIONS[pair % 4]
            return Difference(name, *place, float(found[pair]), float(right[pair]))
    return None


def rescoring(maze: Maze, stage: Stage, solution: Mapping[str, Any]) -> Job[Score]:
    case = Case(maze, stage, SEED.parse(solution["seed"]))
    for each in solution["accusations"]:
        if not case.is_solved:
            case.accusations.append((yield from case.accusing(each["bug"], each["step"])))
    return case.score
