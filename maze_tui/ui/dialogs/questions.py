"""Asking about a maze file: which of its mazes to open, or what its symbols mean."""

from collections.abc import Iterable

from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import OptionList

from maze_tui.base.errors import InputError
from maze_tui.base.jobs import as_job
from maze_tui.base.text import printable
from maze_tui.maze.formats.overrides import Overrides
from maze_tui.maze.formats.questions import MeaningError, QuestionError, WhichMazeError
from maze_tui.maze.grid import Maze
from maze_tui.session.background_job import BackgroundJob
from maze_tui.ui.dialogs.dialog import Dialog
from maze_tui.ui.dialogs.meanings import Meanings
from maze_tui.ui.lines import dim
from maze_tui.ui.widgets.maze_view import MazeView


def dialog_for(question: QuestionError) -> Dialog:
    """It answers with Overrides."""
    if isinstance(question, MeaningError):
        return Meanings(question)
    assert isinstance(question, WhichMazeError)
    return WhichMaze(question)


class WhichMaze(Dialog):
    def __init__(self, question: WhichMazeError) -> None:
        heading = f"This file holds {len(question.answers):,} mazes"
        super().__init__(
            heading, "▴▾ choose · enter opens · esc closes", classes="large previewing"
        )
        self._question, self.preview = question, MazeView("preview", prefers_overview=True)
        self.preview.on_new_size = self._draw
        self._shown: Maze | str = ""
        self._loader = BackgroundJob(self.call_later)

    def body(self) -> Iterable[Widget]:
        options = OptionList(*(self.content(str(each.maze)) for each in self._question.answers))
        options.highlighted = 0
        yield Horizontal(options, self.preview, id="beside")

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        answer = self._question.answers[event.option_index]
        self._loader.start(as_job(lambda: self._read(answer)), "reading", self._show)

    def _read(self, answer: Overrides) -> Maze | str:
        try:
            return self._question.read(answer)
        except MeaningError as further:
            return further.preview(further.answer)[0]
        except InputError as error:
            return str(error)

    def _show(self, shown: Maze | str) -> None:
        self._shown = shown
        self._draw()

    def _draw(self) -> None:
        if isinstance(self._shown, str):
            self.preview.show(self.preview.wrapped([dim(printable(self._shown))]))
        else:
            self.preview.show_whole(self._shown)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_answer(self._question.answers[event.option_index])
