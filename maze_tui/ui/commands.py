"""A screen's keys, declared once for the keyboard, the help and the command palette."""

from string import ascii_uppercase
from typing import Any

from textual.binding import Binding
from textual.screen import Screen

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


def command(keys: str, action: str, what: str, shown_as: str | None = None) -> Binding:
    """One with no description works, but is left out of the help and the palette."""
    first, *_ = names = keys.split(",")
    others = [other for name in names for other in _OTHER_NAMES.get(name, ())]
    return Binding(
        ",".join([*names, *others]),
        action,
        what,
        key_display=shown_as or _KEY_NAMES.get(first, first),
    )


def directions(prefix: str, action: str, what: str, letters: str = "") -> list[Binding]:
    """The four arrow keys, each passing its action's number."""
    names = ("up", "right", "down", "left")
    return [
        command(
            ",".join([prefix + name, *letters[number : number + 1]]),
            f"{action}({number})",
            what * (number == 0),
            f"{prefix}arrows",
        )
        for number, name in enumerate(names)
    ]


def commands_of(screen: Screen[Any]) -> list[tuple[str, list[Binding]]]:
    """In groups, one for each class that the screen builds on, with the common keys last."""
    groups, seen = [], set()
    for owner in type(screen).__mro__:
        if group := vars(owner).get("KEY_GROUP"):
            own = [b for b in vars(owner)["BINDINGS"] if b.description and b.key not in seen]
            seen |= {binding.key for binding in vars(owner)["BINDINGS"]}
            groups.append((group, own))
    return [*groups[-2::-1], *groups[-1:]]
