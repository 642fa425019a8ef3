"""Stand-ins for a terminal that shows only ASCII."""

from rich.cells import cell_len
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

_SPELLED = str.maketrans(
    {"α": "alpha", "β": "beta", "γ": "gamma", "ε": "eps", "θ": "theta", "η": "eta"}
    | {
        "λ": "lam",
        "Δ": "d",
        "≥": ">=",
        "≤": "<=",
        "←": "<-",
        "→": "->",
        "±": "+/-",
        "∞": "inf",
        "…": "...",
    }
)
_STAND_INS = {
    **{"^": "▴▲↑", ">": "▸▶›→≥", "v": "▾▼↓", "<": "◂‹←≤", "@": "◉", "G": "⚑", "X": "✕", "!": "⊗"},
    **{
        "V": "◊",
        "*": "✦",
        ".": "∙✧…·",
        "x": "×",
        "o": "◦",
        "/": "÷",
        "-": "−─━▔",
        "'": "′",
        "~": "≈",
    },
    **{"|": "│┃▊▎▌▐▏▕❚", "+": "╭╮╰╯┤", "#": "░▒█▀▄", "_": "▁", "a": "α", "b": "β", "g": "γ"},
    **{"d": "δΔ", "e": "ε", "t": "θ", "l": "λ"},
}
_ONE_FOR_ONE = {fancy: plain for plain, family in _STAND_INS.items() for fancy in family}


def spelled(text: str) -> str:
    """Greek letters by name. Use it before laying text out, as it changes the length."""
    return text if text.isascii() else text.translate(_SPELLED)


def _stand_in(character: str) -> str:
    if character.isascii():
        return character
    if "\u2800" <= character <= "\u28ff":
        dots = ord(character) - 0x2800
        high, low = dots & 0b00011011, dots & 0b11100100
        return ":" if high and low else "'" if high else "."
    return _ONE_FOR_ONE.get(character) or "?" * cell_len(character)


class AsciiFilter(LineFilter):
    """Catches whatever reaches the screen, from our widgets and from Textual's."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            each if each.text.isascii() else Segment("".join(map(_stand_in, each.text)), each.style)
            for each in segments
        ]
