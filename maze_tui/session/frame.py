"""What a session publishes. A frame holds nothing that a run will change."""

from dataclasses import dataclass
from typing import NamedTuple

from maze_tui.base.arrays import Floats, Records
from maze_tui.engine.kinds import ACTING
from maze_tui.engine.position import Position
from maze_tui.engine.records import Decision, Step
from maze_tui.engine.settings import Settings
from maze_tui.history.breakpoints import Breakpoint
from maze_tui.history.timeline import Event
from maze_tui.maze.grid import Cell, Maze
from maze_tui.session.pace import USUAL_SPEED
from maze_tui.study.advice import Advice
from maze_tui.study.judge import Verdict
from maze_tui.study.performance import Performance
from maze_tui.views.catalogue import View
from maze_tui.views.curves import Curves
from maze_tui.views.reader import Inside
from maze_tui.views.scene import Scene


class CellValues(NamedTuple):
    """For each action. A table that the learner does not have, or that is not known, is None."""

    cell: Cell
    q: Floats | None
    h: Floats | None
    # What the moves are ranked by, and the chances and V if the algorithm reports its own.
    scores: Floats | None
    chances: Floats | None
    v: float | None
    e: Floats | None
    exact_q: Floats | None
    # What else the algorithm remembers of them.
    others: dict[str, list[float] | list[str]]
    is_before_the_step: bool = False


@dataclass(frozen=True, eq=False)
class RunFrame:
    maze: Maze
    # With ε and α as far as they have decayed.
    settings: Settings
    first_settings: Settings
    heuristic_name: str
    has_q: bool
    has_h: bool
    has_traces: bool
    follows_a_map: bool
    # Of an algorithm that works in stages, the one that it is in.
    stage: str
    position: Position
    furthest_step: int
    events: tuple[Event, ...]
    step: Step | None
    inside: Inside | None
    decision: Decision | None
    # What the opening is introducing, if it is under way.
    topic: str
    # For the user's own loop: whether no more moves are on record; whether its Q can be seen before
    # it returns; and from the homework check, what Q should be.
    has_ended: bool
    shows_q: bool
    expected_q: Floats | None
    scene: Scene
    # What the agent knew when it chose the latest move, or else a cell's values as they are now.
    inspected: CellValues
    total_reward: float
    # None until then, and also where there was no loss to make up.
    break_even_episode: int | None
    recent_episodes: Records
    curves: Curves
    future: Curves | None
    # Only if it is about this very step.
    performance: Performance | None
    best_return: float | None
    advice: Advice | None
    verdict: Verdict | None
    verdict_is_estimate: bool

    @property
    def updates_one_pair(self) -> bool:
        method = self.settings.method
        is_tabular = method.kind is ACTING and self.has_q and "action_values" not in method.hooks
        return is_tabular and not (self.has_traces or method.counts_updates)

    @property
    def cell(self) -> Cell:
        return self.maze.cell(self.position.state)


class Status(NamedTuple):
    playing: bool = False
    # Work that is expected to end by itself, and how far it has got.
    label: str = ""
    progress: float = 0.0
    # Steps a second: those asked for, and those lately achieved.
    speed: float = USUAL_SPEED
    measured_speed: float = 0.0
    automatic: bool = False
    lingering: bool = False
    compiling: bool = False
    is_opening: bool = False
    # When the labelled work was announced, by `perf_counter`, if that was before it began.
    began: float = 0.0

    def is_at_most(self, speed: float) -> bool:
        return not self.playing or self.lingering or self.speed <= speed


@dataclass(frozen=True, eq=False)
class Frame:
    runs: tuple[RunFrame, ...]
    status: Status
    view: View
    cursor: Cell | None
    # Whether the user has asked for more than the usual panels show.
    details: bool
    breakpoints: tuple[Breakpoint, ...]
    last_episode: int | None

    @property
    def run(self) -> RunFrame:
        return self.runs[0]
