"""Noting what code writes to an array, at a cost that does not grow with the array."""

from typing import Any, NamedTuple

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from maze_tui.base.arrays import Floats, Ints, Records
from maze_tui.kit.eligibility import Traces
from maze_tui.maze.grid import N_ACTIONS

_HARMLESS = ("shape", "size", "dtype", "ndim", "flags")


class Writes(NamedTuple):
    """The values that changed in one array, by their places in it when flattened."""

    name: str
    shape: tuple[int, ...]
    places: Ints
    before: Records
    after: Records


class WatchedArray(NDArrayOperatorsMixin):
    """Acts as the array, and copies whatever part of it may be about to change."""

    def __init__(self, name: str, plain: Records) -> None:
        self.name, self.plain, self._flat = name, plain, plain.reshape(-1)
        self._copies: list[tuple[Ints, Records]] = []
        # Places that the code holds a view of, and so can write to at any later time.
        self._exposed: list[Ints] = []

    def __len__(self) -> int:
        return len(self.plain)

    def __getitem__(self, index: Any) -> Any:
        value = self.plain[index]
        if isinstance(value, np.ndarray) and np.may_share_memory(value, self.plain):
            self._exposed.append(self._copy(index))
        return value

    def __setitem__(self, index: Any, value: Any) -> None:
        self.plain[index]  # An index out of range is for NumPy to describe.
        self._copy(index)
        self.plain[index] = value

    def __iter__(self) -> Any:
        return iter(self[...])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.plain if name in _HARMLESS else self[...], name)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Records:
        return np.array(self[...], dtype, copy=copy)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        return self.__array_function__(getattr(ufunc, method), (), inputs, options)

    def __array_function__(self, function: Any, _: Any, arguments: Any, options: Any) -> Any:
        return function(*_unwrapped(arguments), **{k: _unwrapped(v) for k, v in options.items()})

    def by_pair(self) -> WatchedArray:
        """The same array in one dimension, which the kit sweeps traces through."""
        flat = WatchedArray(self.name, self._flat)
        flat._copies, flat._exposed = self._copies, self._exposed
        return flat

    def reshape(self, *shape: Any) -> Any:
        return self.by_pair() if shape == (self.plain.size,) else self[...].reshape(*shape)

    def _copy(self, index: Any) -> Ints:
        """Copy the rows that the index reaches."""
        first, width = index[0] if isinstance(index, tuple) else index, self._flat.size // len(self)
        if isinstance(first, int | np.integer):
            places = np.arange(width) + int(first) % len(self) * width
        elif isinstance(first, np.ndarray) and first.dtype.kind in "iu":
            rows = np.array(list(set(first.ravel().tolist())), np.int64) % len(self)
            places = (rows[:, None] * width + np.arange(width)).ravel() if width > 1 else rows
        else:
            places = np.arange(self._flat.size)
        self._copies.append((places, self._flat[places]))
        return places

    def take_writes(self) -> Writes | None:
        """Those since this was last called."""
        if not self._copies:
            return None
        places, before = self._copies[0]
        if len(self._copies) > 1:
            places, before = (np.concatenate(parts) for parts in zip(*self._copies, strict=True))
            places, earliest = np.unique(places, return_index=True)
            before = before[earliest]
        self._copies[:] = [(each, self._flat[each]) for each in self._exposed]
        return _changed(self.name, self.plain.shape, places, before, self._flat[places])


def _unwrapped(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return type(value)(map(_unwrapped, value))
    return value[...] if isinstance(value, WatchedArray) else value


class WatchedTraces:
    def __init__(self, name: str, traces: Traces) -> None:
        self._name, self._traces, self.listed = name, traces, traces.listed()
        self._bytes = self.listed[1].tobytes()

    def take_writes(self) -> Writes | None:
        values = self._traces.values[: self._traces.used[0]].tobytes()
        if values == self._bytes:
            return None
        (old_pairs, old), (pairs, new) = self.listed, self._traces.listed()
        self.listed, self._bytes = (pairs, new), values
        if pairs.tobytes().startswith(old_pairs.tobytes()):
            old = np.concatenate([old, np.zeros(len(pairs) - len(old_pairs))])
        else:
            pairs = np.union1d(old_pairs, pairs)
            old, new = values_at(pairs, old_pairs, old), values_at(pairs, *self.listed)
        return _changed(
            self._name, (self._traces.place.size // N_ACTIONS, N_ACTIONS), pairs, old, new
        )


def values_at(
    wanted: Ints, places: Ints, values: Floats, otherwise: Floats | float = 0.0
) -> Floats:
    """From a list of places and their values."""
    if not len(places):
        return np.zeros(wanted.shape) + otherwise
    order = places.argsort()
    found = order[np.minimum(np.searchsorted(places, wanted, sorter=order), len(places) - 1)]
    return np.where(places[found] == wanted, values[found], otherwise)


def differences(name: str, size: int, states: Ints, before: Floats, after: Floats) -> Writes | None:
    """Between two readings of some states' rows, in a table with `size` rows."""
    width = before[0].size
    places = (states[:, None] * width + np.arange(width)).ravel()
    return _changed(name, (size, *before.shape[1:]), places, before.ravel(), after.ravel())


def _changed(
    name: str, shape: tuple[int, ...], places: Ints, before: Records, after: Records
) -> Writes | None:
    (moved,) = (before != after).nonzero()
    return Writes(name, shape, places[moved], before[moved], after[moved]) if len(moved) else None
