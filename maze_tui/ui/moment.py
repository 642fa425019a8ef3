"""A run as the screen shows it: after a step, or part of the way through one."""

from dataclasses import dataclass

import numpy as np

from maze_tui.base.arrays import Floats, Ints
from maze_tui.learning.algorithms import Algorithm
from maze_tui.learning.records import Decision, Step
from maze_tui.learning.run import Run
from maze_tui.learning.tables import traces
from maze_tui.maze.grid import ACTIONS, Cell
from maze_tui.maze.solver import Solution

ACT, REWARD, REMAP, CHOOSE, DELTA, MARK, UPDATE, LEARN_H, DECAY = range(9)


def phases_of(method: Algorithm) -> list[int]:
    """The parts of a step, in the algorithm's true order."""
    if method.chooses_after_update:
        return [ACT, REWARD, DELTA, UPDATE, CHOOSE]
    skipped = {REMAP: not method.map_heuristic, LEARN_H: not method.paper_heuristic}
    skipped |= {MARK: not method.traced, DECAY: not method.traced}
    return [phase for phase in range(DECAY + 1) if not skipped.get(phase)]


@dataclass(frozen=True)
class Inside:
    """A place within the step that the run has just taken."""

    step: Step
    index: int
    traces_before: tuple[Ints, Floats]

    @property
    def phases(self) -> list[int]:
        return phases_of(self.step.settings.method)

    @property
    def phase(self) -> int:
        return self.phases[self.index]

    @property
    def looks_ahead(self) -> bool:
        """Whether this phase is about s′ and not s."""
        return self.phase in (REWARD, REMAP, CHOOSE)

    def has_done(self, phase: int) -> bool:
        return phase in self.phases[: self.index + 1]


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
            return self.inside.step.decision if self.inside.has_done(CHOOSE) else None
        return self.run.learner.decision

    @property
    def heading(self) -> int | None:
        """The action that the agent is about to take from where it is shown."""
        if self.agent != self.run.cell or (self.inside and not self.decision):
            return None
        return int(self.run.learner.at["action"])

    def values(self, states: Ints, with_h: bool = True) -> tuple[Floats, Floats]:
        """Q and H. Inside a step, updates that are still to come are taken back from the record."""
        learner, inside = self.run.learner, self.inside
        q, h = learner.values_at(states, with_h)
        if inside:
            for change in inside.step.changes:
                pair = states == self.run.maze.state(change.state), ACTIONS.index(change.action)
                if not inside.has_done(UPDATE):
                    q[pair] = change.q_before
                if LEARN_H in inside.phases and not inside.has_done(LEARN_H):
                    h[pair] = change.h_before
        return q, h

    def traces(self, states: Ints) -> Floats:
        inside, maze = self.inside, self.run.maze
        pairs, e = traces(self.run.learner.tables)
        if inside and MARK in inside.phases and not inside.has_done(DECAY):
            pairs, e = inside.traces_before
            if inside.has_done(MARK):
                marked = sorted(
                    (4 * maze.state(c.state) + ACTIONS.index(c.action), c.e)
                    for c in inside.step.changes
                )
                pairs, e = (np.array(column) for column in zip(*marked, strict=True))
        wanted = 4 * states[..., None] + np.arange(4)
        if not len(pairs):
            return np.zeros(wanted.shape)
        found = np.minimum(np.searchsorted(pairs, wanted), len(pairs) - 1)
        return np.where(pairs[found] == wanted, e[found], 0.0)

    def lit_cells(self) -> dict[Cell, float]:
        """Those that the current phase involves, each with its share in it from 0 to 1."""
        if not (inside := self.inside):
            return {}
        step = inside.step
        if inside.phase in (UPDATE, LEARN_H, DECAY):
            return {change.state: min(1.0, change.e) for change in reversed(step.changes)}
        return {step.landed if inside.looks_ahead else step.state: 1.0}
