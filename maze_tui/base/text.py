"""Numbers and names as the user reads them."""

import math
import re


def printable(text: str) -> str:
    """The text with every control character made harmless."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)


def inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def number(value: float, signed: bool = False) -> str:
    """A learned value: three decimals, or its significant digits where those would hide it."""
    size = abs(value)
    if size == 0:
        return "0"
    if math.isnan(size):
        return "none"
    if math.isinf(size):
        digits = "∞"
    elif 0.01 <= size < 1e5:
        digits = f"{size:.{3 if size < 100 else 1}f}"
    elif 0.001 <= size < 0.01:
        digits = f"{size:.4f}"
    else:
        mantissa, exponent = f"{size:.1e}".split("e")
        digits = f"{mantissa}e{int(exponent)}"
    return _sign(value, signed) + digits


def amount(value: float, signed: bool = False) -> str:
    """A setting, reward or total, with no trailing zeros."""
    size = abs(value)
    digits = f"{size:,.0f}" if 1e4 <= size < 1e15 else f"{size:,.6g}"
    return _sign(value, signed) + digits


def brief(value: float) -> str:
    """A round figure in few characters, such as 2.5k."""
    for unit, size in (("G", 1e9), ("M", 1e6), ("k", 1e3)):
        if size <= abs(value) < 1000 * size:
            return f"{_sign(value, False)}{abs(value) / size:.4g}{unit}"
    return f"{_sign(value, False)}{abs(value):.4g}"


def compact(count: int) -> str:
    return f"{count:,}" if count < 1e6 else brief(count)


def squeezed(value: float) -> str:
    """As many digits as fit in about five characters."""
    size = abs(value)
    if size >= 1000:
        digits = brief(float(f"{size:.2g}"))
    elif size >= 1 or size == 0:
        digits = brief(float(f"{size:.3g}"))
    elif size >= 0.002:
        digits = f"{size:.3f}".removeprefix("0")[:4].rstrip("0").rstrip(".")
    else:
        digits = f"{size:.0e}".replace("e-0", "e-")
    return _sign(value, False) + digits


def in_column(value: float, width: int) -> str:
    """Right-aligned, with fewer digits if it would otherwise touch the column before."""
    text = number(value)
    shorter = re.sub(r"\b0\.", ".", text)
    fitting = (each for each in (text, shorter) if len(each) < width)
    return next(fitting, squeezed(value)).rjust(width)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _sign(value: float, signed: bool) -> str:
    return "−" if value < 0 else "+" if signed and value > 0 else ""
