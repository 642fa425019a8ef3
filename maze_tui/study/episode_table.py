"""Every episode of every run of a comparison as CSV, written as the runs end."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from maze_tui.base.arrays import Records
from maze_tui.base.files import FileKind, begins_with, writing_table
from maze_tui.maze.grid import Maze
from maze_tui.study.results import Result, Trial, names_of, swept_cells, swept_columns

_COLUMNS = ("maze", "algorithm", "label", "seed", "episode", "steps", "reward", "total_reward")
EPISODES_OF_COMPARISON = FileKind("the episodes of a comparison", begins_with(",".join(_COLUMNS)))


@contextmanager
def writing_episodes(path: Path, maze: Maze) -> Iterator[Callable[[Result, Trial, Records], None]]:
    with writing_table(path, EPISODES_OF_COMPARISON) as writer:
        has_header = False

        def write(result: Result, trial: Trial, episodes: Records) -> None:
            nonlocal has_header
            if not has_header:
                has_header = True
                writer.writerow([*_COLUMNS, *swept_columns(result, _COLUMNS)])
            before, after = (*names_of(maze, result), trial.seed), swept_cells(result)
            rows = episodes[["episode", "steps", "reward", "total"]].tolist()
            writer.writerows((*before, *row, *after) for row in rows)

        yield write
