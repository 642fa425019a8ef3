"""The box that every dialog sits in."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile
from typing import Any, ClassVar

from rich.segment import Segment
from rich.style import Style
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.strip import Strip
from textual.widget import Widget

from maze_tui.base.text import printable
from maze_tui.ui.acyclic_strip import AcyclicStrip
from maze_tui.ui.base_app import GuardedScreen
from maze_tui.ui.lines import Line, spell
from maze_tui.views.palette import Palette

FADE = 0.6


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
        # In a terminal, Textual starts tasks eagerly, so the dialog is not yet on the stack.
        *_, beneath = takewhile(lambda screen: screen is not self, self.app.screen_stack)
        # Through a translucent screen, Textual would draw the one beneath three times, in 60 ms.
        if isinstance(beneath, GuardedScreen):
            self.backdrop = [_faded(each, self.app.palette) for each in beneath.lines_on_show()]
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


def _faded(line: Strip, palette: Palette) -> Strip:
    if not palette.has_shades:
        return line
    faded = [Segment(text, style and _faded_style(style, palette)) for text, style, _ in line]
    return AcyclicStrip(faded, line.cell_length)


@lru_cache(maxsize=4096)
def _faded_style(style: Style, palette: Palette) -> Style:
    colours = (each and each.get_truecolor().hex for each in (style.color, style.bgcolor))
    ink, background = (each and palette.blend(each, "paper", FADE) for each in colours)
    return Style(color=ink, bgcolor=background)
