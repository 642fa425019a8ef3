"""In the loop's own process: run it in a maze, and send what it does in batches."""

from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from types import FrameType
from typing import Any

import numpy as np

from maze_tui.base.errors import InputError
from maze_tui.base.user_code import UserFault
from maze_tui.maze.mdp import Move
from maze_tui.observing.changes import ChangeFinder
from maze_tui.observing.program import Execution, Program
from maze_tui.observing.tape import MOVE_ROW, Batch, Opening, Request, packed_move
from maze_tui.observing.trial import Loop, attempts, reader_for, tables_in
from maze_tui.observing.watching import Observer, Taken, Watched

SECONDS_BETWEEN_BATCHES = 0.01


def stream(send: Callable[[object], None], path: Path, request: Request, closely: bool) -> None:
    """Unless `closely`, Q is looked at only when an episode ends."""
    program = Program(path)
    loops = next(attempts(program.entries(prefers_train=True), request, in_maze=True), None)
    if not loops:
        raise program.nothing_seen()
    if loops[0].earlier_error:
        raise InputError(loops[0].earlier_error)
    sender = _Sender(send, loops[0], closely)
    execution = Execution(request, sender, in_maze=True)
    try:
        loops[0].entry(execution)
    except InputError:
        sender.send_batch()
        raise
    if not sender.finish(execution):
        raise InputError(f"{path}: no table of Q was found, in a variable or in what it returns.")


class _Sender(Observer):
    def __init__(self, send: Callable[[object], None], loop: Loop, closely: bool) -> None:
        self._send, self._site, self._places, self._closely = send, loop.site, loop.places, closely
        self._rows: list[bytes] = []
        self._changes_sent, self._due = 0, 0.0
        self._frames: list[FrameType] = []
        self._first: tuple[int, int] | None = None
        # The latest step. Its changes to Q are known only when the next is about to be taken.
        self._latest: tuple[int, int, Move] | None = None

    def before_step(self, env: Watched, action: int) -> None:
        if env.site != self._site:
            return
        if env.is_over:
            raise UserFault(
                "env.step was called after the episode had terminated, or before the first "
                "env.reset. End the episode when `terminated or truncated` is true, and then reset."
            )
        self._frames, ends = env.frames, not env.steps
        if self._latest is None:
            self._open(env, action)
            return
        if self._places and self._closely:
            self._finder.after_step(self._table(), self._latest[0], ends)
        elif self._places and ends:
            self._finder.compare_whole(self._table())
        self._note((env.state, action), ends)
        if perf_counter() > self._due:
            self.send_batch()

    def after_step(self, env: Watched, taken: Taken) -> None:
        if env.site == self._site:
            self._latest = taken.state, taken.action, env.env.went
        else:
            super().after_step(env, taken)

    def finish(self, execution: Execution) -> bool:
        """Says whether there was a Q."""
        if self._first is None:
            return False
        tables = [self._table()] if self._places else tables_in(execution.returned, self._reader)
        if tables:
            self._finder.compare_whole(tables[0])
            self._note(self._first, ends=True)
            was_given = any("episodes" in given.values() for _, given in execution.calls)
            self.send_batch(True, was_given)
        return bool(tables)

    def send_batch(self, is_last: bool = False, was_given_episodes: bool = True) -> None:
        if not self._rows:
            return
        pairs, values = self._finder.pairs, self._finder.values
        moves = np.frombuffer(b"".join(self._rows), MOVE_ROW)
        changes = np.array(pairs, np.int32), np.array(values, float)
        self._send(Batch(moves, *changes, is_last, was_given_episodes))
        self._changes_sent += len(pairs)
        del self._rows[:], pairs[:], values[:]
        self._due = perf_counter() + SECONDS_BETWEEN_BATCHES

    def _open(self, env: Watched, action: int) -> None:
        self._reader, self._first = reader_for(env, missing=0.0), (env.state, action)
        first = self._reader.whole(self._table() if self._places else {})
        self._finder = ChangeFinder(self._reader, first)
        self._send(Opening(first, sees_q=bool(self._places)))

    def _table(self) -> Any:
        """Of Double Q, the mean of its two tables."""
        if len(self._places) == 1:
            return self._places[0].value_in(self._frames)
        return sum(self._reader.whole(each.value_in(self._frames)) for each in self._places) / 2

    def _note(self, then: tuple[int, int], ends: bool) -> None:
        assert self._latest
        changes = self._changes_sent + len(self._finder.pairs)
        self._rows.append(packed_move(changes, *self._latest, then, ends))
