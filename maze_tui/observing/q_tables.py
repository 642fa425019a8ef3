"""Reading a Q-table in whatever form it is kept: an array, lists, dicts or a DataFrame."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.maze.grid import N_ACTIONS

# What reading something else than a table can raise.
NOT_A_TABLE = TypeError, ValueError, IndexError, KeyError, AttributeError, RuntimeError

_Key = Callable[[int], Any]


class TableReader:
    """A table with more rows than there are states is taken to have been made for another maze."""

    def __init__(self, rows: int, cols: int, missing: float = math.nan) -> None:
        self._shape, self._states, self._missing = (rows, cols), rows * cols, missing
        # Indexing a defaultdict shows its starting values, and makes the entries.
        self.makes_entries = False
        # How a dict names a state, or else each of its pairs, once a key has been seen.
        self._key_of_state: _Key | None = None
        self._key_of_pair: Callable[[int, int], Any] | None = None

    def whole(self, table: Any) -> Floats:
        """A copy, with a row for each state."""
        if hasattr(table, "columns"):
            return self._from_data_frame(table)
        if self.has_rows(table) and not isinstance(table, np.ndarray):
            rows = [self.row(table, state) for state in range(self._states)]
            return np.array(rows, float).reshape(self._states, N_ACTIONS)
        return self._from_array(table.detach() if hasattr(table, "detach") else table)

    def has_rows(self, table: Any) -> bool:
        """Whether `row` can read it."""
        if isinstance(table, np.ndarray):
            return table.shape[1:] == (N_ACTIONS,) and len(table) >= self._states
        if isinstance(table, list):
            return len(table) >= self._states and not isinstance(table[0], Real)
        return isinstance(table, Mapping)

    def row(self, table: Any, state: int) -> list[float]:
        if type(table) not in (np.ndarray, list) and isinstance(table, Mapping):
            if not (self._key_of_state or self._key_of_pair or self._learn_keys(table)):
                return [self._missing] * N_ACTIONS
            if key := self._key_of_pair:
                return [self._entry(table, key(state, action)) for action in range(N_ACTIONS)]
            assert self._key_of_state
            row = self._entry(table, self._key_of_state(state))
        else:
            row = table[state]
        if type(row) is list:
            return row
        if isinstance(row, np.ndarray):
            values: list[float] = row.tolist()
            return values
        if isinstance(row, Mapping):
            return [self._entry(row, action) for action in range(N_ACTIONS)]
        return [self._missing] * N_ACTIONS if row is self._missing else list(row)

    def _entry(self, table: Mapping[Any, Any], key: Any) -> Any:
        if self.makes_entries and isinstance(table, defaultdict) and table.default_factory:
            return table[key]
        return table.get(key, self._missing)

    def _learn_keys(self, table: Mapping[Any, Any]) -> bool:
        if not table:
            return False
        key, value = next(iter(table.items()))
        if not isinstance(value, Real):
            self._key_of_state = self._keys_like(key)
        elif isinstance(key, tuple) and len(key) == 3:
            self._key_of_pair = lambda state, action: (*divmod(state, self._shape[1]), action)
        else:
            of_state = self._keys_like(key[0])
            self._key_of_pair = lambda state, action: (of_state(state), action)
        return True

    def _keys_like(self, key: Any) -> _Key:
        if isinstance(key, tuple):
            return lambda state: divmod(state, self._shape[1])
        int(key)
        return str if isinstance(key, str) else int

    def _from_array(self, table: Any) -> Floats:
        values, states = np.array(table, float), self._states
        if values.shape in ((*self._shape, N_ACTIONS), (N_ACTIONS * states,)):
            return values.reshape(states, N_ACTIONS)
        for oriented in (values, values.T):
            if oriented.ndim == 2 and oriented.shape[1] == 4 and len(oriented) >= states:
                return np.ascontiguousarray(oriented[:states])
        raise ValueError(f"its shape is {values.shape}")

    def _from_data_frame(self, table: Any) -> Floats:
        """Its rows may be added as states are met, and be labelled with text."""
        values = table.to_numpy(float)
        if values.shape[1] != 4:
            return self._from_array(values)
        states = np.array([int(each) if str(each).isdigit() else -1 for each in table.index], int)
        whole, known = np.full((self._states, N_ACTIONS), self._missing), states < self._states
        whole[states[known & (states >= 0)]] = values[known & (states >= 0)]
        return whole
