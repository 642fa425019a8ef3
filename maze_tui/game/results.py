"""A result file: a level's name, and the player's best solution of each of its stages."""

import json
import math
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from maze_tui.base.errors import InputError
from maze_tui.base.files import FileKind, first_bytes, write_text
from maze_tui.base.store import data_folder
from maze_tui.game.level import Level, Score

FORMAT, FORMAT_VERSION = "maze-tui result", 1
MOST_BYTES = 2**20
RESULT_FILE = FileKind("a result", lambda path: FORMAT.encode() in first_bytes(path), (".json",))


class LevelResult(NamedTuple):
    level_name: str
    level_key: str
    # None for a stage that has not been played.
    scores: list[Score | None]


def write_result(path: Path, result: LevelResult) -> None:
    stages = [each and _entry(each) for each in result.scores]
    names = {"level": result.level_name, "key": result.level_key}
    content = {"format": FORMAT, "format_version": FORMAT_VERSION, **names, "stages": stages}
    write_text(path, json.dumps(content, indent=1, allow_nan=False) + "\n", RESULT_FILE)


def read_result(path: Path) -> LevelResult:
    if path.stat().st_size > MOST_BYTES:
        raise InputError("it is not a result: it is larger than 1 MB")
    try:
        content = json.loads(path.read_bytes())
        if content["format"] != FORMAT:
            raise KeyError
        is_newer = content["format_version"] != FORMAT_VERSION
        if not is_newer:
            scores = [each and _score(each) for each in content["stages"]]
            return LevelResult(str(content["level"]), str(content["key"]), scores)
    except ValueError, TypeError, KeyError, OverflowError, RecursionError:
        raise InputError("it is not a result from maze-tui, or it has been damaged") from None
    raise InputError("it is from a newer release of maze-tui")


def _entry(score: Score) -> dict[str, Any]:
    """A figure that was never reached is null."""
    return score._asdict() | {"figure": score.figure if math.isfinite(score.figure) else None}


def _score(entry: Mapping[str, Any]) -> Score:
    figure = math.inf if entry["figure"] is None else float(entry["figure"])
    return Score(int(entry["stars"]), figure, dict(entry["solution"]))


class BestResult:
    """That of one level, kept in the data folder. A file that cannot be read is left alone."""

    def __init__(self, level: Level) -> None:
        self.level = level
        self._path: Path | None = data_folder() / "results" / f"{level.key.split()[-1]}.json"
        self.scores: list[Score | None] = [None] * len(level.stages)
        try:
            kept = read_result(self._path).scores[: len(self.scores)]
            self.scores[: len(kept)] = kept
        except FileNotFoundError:
            pass
        except InputError, OSError:
            self._path = None

    @property
    def result(self) -> LevelResult:
        return LevelResult(self.level.name, self.level.key, list(self.scores))

    def note(self, index: int, score: Score) -> None:
        stage, before = self.level.stages[index], self.scores[index]

        def merit(each: Score) -> tuple[float, float]:
            return each.stars, stage.merit(each.figure)

        if not math.isnan(score.figure) and (before is None or merit(score) > merit(before)):
            self.scores[index] = score
            with suppress(InputError, OSError):  # The progress file says if nothing can be kept.
                if self._path:
                    self._path.parent.mkdir(parents=True, exist_ok=True)
                    write_result(self._path, self.result)
