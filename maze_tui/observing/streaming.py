"""In the loop's own process: run it, and send what it does in batches."""

from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from types import FrameType

import numpy as np

from maze_tui.maze.grid import N_ACTIONS
from maze_tui.observing.changes import ChangeFinder
from maze_tui.observing.child import watched_over
from maze_tui.observing.finding_q import find_q, returned_table
from maze_tui.observing.recorder import Taken, record
from maze_tui.observing.script import Script
from maze_tui.observing.tape import MOVE_ROW, Batch, Opening, Request, packed_move

SECONDS_BETWEEN_BATCHES = 0.01


def stream(send: Callable[[object], None], path: Path, request: Request, closely: bool) -> None:
    """Unless `closely`, Q is looked at only when an episode ends."""
    with watched_over(path):
        script = Script(path)
        sender = _Sender(send, request, closely, script)
        returned, last = record(script, request, sender.before_step)
        assert last
        sender.finish(last, returned_table(returned, request.maze))


class _Sender:
    def __init__(
        self, send: Callable[[object], None], request: Request, closely: bool, script: Script
    ) -> None:
        self._send, self._maze, self._closely = send, request.maze, closely
        self._place, self._reader = find_q(script, request, missing=0.0)
        self._rows: list[bytes] = []
        self._changes_sent, self._due = 0, 0.0

    def before_step(self, taken: Taken | None, frame: FrameType) -> None:
        if taken is None:
            first = np.zeros((self._maze.cells.size, N_ACTIONS))
            if self._place:
                first = self._reader.whole(self._place.value_under(frame))
            self._finder = ChangeFinder(self._reader, first)
            self._send(Opening(first, sees_q=bool(self._place)))
            return
        if self._place and self._closely:
            self._finder.after_step(self._place.value_under(frame), taken.state, taken.ends)
        elif self._place and taken.ends:
            self._finder.compare_whole(self._place.value_under(frame))
        self._note(taken)
        if perf_counter() > self._due:
            self._send_batch(is_last=False)

    def finish(self, last: Taken, table: object) -> None:
        self._reader.makes_entries = False
        self._finder.compare_whole(table)
        self._note(last)
        self._send_batch(is_last=True)

    def _note(self, taken: Taken) -> None:
        changes = self._changes_sent + len(self._finder.pairs)
        self._rows.append(
            packed_move(changes, taken.state, taken.action, taken.went, taken.then, taken.ends)
        )

    def _send_batch(self, is_last: bool) -> None:
        pairs, values = self._finder.pairs, self._finder.values
        moves = np.frombuffer(b"".join(self._rows), MOVE_ROW)
        self._send(Batch(moves, np.array(pairs, np.int32), np.array(values, float), is_last))
        self._changes_sent += len(pairs)
        del self._rows[:], pairs[:], values[:]
        self._due = perf_counter() + SECONDS_BETWEEN_BATCHES
