"""The files opened lately."""

import os
import time
from pathlib import Path

from maze_tui.base.files import real_path
from maze_tui.base.store import Store
from maze_tui.maze.bundled import is_bundled

SHOWN = 6


def remember(path: Path | None) -> None:
    if path and not is_bundled(path):
        Store("recent").put(str(real_path(path)), time.time())


def recent_files() -> list[Path]:
    opened = Store("recent").entries
    latest = sorted(opened, key=opened.__getitem__, reverse=True)[: 4 * SHOWN]
    # Unlike Path.is_file, this never raises, whatever has become of the folder.
    return [Path(name) for name in latest if os.path.isfile(name)][:SHOWN]  # noqa: PTH113
