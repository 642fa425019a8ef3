"""Opening a saved run of any format. Every value is checked, and no code is run."""

import json
import math
import zipfile
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from maze_tui.base.arrays import Records
from maze_tui.base.errors import InputError
from maze_tui.base.options import Option
from maze_tui.base.text import printable
from maze_tui.engine.algorithm import REPORTS, TRAITS, Algorithm, recorded_loop
from maze_tui.engine.heuristic import Heuristic
from maze_tui.engine.kinds import KINDS_OF_RUN, RECORDED, SWEEPING
from maze_tui.engine.learner import RECENT_EPISODES, own_key
from maze_tui.engine.position import EPISODE_ROW, POSITION_ROW, SETTLED, SWEPT, Position
from maze_tui.engine.settings import Settings, with_code_loaded
from maze_tui.engine.snapshot import Snapshot
from maze_tui.history.bookmark import Bookmark
from maze_tui.history.episodes import MAX_ROWS
from maze_tui.history.run import Run
from maze_tui.history.saving import FORMAT_VERSION, MEMORY, REPORT
from maze_tui.history.timeline import Checkpoint, Event
from maze_tui.maze.grid import ACTIONS, MAX_SIDE, N_ACTIONS, Maze, MazeChange, checked_action_order
from maze_tui.maze.mdp import ARRIVED, EVENTS, flaw
from maze_tui.maze.rules import Rules, Tile, checked_rules
from maze_tui.observing.tape import (
    MOST_CHANGES,
    MOST_MOVES,
    MOVE_ROW,
    Batch,
    Opening,
    Tape,
    tape_of,
)

LONGEST_META = 2**26
# Format 1 kept these under names of their own.
_FORMAT_1_MEMORY = {"trace_pairs": "e.pairs", "trace_e": "e.values"}
_FORMAT_1_MEMORY |= {name: f"map.{name}" for name in ("beliefs", "bumps")}


class _NewerFormatError(Exception):
    pass


def load_run(path: Path, code: object = None) -> Run:
    """`code` is an algorithm that the user has named. It stands in for the run's, if it is that."""
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                return _read(archive, code)
        except _NewerFormatError as version:
            raise InputError(
                f"{path}: saved in format {version} by a newer maze-tui; this one reads up to "
                f"format {FORMAT_VERSION}. Upgrade to open it."
            ) from None
        except Exception as error:  # The readers of zip files and of arrays raise all sorts.
            if isinstance(code, Algorithm) and str(error).startswith(code.name):
                raise
            raise InputError(f"{path}: not a saved run, or a damaged one ({error})") from None


def resume_run(
    path: Path, options: Mapping[str, object], rules: Mapping[str, object] | None = None
) -> Run:
    """A saved run, with options and rules that take effect from its last step."""
    options = with_code_loaded(options)
    run = load_run(path, options.get("algorithm"))
    if options.get("algorithm") is run.settings.method:  # The file is named only to supply code.
        del options["algorithm"]
    run.change(**options)
    mazes = [run.maze, *(event.maze for event in run.future_events if event.maze)]
    if any(maze.with_rules(rules).rules != maze.rules for maze in mazes):
        run.edit(run.maze.with_rules(rules))
    return run


def _read(archive: zipfile.ZipFile, code: object) -> Run:
    version = int(_array(archive, "format_version", np.int64, 1))
    if version > FORMAT_VERSION:
        raise _NewerFormatError(version)
    meta = json.loads(_array(archive, "meta", "S", 1).item())
    mazes = [_maze(archive, index, described) for index, described in enumerate(meta["mazes"])]
    shape, states = mazes[0].cells.shape, mazes[0].cells.size
    _require(all(maze.cells.shape == shape for maze in mazes), "its mazes differ in size")
    if version < 4:
        _upgrade_algorithms(meta)
    described = meta.get("algorithms", {})
    algorithms = {name: _algorithm(name, each, code) for name, each in described.items()}

    def checked(options: dict[str, Any]) -> Settings:
        """An option that the user's file has since lost is dropped."""
        known, name = Settings().knowing(*algorithms.values()), options.get("algorithm", "")
        lost = {o["name"] for each in described.values() for o in each["options"]} - {
            *known.declared
        }
        kept = {key: value for key, value in options.items() if key not in lost}
        return known.changed(kept | {"algorithm": algorithms.get(name, name or None)})

    settings = checked(meta["settings"])
    recent = _array(archive, "recent", EPISODE_ROW, RECENT_EPISODES).ravel()
    episodes = _array(archive, "episodes", EPISODE_ROW, MAX_ROWS)
    if settings.kind is SWEEPING and version < 4:
        _upgrade_sweeps(meta["position"], recent, episodes)
    position = _position(meta["position"], settings, states)

    def table(name: str) -> Records:
        values = _array(archive, name, np.float64, N_ACTIONS * states).reshape(*shape, N_ACTIONS)
        _require(position.diverged or np.isfinite(values).all(), f"{name} is not finite")
        return values

    heuristic = None
    if meta["heuristic"] is not None:
        given = [name for name in ("h", "bonus") if f"given_{name}.npy" in archive.namelist()]
        heuristic = Heuristic(str(meta["heuristic"]), **{k: table(f"given_{k}") for k in given})
    memory = _memory(archive, version)
    if version == 1:
        memory["H"] = table("h").reshape(-1, N_ACTIONS)
    _require(memory.get("H", np.zeros((states, N_ACTIONS))).shape == (states, N_ACTIONS), "bad H")
    visits = _array(archive, "visits", np.int64, states)
    q = table("q_table" if "q_table.npy" in archive.namelist() else "q")
    reports = {
        name: _array(archive, REPORT + name, np.float64, N_ACTIONS * states).reshape(states, *shape)
        for name, shape in REPORTS.items()
        if f"{REPORT}{name}.npy" in archive.namelist()
    }
    snapshot = Snapshot(
        mazes[meta["maze"]], settings, position, q, visits, recent, memory, True, reports
    )
    saved = Checkpoint(position.steps, int(meta["events_applied"]), snapshot)
    first = checked(meta["first_settings"])
    from_the_start = not saved.step and first.method.has_code and settings.method.has_code
    tape = None
    if first.kind is RECORDED:
        tape = _tape(
            archive, Opening(table("loop_first_q").reshape(-1, N_ACTIONS), meta["loop_shows_q"])
        )
        _require(position.steps <= tape.steps and not meta["events"], "bad record of the loop")
    _require(settings.kind is first.kind, "bad algorithm")
    run = Run(mazes[0], first, heuristic, None if from_the_start else saved, tape)

    events = run.timeline.events = []
    for index, entry in enumerate(meta["events"]):
        _require(entry["action"] in (None, 0, 1, 2, 3), "bad forced action")
        values = checked(entry["options"]).with_code()
        options = {name: values[name] for name in entry["options"] if name in values}
        maze = None if entry["maze"] is None else mazes[entry["maze"]]
        assigned = table(f"q_{index}") if entry.get("q") else None
        when = int(entry["step"]), int(entry["episodes"])
        events.append(Event(*when, options, entry["action"], maze, assigned))
    steps = [event.step for event in events]
    _require(steps == sorted(steps) and 0 <= saved.events_applied <= len(steps), "bad events")
    run.navigator.apply_due_events()
    run.log.extend(episodes)
    run.log.stride = max(1, min(2**40, int(meta["episode_stride"])))
    run.bookmark = Bookmark.read(meta.get("bookmark", {}), mazes[0])
    return run


def _algorithm(name: str, described: dict[str, Any], code: object) -> Algorithm:
    """The named file if it has the text or the name of the saved one; else one with no code."""
    title = printable(PurePath(name.replace("\\", "/")).name)
    digest, kind = str(described["digest"]) or "?", KINDS_OF_RUN[described["kind"]]
    if (
        isinstance(code, Algorithm)
        and code.kind is kind
        and (code.digest == digest or code.title == title)
    ):
        return code
    if kind is RECORDED:
        return recorded_loop(printable(name), title, digest)
    options = {}
    for each in described["options"]:
        texts = {key: printable(each[key]) for key in ("name", "label", "help", "symbol")}
        bounds = (float(each["bounds"][0]), float(each["bounds"][1])) if each["bounds"] else None
        words, whole = tuple(map(printable, each["words"])), bool(each["whole"])
        option = Option(**texts, bounds=bounds, words=words, whole=whole, default=each["default"])  # type: ignore[arg-type]
        options[option.name] = option
    parts = printable(name), title, "", options, bool(described["off_policy"])
    return Algorithm(*parts, digest=digest, kind=kind, traits=TRAITS & set(described["traits"]))


def _upgrade_algorithms(meta: dict[str, Any]) -> None:
    """Before format 4, two flags gave the kind, and every learner was taken to be ε-greedy."""
    for each in meta.get("algorithms", {}).values():
        kind = (
            "recorded" if each.get("observed") else "sweeping" if each.get("sweeps") else "acting"
        )
        each.update(kind=kind, traits=TRAITS - {"sample"})


def _upgrade_sweeps(position: dict[str, Any], *logs: Records) -> None:
    """Before format 4, a sweep was stored as an episode, and finishing as reaching a goal."""
    position.update(settled=position["goals"], largest_change=position["episode_reward"])
    position.update(goals=0, episode_reward=0.0)
    for rows in logs:
        rows["event"] = np.where(rows["event"] == ARRIVED, SETTLED, SWEPT)


def _tape(archive: zipfile.ZipFile, opening: Opening) -> Tape:
    """Compiled code takes these on trust."""
    moves = _array(archive, "loop_moves", MOVE_ROW, 2 * MOST_MOVES).ravel()
    pairs = _array(archive, "loop_pairs", np.int32, 2 * MOST_CHANGES).ravel()
    values = _array(archive, "loop_values", np.float64, pairs.size).ravel()
    limits = dict.fromkeys(("state", "next_state", "landed", "then_state"), len(opening.first_q))
    limits |= dict.fromkeys(("action", "direction", "then_action"), N_ACTIONS)
    limits |= {"event": len(EVENTS), "changes": values.size + 1}
    columns = [(pairs, opening.first_q.size), *((moves[k], most) for k, most in limits.items())]
    fits = all(((column >= 0) & (column < most)).all() for column, most in columns)
    _require(fits and len(moves) and pairs.size == values.size, "bad record of the loop")
    ending = "The saved record ends here. To run the loop again, name its file with --agent."
    return tape_of(opening, Batch(moves, pairs, values, True), ending)


def _position(saved: dict[str, Any], settings: Settings, states: int) -> Position:
    """Compiled code takes these on trust."""
    unused = {"own_draws": 0, "choice_word": 0, "overruled": False, "alpha": settings.first_alpha}
    unused |= {"settled": 0, "largest_change": 0.0, "interpreted": False}
    fields = unused | saved | {"own_key": own_key(settings.seed)}
    at = Position(*np.array(tuple(fields[name] for name in Position._fields), POSITION_ROW).item())
    _require(
        0 <= at.state < states and 0 <= at.start < states and 0 <= at.action < N_ACTIONS,
        "bad position",
    )
    _require(0 <= at.episodes <= at.steps < 2**60 and 0 <= at.epsilon <= 1, "bad counts")
    _require(0 <= at.alpha <= 1, "bad step size")
    return at


def _memory(archive: zipfile.ZipFile, version: int) -> dict[str, Records]:
    entries = {each.filename.removesuffix(".npy"): each for each in archive.infolist()}
    names = {entry: entry.removeprefix(MEMORY) for entry in entries if entry.startswith(MEMORY)}
    if version == 1:
        names = {entry: name for entry, name in _FORMAT_1_MEMORY.items() if entry in entries}
    # A user's array can have any size, but not one far beyond what the file could hold.
    return {
        name: _array(archive, entry, "biuf", 1100 * entries[entry].compress_size)
        for entry, name in names.items()
    }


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
        changes=tuple(_change(**each) for each in described.get("changes", ())),
        comparison=dict(described.get("compare", {})),
        action_order=checked_action_order(described.get("actions", ACTIONS)),
    )
    _require(not flaw(maze), "its maze has no route")
    return maze


def _change(step: int, cells: list[list[int]], rules: dict[str, object]) -> MazeChange:
    """Its cells are checked when the maze's later stages are."""
    return MazeChange(int(step), tuple((int(s), int(c)) for s, c in cells), checked_rules(rules))


def _array(archive: zipfile.ZipFile, name: str, kind: Any, most: int) -> Records:
    """Read an array only once its header shows it to be of the right kind and size."""
    with archive.open(f"{name}.npy") as member:
        np.lib.format.read_magic(member)
        shape, _, found = np.lib.format.read_array_header_1_0(member)
        fits = found.kind in kind if isinstance(kind, str) else found == kind
        _require(fits and found.itemsize < LONGEST_META, f"{name} is of the wrong type")
        _require(math.prod(shape) <= most, f"{name} claims a size past the limit")
        member.seek(0)
        return np.lib.format.read_array(member, allow_pickle=False)


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)
