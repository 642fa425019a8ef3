"""Writing files so that neither a failure nor a mistyped name damages an earlier one."""

import codecs
import csv
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from maze_tui.base.errors import InputError


class FileKind(NamedTuple):
    """Something that we write. It replaces only a file that `recognises` as the same kind."""

    name: str
    recognises: Callable[[Path], bool]
    # The endings that its name may have. With none, any will do.
    suffixes: tuple[str, ...] = ()


def first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4096)


def begins_with(*openings: str) -> Callable[[Path], bool]:
    """After any byte order mark."""
    encoded = tuple(each.encode() for each in openings)
    return lambda path: first_bytes(path).removeprefix(codecs.BOM_UTF8).startswith(encoded)


def real_path(path: Path) -> Path:
    """Unlike Path.resolve, this does not raise on a loop of links."""
    return Path(os.path.realpath(path))


def expand_home(name: str) -> str:
    """A leading ~ is a home folder only if there is one: `~$maze.csv` is an ordinary name."""
    # On Windows, expanduser makes up a folder for any name of a user.
    first = name.replace(os.sep, "/").partition("/")[0]
    return os.path.expanduser(name) if os.path.isdir(os.path.expanduser(first)) else name  # noqa: PTH111, PTH112


def with_home(name: str | Path) -> Path:
    return Path(expand_home(str(name)))


def check_writable(path: Path, kind: FileKind | None = None) -> None:
    """Refuse a bad destination before the work that would fill it."""
    if problem := _obstacle(path, kind):
        raise InputError(f"cannot write {path}: {problem}")


def _obstacle(path: Path, kind: FileKind | None) -> str | None:
    if kind and kind.suffixes and path.suffix.lower() not in kind.suffixes:
        return f"the name must end in {' or '.join(kind.suffixes)}"
    target = real_path(path)
    if target.is_symlink():
        return "it is a link that leads round in a loop"
    if path.exists() and not path.is_file():
        return "it is not an ordinary file"
    if not target.parent.is_dir():
        return "its folder does not exist"
    if not os.access(target.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        return "it is read-only"
    if kind and path.exists() and path.stat().st_size and not kind.recognises(path):
        return f"it would replace a file that is not {kind.name}. Choose another name."
    return None


@contextmanager
def atomic_write(
    path: Path, kind: FileKind | None = None, binary: bool = False
) -> Iterator[IO[Any]]:
    """A file that takes the place of `path` only once it is whole."""
    check_writable(path, kind)
    target = real_path(path)
    draft = target.with_name(f".{target.name[:80]}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") if binary else draft.open("x", encoding="utf-8", newline="") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        _put_in_place(draft, target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _put_in_place(draft: Path, target: Path) -> None:
    """Where another program holds the target open, the finished work is kept beside it."""
    try:
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except PermissionError as error:
        spare = target.with_stem(f"{target.stem[:80]}-{secrets.token_hex(2)}")
        draft.rename(spare)
        raise OSError(error.errno, f"{error.strerror}. It is in {spare} instead") from error


@contextmanager
def writing_table(path: Path, kind: FileKind) -> Iterator[Any]:
    """A CSV writer for any text. Without a byte order mark, Excel would not read it as UTF-8."""
    with atomic_write(path, kind) as file:
        file.write("\ufeff")
        yield csv.writer(file, lineterminator="\n")


def write_text(path: Path, text: str, kind: FileKind | None = None) -> None:
    with atomic_write(path, kind) as file:
        file.write(text)
