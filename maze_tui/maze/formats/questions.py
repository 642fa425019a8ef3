"""What a file leaves open, as errors that a command prints and that the app asks in a dialog."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from maze_tui.base.errors import InputError
from maze_tui.base.shell import command_line
from maze_tui.base.text import counted
from maze_tui.maze.formats.likeliest import likeliest_answer
from maze_tui.maze.formats.overrides import Overrides, spell_legend, symbol_name
from maze_tui.maze.formats.reading import Reading
from maze_tui.maze.formats.symbol_grid import DoubtError, FileError
from maze_tui.maze.grid import Maze

MOST_SYMBOLS, MOST_NAMES_PRINTED = 30, 8


class QuestionError(FileError):
    """Its message is the `cause`, and then how to answer."""

    cause: str


class WhichMazeError(QuestionError):
    """`read` opens the file again, under an answer."""

    def __init__(
        self, names: list[str], given: Overrides, read: Callable[[Overrides], Maze]
    ) -> None:
        self.cause, self.read = f"it holds {len(names):,} mazes", read
        self.answers = [given._replace(maze=name) for name in names]
        options = [Overrides(maze=name).flags() for name in names[:MOST_NAMES_PRINTED]]
        more = " and so on" if len(names) > len(options) else ""
        super().__init__(
            f"{self.cause}. Choose with: {' or '.join(map(command_line, options))}{more}"
        )


class MeaningError(QuestionError):
    """`answer` is the likeliest one, with all that the user had given."""

    def __init__(self, reading: Reading, doubt: DoubtError) -> None:
        self.cause, self.grid, self._reading = str(doubt), reading.grid, reading
        self.counts, self.symbol = reading.grid.counts(), doubt.symbol
        if len(self.counts) > MOST_SYMBOLS:
            raise FileError(f"it has {len(self.counts):,} different symbols. Is this a maze?")
        self.answer, self.opens = likeliest_answer(reading)
        super().__init__(f"{doubt}.", *doubt.place)
        flags = command_line(self.shortened(self.answer)._replace(maze=None).flags())
        self.details = [*self._table("add these options"), f"  {flags}"]

    def details_for_python(self) -> list[str]:
        legend, start, goal, _, _, pairs = self.shortened(self.answer)
        given = {"legend": legend and spell_legend(legend), "start": start, "goal": goal}
        words = (f"{name}={each!r}" for name, each in (given | {"pairs": pairs}).items() if each)
        return [*self._table("give load() these arguments"), f"  {', '.join(words)}"]

    def _table(self, how: str) -> list[str]:
        rows = (
            f"  {symbol_name(symbol):8} {kind:6} {counted(self.counts[symbol], 'cell')}"
            for symbol, kind in (self.answer.legend or {}).items()
        )
        if self.opens:
            return [*rows, f"If that is right, {how}. If not, edit them first."]
        return [*rows, f"That gives no maze that can be solved. Edit and {how}."]

    def shortened(self, answer: Overrides) -> Overrides:
        """With no legend where the file or its family says the same, so that it keeps its notes."""
        bare = replace(self._reading, given=answer._replace(legend=None))
        with suppress(InputError):
            if bare.maze() and (answer.legend or {}).items() <= bare.legend_and_family[0].items():
                return bare.given
        return answer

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
