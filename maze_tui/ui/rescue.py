"""Keeping unsaved work when the app has to end and cannot ask."""

import time
from collections.abc import Iterable

from maze_tui.base.errors import InputError, explain
from maze_tui.base.store import data_folder
from maze_tui.history.run import Run
from maze_tui.history.saving import save_run
from maze_tui.maze.grid import Maze
from maze_tui.maze.library import file_stem, save_maze
from maze_tui.ui.recent import remember


def rescue(work: Iterable[Maze | Run]) -> list[str]:
    """Save each to the data folder, where the Open dialog finds it. Returns what to say."""
    folder, now, said = data_folder() / "rescued", time.strftime("%Y%m%d-%H%M%S"), []
    for number, each in enumerate(work, 1):
        maze, suffix = (each.maze, "npz") if isinstance(each, Run) else (each, "toml")
        path = folder / f"{file_stem(maze)}-{now}-{number}.{suffix}"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if isinstance(each, Run):
                save_run(each, path)
            else:
                save_maze(each, path)
            remember(path)
            said.append(f"unsaved work is kept in {path}")
        except (InputError, OSError) as error:
            said.append(explain(error))
    return said
