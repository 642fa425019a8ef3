"""Making sure that compiled code from numba's cache is the code that we would compile now."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from maze_tui.base.files import write_text


def fingerprint(*roots: object) -> str:
    """A digest of functions as they are in memory, with every function and constant they reach."""
    digest, seen = hashlib.sha256(), set()

    def add(value: object, names: tuple[str, ...] = ()) -> None:
        if isinstance(value, FunctionType | ModuleType):
            digest.update(value.__name__.encode())
            if (value, names) not in seen and not _is_library(value):
                seen.add((value, names))
                for part, part_names in _parts(value, names):
                    add(part, part_names)
        elif isinstance(value, CodeType):
            add((value.co_code, value.co_consts, value.co_names))
        elif isinstance(value, np.ndarray):
            add((str(value.dtype), value.shape, value.tobytes()))
        elif isinstance(value, tuple | list):
            add(type(value).__name__ + str(len(value)))
            for item in value:
                add(item, names)
        elif isinstance(value, set | frozenset):
            add(sorted(map(repr, value)))
        elif isinstance(value, type) and issubclass(value, tuple):
            add((getattr(value, "_fields", ()), value.__new__.__defaults__))
        else:
            digest.update(repr(value).encode())

    add(roots)
    return digest.hexdigest()[:16]


def _is_library(value: FunctionType | ModuleType) -> bool:
    module = value.__name__ if isinstance(value, ModuleType) else value.__module__ or ""
    return module.partition(".")[0] in ("numpy", "numba", "math")


def _parts(
    value: FunctionType | ModuleType, names: tuple[str, ...]
) -> list[tuple[object, tuple[str, ...]]]:
    """Of a module, only the attributes that the code which led to it may name."""
    if isinstance(value, ModuleType):
        return [(vars(value)[name], names) for name in names if name in vars(value)]
    names = global_names(value.__code__)
    used = [value.__globals__[name] for name in names if name in value.__globals__]
    used += [cell.cell_contents for cell in value.__closure__ or ()]
    own = [(part, ()) for part in (value.__code__, value.__defaults__)]
    return [*own, *((each, () if isinstance(each, FunctionType) else names) for each in used)]


def global_names(code: CodeType) -> tuple[str, ...]:
    inner = (global_names(each) for each in code.co_consts if isinstance(each, CodeType))
    return sum(inner, code.co_names)


@contextmanager
def checked_cache(dispatcher: Any) -> Iterator[None]:
    """Delete a function's cached files unless they are as they were written.

    numba would load damaged machine code unchecked, and fail on it at every start.
    """
    if not dispatcher.stats.cache_path:
        yield
        return
    folder, name = Path(dispatcher.stats.cache_path), dispatcher.py_func.__qualname__
    record = folder / f"{name}.sha256"

    def files() -> list[Path]:
        return sorted(folder.glob(f"*.{name}-*.nb[ic]"))

    def intact() -> bool:
        with suppress(OSError):
            return record.read_bytes() == _checksum(files()).encode()
        return False

    if not intact():
        for file in files():
            with suppress(OSError):
                file.unlink()
    yield
    if not intact():
        with suppress(OSError, ValueError):
            write_text(record, _checksum(files()))


def _checksum(files: list[Path]) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
