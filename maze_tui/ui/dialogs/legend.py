"""Letting the user say what the symbols of a file mean."""

from typing import Any

from textual.screen import Screen

from maze_tui.maze.formats.alphabets import SymbolError
from maze_tui.maze.grid import KINDS
from maze_tui.ui.dialogs.form import Field, Form


def legend_form(error: SymbolError) -> Form:
    """Answers with a legend. It begins with the reader's best guess."""
    fields = [
        Field(
            symbol,
            "space" if symbol == " " else symbol,
            "These are guesses: check each one.",
            kind,
            KINDS,
        )
        for symbol, kind in error.guess.items()
        if kind in KINDS
    ]
    return Form("What do the symbols mean?", fields, dict, error.without_advice)


class LegendScreen(Screen[Any]):
    """For a file named on the command line: the app ends with the answer."""

    def __init__(self, error: SymbolError) -> None:
        super().__init__()
        self._error = error

    def on_mount(self) -> None:
        self.app.push_screen(legend_form(self._error), self.app.exit)
