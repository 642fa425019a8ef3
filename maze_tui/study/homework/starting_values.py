"""What a student's Q started from, where a dict shows an entry only once it has been used."""

from dataclasses import replace

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.maze.grid import N_ACTIONS
from maze_tui.study.homework.recording import Recording


def possible_defaults(recording: Recording) -> list[float]:
    """What an entry that is not there may count as, the likeliest first."""
    tables = [each for each in recording.tables if each is not None]
    if recording.tables[0] is None or not np.isnan(tables[0]).any():
        return [0.0]
    shown = _values_before_use(recording)
    if np.isfinite(shown).any():
        return [float(np.nanmedian(shown))]
    # As in Q.get(pair, 1.0). If the first update took α as given, it shows the default.
    move, (_, _, alpha, gamma, *_) = recording.transitions[0], recording.request
    default = (tables[1][move.pair] - alpha * move.went.reward) / (1 - alpha + alpha * gamma)
    is_round = abs(default - round(default, 2)) < 1e-6 if np.isfinite(default) else False
    return [0.0, round(default, 2)] if is_round and round(default, 2) else [0.0]


def filled_in(recording: Recording, default: float) -> Recording:
    """With every entry that was not yet there, and with a start even if none was seen."""
    start = np.nan_to_num(_values_before_use(recording), nan=default)
    tables: list[Floats | None] = [start]
    is_new = np.ones(start.shape, bool)
    for table in recording.tables[1:]:
        if table is not None:
            is_new &= np.isnan(table)
        tables.append(None if table is None else np.where(is_new, start, table))
    return replace(recording, tables=tables)


def _values_before_use(recording: Recording) -> Floats:
    """NaN for a pair that was not seen before its action was first taken."""
    values = np.full((recording.request.maze.cells.size, N_ACTIONS), np.nan)
    untaken = np.ones(values.shape, bool)
    if recording.tables[0] is None:
        return values
    for table, move in zip(recording.tables, [*recording.transitions, None], strict=True):
        if table is not None:
            np.copyto(values, table, where=untaken & np.isnan(values))
        if move is None or not (untaken & np.isnan(values)).any():
            break
        untaken[move.pair] = False
    return values
