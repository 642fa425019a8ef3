"""The frozen account of one step, which panels, logs and tests all read."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from maze_tui.base.arrays import Row, Table
from maze_tui.learning.policy import MEMBERS
from maze_tui.learning.probe import NEXT, OPENING, STEP_ROW, Probe
from maze_tui.learning.settings import Settings
from maze_tui.maze.grid import ACTIONS, Cell, Maze
from maze_tui.maze.world import EVENTS, ends_episode


@dataclass(frozen=True)
class Decision:
    """One ε-greedy choice. `q`, `h` and `chances` run up, right, down, left."""

    state: Cell
    action: str
    draw: float
    epsilon: float
    explored: bool
    best: tuple[str, ...]
    # H led to an action that Q alone would not take.
    overruled: bool
    q: tuple[float, ...]
    h: tuple[float, ...]
    chances: tuple[float, ...]


class Change(NamedTuple):
    """What a step did to one pair, whose trace was `e` at the time."""

    state: Cell
    action: str
    e: float
    q_before: float
    q_after: float
    h_before: float
    h_after: float


@dataclass(frozen=True)
class Step:
    """Steps and episodes count from 1. `explored` and `forced` tell how `action` was chosen."""

    step: int
    episode: int
    state: Cell
    action: str
    explored: bool
    forced: bool
    # Where the move really went, the cell it reached, and "step", "wall", "trap" or "goal".
    direction: str
    landed: Cell
    event: str
    reward: float
    bonus: float
    next_state: Cell
    next_action: str | None
    terminated: bool
    truncated: bool
    next_value: float
    delta: float
    q_before: float
    q_after: float
    distance_change: int
    h_target: float
    traces_cleared: bool
    # The choice of a′, and that of the next episode's first action if this step ended one.
    decision: Decision | None
    opening: Decision | None
    settings: Settings = field(repr=False)
    _changes: Table = field(repr=False, compare=False)
    _cols: int = field(repr=False, compare=False)

    @cached_property
    def changes(self) -> tuple[Change, ...]:
        """Every pair that the update reached: the one just taken, then by falling trace."""
        rows = self._changes[self._changes["e"] > 0].tolist()
        found = [Change(divmod(p // 4, self._cols), ACTIONS[p % 4], *rest) for p, *rest in rows]
        taken = (self.state, self.action)
        return tuple(sorted(found, key=lambda change: (change[:2] != taken, -change.e, change)))


def read_step(probe: Probe, maze: Maze, settings: Settings, traced: int) -> Step:
    """The record of the single step that the probe saw, which began with `traced` traces."""
    row = dict(zip(STEP_ROW.names or (), probe.steps[0].item(), strict=True))
    changes = probe.changes[: traced + 1].copy()
    if not settings.method.traced:
        changes[0] = (4 * row["state"] + row["action"], 1, row["q_before"], row["q_after"], 0, 0)
    event, next_action = row["event"], row["next_action"]
    row.update({name: maze.cell(row[name]) for name in ("state", "next_state", "landed")})
    row.update({name: ACTIONS[row[name]] for name in ("action", "direction")})
    row.update(event=EVENTS[event], next_action=ACTIONS[next_action] if next_action >= 0 else None)
    return Step(
        traces_cleared=row.pop("cut"),
        terminated=ends_episode(event),
        decision=read_decision(probe.choices[NEXT], maze),
        opening=read_decision(probe.choices[OPENING], maze),
        settings=settings,
        _changes=changes,
        _cols=maze.cols,
        **row,
    )


def read_decision(row: Row, maze: Maze) -> Decision | None:
    if not row["made"]:
        return None
    q, h, chances, draw, epsilon, state, action, best, _, explored, overruled = row.item()
    return Decision(
        maze.cell(state),
        ACTIONS[action],
        draw,
        epsilon,
        explored,
        tuple(ACTIONS[each] for each in MEMBERS[best]),
        overruled,
        *(tuple(values.tolist()) for values in (q, h, chances)),
    )
