"""A form that explains each field and stays open until its answers are valid."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, NamedTuple

from textual import events
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Static

from maze_tui.base.errors import InputError, explain
from maze_tui.base.options import Option
from maze_tui.base.text import printable
from maze_tui.ui.dialogs.dialog import Dialog


class Field(NamedTuple):
    """With `words`, one of those is picked; otherwise text is typed, which `parse` checks."""

    name: str
    label: str
    help: str
    value: str = ""
    words: Sequence[str] = ()
    parse: Callable[[str], object] = str

    @classmethod
    def of(cls, option: Option, value: object) -> "Field":
        text = str(value).removesuffix(".0")
        if option.bounds is None:
            return cls(option.name, option.label, option.help, text, option.words)
        expected = f" {option.expected.capitalize()}." if option.bounds == (0, 1) else ""
        return cls(option.name, option.label, option.help + expected, text, parse=option.parse)


class Picker(Widget, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,space", "turn(1)"),
        Binding("left", "turn(-1)"),
    ]

    def __init__(self, words: Sequence[str], value: str) -> None:
        super().__init__()
        self.words, self.value = list(words), value

    def render(self) -> Content:
        return Content(f"◂ {self.value} ▸")

    def action_turn(self, by: int) -> None:
        self.value = self.words[(self.words.index(self.value) + by) % len(self.words)]
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        self.action_turn(-1 if event.x < 2 else 1)


class Form(Dialog):
    """`finish` turns the parsed fields into the answer, or raises InputError."""

    AUTO_FOCUS = "Input, Picker"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", priority=True),
        Binding("down", "app.focus_next", priority=True),
        Binding("up", "app.focus_previous", priority=True),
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
        self._editors: list[Input | Picker] = []
        self._labels, self._advice = (
            Static("\n" * (len(fields) - 1), id="labels"),
            Static(id="advice"),
        )

    def body(self) -> Iterable[Widget]:
        if self._intro:
            yield Static(self.content(self._intro), classes="intro")
        self._editors = [
            Picker(each.words, each.value)
            if each.words
            else Input(printable(each.value), compact=True)
            for each in self.fields
        ]
        yield VerticalScroll(Horizontal(self._labels, Vertical(*self._editors)), can_focus=False)
        yield self._advice

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        labels = (
            self.content([(field.label, "bold accent" if editor is event.widget else "text")])
            for field, editor in zip(self.fields, self._editors, strict=True)
        )
        self._labels.update(Content("\n").join(labels), layout=False)
        self._explain(event.widget)

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input.has_focus:
            self._explain(event.input)

    def _explain(self, editor: Widget) -> None:
        for field, each in zip(self.fields, self._editors, strict=True):
            if each is editor:
                try:
                    if each.value.strip():
                        field.parse(each.value)
                    self._advise(field.help)
                except InputError as error:
                    self._advise(explain(error), wrong=True)

    def _advise(self, text: str, wrong: bool = False) -> None:
        self._advice.update(self.content(text))
        self._advice.set_class(wrong, "wrong")

    def action_submit(self) -> None:
        values = {}
        try:
            for field, editor in zip(self.fields, self._editors, strict=True):
                try:
                    values[field.name] = field.parse(editor.value)
                except InputError:
                    editor.focus()
                    raise
            self.action_answer(self._finish(values))
        except (InputError, OSError) as error:
            self._advise(explain(error), wrong=True)
