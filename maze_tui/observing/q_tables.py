"""Reading a Q-table in whatever form it is kept: an array, lists, dicts or a DataFrame."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from maze_tui.base.arrays import Floats

# What reading something else than a table can raise.
NOT_A_TABLE = TypeError, ValueError, LookupError, AttributeError, RuntimeError, OverflowError


class TableReader:
    """A table with more rows than there are states is taken to have been made for another maze."""

    def __init__(self, shape: tuple[int, ...], actions: int, missing: float = math.nan) -> None:
        """A state is a number, or a tuple within `shape`. `missing` is for what a dict lacks."""
        self._shape, self._states, self._actions = shape, math.prod(shape), actions
        self._missing = missing
        self._states_by_key: dict[Any, int] = {}

    def whole(self, table: Any) -> Floats:
        """A copy, with a row for each state."""
        if hasattr(table, "columns"):
            return self._from_data_frame(table)
        if isinstance(table, Mapping):
            return self._from_mapping(table)
        return self._from_array(table.detach() if hasattr(table, "detach") else table)

    def whole_or_none(self, value: object) -> Floats | None:
        if hasattr(value, "__len__") and not isinstance(value, str | type):
            with suppress(*NOT_A_TABLE):
                return self.whole(value)
        return None

    def has_rows(self, table: Any) -> bool:
        """Whether `row` can read it."""
        if isinstance(table, Mapping):
            return bool(table) and isinstance(next(iter(table)), int | np.integer)
        is_long = isinstance(table, list | np.ndarray) and len(table) >= self._states
        return is_long and np.shape(table[0]) == (self._actions,)

    def row(self, table: Any, state: int) -> list[float]:
        # Indexing a defaultdict would make the entry.
        row = table[state] if isinstance(table, (list, np.ndarray)) else table.get(state)
        values: list[float] = row.tolist() if type(row) is np.ndarray else self._values(row)
        return values

    def _values(self, row: Any) -> Any:
        if type(row) in (list, np.ndarray):
            return row
        if isinstance(row, Mapping):
            return [row.get(action, self._missing) for action in range(self._actions)]
        return list(row) if row else [self._missing] * self._actions

    def _from_mapping(self, table: Mapping[Any, Any]) -> Floats:
        whole = np.full((self._states, self._actions), self._missing)
        key, value = next(iter(table.items()), (None, None))
        if isinstance(key, tuple) and not hasattr(value, "__len__"):
            states = [self._state(each[0] if len(each) == 2 else each[:-1]) for each in table]
            whole[states, [each[-1] for each in table]] = np.fromiter(table.values(), float)
        elif table:
            rows = np.array([self._values(each) for each in table.values()], float)
            places = np.array([self._state(each) for each in table])
            is_state = places < self._states
            whole[places[is_state]] = rows.reshape(len(table), self._actions)[is_state]
        return whole

    def _state(self, key: Any) -> int:
        if key not in self._states_by_key:
            parts = tuple(map(int, key)) if isinstance(key, tuple) else ()
            state = np.ravel_multi_index(parts, self._shape) if parts else key
            self._states_by_key[key] = int(state)
        return self._states_by_key[key]

    def _from_array(self, table: Any) -> Floats:
        values, states, actions = np.array(table, float), self._states, self._actions
        if values.shape in ((*self._shape, actions), (actions * states,)):
            return values.reshape(states, actions)
        for oriented in (values, values.T):
            if oriented.ndim == 2 and oriented.shape[1] == actions and len(oriented) >= states:
                return np.ascontiguousarray(oriented[:states])
        raise ValueError(f"its shape is {values.shape}")

    def _from_data_frame(self, table: Any) -> Floats:
        """Its rows may be added as states are met, and be labelled with text."""
        values = table.to_numpy(float)
        if values.shape[1] != self._actions:
            return self._from_array(values)
        rows = zip(table.index, values, strict=True)
        return self._from_mapping({key: row for key, row in rows if str(key).isdigit()})
