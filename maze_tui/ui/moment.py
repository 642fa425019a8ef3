"""A run as the screen shows it: after a step, or part of the way through one."""

from dataclasses import dataclass

import numpy as np

from maze_tui.base.arrays import Floats, Ints
from maze_tui.engine.records import Decision, Phase, Step
from maze_tui.history.run import Run
from maze_tui.maze.grid import Cell
from maze_tui.maze.solver import Solution

MOST_LIT = 4000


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
    def looks_ahead(self) -> bool:
        """Whether this phase is about s′ and not s."""
        return bool(self.phase and self.phase.decision)


@dataclass(frozen=True)
class Moment:
    run: Run
    step: Step | None
    inside: Inside | None = None
    solution: Solution | None = None

    @property
    def agent(self) -> Cell:
        """At the end of an episode the agent is shown where it ended."""
        step = self.step
        return step.next_state if step and (step.opening or self.inside) else self.run.cell

    @property
    def decision(self) -> Decision | None:
        if self.inside:
            return next((p.decision for p in reversed(self.inside.done) if p.decision), None)
        return self.run.learner.decision

    @property
    def heading(self) -> int | None:
        """The action that the agent is about to take from where it is shown."""
        if self.agent != self.run.cell or (self.inside and not self.decision):
            return None
        return self.run.position.action

    def values(self, states: Ints, with_h: bool = True) -> tuple[Floats, Floats]:
        """Q and H. Inside a step, updates that are still to come are taken back from the record."""
        q, h = self.run.learner.values_at(states, with_h)
        own_h = self.run.learner.heuristic.h is None
        return self._as_now("Q", states, q), self._as_now("H", states, h) if own_h else h

    def traces(self, states: Ints) -> Floats:
        return self._as_now("e", states, self.run.learner.traces_at(_pairs_of(states)))

    def _as_now(self, table: str, states: Ints, values: Floats) -> Floats:
        if not (inside := self.inside):
            return values
        return inside.step.undone(table, _pairs_of(states), values, inside.phases_done)

    def lit_cells(self) -> dict[Cell, float]:
        """Those that the current phase involves, each with its share in it from 0 to 1."""
        if not (inside := self.inside):
            return {}
        step, maze = inside.step, self.run.maze
        written = {
            maze.cell(place // 4)
            for writes in (inside.phase.writes if inside.phase else ())
            if writes.shape == (maze.cells.size, 4)
            for place in writes.places[:MOST_LIT].tolist()
        }
        shares = {change.state: min(1.0, change.e) or 1.0 for change in reversed(step.changes)}
        lit = {cell: shares.get(cell, 1.0) for cell in written}
        return lit or {step.landed if inside.looks_ahead else step.state: 1.0}


def _pairs_of(states: Ints) -> Ints:
    return 4 * states[..., None] + np.arange(4)
