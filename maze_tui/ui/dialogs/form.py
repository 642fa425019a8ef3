"""A form that explains each field and stays open until its answers are valid."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, NamedTuple

from textual import events
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.geometry import Region
from textual.widget import Widget
from textual.widgets import Input, Static

from maze_tui.base.errors import InputError, explain
from maze_tui.base.options import Option
from maze_tui.base.text import printable
from maze_tui.ui.dialogs.dialog import Dialog

LABEL_WIDTH, VALUE_WIDTH = 17, 54


class Field(NamedTuple):
    """With `words`, one of those is picked; otherwise text is typed, which `parse` checks."""

    name: str
    label: str
    help: str
    value: str = ""
    words: Sequence[str] = ()
    parse: Callable[[str], object] = str

    @classmethod
    def of(cls, option: Option, value: object) -> Field:
        text = str(value).removesuffix(".0")
        if option.bounds is None:
            return cls(option.name, option.label, option.help, text, option.words)
        expected = f" {option.expected.capitalize()}." if option.bounds == (0, 1) else ""
        return cls(option.name, option.label, option.help + expected, text, parse=option.parse)


class Form(Dialog):
    """`finish` turns the parsed fields into the answer, or raises InputError.

    One `Input` moves from field to field, since one for each took 90 ms to mount.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", priority=True),
        Binding("down,tab", "move(1)", priority=True),
        Binding("up,shift+tab", "move(-1)", priority=True),
        Binding("right,space", "turn(1)"),
        Binding("left", "turn(-1)"),
    ]

    def __init__(
        self,
        heading: str,
        fields: Sequence[Field],
        finish: Callable[[dict[str, Any]], object],
        intro: str = "",
    ) -> None:
        moving = "▴▾ field · " if len(fields) > 1 else ""
        moving += "◂▸ choice · " if any(field.words for field in fields) else ""
        super().__init__(heading, f"{moving}enter accepts · esc cancels")
        self.fields, self._finish, self._intro = fields, finish, intro
        self._values, self._row = [printable(field.value) for field in fields], 0
        self._rows, self._advice = Static(id="rows"), Static(id="advice")
        self._editor = Input(compact=True, id="editor")
        self._scroll = VerticalScroll(self._rows, self._editor, can_focus=False)

    def body(self) -> Iterable[Widget]:
        if self._intro:
            yield Static(self.content(self._intro), classes="intro")
        self._rows.styles.height = len(self.fields)
        self._edit(0)
        yield from (self._scroll, self._advice)

    def _edit(self, row: int) -> None:
        self._row, editor = row, self._editor
        editor.display = editor.can_focus = not self.fields[row].words
        editor.styles.offset = LABEL_WIDTH, row
        with editor.prevent(Input.Changed):
            editor.value = self._values[row]
        editor.select_all()
        if editor.is_attached:
            self.set_focus(editor if editor.display else None, scroll_visible=False)
            self._scroll.scroll_to_region(Region(0, row, 1, 1), animate=False)
        self._draw_rows()
        self._explain()

    def _draw_rows(self) -> None:
        lines = []
        for row, (field, value) in enumerate(zip(self.fields, self._values, strict=True)):
            is_chosen = row == self._row
            label = self.content([(field.label, "bold accent" if is_chosen else "text")])
            text = f"◂ {value} ▸" if field.words else value
            style = "bold paper on accent" if is_chosen else "text on bar"
            label = label.truncate(LABEL_WIDTH, pad=True)
            lines.append(label + self.content([(text.ljust(VALUE_WIDTH), style)]))
        self._rows.update(Content("\n").join(lines), layout=False)

    def _take_typing(self) -> None:
        if not self.fields[self._row].words:
            self._values[self._row] = self._editor.value

    def action_move(self, by: int) -> None:
        self._take_typing()
        self._edit((self._row + by) % len(self.fields))

    def action_turn(self, by: int) -> None:
        if words := self.fields[self._row].words:
            chosen = list(map(printable, words)).index(self._values[self._row])
            self._values[self._row] = printable(words[(chosen + by) % len(words)])
            self._draw_rows()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._rows:
            x, row = event.screen_offset - self._rows.region.offset
            self.action_move(row - self._row)
            if x >= LABEL_WIDTH:
                self.action_turn(-1 if x < LABEL_WIDTH + 2 else 1)

    def on_input_changed(self) -> None:
        self._take_typing()
        self._explain()

    def _explain(self) -> None:
        field, value = self.fields[self._row], self._values[self._row]
        try:
            if value.strip():
                field.parse(value)
            self._advise(field.help)
        except InputError as error:
            self._advise(explain(error), wrong=True)

    def _advise(self, text: str, wrong: bool = False) -> None:
        self._advice.update(self.content([(text, "bold bad" if wrong else "dim")]))

    def action_submit(self) -> None:
        self._take_typing()
        values = {}
        for row, (field, value) in enumerate(zip(self.fields, self._values, strict=True)):
            try:
                values[field.name] = field.parse(value)
            except InputError as error:
                self._edit(row)
                self._advise(explain(error), wrong=True)
                return
        try:
            self.action_answer(self._finish(values))
        except (InputError, OSError) as error:
            self._advise(explain(error), wrong=True)
