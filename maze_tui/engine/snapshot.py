"""A learner at one moment, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from maze_tui.base.arrays import Floats, Ints, Records
from maze_tui.engine.position import Position
from maze_tui.engine.settings import Settings
from maze_tui.maze.grid import Maze


@dataclass(frozen=True)
class Snapshot:
    """All that is needed to carry on from a step."""

    maze: Maze
    settings: Settings
    position: Position
    q: Floats
    visits: Ints
    recent: Records
    memory: dict[str, Records]
    # A saved run shows the H that its file holds, until it goes on.
    h_is_as_saved: bool = False
    # What the algorithm reported when it was saved, for when its file is not named.
    reports: Mapping[str, Floats] = field(default_factory=dict)

    @property
    def nbytes(self) -> int:
        return sum(
            each.nbytes for each in (self.q, self.visits, self.recent, *self.memory.values())
        )
