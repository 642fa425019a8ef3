"""What was done to a run by hand, and the checkpoints from which any step can be replayed."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from maze_tui.base.arrays import Floats
from maze_tui.engine.heuristic import Heuristic
from maze_tui.engine.learner import Learner
from maze_tui.engine.settings import Settings, spelled
from maze_tui.engine.snapshot import Snapshot
from maze_tui.maze.grid import ACTIONS, Maze
from maze_tui.observing.tape import Tape

CHECKPOINT_BYTES = 16 * 2**20
FEWEST_CHECKPOINTS = 5
SHORTEST_INTERVAL = 2**17


@dataclass(frozen=True)
class Event:
    """New settings, a forced action, an edit or a new Q, once `step` steps have been taken."""

    step: int
    # The number of episodes finished by then.
    episodes: int
    options: dict[str, object] = field(default_factory=dict)
    action: int | None = None
    maze: Maze | None = None
    q: Floats | None = field(default=None, compare=False)

    def apply(self, learner: Learner) -> None:
        if self.options:
            learner.change(self.options)
        if self.maze is not None:
            learner.edit(self.maze)
        if self.q is not None:
            learner.replace_q(self.q)
        if self.action is not None:
            learner.force(self.action)

    def __str__(self) -> str:
        if self.action is not None:
            return f"forced {ACTIONS[self.action]}"
        if self.q is not None:
            return "Q replaced"
        if self.maze is not None:
            return "maze edited"
        return ", ".join(f"{name} {spelled(value)}" for name, value in self.options.items())


class Origin(NamedTuple):
    """How a run began."""

    maze: Maze
    settings: Settings
    heuristic: Heuristic | None
    # What the user's own loop has done, if that is the algorithm.
    tape: Tape | None = None


class Checkpoint(NamedTuple):
    step: int
    events_applied: int
    snapshot: Snapshot


class Timeline:
    def __init__(self, first: Checkpoint, events: list[Event], work_in_a_step: int = 1) -> None:
        self.events = events
        self.checkpoints = [first]
        # One more, close behind where the user is stepping backwards.
        self.nearby: Checkpoint | None = None
        # Far enough apart that copying the tables is a small share of the work.
        updates = max(SHORTEST_INTERVAL, min(2**23, 1 << first.snapshot.nbytes.bit_length()))
        self.interval = max(1, updates >> work_in_a_step.bit_length() - 1)

    @property
    def next_due(self) -> int:
        return (self.checkpoints[-1].step // self.interval + 1) * self.interval

    def add(self, checkpoint: Checkpoint) -> None:
        """Keep it, and every second one of them all when they no longer fit."""
        self.checkpoints.append(checkpoint)
        room = max(FEWEST_CHECKPOINTS, CHECKPOINT_BYTES // checkpoint.snapshot.nbytes)
        if len(self.checkpoints) > room:
            self.interval *= 2
            first, *rest = self.checkpoints
            self.checkpoints = [first, *(kept for kept in rest if kept.step % self.interval == 0)]

    def copy(self) -> Timeline:
        other = copy.copy(self)
        other.checkpoints = list(self.checkpoints)
        return other

    def latest_first(self) -> Iterator[Checkpoint]:
        nearby = self.nearby
        for checkpoint in reversed(self.checkpoints):
            if nearby and nearby.step > checkpoint.step:
                yield nearby
                nearby = None
            yield checkpoint

    def at_or_before(self, step: int) -> Checkpoint:
        return next(each for each in self.latest_first() if each.step <= step)

    def branch(self, event: Event) -> None:
        """Drop what came after the event's step, and add the event."""
        self.events = [*(each for each in self.events if each.step <= event.step), event]
        self.checkpoints = [each for each in self.checkpoints if each.step <= event.step]
        if self.nearby and self.nearby.step > event.step:
            self.nearby = None
