"""Making sure that compiled code from numba's cache is the code that we would compile now."""

import hashlib
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

import numpy as np

from maze_tui.base.call_graph import global_names, is_library
from maze_tui.base.errors import InputError
from maze_tui.base.files import write_text


def fingerprint(*roots: object) -> str:
    """A digest of functions as they are in memory, with every function and constant they reach."""
    digest, seen = hashlib.sha256(), set()

    def add(value: object, names: tuple[str, ...] = ()) -> None:
        if isinstance(value, FunctionType | ModuleType):
            digest.update(value.__name__.encode())
            if (value, names) not in seen and not is_library(value):
                seen.add((value, names))
                for part, part_names in _parts(value, names):
                    add(part, part_names)
        elif hasattr(value, "interpreted"):
            add(value.interpreted)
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
        elif isinstance(value, type) and hasattr(value, "_fields"):
            add((value._fields, value.__new__.__defaults__))
        else:
            digest.update(repr(value).encode())

    add(roots)
    return digest.hexdigest()[:16]


def _parts(
    value: FunctionType | ModuleType, names: tuple[str, ...]
) -> list[tuple[object, tuple[str, ...]]]:
    """Of a module, only the attributes that the code which led to it may name."""
    if isinstance(value, ModuleType):
        return [(vars(value)[name], names) for name in names if name in vars(value)]
    names = global_names(value.__code__)
    used = [value.__globals__[name] for name in names if name in value.__globals__]
    used += [cell.cell_contents for cell in value.__closure__ or ()]
    own = [(part, ()) for part in (value.__code__, value.__defaults__, vars(value))]
    return [*own, *((each, () if isinstance(each, FunctionType) else names) for each in used)]


class CheckedCache:
    """The cached files of one function, which are deleted unless they are as they were written.

    numba would load damaged machine code unchecked, and fail on it at every start.
    """

    def __init__(self, folder: str, name: str) -> None:
        self._folder, self._name, self._signatures = Path(folder), name, 0
        self._record = self._folder / f"{name}.sha256"
        if not self._intact():
            for file in self._files():
                with suppress(OSError):
                    file.unlink()

    def note_files(self, signatures: int) -> None:
        """They change only when the function has been compiled for more `signatures`."""
        is_new, self._signatures = signatures > self._signatures, signatures
        if is_new and self._files() and not self._intact():
            with suppress(OSError, InputError):
                write_text(self._record, self._checksum())

    def _files(self) -> list[Path]:
        return sorted(self._folder.glob(f"*.{self._name}-*.nb[ic]"))

    def _checksum(self) -> str:
        return hashlib.sha256(b"".join(file.read_bytes() for file in self._files())).hexdigest()

    def _intact(self) -> bool:
        with suppress(OSError):
            return self._record.read_bytes() == self._checksum().encode()
        return False
