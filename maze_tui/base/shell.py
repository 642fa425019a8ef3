"""What differs between shells: quoting, patterns of file names, and redirection."""

import glob
import os
import re
import shlex
import stat
from collections.abc import Iterable
from pathlib import Path

from maze_tui.base.files import with_home
from maze_tui.base.windows import WINDOWS

# Words that neither cmd nor PowerShell changes. The latter splits an option such as -a.b in two.
_PLAIN_ON_WINDOWS = re.compile(r"-[\w-]*|[\w./\\][\w./\\:=+-]*")


def command_line(words: Iterable[str]) -> str:
    """To be pasted into this system's shell, which on Windows may be cmd or PowerShell."""
    if not WINDOWS:
        return shlex.join(words)
    return " ".join(word if _PLAIN_ON_WINDOWS.fullmatch(word) else f'"{word}"' for word in words)


def expanded(name: str) -> list[Path]:
    """The files that `*` and `?` match, as no shell on Windows finds them. With none, the name."""
    path = with_home(name)
    # Brackets are common in the names of downloaded files, and cmd gives them no meaning.
    pattern = str(path).replace("[", "[[]")
    matches = [] if os.path.lexists(path) else sorted(glob.glob(pattern))  # noqa: PTH207
    return [*map(Path, matches)] or [path]


def may_recode_output() -> bool:
    """PowerShell's `>` reads from a pipe, and 5.1 decodes that with the console's code page."""
    return WINDOWS and stat.S_ISFIFO(os.fstat(1).st_mode)
