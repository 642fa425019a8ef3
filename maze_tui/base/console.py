"""Writing to a console of Windows, which may close at any time, and whose font may lack glyphs."""

import io
import os
import re
from contextlib import suppress

from maze_tui.base.ascii import stand_in

# Each glyph of ours that is outside WGL4, the set that Consolas and the other console fonts cover.
_LACKED = {
    **{"▲": "▴", "►": "▸▶", "▼": "▾", "◄": "◂", "☻": "◉", "G": "⚑", "X": "✕", "Ø": "⊗"},
    **{"~": "↯", "○": "◌", "☼": "✦", "·": "✧", "♦": "❖", "─": "━▔", "│": "┃▎▏▕", "▌": "❚▊"},
    **{"┌": "╭┏", "┐": "╮┓", "└": "╰┗", "┘": "╯┛", "_": "▁"},
    # A part of a block is rounded to none, a half or all of it.
    **{" ": "▘▝▖▗▂", "▀": "▚▞", "▄": "▃▅", "█": "▛▜▙▟▆▇▉", "|": "▍▋"},
}
_SUBSTITUTES = {lacked: basic for basic, family in _LACKED.items() for lacked in family}
_SUBSTITUTES |= {braille: stand_in(braille) for braille in map(chr, range(0x2800, 0x2900))}
_ANY_LACKED = re.compile(f"[{''.join(_SUBSTITUTES)}]")


def with_basic_glyphs(text: str) -> str:
    """One character for one, so that text that has been laid out stays in line."""
    return _ANY_LACKED.sub(lambda found: _SUBSTITUTES[found[0]], text)


class ConsoleStream(io.TextIOWrapper):
    def write(self, text: str) -> int:
        # Only the old console has no font fallback. Windows Terminal and others name themselves.
        has_all_glyphs = os.environ.get("WT_SESSION") or os.environ.get("TERM_PROGRAM")
        with suppress(OSError):
            super().write(text if has_all_glyphs else with_basic_glyphs(text))
        return len(text)

    def flush(self) -> None:
        with suppress(OSError):
            super().flush()
