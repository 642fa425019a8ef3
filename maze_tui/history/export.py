"""Steps, Q-values and episode results as CSV or JSON lines. No text of the user's goes in."""

from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

import numpy as np

from maze_tui.base.arrays import Records
from maze_tui.base.files import FileKind, atomic_write, begins_with
from maze_tui.base.jobs import Job
from maze_tui.engine.probe import new_probe
from maze_tui.history.episodes import event_names
from maze_tui.history.replay import FOREVER, Replay
from maze_tui.history.run import Run
from maze_tui.maze.grid import ACTIONS
from maze_tui.maze.mdp import TRAPPED

LOG_FIELDS = [
    "step",
    "episode",
    "state",
    "action",
    "reward",
    "bonus",
    "next_state",
    "next_action",
    "explored",
    "terminated",
    "truncated",
    "delta",
    "q_before",
    "q_after",
]
_EPISODE_HEADER = "episode,steps,reward,total_reward,end_step,outcome"
STEP_LOG = FileKind(
    "a log of steps", begins_with("step,episode,state,", '{"step": '), (".csv", ".jsonl")
)
Q_TABLE = FileKind("a Q-table", begins_with("row,col,q_up,", "row,col,h_up,"), (".csv",))
EPISODE_TABLE = FileKind("a table of episodes", begins_with(_EPISODE_HEADER), (".csv",))
_BOOLEANS: Records = np.array(["false", "true"], object)
_BATCH = 2**13


class StepWriter:
    def __init__(self, file: IO[str], cols: int, as_json: bool = False) -> None:
        self._file, self._cols = file, cols
        quote, missing = ('"', "null") if as_json else ("", "")
        self._actions = np.array([*(quote + name + quote for name in ACTIONS), missing], object)
        self._cell = "[{}, {}]" if as_json else '"[{}, {}]"'
        if as_json:
            self._line = "{" + ", ".join(f'"{name}": %s' for name in LOG_FIELDS) + "}\n"
        else:
            self._line = ",".join(["%s"] * len(LOG_FIELDS)) + "\n"
            file.write(",".join(LOG_FIELDS) + "\n")

    def write(self, rows: Records) -> None:
        # Every field is a number or one of our own words, so none needs escaping.
        columns = [self._column(rows, name).tolist() for name in LOG_FIELDS]
        self._file.write("".join([self._line % row for row in zip(*columns, strict=True)]))

    def _column(self, rows: Records, name: str) -> Records:
        column: Records = rows["event"] >= TRAPPED if name == "terminated" else rows[name]
        # δ cannot be seen in the user's own loop, and some learners have no Q.
        if column.dtype == float and np.isnan(column).all():
            return self._actions.take(np.full(len(column), -1))
        if column.dtype == bool:
            return _BOOLEANS.take(column.astype(int))
        if name.endswith("action"):
            return self._actions[column]
        if name in ("state", "next_state", "reward", "bonus"):
            # Few values recur many times: spell each out once.
            values, which = np.unique(column, return_inverse=True)
            spelled = [
                self._cell.format(*divmod(value, self._cols)) if "state" in name else repr(value)
                for value in values.tolist()
            ]
            return np.array(spelled, object)[which]
        return column


def writing_steps(path: Path, batches: Iterable[tuple[float, Records]], cols: int) -> Job[None]:
    with atomic_write(path, STEP_LOG) as file:
        writer = StepWriter(file, cols, as_json=path.suffix.lower() == ".jsonl")
        for share, rows in batches:
            writer.write(rows)
            yield share


def writing_q(path: Path, run: Run) -> Job[None]:
    """A row for each cell in which the agent can stand. What is not known has no column."""
    tables = {"q": run.q if run.learner.has_q else None, "h": run.h, "chance": run.policy}
    known = {name: table for name, table in tables.items() if table is not None}
    columns = {
        f"{name}_{action}": table[..., index]
        for name, table in known.items()
        for index, action in enumerate(ACTIONS)
    }
    if (v := run.v) is not None:
        columns["v"] = v
    cells = np.argwhere(run.maze.standable)
    with atomic_write(path, Q_TABLE) as file:
        file.write(",".join(["row", "col", *columns]) + "\n")
        for first in range(0, len(cells), _BATCH):
            rows, cols = cells[first : first + _BATCH].T
            _write_columns(file, rows, cols, *(each[rows, cols] for each in columns.values()))
            yield first / len(cells)


def writing_episodes(path: Path, run: Run) -> Job[None]:
    """Every finished episode. Where the log has been thinned, the run is replayed."""
    count, logged = run.episodes, run.episode_rows.copy()
    if len(logged) < count and not run.navigator.earliest:
        return _writing_episodes(
            path, _replayed_episodes(run.navigator.second_learner(), count), count
        )
    return _writing_episodes(path, np.split(logged, range(_BATCH, len(logged), _BATCH)), count)


def _replayed_episodes(past: Replay, count: int) -> Iterable[Records]:
    past.restore(past.timeline.checkpoints[0])
    while past.episodes < count:
        yield past.take_slice(FOREVER, count, new_probe())


def _writing_episodes(path: Path, batches: Iterable[Records], count: int) -> Job[None]:
    with atomic_write(path, EPISODE_TABLE) as file:
        file.write(f"{_EPISODE_HEADER}\n")
        for rows in filter(len, batches):
            names = ("episode", "steps", "reward", "total", "end_step")
            _write_columns(file, *(rows[name] for name in names), event_names(rows["event"]))
            yield rows["episode"][-1] / count


def _write_columns(file: IO[str], *columns: Any) -> None:
    line = ",".join(["%s"] * len(columns)) + "\n"
    file.write("".join([line % row for row in zip(*(c.tolist() for c in columns), strict=True)]))
