"""Stand-ins for where only ASCII can be shown."""

from rich.cells import cell_len

_SPELLED = str.maketrans(
    {
        "α": "alpha",
        "β": "beta",
        "γ": "gamma",
        "ε": "eps",
        "θ": "theta",
        "κ": "kappa",
        "τ": "tau",
        "π": "pi",
        "Σ": "sum",
        "√": "sqrt",
        "η": "eta",
    }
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
        "%": "❖",
        '"': "“”",
        ".": "∙✧…·",
        "x": "×",
        "o": "◦◌",
        ":": "▪",
        "/": "÷",
        "-": "−─━▔",
        "'": "′",
        "~": "≈↯",
    },
    **{"|": "│┃▊▎▌▐▏▕❚", "+": "╭╮╰╯┤┼", "#": "░▒█▀▄■", "_": "▁", "a": "α", "b": "β", "g": "γ"},
    **{"d": "δΔ", "e": "ε", "t": "θ", "l": "λ", "k": "κ", "p": "π"},
}
_ONE_FOR_ONE = {fancy: plain for plain, family in _STAND_INS.items() for fancy in family}


def spelled(text: str) -> str:
    """Greek letters by name. Use it before laying text out, as it changes the length."""
    return text if text.isascii() else text.translate(_SPELLED)


def stand_in(character: str) -> str:
    if character.isascii():
        return character
    if "\u2800" <= character <= "\u28ff":
        dots = ord(character) - 0x2800
        high, low = dots & 0b00011011, dots & 0b11100100
        return ":" if high and low else "'" if high else "."
    return _ONE_FOR_ONE.get(character) or "?" * cell_len(character)
