"""Letting the user choose how a file is to be read."""

from collections.abc import Iterable
from typing import Any

from textual.containers import Horizontal
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import OptionList, Static

from maze_tui.base.text import counted
from maze_tui.maze.formats.overrides import AmbiguousError, Choice, Overrides, spell_legend
from maze_tui.maze.grid import KINDS
from maze_tui.maze.mdp import shortest_path
from maze_tui.ui.dialogs.dialog import Dialog
from maze_tui.ui.dialogs.form import Field, Form
from maze_tui.ui.lines import dim
from maze_tui.ui.widgets.maze_view import MazeView


def reading_question(error: AmbiguousError) -> Dialog:
    """It answers with Overrides."""
    return Readings(error) if error.choices else _legend_form(error)


class Readings(Dialog):
    def __init__(self, error: AmbiguousError) -> None:
        keys = "▴▾ choose · enter opens · esc closes"
        super().__init__("Which is your maze?", keys, classes="large previewing")
        self._error, self.preview = error, MazeView("preview", prefers_overview=True)
        self.options = OptionList()
        self.preview.on_new_size = self._draw

    def body(self) -> Iterable[Widget]:
        labels = [_label(each) for each in self._error.choices]
        labels += ["None of these"] if self._error.symbols else []
        self.options.add_options(map(self.content, labels)).highlighted = 0
        yield Static(self.content(self._error.without_advice))
        yield Horizontal(self.options, self.preview, id="beside")

    def on_option_list_option_highlighted(self) -> None:
        self._draw()

    def _draw(self) -> None:
        chosen = self._error.choices[self.options.highlighted or 0 :][:1]
        if chosen and chosen[0].maze:
            self.preview.show_whole(chosen[0].maze)
        else:
            self.preview.show(self.preview.wrapped([dim("Enter asks what its symbols mean.")]))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index < len(self._error.choices):
            self.action_answer(self._error.choices[event.option_index].overrides)
        else:
            self.app.ask(_legend_form(self._error), self.action_answer)


def _label(choice: Choice) -> str:
    legend, start, goal, _, name = choice.overrides
    parts = [name, legend and spell_legend(legend).replace(",", ", ")]
    parts += [start and f"from {start}", goal and f"to {goal}"]
    if choice.maze and (moves := shortest_path(choice.maze)):
        parts.append(f"({counted(moves, 'move')})")
    return " ".join(str(part) for part in parts if part)


def _legend_form(error: AmbiguousError) -> Form:
    """It begins with the reader's best guess."""
    about = "These are guesses: check each one."
    fields = [
        Field(symbol, "space" if symbol == " " else symbol, about, kind, KINDS)
        for symbol, kind in error.symbols.items()
        if kind in KINDS
    ]
    return Form("What do the symbols mean?", fields, Overrides, error.without_advice)


class ReadingScreen(Screen[Any]):
    """For a file named on the command line: the app ends with the answer."""

    def __init__(self, error: AmbiguousError) -> None:
        super().__init__()
        self._error = error

    def on_mount(self) -> None:
        self.app.push_screen(reading_question(self._error), self.app.exit)
