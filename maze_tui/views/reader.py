"""Reading a run as it stands after a step, or part of the way through one."""

from dataclasses import dataclass, replace

import numpy as np

from maze_tui.base.arrays import Floats, Ints
from maze_tui.engine.estimates import Estimates
from maze_tui.engine.records import Decision, Phase, Step
from maze_tui.history.run import Run
from maze_tui.maze.grid import N_ACTIONS, Cell
from maze_tui.maze.solver import Solution


@dataclass(frozen=True)
class Inside:
    """A place within the step that the run has just taken: the move, or one of its phases."""

    step: Step
    phases_done: int

    @property
    def phase(self) -> Phase | None:
        """None for the move itself."""
        return self.step.phases[self.phases_done - 1] if self.phases_done else None

    @property
    def done(self) -> tuple[Phase, ...]:
        return self.step.phases[: self.phases_done]

    @property
    def next_choice(self) -> Decision | None:
        return next((phase.decision for phase in reversed(self.done) if phase.decision), None)

    @property
    def looks_ahead(self) -> bool:
        """Whether this phase is about s′ and not s."""
        return bool(self.phase and self.phase.decision)


@dataclass(frozen=True)
class RunReader:
    """Good only until the run moves."""

    run: Run
    inside: Inside | None = None
    solution: Solution | None = None

    @property
    def step(self) -> Step | None:
        return self.run.navigator.record

    @property
    def agent(self) -> Cell:
        """At the end of an episode the agent is shown where it ended."""
        step = self.step
        stays = step and (
            step.terminated or step.truncated or self.inside or not step.kind.has_agent
        )
        return step.next_state if step and stays else self.run.cell

    @property
    def decision(self) -> Decision | None:
        """That of the move on show. Before any step, it is that of the first."""
        if self.inside:
            return self.inside.next_choice or self.inside.step.choice
        return self.step.choice if self.step else self.run.learner.decision

    def before_the_step(self) -> RunReader:
        assert self.step
        return replace(self, inside=Inside(self.step, 0))

    def estimates(self, states: Ints, with_h: bool = True) -> Estimates:
        """Inside a step, updates that are still to come are taken back from the record."""
        learner = self.run.learner
        found = learner.estimates(states, with_h)
        if not self.inside:
            return found
        return found.earlier(
            lambda name, now: self.as_now(name, states, now), learner.heuristic.h is None
        )

    def traces(self, states: Ints) -> Floats:
        return self.as_now("e", states, self.run.learner.traces_at(_pairs_of(states)))

    def table(self, name: str, states: Ints) -> Floats | None:
        """One of the algorithm's own, with a value for each state and action."""
        values = self.run.learner.arrays.get(name)
        if values is None or values.shape != (self.run.maze.cells.size, N_ACTIONS):
            return None
        return self.as_now(name, states, values[states].astype(float))

    def as_now(self, table: str, states: Ints, values: Floats) -> Floats:
        if not (inside := self.inside):
            return values
        places = states if values.shape == states.shape else _pairs_of(states)
        return inside.step.undone(table, places, values, inside.phases_done)


def _pairs_of(states: Ints) -> Ints:
    return N_ACTIONS * states[..., None] + np.arange(N_ACTIONS)
