"""An algorithm's options, memory and knowledge, put together as `my`."""

from collections import namedtuple
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from maze_tui.base.arrays import Floats, Records
from maze_tui.base.compile_cache import fingerprint
from maze_tui.base.errors import InputError
from maze_tui.engine.algorithm import Algorithm, field_name
from maze_tui.engine.guards import read_only
from maze_tui.engine.heuristic import Heuristic
from maze_tui.engine.settings import AVERAGE, Settings
from maze_tui.engine.tables import FlatTable, PackedTable, ValueTables, ZeroTable
from maze_tui.kit.agent import Agent, Memory, table
from maze_tui.kit.eligibility import Traces
from maze_tui.maze.grid import N_ACTIONS, Maze

UPDATE_COUNTS = "pair_updates"
_HIDDEN = ("guide", "given_bonus", "position", UPDATE_COUNTS)
# `at_step` counts on the first four coming first.
_COMMON = ("epsilon", "step", "alpha", "episode", "gamma", "Q", *_HIDDEN)
_NUMBER_KINDS = "biuf"


def new_memory(maze: Maze, settings: Settings) -> Memory:
    """What the algorithm learns besides Q: arrays, and structures from the kit."""
    memory = _declared("memory", maze, settings)
    for name, value in memory.items():
        if not (_is_array(value) or hasattr(value, "restore")):
            _refuse(settings.method, f"memory's {name} must be a NumPy array, such as np.zeros(1)")
        if isinstance(value, Traces) and name not in ("e", "z"):
            _refuse(settings.method, f"traces must be named e, or z for features, not {name}")
        if isinstance(value, Traces) and name == "e" and value.place.size != table(maze).size:
            _refuse(settings.method, "e must be traces(maze)")
        if name == "H" and np.shape(value) != (maze.cells.size, N_ACTIONS):
            _refuse(settings.method, "H must be a table(maze)")
    # Two names for one array would come apart when saved.
    memory = {
        k: v.copy() if _is_array(v) and v.any() else _zeros_like(v) for k, v in memory.items()
    }
    if settings.alpha == AVERAGE and settings.uses("alpha"):
        # There is room for a second table.
        memory[UPDATE_COUNTS] = counts = np.zeros(2 * N_ACTIONS * maze.cells.size)
        if isinstance(memory.get("e"), Traces) and not settings.method.counts_updates:
            memory["e"] = memory["e"]._replace(counts=counts)
    return memory


def _zeros_like(value: Any) -> Any:
    return np.zeros(value.shape, value.dtype) if _is_array(value) else value


def _is_array(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.ndim > 0 and value.dtype.kind in _NUMBER_KINDS


def _declared(hook: str, maze: Maze, settings: Settings) -> Memory:
    method = settings.method
    if hook not in method.hooks:
        return {}
    with method.blamed():
        declared = method.hooks[hook](maze, settings.resolved())
    if not isinstance(declared, dict):
        _refuse(method, f'{hook} must return a dict, such as {{"counts": table(maze)}}')
    return dict(declared)


def _refuse(method: Algorithm, problem: str) -> None:
    raise InputError(f"{method.name}: {problem}")


def saved_arrays(memory: Memory) -> dict[str, Records]:
    """Not copies. A structure's arrays are named like `e.pairs`."""
    arrays = {}
    for name, value in memory.items():
        if _is_array(value):
            arrays[name] = value
        else:
            arrays |= {f"{name}.{part}": array for part, array in value.saved().items()}
    return arrays


def watched_parts(structure: Any) -> tuple[str, ...]:
    """The arrays of a kit's structure whose changes are worth recording."""
    if hasattr(structure, "watched"):
        return tuple(structure.watched())
    return tuple(part for part in structure.saved() if part in structure._fields)


def restore_memory(memory: Memory, arrays: Mapping[str, Records]) -> None:
    """What the arrays lack, or hold in another shape, stays as it is."""
    for name, value in memory.items():
        if not _is_array(value):
            own = value.saved()
            if any(f"{name}.{part}" in arrays for part in own):
                value.restore({part: arrays.get(f"{name}.{part}", own[part]) for part in own})
        elif name in arrays and arrays[name].shape == value.shape and arrays[name] is not value:
            value[...] = arrays[name]


def new_agent(
    maze: Maze,
    settings: Settings,
    heuristic: Heuristic,
    tables: ValueTables,
    memory: Memory,
    position: Records,
    recorded: Memory,
) -> Agent:
    """`my` as Python runs it."""
    method, zeros = settings.method, np.broadcast_to(0.0, tables.q.shape)
    guide = memory.get("H", zeros) if heuristic.h is None else _by_state(heuristic.h)
    bonus = zeros if heuristic.bonus is None else _by_state(heuristic.bonus)
    counts, values = memory.get(UPDATE_COUNTS, np.zeros(0)), settings.resolved()
    common = 0.0, 0, 0.0, 0, float(settings.gamma), tables.q, guide, bonus, position, counts
    known = _declared("knowledge", maze, settings) | recorded
    if settings.fixed_policy:
        known["fixed_policy"] = settings.fixed_policy.chances(maze)
    own: list[tuple[str, Any]] = [
        *((field_name(name), _number(o.words, values[name])) for name, o in method.options.items()),
        *((name, each) for name, each in memory.items() if method.has_code and each is not counts),
        *((name, read_only(v) if isinstance(v, np.ndarray) else v) for name, v in known.items()),
    ]
    fields = [*zip(_COMMON, common, strict=True), *own]
    if "episode" in dict(own):  # A name this common is the file's own, if it has one.
        fields[_COMMON.index("episode")] = "episode_number", 0
    names = tuple(name for name, _ in fields)
    for name in names:
        if names.count(name) > 1 or not str(name).isidentifier() or name.startswith("_"):
            _refuse(method, f"my.{name} is taken, or is not a name. Choose another.")
    agent: Agent = _agent_class(names)(*(value for _, value in fields))
    return agent


def _by_state(table: Floats) -> Floats:
    return np.array(table, float).reshape(-1, N_ACTIONS)


def _number(words: tuple[str, ...], value: Any) -> Any:
    """Compiled code is slow with text, so it gets a word's place among the option's words."""
    return words.index(value) if isinstance(value, str) else value


@cache
def _agent_class(names: tuple[str, ...]) -> Any:
    # numba's cache finds the class again by its name in this module.
    name = f"Agent_{fingerprint(names)}"
    globals()[name] = namedtuple(name, names, module=__name__)
    globals()[name].__getattr__ = _no_such_name
    return globals()[name]


def _no_such_name(my: Any, name: str) -> None:
    own = (each for each in my._fields if each not in _HIDDEN)
    raise AttributeError(f"there is no my.{name}, only {', '.join(own)}")


def in_quick_form(my: Any, tables: ValueTables) -> Any:
    """`my` for compiled code that only reads and writes single values of its Q-tables and H."""
    e, has_h = getattr(my, "e", None), hasattr(my, "H")

    def quick(array: Floats) -> object:
        if not array.flags.writeable:
            return ZeroTable()
        if isinstance(e, Traces) and (array is tables.q or array is tables.h):
            return PackedTable(tables.rows[int(array is tables.h)], e.place)
        return FlatTable(array.ravel())

    tabular = (n for n in ("H", "Q1", "Q2") if np.shape(getattr(my, n, 0)) == tables.q.shape)
    names = ("Q", "guide", "given_bonus", *(n for n in tabular if getattr(my, n).dtype == float))
    changes: dict[str, object] = {name: quick(getattr(my, name)) for name in names}
    if isinstance(e, Traces):
        changes["e"] = e._replace(packed=tables.rows[: 2 if has_h else 1].ravel())
    return my._replace(**changes)
