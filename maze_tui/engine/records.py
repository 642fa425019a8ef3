"""The frozen account of one step, which panels, logs and tests all read."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats, Ints, Row
from maze_tui.engine.formulas import RESULT, Statement, Values
from maze_tui.engine.journal import Writes, values_at
from maze_tui.engine.kinds import Kind
from maze_tui.engine.settings import Settings
from maze_tui.maze.grid import ACTIONS, N_ACTIONS, Cell, Maze
from maze_tui.maze.mdp import EVENTS, ends_episode


@dataclass(frozen=True)
class Decision:
    """One choice of an action. `q`, `h` and `chances` run up, right, down, left."""

    state: Cell
    action: str
    # The random number, if the kit drew it, and ε if the choice was ε-greedy.
    draw: float | None
    epsilon: float | None
    explored: bool
    best: tuple[str, ...]
    # H led to an action that Q alone would not take.
    overruled: bool
    q: tuple[float, ...]
    h: tuple[float, ...]
    chances: tuple[float, ...]
    # H came from a plan on a map, and so outweighed Q.
    by_map: bool = False


class Term(NamedTuple):
    """One outcome of a move. With no `cell`, the episode ends there."""

    chance: float
    reward: float
    cell: Cell | None
    value: float


class BellmanSum(NamedTuple):
    state: Cell
    action: str
    terms: tuple[Term, ...]
    total: float


class Phase(NamedTuple):
    """One line of the algorithm as it ran, or in words something that the engine did."""

    statement: Statement | str
    values: Values
    writes: tuple[Writes, ...]
    decision: Decision | None = None
    # Whether the episode had ended, so that this prepares the next.
    opens_episode: bool = False
    # Whether it is part of planning, and so learns from a model and not from a real move.
    planned: bool = False
    bellman_sum: BellmanSum | None = None
    # The cell and action that s and a stand for, where those are not the step's own.
    cell: Cell | None = None
    action: str | None = None

    def __repr__(self) -> str:
        return f"<Phase {self.formula}>"

    @property
    def line(self) -> int | None:
        return None if isinstance(self.statement, str) else self.statement.node.lineno

    @property
    def function(self) -> str:
        return "" if isinstance(self.statement, str) else self.statement.function

    @property
    def comment(self) -> str:
        return "" if isinstance(self.statement, str) else self.statement.comment

    @property
    def sides(self) -> tuple[str, str]:
        """What the line gives a value to, if anything, and its formula."""
        statement = self.statement
        return ("", statement) if isinstance(statement, str) else statement.sides(self.values)

    @property
    def formula(self) -> str:
        """Such as `δ ← R + γ·Q(s′,a′) − Q(s,a)`."""
        return " ← ".join(filter(None, self.sides))

    @property
    def arithmetic(self) -> str:
        """The right side of the formula in numbers. A whole table is shown at the pair taken."""
        return "" if isinstance(self.statement, str) else self.statement.with_numbers(self.values)

    @property
    def terms(self) -> dict[str, Any]:
        return {} if isinstance(self.statement, str) else self.statement.terms(self.values)

    @property
    def result(self) -> Any:
        return self.values.get(RESULT)

    @property
    def sets(self) -> str:
        """The name of the variable or table that the line gives a value to, if any."""
        return "" if isinstance(self.statement, str) else self.statement.sets

    @property
    def sets_a_table(self) -> bool:
        return not isinstance(self.statement, str) and self.statement.sets_a_table

    @property
    def is_choosing(self) -> bool:
        return self.function in ("act", "update_h") or self.opens_episode

    def updates(self, table: str) -> bool:
        """Whether the line is one that sets values of the table, even if they stayed the same."""
        return self.sets == table

    def writes_to(self, name: str) -> Writes | None:
        return next((each for each in self.writes if each.name == name), None)


class Write(NamedTuple):
    """One value that a step changed. For Q, H and e the place is (state, action)."""

    name: str
    place: tuple[int, ...]
    before: float
    after: float


class Change(NamedTuple):
    """What a step did to one pair, whose trace was `e` at the time."""

    state: Cell
    action: str
    e: float
    q_before: float
    q_after: float
    h_before: float
    h_after: float
    # Whether planning had a part in it.
    planned: bool = False


class Update(NamedTuple):
    """One δ, and the lines that it led to, for one pair."""

    state: Cell
    action: str
    delta: Phase | None
    tables: tuple[Phase, ...]
    planned: bool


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
    # Whether it left a goal or trap that the agent stood in, under the rule `exit`.
    is_exit: bool
    delta: float
    q_before: float
    q_after: float
    # The choice of `action`, if it is on record; that of a′; and that of the next episode's first
    # action if this step ended one.
    choice: Decision | None = field(compare=False)
    decision: Decision | None
    opening: Decision | None
    settings: Settings = field(repr=False)
    phases: tuple[Phase, ...] = field(repr=False, compare=False)
    # The pairs that the step wrote to, and a row of e, Q and H for each after the step.
    _pairs: Ints = field(repr=False, compare=False)
    _values: Floats = field(repr=False, compare=False)
    _cols: int = field(repr=False, compare=False)

    @cached_property
    def writes(self) -> tuple[Write, ...]:
        """Every value that changed in Q or in the algorithm's memory, in order."""
        return tuple(
            Write(each.name, tuple(map(int, np.unravel_index(place, each.shape))), before, after)
            for phase in self.phases
            for each in phase.writes
            for place, before, after in zip(
                each.places.tolist(), each.before.tolist(), each.after.tolist(), strict=True
            )
        )

    @cached_property
    def changes(self) -> tuple[Change, ...]:
        """Every pair that the update reached: the one just taken, then by falling trace."""
        pairs, once = np.unique(self._pairs, return_index=True)
        e, q, h = self._values[:, once]
        updates = (n for n, p in enumerate(self.phases) if p.writes_to("Q") or p.updates("Q"))
        e = self.undone("e", pairs, e, next(updates, 0))
        planning = [w.places for p in self.phases if p.planned and (w := p.writes_to("Q"))]
        planned = np.isin(pairs, np.concatenate([pairs[:0], *planning]))
        columns = pairs, e, self.undone("Q", pairs, q), q, self.undone("H", pairs, h), h, planned
        rows = zip(*(column.tolist() for column in columns), strict=True)
        found = [
            Change(divmod(p // N_ACTIONS, self._cols), ACTIONS[p % N_ACTIONS], *rest)
            for p, *rest in rows
        ]
        taken = (self.state, self.action)
        found = [c for c in found if c.e or c.q_before != c.q_after or (c.state, c.action) == taken]
        # Without traces, the order is that in which they were updated.
        places = dict.fromkeys(self._pairs.tolist())
        order = {
            (divmod(p // N_ACTIONS, self._cols), ACTIONS[p % N_ACTIONS]): n
            for n, p in enumerate(places)
        }

        def rank(change: Change) -> tuple[object, ...]:
            pair = change.state, change.action
            return pair != taken, -change.e, 0 if change.e else order[pair], pair

        return tuple(sorted(found, key=rank))

    def undone(self, name: str, pairs: Ints, values: Floats, phases_done: int = 0) -> Floats:
        """A table's values at these pairs after the step, as they were part of the way through."""
        for phase in reversed(self.phases[phases_done:]):
            if writes := phase.writes_to(name):
                values = values_at(pairs, writes.places, writes.before, otherwise=values)
        return values

    @cached_property
    def updates(self) -> tuple[Update, ...]:
        """In order. A new one begins at each δ that is worked out, and at each other pair."""
        found: list[Update] = []
        for phase in self.phases:
            if phase.is_choosing:
                continue
            pair = phase.cell or self.state, phase.action or self.action
            if phase.updates("δ") and phase.terms:
                found.append(Update(*pair, phase, (), phase.planned))
            elif phase.sets_a_table:
                is_new_q = phase.updates("Q") and found and found[-1][:2] != pair
                if (
                    not found
                    or (is_new_q and found[-1].tables)
                    or found[-1].planned != phase.planned
                ):
                    found.append(Update(*pair, None, (), phase.planned))
                elif is_new_q:
                    found[-1] = found[-1]._replace(state=pair[0], action=pair[1])
                found[-1] = found[-1]._replace(tables=(*found[-1].tables, phase))
        return tuple(found)

    @cached_property
    def main_update(self) -> Update | None:
        """The one whose δ is the step's."""
        lived = [each for each in self.updates if not each.planned]
        with_delta = [each for each in lived if each.delta]
        exact = (each for each in with_delta if each.delta and each.delta.result == self.delta)
        return next(exact, [*with_delta, *lived, None][0])

    @property
    def delta_phase(self) -> Phase | None:
        """The line that worked out the step's δ, unless there was nothing to work out."""
        return self.main_update and self.main_update.delta

    @cached_property
    def changes_in_turn(self) -> tuple[Change, ...]:
        """Like `changes`, but where several updates each set one Q-value, a row for each."""
        rows = []
        for update in self.updates:
            writes = [each for phase in update.tables if (each := phase.writes_to("Q"))]
            if any(len(each.places) > 1 for each in writes):
                return self.changes
            if writes:
                values = float(writes[0].before[0]), float(writes[-1].after[0]), 0.0, 0.0
                rows.append(Change(update.state, update.action, 0.0, *values, update.planned))
        is_whole = not any(each.writes_to("Q") for each in self.phases if not each.sets_a_table)
        return tuple(rows) if is_whole and len(rows) > 1 and not self.has_traces else self.changes

    def change_in(self, name: str) -> tuple[float, float] | None:
        """Before and after, of a table's value at the pair taken, or at its cell, if it changed."""
        state = self.state[0] * self._cols + self.state[1]
        pair = N_ACTIONS * state + ACTIONS.index(self.action)
        found = [
            (float(writes.before[index]), float(writes.after[index]))
            for phase in self.phases
            if (writes := phase.writes_to(name))
            for index in np.flatnonzero(writes.places == (pair if writes.shape[1:] else state))
        ]
        return (found[0][0], found[-1][1]) if found else None

    @property
    def slipped(self) -> bool:
        return self.direction != self.action and not self.is_exit

    @property
    def has_traces(self) -> bool:
        return any(phase.updates("e") or phase.writes_to("e") for phase in self.phases)

    @property
    def kind(self) -> Kind:
        return self.settings.kind

    @property
    def bellman_sums(self) -> list[BellmanSum]:
        return [phase.bellman_sum for phase in self.phases if phase.bellman_sum]

    def __getstate__(self) -> dict[str, Any]:
        # Phases refer to code, which cannot be pickled, so only their words are kept.
        phases = tuple(each._replace(statement=each.formula) for each in self.phases)
        return vars(self) | {"changes": self.changes, "phases": phases}


def read_step(row: Row, maze: Maze, **rest: Any) -> Step:
    """The record of a step from the probe's row and the parts that only a recorder has."""
    fields = dict(zip(row.dtype.names, row.item(), strict=True))
    event, next_action = fields["event"], fields["next_action"]
    fields |= {name: maze.cell(fields[name]) for name in ("state", "next_state", "landed")}
    fields |= {name: ACTIONS[fields[name]] for name in ("action", "direction")}
    fields |= {"next_action": ACTIONS[next_action] if next_action >= 0 else None}
    fields |= {"event": EVENTS[event], "terminated": ends_episode(event)}
    return Step(**fields, is_exit=bool(maze.exits[fields["state"]]), _cols=maze.cols, **rest)
