"""Every colour, for each theme and each kind of terminal."""

from functools import cache

import numpy as np
from rich.color import Color, blend_rgb
from rich.color_triplet import ColorTriplet
from rich.style import Style

TRUE_COLOUR = 2**24
# The shades in a ramp.
LEVELS = 24

_COLOURS = {
    # name: (dark, light, dark on 16 colours, light on 16 colours)
    "paper": ("#10141b", "#fbfaf7", "#000000", "#ffffff"),
    "text": ("#dfe5ee", "#1f2530", "#ffffff", "#000000"),
    "dim": ("#8d99ad", "#5f6878", "#aaaaaa", "#555555"),
    "border": ("#465169", "#b4b9c2", "#555555", "#aaaaaa"),
    "accent": ("#62b0ff", "#0a5fc2", "#55ffff", "#0000aa"),
    "good": ("#4fd6c0", "#007a6c", "#55ff55", "#00aa00"),
    "bad": ("#ff9f5a", "#b8480a", "#ff5555", "#aa0000"),
    "warn": ("#f2cf5b", "#8a6500", "#ffff55", "#aa5500"),
    "violet": ("#c9a0ff", "#7a3fc9", "#ff55ff", "#aa00aa"),
    "bar": ("#1d2431", "#e9e7e1", "#000000", "#ffffff"),
    "floor": ("#1b212c", "#ebe9e2", "#000000", "#ffffff"),
    "wall": ("#6b6f78", "#8b8e96", "#555555", "#aaaaaa"),
    "tile": ("#7d5226", "#c79a62", "#aa5500", "#aa5500"),
    "fog": ("#2b3242", "#d4d2cb", "#000000", "#ffffff"),
    "trap": ("#b3263e", "#cf2f49", "#aa0000", "#aa0000"),
    "goal": ("#f7cb45", "#f5bd1a", "#ffff55", "#ffff55"),
    "right": ("#17504f", "#b5e3d8", "#000000", "#ffffff"),
    "wrong": ("#c2621a", "#f59a52", "#aa5500", "#ff5555"),
    "route": ("#14958a", "#5fd0bf", "#00aa00", "#55ff55"),
    "agent": ("#ffffff", "#000000", "#ffffff", "#000000"),
    "move": ("#8ec5ff", "#063a85", "#55ffff", "#0000aa"),
    "cursor": ("#ff7ad9", "#e0269f", "#55ffff", "#55ffff"),
    "reached": ("#d68cff", "#8a2be2", "#ff55ff", "#ff55ff"),
    "loss": ("#ff8a3d", "#ff8a3d", "#ff5555", "#ff5555"),
    "black": ("#0b0e13", "#0b0e13", "#000000", "#000000"),
    "white": ("#ffffff", "#ffffff", "#ffffff", "#ffffff"),
}
# Evenly spaced stops, for dark and light. Values grow lighter all the way, which any reader can
# see, and keep clear of the red of traps and the gold of goals.
_RAMPS = {
    "value": (
        ("#232f63", "#1d5590", "#17849c", "#27b398", "#a2eba4"),
        ("#5262b5", "#3f8cc2", "#47b7b3", "#83dba8", "#c8f39c"),
    ),
    "amount": (("#2b2a4a", "#6d45bd", "#c9a0ff"), ("#e3d9f2", "#b78cf5", "#6b2fbd")),
    "walls": (("#262c37", "#6b6f78"), ("#d9d7d1", "#8b8e96")),
}
# Rounded to 256 colours a ramp would turn grey, so there these xterm colours stand in.
_XTERM_RAMPS = {
    "value": ((17, 18, 24, 25, 31, 37, 43, 79, 121, 157), (61, 67, 68, 74, 80, 116, 121, 157)),
    "amount": ((17, 54, 55, 92, 98, 135, 141, 183), (189, 183, 177, 141, 135, 98, 92, 55)),
    "walls": (tuple(range(236, 244)), tuple(range(253, 245, -1))),
}
_XTERM_COLOURS = {
    **{"paper": (233, 231), "bar": (235, 254), "floor": (234, 255), "fog": (236, 252)},
    **{"wall": (243, 246), "border": (240, 249), "trap": (124, 160), "text": (254, 234)},
    **{"right": (23, 152), "wrong": (130, 215)},
}
# What a cell can be filled with. A scene refers to these by number.
TINTS = (
    *("floor", "wall", "goal", "trap", "fog", "right", "wrong", "route", "paper"),
    "tile",
    *(f"{ramp}{level}" for ramp in _RAMPS for level in range(LEVELS)),
)
# With no colour at all, these backgrounds are shown by reversing the text.
_REVERSED = ("agent", "move", "cursor", "reached", "accent", "bad", "wrong", "loss")


def tint(name: str) -> int:
    return TINTS.index(name)


class Palette:
    def __init__(self, dark: bool, colours: int, ascii_only: bool) -> None:
        """`colours` is 0, 16, 256 or more."""
        self.dark, self.colours, self.ascii_only = dark, colours, ascii_only
        # Without enough colours for a ramp, digits stand in for shades.
        self.has_shades = colours >= 256
        theme = 0 if dark else 1
        column = theme if self.has_shades else theme + 2
        self.colour = {name: choices[column] for name, choices in _COLOURS.items()}
        if colours == 256:
            self.colour |= {name: _xterm(each[theme]) for name, each in _XTERM_COLOURS.items()}
        for ramp, stops in _RAMPS.items():
            for level in range(LEVELS):
                if colours == 256:
                    shades = _XTERM_RAMPS[ramp][theme]
                    shade = _xterm(shades[level * len(shades) // LEVELS])
                else:
                    shade = _along(stops[theme], level / (LEVELS - 1))
                self.colour[f"{ramp}{level}"] = shade if self.has_shades else self.colour["floor"]
        self.rgb = np.array([_rgb(self.colour[name]) for name in TINTS], np.uint8)
        self.style, self.ink_on = cache(self._style), cache(self._ink_on)

    def hex(self, colour: str) -> str:
        """Of a name, or of a colour that is in that form already."""
        return self.colour.get(colour, colour)

    def blend(self, base: str, colour: str, share: float) -> str:
        if not self.has_shades:
            return colour if share > 0.7 else base
        return blend_rgb(_rgb(self.hex(base)), _rgb(self.hex(colour)), share).hex

    def _ink_on(self, background: str) -> str:
        red, green, blue = _rgb(self.hex(background))
        return "black" if 0.2 * red + 0.7 * green + 0.1 * blue > 138 else "white"

    def _style(self, name: str) -> Style:
        """From words such as `bold good` or `black on goal`."""
        words, _, background = name.partition(" on ")
        *flags, ink = words.split()
        return Style(
            color=self.hex(ink),
            bgcolor=self.hex(background or "paper"),
            bold="bold" in flags or None,
            reverse=(not self.colours and background in _REVERSED) or None,
        )


@cache
def palette_for(dark: bool, colours: int = TRUE_COLOUR, ascii_only: bool = False) -> Palette:
    return Palette(dark, colours, ascii_only)


def _rgb(colour: str) -> ColorTriplet:
    return Color.parse(colour).get_truecolor()


def _xterm(number: int) -> str:
    return Color.from_ansi(number).get_truecolor().hex


def _along(stops: tuple[str, ...], share: float) -> str:
    index = min(int(share * (len(stops) - 1)), len(stops) - 2)
    return blend_rgb(
        _rgb(stops[index]), _rgb(stops[index + 1]), share * (len(stops) - 1) - index
    ).hex
