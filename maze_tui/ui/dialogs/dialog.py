"""The box that every dialog sits in."""

from collections.abc import Iterable
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from maze_tui.base.text import printable
from maze_tui.ui.base_app import GuardedScreen
from maze_tui.ui.lines import Line, spell


class Dialog(GuardedScreen, ModalScreen[Any]):
    """Escape closes it with no answer."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "answer"), Binding("q", "app.quit")]

    def __init__(
        self, heading: str, keys: str, id: str | None = None, classes: str | None = None
    ) -> None:
        super().__init__(id=id, classes=classes)
        self._heading, self._keys = heading, keys

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        box = Vertical(*self.body(), id="box")
        box.border_title, box.border_subtitle = (
            self.content(self._heading),
            self.content(self._keys),
        )
        yield box

    def content(self, text: str | Line) -> Content:
        """Never markup, and free of control characters."""
        palette = self.app.palette
        spans = spell([(text, "")] if isinstance(text, str) else text, palette.ascii_only)

        def style(name: str) -> str:
            return " ".join(palette.colour.get(word, word) for word in name.split())

        return Content.assemble(*((printable(words), style(name)) for words, name in spans))

    def action_answer(self, answer: object = None) -> None:
        # A second key can arrive before the first has closed the dialog.
        if self.is_active:
            self.dismiss(answer)
