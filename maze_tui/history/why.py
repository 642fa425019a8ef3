"""How one cell's Q-values came to be, found by replaying the run."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints, Records
from maze_tui.base.jobs import Job
from maze_tui.engine.learner import Learner
from maze_tui.engine.probe import WATCH_ROW, new_probe
from maze_tui.history.replay import FOREVER, Replay
from maze_tui.maze.grid import ACTIONS, N_ACTIONS, Cell

UPDATES_KEPT = 12
POINTS_KEPT = 4000


class Update(NamedTuple):
    """`source` is the move whose δ this was: the pair itself, or a later one."""

    step: int
    action: str
    before: float
    after: float
    delta: float
    direct: bool
    source: tuple[Cell, str]
    planned: bool


@dataclass(frozen=True)
class ValueHistory:
    cell: Cell
    steps: Ints
    q: Floats
    updates: int
    largest: list[Update]
    latest: list[Update]


def tracing(past: Replay, cell: Cell, until: int) -> Job[ValueHistory]:
    past.restore(past.timeline.checkpoints[0])
    maze = past.learner.maze
    watch = np.zeros(2**16, WATCH_ROW)
    watch["q"][0], watch["step"][0] = _watched_at(past.learner, cell), past.steps
    probe = new_probe()._replace(watched=maze.state(cell), watch=watch)
    points, stride, seen, total = [watch[:1].copy()], 1, 0, 0
    largest: list[Update] = []
    latest: list[Update] = []

    def updates(rows: Records, indices: Ints) -> list[Update]:
        found = []
        for index, action in (divmod(flat, N_ACTIONS) for flat in indices.tolist()):
            q, delta, step, pair, planned = rows[index + 1].item()
            before = float(rows["q"][index, action])
            direct = pair == N_ACTIONS * probe.watched + action and not planned
            source = maze.cell(pair // N_ACTIONS), ACTIONS[pair % N_ACTIONS]
            values = before, float(q[action]), delta
            found.append(Update(step, ACTIONS[action], *values, direct, source, bool(planned)))
        return found

    while past.steps < until:
        past.take_slice(until, FOREVER, probe)
        rows = probe.take_watched()
        size = np.abs(np.diff(rows["q"], axis=0)).ravel()
        moved = np.flatnonzero(size)
        total += len(moved)
        latest = (latest + updates(rows, moved[-UPDATES_KEPT:]))[-UPDATES_KEPT:]
        if len(largest) == UPDATES_KEPT:
            moved = moved[size[moved] > _size(largest[-1])]
        largest += updates(rows, moved[np.argsort(-size[moved], kind="stable")[:UPDATES_KEPT]])
        largest = sorted(largest, key=_size, reverse=True)[:UPDATES_KEPT]
        seen += len(rows) - 1
        while seen > stride * POINTS_KEPT:
            stride *= 2
            points = [np.concatenate(points)[::2]]
        points.append(rows[1::stride].copy())
        yield past.steps / until
    watch["step"][0] = until
    curve = np.concatenate([*points, watch[:1]])
    return ValueHistory(cell, curve["step"], curve["q"], total, largest, latest[::-1])


def _watched_at(learner: Learner, cell: Cell) -> Floats:
    """Its Q-values or, if it has none, its chances."""
    found = learner.estimates(np.array([learner.maze.state(cell)]))
    values: Floats = (found.q if found.has_q or found.chances is None else found.chances)[0]
    return values


def _size(update: Update) -> float:
    return abs(update.after - update.before)
