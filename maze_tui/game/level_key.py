"""What a level's stars are kept under. Neither key may ever change for the same file."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any

from maze_tui.base.options import spelled_plainly
from maze_tui.engine.algorithm import field_name
from maze_tui.engine.derived import gamma_by_distance
from maze_tui.game.level import Stage
from maze_tui.maze.grid import Maze

_FIRST_OPTIONS = (
    *("algorithm", "epsilon", "alpha", "gamma", "lambda", "trace", "beta", "theta"),
    *("epsilon_decay", "max_steps", "initial_q", "seed"),
)


def key_of(content: Mapping[str, Any]) -> str:
    """From all that the file says, whatever its comments, spacing and line ends."""
    return _key(json.dumps(content, sort_keys=True, default=str))


def earlier_key_of(maze: Maze, stages: Sequence[Stage], tables: Sequence[Mapping[str, Any]]) -> str:
    """That of the first release, which left out the rules. Stars are only read from it."""
    texts = (_as_first_written(maze, *each) for each in zip(stages, tables, strict=True))
    return _key(f"{maze}[{', '.join(texts)}]")


def _key(text: str) -> str:
    return f"level {hashlib.sha256(text.encode()).hexdigest()[:16]}"


def _as_first_written(maze: Maze, stage: Stage, table: Mapping[str, Any]) -> str:
    def written(*names: str) -> str:
        return ", ".join(f"{name}={getattr(stage, name)!r}" for name in names)

    options = stage.settings.options()
    if "gamma" not in map(spelled_plainly, [*maze.learning, *table.get("learning", ())]):
        options["gamma"] = gamma_by_distance(maze)
    settings = ", ".join(f"{field_name(name)}={options[name]!r}" for name in _FIRST_OPTIONS)
    opening = written("text", "task", "hint", "lesson", "measure", "stars")
    ending = written("choices", "episodes", "seeds")
    return f"Stage({opening}, settings=Settings({settings}), {ending})"
