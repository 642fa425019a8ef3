"""Writing files so that a failure never damages an earlier one."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from maze_tui.base.errors import InputError


@contextmanager
def atomic_write(path: Path, binary: bool = False) -> Iterator[IO[Any]]:
    """A file that takes the place of `path` only once it is whole."""
    check_writable(path)
    target = path.resolve()
    draft = target.with_name(f".{target.name[:80]}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") if binary else draft.open("x", encoding="utf-8", newline="") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    finally:
        if draft.exists():
            draft.unlink()


def check_writable(path: Path, *suffixes: str) -> None:
    """Refuse a bad destination before the work that would fill it."""
    if suffixes and path.suffix.lower() not in suffixes:
        raise InputError(f"cannot write {path}: the name must end in {' or '.join(suffixes)}")
    folder = path.resolve().parent
    if path.exists() and not path.is_file():
        raise InputError(f"cannot write {path}: it is not an ordinary file")
    if not folder.is_dir():
        raise InputError(f"cannot write {path}: its folder does not exist")
    if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise InputError(f"cannot write {path}: it is read-only")


def write_text(path: Path, text: str) -> None:
    with atomic_write(path) as file:
        file.write(text)
