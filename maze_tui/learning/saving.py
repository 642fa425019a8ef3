"""A run as a .npz file: plain arrays, and JSON in `meta`. Opening one never runs code."""

import json
import math
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from maze_tui.base.arrays import Table
from maze_tui.base.errors import InputError
from maze_tui.base.files import FileKind, atomic_write
from maze_tui.learning.atlas import DEADLY_TRAP
from maze_tui.learning.episodes import MAX_ROWS
from maze_tui.learning.heuristic import Heuristic
from maze_tui.learning.learner import RECENT_EPISODES, Snapshot
from maze_tui.learning.loop import EPISODE_ROW, POSITION
from maze_tui.learning.run import Run
from maze_tui.learning.settings import Settings
from maze_tui.learning.timeline import Checkpoint, Event
from maze_tui.maze.grid import MAX_SIDE, Maze
from maze_tui.maze.rules import Rules, Tile
from maze_tui.maze.world import flaw

FORMAT_VERSION = 1
LONGEST_META = 2**26


class _NewerFormatError(Exception):
    pass


def _holds_a_run(path: Path) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return {"format_version.npy", "meta.npy"} <= set(archive.namelist())
    return False


SAVED_RUN = FileKind("a saved run", _holds_a_run, (".npz",))


def save_run(run: Run, path: Path) -> None:
    writer_of(run, path)()


def writer_of(run: Run, path: Path) -> Callable[[], None]:
    """A function that saves the run as it is now, whatever becomes of it meanwhile."""
    if run.learner.at["diverged"] and path.exists():
        raise InputError(f"{path} is left as it was, since a run that diverged cannot go on")
    arrays: dict[str, Any] = arrays_of(run)

    def write() -> None:
        with atomic_write(path, SAVED_RUN, binary=True) as file:
            np.savez(file, **arrays)

    return write


def arrays_of(run: Run) -> dict[str, Table]:
    """Copies of all that the file holds."""
    arrays = run.learner.snapshot().arrays | {"h": run.h, "episodes": run.results.copy()}
    position = arrays.pop("position")
    events = run.timeline.events
    mazes = [run.first_maze, *(event.maze for event in events if event.maze)]
    arrays |= {f"cells_{index}": maze.cells for index, maze in enumerate(mazes)}
    given = run.learner.heuristic
    for name, table in (("given_h", given.h), ("given_bonus", given.bonus)):
        if table is not None:
            arrays[name] = np.array(table, float)
    meta = {
        "mazes": [_describe(maze) for maze in mazes],
        "maze": mazes.index(run.maze),
        "first_settings": run.first_settings.options(),
        "settings": run.settings.options(),
        "heuristic": run.heuristic and run.heuristic.name,
        "position": dict(zip(POSITION.names or (), position[0].item(), strict=True)),
        "events": [vars(each) | {"maze": each.maze and mazes.index(each.maze)} for each in events],
        "events_applied": run.replay.events_applied,
        "episode_stride": run.log.stride,
    }
    encoded = np.array(json.dumps(meta).encode())
    return arrays | {"format_version": np.array(FORMAT_VERSION, np.int64), "meta": encoded}


def _describe(maze: Maze) -> dict[str, object]:
    return {
        "name": maze.name,
        "about": maze.about,
        "rules": asdict(maze.rules),
        "tiles": [asdict(tile) for tile in maze.tiles],
        "learning": dict(maze.learning),
    }


def is_saved_run(path: Path) -> bool:
    return path.suffix.lower() == ".npz"


def load_run(path: Path) -> Run:
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                return _read(archive)
        except _NewerFormatError as version:
            raise InputError(
                f"{path}: saved in format {version} by a newer maze-tui; this one reads up to "
                f"format {FORMAT_VERSION}. Upgrade to open it."
            ) from None
        except Exception as error:  # The readers of zip files and of arrays raise all sorts.
            raise InputError(f"{path}: not a saved run, or a damaged one ({error})") from None


def _read(archive: zipfile.ZipFile) -> Run:
    version = int(_array(archive, "format_version", np.int64, 1))
    if version > FORMAT_VERSION:
        raise _NewerFormatError(version)
    meta = json.loads(_array(archive, "meta", None, 1).item())
    mazes = [_maze(archive, index, described) for index, described in enumerate(meta["mazes"])]
    shape = mazes[0].cells.shape
    _require(all(maze.cells.shape == shape for maze in mazes), "its mazes differ in size")

    def table(name: str) -> Table:
        values = _array(archive, name, np.float64, 4 * math.prod(shape)).reshape(*shape, 4)
        _require(np.isfinite(values).all(), f"{name} is not finite")
        return values

    heuristic = None
    if meta["heuristic"] is not None:
        given = [name for name in ("h", "bonus") if f"given_{name}.npy" in archive.namelist()]
        heuristic = Heuristic(str(meta["heuristic"]), **{k: table(f"given_{k}") for k in given})
    run = Run(mazes[0], Settings().changed(meta["first_settings"]), heuristic)
    arrays = {"q": table("q"), "h": table("h"), **_small_arrays(archive, meta, math.prod(shape))}
    snapshot = Snapshot(mazes[meta["maze"]], Settings().changed(meta["settings"]), arrays)
    saved = Checkpoint(int(snapshot.at["steps"]), int(meta["events_applied"]), snapshot)
    run.timeline.events = _events(meta, mazes, saved)
    if saved.step:
        run.timeline.checkpoints = [saved]
        run.replay.restore(saved)
    run.replay.apply_due_events()
    run.log.extend(_array(archive, "episodes", EPISODE_ROW, MAX_ROWS))
    run.log.stride = max(1, min(2**40, int(meta["episode_stride"])))
    return run


def _small_arrays(archive: zipfile.ZipFile, meta: dict[str, Any], states: int) -> dict[str, Table]:
    """Compiled code checks no bounds, so every index is checked here."""
    position = np.array([tuple(meta["position"][name] for name in POSITION.names or ())], POSITION)
    at = position[0]
    _require(at["state"] < states and at["start"] < states and at["action"] < 4, "bad position")
    _require(0 <= at["episodes"] <= at["steps"] < 2**60 and 0 <= at["epsilon"] <= 1, "bad counts")
    pairs = _array(archive, "trace_pairs", np.uint32, 4 * states)
    _require((pairs < 4 * states).all() and len(np.unique(pairs)) == len(pairs), "bad traces")
    arrays = {
        "position": position,
        "trace_pairs": pairs,
        "trace_e": _array(archive, "trace_e", np.float64, 4 * states),
        "visits": _array(archive, "visits", np.int64, states),
        "recent": _array(archive, "recent", EPISODE_ROW, RECENT_EPISODES).ravel(),
    }
    if "beliefs.npy" in archive.namelist():
        kinds = {"beliefs": np.uint8, "bumps": np.uint8, "trust": np.float64, "surprises": np.int64}
        arrays |= {name: _array(archive, name, kind, states) for name, kind in kinds.items()}
        _require((arrays["beliefs"] <= DEADLY_TRAP).all(), "bad map")
    return arrays


def _events(meta: dict[str, Any], mazes: list[Maze], saved: Checkpoint) -> list[Event]:
    events = []
    for entry in meta["events"]:
        _require(entry["action"] in (None, 0, 1, 2, 3), "bad forced action")
        checked = Settings().changed(entry["options"]).options()
        options = {name: checked[name] for name in entry["options"]}
        maze = None if entry["maze"] is None else mazes[entry["maze"]]
        events.append(
            Event(int(entry["step"]), int(entry["episodes"]), options, entry["action"], maze)
        )
    steps = [event.step for event in events]
    _require(steps == sorted(steps) and 0 <= saved.events_applied <= len(steps), "bad events")
    return events


def _maze(archive: zipfile.ZipFile, index: int, described: dict[str, Any]) -> Maze:
    cells = _array(archive, f"cells_{index}", np.uint8, MAX_SIDE**2)
    _require(cells.ndim == 2 and max(cells.shape) <= MAX_SIDE, "the maze is too large")
    maze = Maze(
        cells,
        Rules().changed(described["rules"]),
        tuple(Tile.checked(**tile) for tile in described["tiles"]),
        str(described["name"]),
        str(described["about"]),
        dict(described["learning"]),
        format="saved run",
    )
    _require(not flaw(maze), "its maze has no route")
    return maze


def _array(archive: zipfile.ZipFile, name: str, kind: Any, most: int) -> Table:
    """Read an array only once its header shows it to be of the right kind and size."""
    with archive.open(f"{name}.npy") as member:
        np.lib.format.read_magic(member)
        shape, _, found = np.lib.format.read_array_header_1_0(member)
        fits = (
            found.kind == "S" and found.itemsize < LONGEST_META if kind is None else found == kind
        )
        _require(fits, f"{name} is of the wrong type")
        _require(math.prod(shape) <= most, f"{name} claims a size past the limit")
        member.seek(0)
        return np.lib.format.read_array(member, allow_pickle=False)


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)
