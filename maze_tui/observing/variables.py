"""The values that a running program holds, and where it holds them."""

import site
import sys
import sysconfig
from argparse import Namespace
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from types import CodeType, FrameType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

DEEPEST = 4
# A longer list or dict is data, and no place for tables or settings.
MOST_ITEMS, MOST_KEYS = 4, 40
_LIBRARIES = [
    *(Path(sysconfig.get_path(each)).resolve() for each in ("stdlib", "purelib", "platlib")),
    *(Path(each).resolve() for each in (*site.getsitepackages(), site.getusersitepackages())),
    Path(__file__).resolve().parent.parent,
]


class Place(NamedTuple):
    """A variable in one of the frames of an episode, and then attributes, keys or indices."""

    depth: int
    is_global: bool
    path: tuple[Any, ...]

    @property
    def name(self) -> str:
        return next(each for each in reversed(self.path) if isinstance(each, str))

    def value_in(self, frames: Sequence[FrameType]) -> Any:
        """None if it is not there."""
        try:
            frame = frames[self.depth]
            value = frame.f_globals if self.is_global else frame.f_locals
            for key in self.path:
                value = value[key] if hasattr(value, "__getitem__") else getattr(value, key)
        except LookupError, AttributeError, TypeError:
            return None
        return value

    def assign(self, frames: Sequence[FrameType], value: object) -> None:
        owner = self._replace(path=self.path[:-1]).value_in(frames)
        try:
            if hasattr(owner, "__setitem__"):
                owner[self.path[-1]] = value
            else:
                setattr(owner, self.path[-1], value)
        except AttributeError, TypeError:
            pass  # It is frozen.


def variables_in(frames: Sequence[FrameType]) -> Iterator[tuple[Place, Any]]:
    """The outermost first. What several variables share is looked into once."""
    seen: set[int] = set()

    def walk(place: Place, parts: dict[Any, Any]) -> Iterator[tuple[Place, Any]]:
        for key, value in parts.items():
            if not str(key).startswith("__") or key == "__init__":
                yield (inner := place._replace(path=(*place.path, key))), value
                is_open = len(inner.path) < DEEPEST and id(value) not in seen
                if is_open and (more := _parts_of(value)):
                    seen.add(id(value))
                    yield from walk(inner, more)

    for depth, frame in enumerate(frames):
        if is_library(frame.f_code.co_filename):
            continue
        if id(frame.f_globals) not in seen:
            seen.add(id(frame.f_globals))
            yield from walk(Place(depth, True, ()), dict(frame.f_globals))
        if frame.f_locals is not frame.f_globals:
            yield from walk(Place(depth, False, ()), dict(frame.f_locals))


def numbers_in(frames: Sequence[FrameType]) -> set[float]:
    """All that are in a variable, or written in the code."""
    values: list[object] = [each.f_code for each in frames]
    for _, value in variables_in(frames):
        values.append(value)
        if isinstance(value, FunctionType) and not is_library(value.__code__.co_filename):
            values += value.__code__, *(value.__defaults__ or ())
            values += (value.__kwdefaults__ or {}).values()
    for value in values:
        if isinstance(value, CodeType):
            values += value.co_consts
    return {float(each) for each in values if is_number(each)}  # type: ignore[arg-type]


def is_number(value: object) -> bool:
    return isinstance(value, float | int | np.floating) and not isinstance(value, bool)


@cache
def is_library(filename: str) -> bool:
    is_frozen = filename.startswith("<frozen")
    return is_frozen or (
        bool(filename) and any(map(Path(filename).resolve().is_relative_to, _LIBRARIES))
    )


def _parts_of(value: Any) -> dict[Any, Any]:
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim == 3):
        return dict(enumerate(value)) if len(value) <= MOST_ITEMS else {}
    if isinstance(value, dict):
        is_named = len(value) <= MOST_KEYS and all(isinstance(key, str) for key in value)
        return dict(value) if is_named else {}
    if isinstance(value, ModuleType):
        return (
            dict(vars(value)) if "__file__" in vars(value) and not _is_in_a_library(value) else {}
        )
    kind = value if isinstance(value, type) else type(value)
    if kind in (Namespace, SimpleNamespace):
        return dict(vars(value))
    # Only a class that is written in Python has a first line.
    if "__firstlineno__" not in vars(kind) or _is_in_a_library(sys.modules.get(kind.__module__)):
        return {}
    names = [name for each in kind.__mro__[:-1] for name in getattr(each, "__slots__", ())]
    slots = {name: getattr(value, name, None) for name in names}
    inherited = {name: part for each in kind.__mro__[-2::-1] for name, part in vars(each).items()}
    return inherited | slots | dict(getattr(value, "__dict__", {}))


def _is_in_a_library(module: ModuleType | None) -> bool:
    return bool(module) and is_library(vars(module).get("__file__") or "")
