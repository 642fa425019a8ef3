"""A line of the terminal that is freed as soon as it has been replaced."""

from collections.abc import Iterable, Sequence

from rich.style import Style
from textual.strip import Strip


class AcyclicStrip(Strip):
    """Textual's own keeps itself in its caches when there is nothing to cut off.

    Every line of every frame then waits for the garbage collector, in pauses of up to 100 ms.
    """

    __slots__ = ()

    @classmethod
    def of(cls, strip: Strip) -> AcyclicStrip:
        return strip if isinstance(strip, cls) else cls(strip, strip.cell_length)

    def crop_extend(self, start: int, end: int, style: Style | None) -> Strip:
        is_whole = (start, end) == (0, self.cell_length)
        return self if is_whole else super().crop_extend(start, end, style)

    def divide(self, cuts: Iterable[int]) -> Sequence[Strip]:
        within = [cut for cut in cuts if cut <= self.cell_length]
        return [self] if within == [self.cell_length] else super().divide(within)
