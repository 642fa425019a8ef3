"""A trial run, which finds the loops that learn, and the variables that are their Q.

Every step of it costs something, so Q is the table that goes below where it began. Once that has
been seen, each episode ends at its first step, so that the loop is soon over and returns.
"""

import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import combinations
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.base.errors import InputError
from maze_tui.maze.environment import MazeEnv
from maze_tui.observing.program import Entry, Execution
from maze_tui.observing.q_tables import TableReader
from maze_tui.observing.seeded_maze import SeededMaze
from maze_tui.observing.tape import Request
from maze_tui.observing.variables import Place, variables_in
from maze_tui.observing.watching import Enough, Observer, Site, Taken, Watched

# Loops often divide by `episodes // 100`.
TRIAL_EPISODES = 100
# An episode is longer than any n of n-step SARSA, and a loop is studied for a few of them.
EPISODE_STEPS, STUDIED_STEPS, MOST_STEPS = 35, 120, 12_000
# Of sys.monitoring. The numbers below this are kept for debuggers and profilers.
MONITORING_TOOL = 4


class Loop(NamedTuple):
    entry: Entry
    site: Site
    # One table, or the two of Double Q. None if Q could not be found.
    places: tuple[Place, ...]
    learns: bool
    # Whether it runs in an environment that the program made.
    has_own_env: bool
    # None if no table was seen to be returned, and none had to be.
    returns_q: bool | None
    # Whether it is in a function that was stopped before it could return.
    is_unfinished: bool
    # The function that we called, if any, and the error that another way of starting it met.
    called: str
    earlier_error: str = ""


def loops_in(entry: Entry, request: Request, in_maze: bool = False) -> list[Loop]:
    """Those that learn, or else those that at least step. An error after those does not count."""
    trial = _Trial(first_only=in_maze)
    execution = Execution(request._replace(episodes=TRIAL_EPISODES), trial, in_maze)
    try:
        with trial.monitoring:
            entry(execution)
    except InputError:
        if not any(each.is_done and each.learns for each in trial.studies.values()):
            raise
    loops = []
    for site, study in trial.studies.items():
        places, returns_q = study.places(), study.returns_q
        is_local = all(not each.is_global and len(each.path) == 1 for each in places)
        if execution.calls and execution.returned is None and study.has_returned and is_local:
            returns_q = False
        has_own_env = not isinstance(study.env.env, SeededMaze)
        is_unfinished = not study.has_returned and any(
            each is study and frame.f_code.co_name != "<module>"
            for frame, each in trial.awaited.items()
        )
        called = execution.calls[-1][0].__qualname__ if execution.calls else ""
        facts = study.learns, has_own_env, returns_q, is_unfinished, called
        loops.append(Loop(entry, site, places, *facts))
    return [each for each in loops if each.learns] or sorted(loops, key=lambda e: not e.places)[:1]


def attempts(entries: list[Entry], request: Request, in_maze: bool = False) -> Iterator[list[Loop]]:
    """The loops of each entry that learns. Failing that, the first error, or a loop that steps."""
    errors: list[InputError] = []
    idle: list[Loop] = []
    has_learned = False
    for entry in entries:
        try:
            loops = loops_in(entry, request, in_maze)
        except InputError as error:
            errors.append(error)
            continue
        if loops and loops[0].learns:
            has_learned = True
            yield [each._replace(earlier_error=str(errors[0]) if errors else "") for each in loops]
        idle += loops
    if has_learned:
        return
    if errors:
        raise errors[0]
    if idle:
        yield [max(idle, key=lambda each: bool(each.places))]


def reader_for(env: Watched, missing: float = np.nan) -> TableReader:
    """In a grid, a state may also be written as its row and column."""
    inner = env.env.unwrapped
    grid = (
        getattr(inner, "desc", None) if hasattr(inner, "ncol") else getattr(inner, "_cliff", None)
    )
    grid = inner.maze.cells if isinstance(inner, MazeEnv) else grid
    return TableReader(env.shape if grid is None else grid.shape, env.actions, missing)


def tables_in(returned: object, reader: TableReader) -> list[Floats]:
    """Q may come back alone, with other results, or inside an agent."""
    options = [returned]
    if isinstance(returned, tuple | list) and len(returned) < 8:
        options += returned
    for each in list(options):
        parts = each if isinstance(each, Mapping) else getattr(each, "__dict__", {})
        options += [value for name, value in parts.items() if _looks_like_q(name)]
    return [table for each in options if (table := reader.whole_or_none(each)) is not None]


class _Candidate:
    """A variable that has the shape of Q."""

    def __init__(self, place: Place, table: Floats) -> None:
        self.place, self.first, self.latest = place, table, table
        self.changed_at: set[int] = set()

    def has_fallen(self, table: Floats) -> bool:
        return bool((table < np.nan_to_num(self.first)).any())

    def rank(self) -> tuple[bool, ...]:
        has_changed, has_fallen = len(self.changed_at) > 1, self.has_fallen(self.latest)
        is_q = _looks_like_q(self.place.name)
        return (
            has_changed and (has_fallen or is_q),
            is_q,
            has_changed,
            bool((self.latest < 0).any()),
        )


class _Study:
    """Of the episodes that begin at one site."""

    def __init__(self, env: Watched) -> None:
        self.env, self.frames, self.reader = env, env.frames, reader_for(env)
        self.steps, self.is_done, self.has_returned = 0, False, False
        self.returns_q: bool | None = None
        self._candidates: list[_Candidate] = []
        found = {id(value): (place, value) for place, value in [*variables_in(env.frames)][::-1]}
        for place, value in reversed(found.values()):
            if (table := self.reader.whole_or_none(value)) is not None:
                self._candidates.append(_Candidate(place, table))

    @property
    def learns(self) -> bool:
        return any(each.rank()[0] for each in self._candidates)

    def look(self, counts: bool) -> None:
        """A change that another loop may have made does not count."""
        for each in list(self._candidates):
            table = self.reader.whole_or_none(each.place.value_in(self.frames))
            if table is None:
                self._candidates.remove(each)
                continue
            if counts and not np.array_equal(table, each.latest, equal_nan=True):
                each.changed_at.add(self.steps)
            each.latest = table

    def places(self) -> tuple[Place, ...]:
        ranked = sorted(self._candidates, key=_Candidate.rank, reverse=True)
        learning = [each for each in ranked if each.rank()[0]]
        for one, other in combinations(learning, 2):
            shared = one.changed_at & other.changed_at
            # In a dict, merely reading an entry may make it.
            if len(shared) < min(len(one.changed_at), len(other.changed_at)) / 2 and (
                one.rank() == other.rank()
            ):
                return one.place, other.place
        return tuple(each.place for each in ranked[:1] if any(each.rank()[:2]))

    def note_return(self, returned: object) -> None:
        self.has_returned, places = True, self.places()
        live = [self.reader.whole_or_none(each.value_in(self.frames)) for each in places]
        held = [each for each in live if each is not None]
        if not (self.learns and held and (tables := tables_in(returned, self.reader))):
            return
        candidate = next(each for each in self._candidates if each.place == places[0])
        is_kept = candidate.has_fallen(held[0]) or not candidate.has_fallen(candidate.latest)
        total = np.nansum(held, axis=0)
        forms = [*held, total, total / len(held)]
        is_same = any(_stands_for(table, q) for table in tables for q in forms)
        self.returns_q = is_kept and is_same and self.returns_q is not False


class _Trial(Observer):
    def __init__(self, first_only: bool) -> None:
        self.studies: dict[Site, _Study] = {}
        self.monitoring = ExitStack()
        self._first_only, self._steps = first_only, 0
        self._latest: _Study | None = None
        # The calls that hold a whole loop, and not only an episode.
        self.awaited: dict[FrameType, _Study] = {}

    def before_step(self, env: Watched, action: int) -> None:
        if not self.studies:
            self.monitoring.enter_context(monitoring(sys.monitoring.events.PY_RETURN, self._note))
        if env.site not in self.studies:
            self.studies[env.site] = _Study(env)
        study, previous = self.studies[env.site], self._latest
        if previous and previous is not study and not previous.is_done:
            previous.look(counts=True)
        if not study.is_done:
            if study.frames is not env.frames:
                self._await([each for each in env.frames if each in study.frames], study)
            study.frames = env.frames
            study.look(counts=previous is study)
            study.steps += 1
            study.is_done = study.steps > STUDIED_STEPS * (1 if env.steps == 0 else 3)
        self._latest, self._steps = study, self._steps + 1
        if self._steps > MOST_STEPS or (self._first_only and study.is_done and study.learns):
            raise Enough

    def after_step(self, env: Watched, taken: Taken) -> None:
        study = self.studies[env.site]
        taken.reward = -1 - self._steps % 7 / 8
        taken.terminated |= study.is_done or env.steps >= EPISODE_STEPS

    def _await(self, frames: list[FrameType], study: _Study) -> None:
        for frame in frames:
            self.awaited[frame] = study
            event = sys.monitoring.events.PY_RETURN
            sys.monitoring.set_local_events(MONITORING_TOOL, frame.f_code, event)

    def _note(self, _code: CodeType, _offset: int, returned: object) -> None:
        if study := self.awaited.pop(sys._getframe(1), None):
            study.note_return(returned)


@contextmanager
def monitoring(event: int, callback: Any) -> Iterator[None]:
    sys.monitoring.use_tool_id(MONITORING_TOOL, "maze-tui")
    sys.monitoring.register_callback(MONITORING_TOOL, event, callback)
    try:
        yield
    finally:
        sys.monitoring.free_tool_id(MONITORING_TOOL)


def _looks_like_q(name: object) -> bool:
    return isinstance(name, str) and name.lower().lstrip("_").startswith(("q", "action_val"))


def _stands_for(table: Floats, q: Floats) -> bool:
    """Whether it is that Q, or the chances of a policy that is greedy in it."""
    table, q = np.nan_to_num(table), np.nan_to_num(q)
    if (table >= 0).all() and np.allclose(table.sum(axis=1), 1):
        return np.allclose(q[np.arange(len(q)), table.argmax(axis=1)], q.max(axis=1))
    return np.allclose(table, q, rtol=1e-3, atol=1e-2)
