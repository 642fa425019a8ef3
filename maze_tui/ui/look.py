"""Colours and glyphs for a theme and a terminal. Everything that matters has its own glyph."""

from functools import cache

from rich.color import Color, blend_rgb
from rich.style import Style

# These take one column even in East Asian terminals.
ARROWS = "▴▸▾◂"
AGENT, GOAL, TRAP, BREAKPOINT, EVEN, STAR, NO_STAR = "◉⚑✕⊗◊✦✧"
LEVELS = 8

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
    "floor": ("#1b212c", "#efede6", "#000000", "#ffffff"),
    "wall": ("#66718a", "#6d7484", "#555555", "#555555"),
    "fog": ("#2b3242", "#d4d2cb", "#000000", "#ffffff"),
    "trap": ("#9c2438", "#c8324a", "#aa0000", "#aa0000"),
    "goal": ("#f2cf5b", "#f0bf24", "#ffff55", "#ffff55"),
    "agent": ("#ffffff", "#14181f", "#ffffff", "#000000"),
    "cursor": ("#62b0ff", "#2f86ec", "#55ffff", "#55ffff"),
    "lit": ("#b583ff", "#b583ff", "#ff55ff", "#ff55ff"),
}
# The far end of each ramp, for dark and light. Teal against orange suits colour-blind readers.
_RAMPS = {
    "good": ("#12958a", "#3cc4b4"),
    "bad": ("#b85a16", "#f59a52"),
    "violet": ("#7d4fd1", "#b78cf5"),
    "wall": ("#66718a", "#6d7484"),
}
# Rounded to 256 colours a ramp would turn grey, so there these xterm colours stand in.
_XTERM_RAMPS = {
    "wall": (tuple(range(236, 244)), tuple(range(253, 245, -1))),
    "good": ((236, 23, 23, 23, 30, 30, 30, 37), (195, 195, 159, 159, 116, 116, 80, 44)),
    "bad": ((236, 236, 94, 94, 130, 130, 166, 166), (230, 230, 223, 223, 216, 216, 215, 209)),
    "violet": ((236, 17, 54, 54, 55, 55, 92, 98), (189, 189, 189, 183, 183, 177, 141, 141)),
}


class Look:
    def __init__(self, dark: bool, colours: int, ascii_only: bool) -> None:
        """`colours` is 0, 16, 256 or more."""
        self.dark, self.colours, self.ascii_only = dark, colours, ascii_only
        # Without enough colours for a ramp, digits show sizes.
        self.tinted = colours >= 256
        column = (not dark) + 2 * (not self.tinted)
        self.colour = {name: choices[column] for name, choices in _COLOURS.items()}
        for name, ramp in _RAMPS.items():
            for level in range(LEVELS):
                shade = self.blend(ramp[not dark], "floor", 0.16 + 0.84 * level / (LEVELS - 1))
                if colours == 256:
                    shade = Color.from_ansi(_XTERM_RAMPS[name][not dark][level]).get_truecolor().hex
                self.colour[f"{name}{level}"] = shade if self.tinted else self.colour["floor"]
        if colours == 256:
            exact = {"paper": ("#121212", "#ffffff"), "bar": ("#262626", "#e4e4e4")}
            exact |= {"floor": ("#1c1c1c", "#eeeeee"), "fog": ("#303030", "#d0d0d0")}
            exact |= {"wall": ("#767676", "#767676"), "border": ("#585858", "#b2b2b2")}
            exact |= {"trap": ("#af0000", "#d70000"), "text": ("#e4e4e4", "#1c1c1c")}
            self.colour |= {name: pair[not dark] for name, pair in exact.items()}
        self.colour |= {"black": "#000000", "white": "#ffffff"}
        self.style = cache(self._style)

    def blend(self, colour: str, base: str, share: float) -> str:
        ends = (Color.parse(self.colour.get(each, each)).get_truecolor() for each in (base, colour))
        return blend_rgb(next(ends), next(ends), share).hex

    def _style(self, name: str) -> Style:
        """From words such as `bold good` or `black on goal`."""
        words, _, ground = name.partition(" on ")
        *flags, ink = words.split()
        paper = self.colour[ground or "paper"]
        inverted = not self.colours and ground in (
            "agent",
            "cursor",
            "lit",
            "accent",
            "trap",
            "bad",
        )
        return Style(
            color=self.colour[ink],
            bgcolor=paper,
            bold="bold" in flags or None,
            reverse=inverted or None,
        )


@cache
def look_for(dark: bool, colours: int, ascii_only: bool) -> Look:
    return Look(dark, colours, ascii_only)
