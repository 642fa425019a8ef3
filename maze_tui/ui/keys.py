"""A screen's keys, declared once for the keyboard, the help and the command palette."""

from string import ascii_uppercase
from typing import NamedTuple

from textual.binding import Binding

_KEY_NAMES = {
    **{"plus": "+", "minus": "-", "question_mark": "?", "escape": "esc", "number_sign": "#"},
    **{"left_square_bracket": "[", "right_square_bracket": "]", "full_stop": ".", "colon": ":"},
}
# Other names under which a key arrives: from the keypad, or as shift and the unshifted key.
_OTHER_NAMES = {
    "plus": ["add", "shift+equals_sign"],
    "minus": ["subtract"],
    "underscore": ["shift+minus"],
    "question_mark": ["shift+slash"],
    "colon": ["shift+semicolon"],
    "full_stop": ["decimal"],
    **{letter: [f"shift+{letter.lower()}", f"shift+{letter}"] for letter in ascii_uppercase},
}


def key(keys: str, action: str, what: str, shown_as: str | None = None) -> Binding:
    """One with no description works, but is left out of the help and the palette."""
    first, *_ = names = keys.split(",")
    others = [other for name in names for other in _OTHER_NAMES.get(name, ())]
    return Binding(
        ",".join([*names, *others]),
        action,
        what,
        key_display=shown_as or _KEY_NAMES.get(first, first),
    )


def directions(prefix: str, action: str, what: str) -> list[Binding]:
    """The four arrow keys, each passing its action's number."""
    names = ("up", "right", "down", "left")
    return [
        key(
            prefix + name,
            f"{action}({number})",
            "" if number else what,
            f"{prefix}arrows",
        )
        for number, name in enumerate(names)
    ]


class KeyGroup(NamedTuple):
    title: str
    bindings: list[Binding]

    @property
    def listed(self) -> list[Binding]:
        return [binding for binding in self.bindings if binding.description]

    def only(self, *keys: str) -> KeyGroup:
        """Keys are named as the help shows them."""
        return KeyGroup(self.title, [each for each in self.bindings if each.key_display in keys])

    def without(self, *keys: str) -> KeyGroup:
        return KeyGroup(
            self.title, [each for each in self.bindings if each.key_display not in keys]
        )


EVERYWHERE = KeyGroup(
    "Everywhere",
    [
        key("escape", "back", "Stop long work, close a note, or go back"),
        key("z", "zoom(False)", "Zoom out, as far as an overview"),
        key("Z", "zoom(True)", "Zoom in"),
        key("t", "app.toggle_theme", "Switch between the dark and light themes"),
        key("P", "save_screen", "Save a picture of the screen"),
        key("colon,ctrl+p", "app.command_palette", "Find any action by name"),
        key("question_mark,f1", "help", "Help"),
        key("q", "app.quit", "Quit"),
    ],
)


class Controls:
    """Actions that a screen's keys reach by name, as in `playback.step`."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return True
