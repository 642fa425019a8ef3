"""What a file leaves open, as errors that a command prints and that the app asks in a dialog."""

from dataclasses import replace

from maze_tui.base.errors import InputError
from maze_tui.base.shell import command_line
from maze_tui.base.text import counted
from maze_tui.maze.formats.likeliest import likeliest_answer
from maze_tui.maze.formats.overrides import SYMBOL_NAMES, Overrides
from maze_tui.maze.formats.reading import Reading
from maze_tui.maze.formats.symbol_grid import FileError
from maze_tui.maze.grid import Maze

MOST_SYMBOLS, MOST_NAMES_PRINTED = 30, 8


class QuestionError(FileError):
    """Its message is the `cause`, and then how to answer."""

    cause: str
    given: Overrides


class WhichMazeError(QuestionError):
    def __init__(self, names: list[str], given: Overrides) -> None:
        self.cause, self.names, self.given = f"it holds {len(names):,} mazes", names, given
        options = [Overrides(maze=name).flags() for name in names[:MOST_NAMES_PRINTED]]
        more = " and so on" if len(names) > len(options) else ""
        super().__init__(f"{self.cause}. Choose with: {' or '.join(map(command_line, options))}{more}")


class MeaningError(QuestionError):
    """`answer` is the likeliest one, with all that the user had given."""

    def __init__(self, reading: Reading, doubt: FileError) -> None:
        self.cause, self.given, self._reading = str(doubt), reading.given, reading
        self.counts, self.order = reading.grid.counts(), reading.grid.stated.order
        self.has_pairs = bool(reading.grid.stated.cells)
        if len(self.counts) > MOST_SYMBOLS:
            raise FileError(f"it has {len(self.counts)} different symbols. Is this a maze?")
        self.answer, self.opens = likeliest_answer(reading)
        super().__init__(f"{doubt}.", *doubt.place)
        listed = (
            f"  {SYMBOL_NAMES.get(symbol, symbol[:20]):8} {kind:6} {counted(self.counts[symbol], 'cell')}"
            for symbol, kind in (self.answer.legend or {}).items()
        )
        self.details = [
            *listed,
            "If that is right, add this line's options. If not, edit them first.",
            f"  {command_line(self.answer._replace(maze=None).flags())}",
        ]

    def preview(self, answer: Overrides) -> tuple[Maze, str]:
        """The maze under this answer, as far as it can be drawn, and what is still wrong."""
        reading = replace(self._reading, given=answer)
        try:
            return reading.maze(), ""
        except InputError as error:
            try:
                return reading.draft(), str(error)
            except InputError:
                unplaced = answer._replace(start=None, goal=None)
                return replace(reading, given=unplaced).draft(), str(error)
