"""Which of a running loop's variables is its Q. A short trial shows which one it returns."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.base.errors import InputError
from maze_tui.maze.grid import Maze
from maze_tui.observing.q_tables import NOT_A_TABLE, TableReader
from maze_tui.observing.recorder import Taken, Train, callers, record
from maze_tui.observing.tape import Request

# Loops often divide by `episodes // 100`. Each of these is two steps long at most.
TRIAL_EPISODES = 100
DEEPEST_ATTRIBUTE = 2


class Place(NamedTuple):
    """A variable of a function or of its module, and then attributes."""

    function: CodeType
    is_global: bool
    names: tuple[str, ...]

    def value_under(self, frame: FrameType | None) -> Any:
        """As that frame or one of its callers has it."""
        while frame and frame.f_code is not self.function:
            frame = frame.f_back
        if frame is None:
            return None
        value = (frame.f_globals if self.is_global else frame.f_locals).get(self.names[0])
        for name in self.names[1:]:
            value = getattr(value, name, None)
        return value


class FoundQ(NamedTuple):
    # None if Q cannot be seen until it is returned.
    place: Place | None
    reader: TableReader


def find_q(train: Train, request: Request, missing: float) -> FoundQ:
    """`missing` stands for an entry that a dict does not have."""
    maze = request.maze
    frames: dict[Place, FrameType] = {}

    def look(taken: Taken | None, frame: FrameType) -> None:
        if taken is None:
            for each in callers(frame):
                for place, value in _variables_of(each):
                    if _table_or_none(value, maze) is not None:
                        frames[place] = each

    trial = request._replace(episodes=TRIAL_EPISODES, max_steps=2)
    returned = returned_table(record(train, trial, look, is_trial=True).returned, maze)
    final, ranked = _table_or_none(returned, maze), []
    for place, frame in frames.items():
        value = place.value_under(frame)
        if _same(_table_or_none(value, maze), final):
            ranked.append((value is returned, _looks_like_q(place.names[-1]), place))
    ranked.sort(key=lambda each: each[:2], reverse=True)
    reader = TableReader(maze.rows, maze.cols, missing)
    best = next((place for _, _, place in ranked if _is_live(train, trial, place)), None)
    if best:
        reader.whole(best.value_under(frames[best]))  # It learns how a dict's keys are written.
    reader.makes_entries = True
    return FoundQ(best, reader)


def _is_live(train: Train, trial: Request, place: Place) -> bool:
    """Whether it changes as the loop runs, if Q ever changes, and not only at the end."""
    seen: list[Floats | None] = []

    def look(taken: Taken | None, frame: FrameType) -> None:
        if taken is None or taken.number == TRIAL_EPISODES // 2:
            seen.append(_table_or_none(place.value_under(frame), trial.maze))

    returned = record(train, trial, look, is_trial=True).returned
    final = _table_or_none(returned_table(returned, trial.maze), trial.maze)
    if any(each is None for each in seen):
        return False
    return len(seen) < 2 or not _same(*seen) or _same(seen[0], final)


def returned_table(returned: object, maze: Maze) -> object:
    """Q may come back alone, with other results, or inside an agent."""
    wanted = f"train must return Q, with 4 values for each of the {maze.cells.size} states"
    if returned is None:
        raise InputError(f"{wanted}, but it returns nothing. End it with `return Q`.")
    options = [returned]
    if isinstance(returned, tuple | list) and len(returned) < 8:
        options += returned
    for each in list(options):
        parts = each if isinstance(each, Mapping) else getattr(each, "__dict__", {})
        options += [v for name, v in parts.items() if isinstance(name, str) and _looks_like_q(name)]
    for each in options:
        if _table_or_none(each, maze) is not None:
            return each
    shape = f" of shape {returned.shape}" if hasattr(returned, "shape") else ""
    raise InputError(f"{wanted}, but it returns a {type(returned).__name__}{shape}.")


def _looks_like_q(name: str) -> bool:
    return name.lower().lstrip("_").startswith(("q", "action_val"))


def _variables_of(frame: FrameType) -> Iterator[tuple[Place, object]]:
    for is_global, variables in ((False, frame.f_locals), (True, frame.f_globals)):
        for names, value in _with_attributes((), variables):
            yield Place(frame.f_code, is_global, names), value


def _with_attributes(
    path: tuple[str, ...], variables: Mapping[str, Any]
) -> Iterator[tuple[tuple[str, ...], object]]:
    for name, value in list(variables.items()):
        if not (name.startswith("__") or isinstance(value, ModuleType | FunctionType)):
            yield (*path, name), value
            is_ours = type(value).__module__.startswith("maze_tui")
            if len(path) < DEEPEST_ATTRIBUTE and not is_ours:
                yield from _with_attributes((*path, name), getattr(value, "__dict__", {}))


def _table_or_none(value: object, maze: Maze) -> Floats | None:
    if hasattr(value, "__len__") and not isinstance(value, str | type):
        with suppress(*NOT_A_TABLE):
            return TableReader(maze.rows, maze.cols).whole(value)
    return None


def _same(one: Floats | None, other: Floats | None) -> bool:
    """Wherever both have an entry."""
    if one is None or other is None:
        return False
    both = ~np.isnan(one) & ~np.isnan(other)
    if not both.any():
        return bool(np.isnan(one).all() == np.isnan(other).all() or not np.nan_to_num(other).any())
    return np.allclose(one[both], other[both], rtol=1e-5, atol=1e-6)
