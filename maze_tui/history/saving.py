"""Writing a run as a .npz file: plain arrays, and JSON in `meta`."""

import json
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from maze_tui.base.arrays import Records
from maze_tui.base.errors import InputError
from maze_tui.base.files import FileKind, atomic_write
from maze_tui.engine.algorithm import Algorithm
from maze_tui.engine.settings import spelled
from maze_tui.history.run import Run
from maze_tui.history.timeline import Event
from maze_tui.maze.grid import Maze

FORMAT_VERSION = 4
MEMORY, REPORT = "memory_", "report_"


def _holds_a_run(path: Path) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return {"format_version.npy", "meta.npy"} <= set(archive.namelist())
    return False


SAVED_RUN = FileKind("a saved run", _holds_a_run, (".npz",))


def is_saved_run(path: Path) -> bool:
    return path.suffix.lower() == ".npz"


def save_run(run: Run, path: Path) -> None:
    writer_of(run, path)()


def writer_of(run: Run, path: Path) -> Callable[[], None]:
    """A function that saves the run as it is now, whatever becomes of it meanwhile."""
    if run.position.diverged and path.exists():
        raise InputError(f"{path} is left as it was, since a run that diverged cannot go on")
    arrays: dict[str, Any] = _arrays_of(run)

    def write() -> None:
        with atomic_write(path, SAVED_RUN, binary=True) as file:
            np.savez(file, **arrays)

    return write


def _arrays_of(run: Run) -> dict[str, Records]:
    h, now, events = run.h, run.learner.snapshot(), run.timeline.events
    arrays = {"q": run.q, "h": h, "visits": now.visits, "recent": now.recent}
    if "action_values" in run.learner.reports:
        arrays["q_table"] = now.q
    if run.settings.method.is_users:  # So that it can be shown without its file.
        arrays |= {REPORT + k: v for k, v in run.learner.read_reports(None, False).items()}
    arrays |= {"episodes": run.episode_rows.copy()}
    arrays |= {MEMORY + name: array for name, array in now.memory.items()}
    mazes = [run.origin.maze, *(event.maze for event in events if event.maze)]
    if run.maze not in mazes:  # A change that its file schedules has been made.
        mazes.append(run.maze)
    arrays |= {f"cells_{index}": maze.cells for index, maze in enumerate(mazes)}
    arrays |= {f"q_{index}": each.q for index, each in enumerate(events) if each.q is not None}
    if tape := run.origin.tape:
        moves, pairs, values, *_ = tape.recorded()
        arrays |= {"loop_first_q": tape.first_q, "loop_moves": moves}
        arrays |= {"loop_pairs": pairs, "loop_values": values}
    given = run.learner.heuristic
    for name, table in (("given_h", given.h), ("given_bonus", given.bonus)):
        if table is not None:
            arrays[name] = np.array(table, float)
    named = [*run.origin.settings.users_algorithms, *now.settings.users_algorithms]
    named += [v for event in events for v in event.options.values() if isinstance(v, Algorithm)]
    meta = {
        "mazes": [_describe_maze(maze) for maze in mazes],
        "maze": mazes.index(run.maze),
        "algorithms": {each.name: _describe_algorithm(each) for each in named},
        "first_settings": run.origin.settings.options(),
        "settings": run.settings.options(),
        "heuristic": run.heuristic and run.heuristic.name,
        "position": now.position._asdict(),
        "events": [_describe_event(each, mazes) for each in events],
        "events_applied": run.navigator.events_applied,
        "episode_stride": run.log.stride,
        "loop_shows_q": not tape or tape.sees_q,
        "bookmark": run.bookmark.described(),
    }
    encoded = np.array(json.dumps(meta, default=spelled).encode())
    return arrays | {"format_version": np.array(FORMAT_VERSION, np.int64), "meta": encoded}


def _describe_maze(maze: Maze) -> dict[str, object]:
    return {
        "name": maze.name,
        "about": maze.about,
        "rules": asdict(maze.rules),
        "tiles": [asdict(tile) for tile in maze.tiles],
        "learning": dict(maze.learning),
        "changes": [change._asdict() for change in maze.changes],
        "compare": dict(maze.comparison),
        "actions": maze.action_order,
    }


def _describe_algorithm(algorithm: Algorithm) -> dict[str, object]:
    """Enough to show a run of the user's algorithm, and to know its file again. No code."""
    return {
        "digest": algorithm.digest,
        "off_policy": algorithm.off_policy,
        "kind": algorithm.kind.name,
        "traits": sorted(algorithm.traits),
        "options": [vars(option) | {"auto": None} for option in algorithm.options.values()],
    }


def _describe_event(event: Event, mazes: list[Maze]) -> dict[str, object]:
    return vars(event) | {"maze": event.maze and mazes.index(event.maze), "q": event.q is not None}
