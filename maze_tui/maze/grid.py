"""A maze: its cells, its rules and where it came from."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from maze_tui.base.arrays import Flags, Floats, Ints
from maze_tui.base.errors import InputError
from maze_tui.base.notebook import ShownAsPicture
from maze_tui.maze.rules import Rules, Tile

Cell = tuple[int, int]
Cells = NDArray[np.uint8]

FLOOR, WALL, START, GOAL, TRAP = range(5)
KINDS = ("floor", "wall", "start", "goal", "trap")
SYMBOLS = ".#SGT"
ACTIONS = ("up", "right", "down", "left")
N_ACTIONS = len(ACTIONS)
OFFSETS = ((-1, 0), (0, 1), (1, 0), (0, -1))
MAX_SIDE = 1024


class MazeChange(NamedTuple):
    """What a maze's file schedules for when so many steps have been taken.

    It lists only what differs, so that it still applies to a maze that was edited elsewhere.
    """

    step: int
    # Each state that changes, with its new code.
    cells: tuple[tuple[int, int], ...]
    rules: Mapping[str, object]


@dataclass(frozen=True, eq=False, repr=False)
class Maze(ShownAsPicture):
    """`cells` holds FLOOR to TRAP, and from 5 upwards the maze's own `tiles`."""

    cells: Cells
    rules: Rules = field(default_factory=Rules)
    tiles: tuple[Tile, ...] = ()
    name: str = "maze"
    about: str = ""
    learning: Mapping[str, object] = field(default_factory=dict)
    format: str = "plain"
    notes: tuple[str, ...] = ()
    path: Path | None = None
    # A digest of that file as it was read or written, and whether an option replaced part of it.
    file_digest: str = ""
    overridden: bool = False
    # Where each entry of `learning` stands in the file, for error messages.
    places: Mapping[str, str] = field(default_factory=dict)
    # Those that are still to come, in order.
    changes: tuple[MazeChange, ...] = ()
    # What `compare` and the race do with this maze unless they are told otherwise.
    comparison: Mapping[str, object] = field(default_factory=dict)
    # How the environment that it came from numbers the actions. Only exports use this.
    action_order: tuple[str, ...] = ACTIONS

    def __repr__(self) -> str:
        return f"<Maze {self.name!r} {self.rows}x{self.cols}>"

    @property
    def rows(self) -> int:
        return int(self.cells.shape[0])

    @property
    def cols(self) -> int:
        return int(self.cells.shape[1])

    @cached_property
    def kinds(self) -> Cells:
        """Like `cells`, with each tile replaced by its kind."""
        kinds = [*range(len(KINDS)), *(KINDS.index(tile.kind) for tile in self.tiles)]
        return np.array(kinds, np.uint8)[self.cells]

    @cached_property
    def standable(self) -> Flags:
        """The cells in which the agent can have to choose a move."""
        passable = self.rules.on_trap == "pass"
        standable: Flags = np.array([True, False, True, False, passable])[self.kinds] | self.exits
        return standable

    @cached_property
    def exits(self) -> Flags:
        """Under the rule `exit`, the cells whose reward is paid by the move out of them."""
        kinds = [GOAL] if self.rules.on_trap == "pass" else [GOAL, TRAP]
        return np.isin(range(len(KINDS)), kinds if self.rules.exit else [])[self.kinds]

    @property
    def starts(self) -> list[Cell]:
        """The marked starts. With none, episodes start at random."""
        return self._find(START)

    @property
    def goals(self) -> list[Cell]:
        return self._find(GOAL)

    @property
    def traps(self) -> list[Cell]:
        return self._find(TRAP)

    def _find(self, kind: int) -> list[Cell]:
        return cells_where(self.kinds == kind)

    @cached_property
    def goal_distance(self) -> Ints:
        """Manhattan distance to the nearest goal, through walls."""
        return manhattan_to(self.kinds == GOAL)

    @cached_property
    def entry_rewards(self) -> Floats:
        """What entering each cell pays, or leaving it if it is one of the `exits`."""
        return np.array(self.rewards_by_code, float)[self.cells]

    @property
    def rewards_by_code(self) -> list[float]:
        rules, own = self.rules, (tile.reward for tile in self.tiles)
        return [rules.step, rules.wall, rules.step, rules.goal, rules.trap, *own]

    @property
    def noise_by_code(self) -> list[float]:
        rules, own = self.rules, (tile.noise for tile in self.tiles)
        step = rules.step_noise
        return [step, rules.wall_noise, step, rules.goal_noise, rules.trap_noise, *own]

    @cached_property
    def after_change(self) -> Maze:
        """As it is once the next of its changes has been made."""
        return self._changed()

    def _changed(self) -> Maze:
        change, *later = self.changes
        cells = self.cells.copy() if change.cells else self.cells
        for state, code in change.cells:
            cells.flat[state] = code
        rules = self.rules.changed(change.rules)
        return replace(self, cells=cells, rules=rules, changes=tuple(later), overridden=True)

    def stages(self) -> Iterator[tuple[MazeChange, Maze]]:
        """Each change, with the maze that it leaves. None is kept, since each may be large."""
        maze = self
        for change in self.changes:
            yield change, (maze := maze._changed())

    @cached_property
    def can_break_even(self) -> bool:
        """Break-even means something only where there are both losses and gains."""
        present = np.flatnonzero(np.bincount(self.cells.ravel()))
        rewards = [self.rules.wall, *(self.rewards_by_code[code] for code in present)]
        return min(rewards) < 0 < max(rewards)

    @property
    def assumptions(self) -> str:
        """The notes, less the list of symbols."""
        return " ".join(note for note in self.notes if not note.startswith("Symbols"))

    def cell(self, state: int) -> Cell:
        return divmod(int(state), self.cols)

    def state(self, cell: Cell) -> int:
        row, col = cell
        if not (0 <= row < self.rows and 0 <= col < self.cols):
            raise InputError(
                f"cell {row},{col} is outside the maze: rows are 0 to {self.rows - 1} "
                f"and columns 0 to {self.cols - 1}"
            )
        return row * self.cols + col

    def with_cells(self, cells: Cells) -> Maze:
        return replace(self, cells=cells)

    def with_rules(self, rules: Mapping[str, object] | None) -> Maze:
        """With some of its rules replaced, so that it is no longer what its file says."""
        if not rules:
            return self
        return replace(self, rules=self.rules.changed(rules), overridden=True)

    def __str__(self) -> str:
        symbols = np.array([*SYMBOLS, *(tile.symbol for tile in self.tiles)])
        return "\n".join(symbols[self.cells].view(f"U{self.cols}").ravel().tolist())


def cells_where(flags: Flags) -> list[Cell]:
    return [(row, col) for row, col in np.argwhere(flags).tolist()]


def manhattan_to(targets: Flags) -> Ints:
    distance = np.where(targets, 0, sum(targets.shape)).astype(np.int32)
    for _ in range(2):
        index = np.arange(distance.shape[1], dtype=np.int32)
        from_left = np.minimum.accumulate(distance - index, axis=1) + index
        from_right = np.minimum.accumulate((distance + index)[:, ::-1], axis=1)[:, ::-1] - index
        distance = np.ascontiguousarray(np.minimum(from_left, from_right).T)
    return distance


def checked_action_order(names: Iterable[object]) -> tuple[str, ...]:
    order = tuple(str(name).strip().lower() for name in names)
    if sorted(order) != sorted(ACTIONS):
        raise InputError(f"actions must list each of {', '.join(ACTIONS)} once")
    return order


def check_size(rows: int, cols: int) -> None:
    if rows > MAX_SIDE or cols > MAX_SIDE:
        raise InputError(f"{rows}×{cols} cells is past the limit of {MAX_SIDE}×{MAX_SIDE}")


def parse_cell(text: str) -> Cell:
    try:
        row, col = map(int, text.strip("()[] ").replace(",", " ").split())
    except ValueError:
        raise InputError(f"a cell is written ROW,COL, such as 0,3, not {text!r}") from None
    return row, col


def parse_size(text: str) -> tuple[int, int]:
    sides = text.lower().replace("×", "x").split("x")
    try:
        rows, cols = map(int, sides * 2 if len(sides) == 1 else sides)
    except ValueError:
        raise InputError(f"a size is written ROWSxCOLS, such as 20x20, not {text!r}") from None
    check_size(rows, cols)
    if min(rows, cols) < 1 or rows * cols < 2:
        raise InputError("a maze needs at least two cells")
    return rows, cols
