"""A box of lines that repaints only those that changed.

Five of Textual's bordered `Static` widgets took 19 ms to update, of a frame's 33, and five of these
7 ms. Its `DataTable` took 9 ms for the sixteen numbers of the Q-values alone.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from maze_tui.ui.acyclic_strip import AcyclicStrip
from maze_tui.ui.base_app import BaseApp
from maze_tui.ui.lines import Line, bold, first_that_fits, spell, width_of, wrap
from maze_tui.views.palette import Palette

# A panel has a whole border, only a rule along its top, or nothing.
BOX, RULE, BARE = range(3)


class _Border(NamedTuple):
    corners: str
    left: Line | None
    right: Line | None


class Panel(Widget):
    app: BaseApp
    ALLOW_SELECT = False

    def __init__(self, id: str | None = None, border: int = BOX, padding: int = 1) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self.border, self.padding = border, padding
        self.box = Region()
        # While the opening speaks of one panel, that one is lit and the others are dimmed.
        self.is_lit = self.is_dimmed = False
        # For a panel that the stylesheet sizes: called when it needs drawing afresh.
        self.on_new_size: Callable[[], None] | None = None
        self._rows: list[tuple[object, Strip]] = []
        self._drawn_for: object = None
        self._subject: object = None

    @property
    def palette(self) -> Palette:
        return self.app.palette

    @property
    def inner(self) -> Region:
        """Where the content goes, relative to the panel."""
        side = (self.border == BOX) + self.padding
        top, bottom = int(self.border != BARE), int(self.border == BOX)
        return Region(
            side, top, max(0, self.box.width - 2 * side), max(0, self.box.height - top - bottom)
        )

    @property
    def border_room(self) -> int:
        """For a title and a corner together."""
        return self.box.width - 6

    @property
    def _looks(self) -> object:
        return self.border, self.palette, self.is_lit, self.is_dimmed

    @property
    def _border_ink(self) -> str:
        return "bold accent" if self.is_lit else "border"

    def place(self, box: Region | None, border: int | None = None) -> None:
        """Put the panel there on its screen, or hide it."""
        box, self.border = box or Region(), self.border if border is None else border
        if box != self.box or not box:
            self.box, self.display = box, box.width > 0 and box.height > 0
            self.styles.offset = box.offset
            self.styles.width, self.styles.height = max(0, box.width), max(0, box.height)

    def on_resize(self) -> None:
        if self.on_new_size:
            self.box = self.size.region
            self.on_new_size()

    def is_showing(self, *subject: object) -> bool:
        """Whether the panel was last asked this about the same things, and so need not be drawn."""
        before, self._subject = self._subject, (subject, self.box, self._looks)
        return before == self._subject or not self.display

    def wrapped(self, spans: Line, indent: str = "") -> list[Line]:
        return wrap(spell(spans, self.palette.ascii_only), self.inner.width, indent)

    def fitting(self, *choices: Line, width: int | None = None) -> Line:
        spelled = (spell(each, self.palette.ascii_only) for each in choices)
        return first_that_fits(self.inner.width if width is None else width, *spelled)

    def show(
        self,
        lines: Sequence[Line | Strip],
        title: Line | str = "",
        corner: Line | None = None,
        foot: Line | None = None,
    ) -> None:
        """`corner` goes at the right of the top border, and `foot` into the bottom one."""
        if not (self.display and self.box):
            return
        height = self.inner.height
        wanted: list[Line | Strip | _Border] = [*lines[:height], *[[]] * (height - len(lines))]
        if self.border != BARE:
            wanted.insert(
                0, _Border("╭╮", [bold(title)] if isinstance(title, str) else title, corner)
            )
        if self.border == BOX:
            wanted.append(_Border("╰╯", foot, None))
        drawn_for = self.box.size, self._looks
        earlier = self._rows if drawn_for == self._drawn_for else []
        self._rows, self._drawn_for, changed = [], drawn_for, []
        for y, content in enumerate(wanted):
            if y < len(earlier) and _is_same(earlier[y][0], content):
                self._rows.append(earlier[y])
            else:
                self._rows.append((content, self._draw(content)))
                changed.append(Region(0, y, self.box.width, 1))
        if changed:
            self.refresh(*changed)

    def segments(self, spans: Line) -> list[Segment]:
        style, spelled = self.palette.style, spell(spans, self.palette.ascii_only)
        return [Segment(text, style(name)) for text, name in spelled if text]

    def _inked(self, spans: Line) -> Line:
        return [(text, "border") for text, _ in spans] if self.is_dimmed else spans

    def _draw(self, content: Line | Strip | _Border) -> Strip:
        if isinstance(content, _Border):
            return self._draw_border(*content)
        strip = (
            content if isinstance(content, Strip) else Strip(self.segments(self._inked(content)))
        )
        if strip.cell_length != self.inner.width:  # Otherwise it would cache itself, in a cycle.
            strip = strip.adjust_cell_length(self.inner.width, self.palette.style("text"))
        edge, gap = "│" if self.border == BOX else "", " " * self.padding
        left, right = (
            self.segments([(side, self._border_ink)]) for side in (edge + gap, gap + edge)
        )
        return AcyclicStrip([*left, *strip, *right], self.box.width)

    def _draw_border(self, corners: str, left: Line | None, right: Line | None) -> Strip:
        first, last = list(corners if self.border == BOX else "──")
        left, right = self._padded(left), self._padded(right)
        if self.is_lit and first != "╰":
            left = [(text, "bold paper on accent") for text, _ in left]
        room = self.box.width - 2 - width_of(left)
        right = right if width_of(right) <= room else []
        rule = ("─" * (room - width_of(right)), self._border_ink)
        inside = Strip(self.segments([(first, self._border_ink), *left, rule, *right]))
        corner = self.segments([(last, self._border_ink)])
        return AcyclicStrip([*inside.crop(0, self.box.width - 1), *corner])

    def _padded(self, spans: Line | None) -> Line:
        spelled = self._inked(spell(spans or [], self.palette.ascii_only))
        return [(" ", "text"), *spelled, (" ", "text")] if width_of(spelled) else []

    def render_lines(self, crop: Region) -> list[Strip]:
        return self.app.cropped([strip for _, strip in self._rows], crop)

    def render_line(self, y: int) -> Strip:
        if y < len(self._rows):
            return self._rows[y][1]
        return Strip.blank(self.size.width, self.palette.style("text"))


def _is_same(one: object, other: object) -> bool:
    # Comparing two strips would cost more than painting one.
    return one is other or (not isinstance(one, Strip) and one == other)
