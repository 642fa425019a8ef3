"""Drawing on a terminal that shows only ASCII."""

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

from maze_tui.base.ascii import stand_in


class AsciiFilter(LineFilter):
    """Catches whatever reaches the screen, from our widgets and from Textual's."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            each if each.text.isascii() else Segment("".join(map(stand_in, each.text)), each.style)
            for each in segments
        ]
