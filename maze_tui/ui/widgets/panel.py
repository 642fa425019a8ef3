"""A box of lines that repaints only those that changed."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from maze_tui.ui.lines import Line, first_that_fits, spell, width_of, wrap
from maze_tui.ui.look import Look

if TYPE_CHECKING:
    from maze_tui.ui.app import MazeApp

Drawn = Line | Strip
# A panel has a whole border, only a rule along its top, or nothing.
BOX, RULE, BARE = range(3)


class Panel(Widget):
    app: "MazeApp"
    ALLOW_SELECT = False

    def __init__(self, id: str | None = None, border: int = BOX, padding: int = 1) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self.border, self.padding = border, padding
        self.box = Region()
        # For a panel that the stylesheet sizes: called when it needs drawing afresh.
        self.redraw: Callable[[], None] | None = None
        self._rows: list[tuple[object, Strip]] = []

    @property
    def look(self) -> Look:
        return self.app.look

    @property
    def inner(self) -> Region:
        """Where the content goes, relative to the panel."""
        side = (self.border == BOX) + self.padding
        top, bottom = int(self.border != BARE), int(self.border == BOX)
        return Region(
            side, top, max(0, self.box.width - 2 * side), max(0, self.box.height - top - bottom)
        )

    def place(self, box: Region | None, border: int | None = None) -> None:
        """Put the panel there on its screen, or hide it."""
        box, self.border = box or Region(), self.border if border is None else border
        self._rows = []
        if box != self.box or not box:
            self.box, self.display = box, box.width > 0 and box.height > 0
            self.styles.offset = box.offset
            self.styles.width, self.styles.height = max(0, box.width), max(0, box.height)

    def on_resize(self) -> None:
        if self.redraw:
            self.box, self._rows = self.size.region, []
            self.redraw()

    def wrapped(self, spans: Line, indent: str = "") -> list[Line]:
        return wrap(spell(spans, self.look.ascii_only), self.inner.width, indent)

    def fitting(self, *choices: Line) -> Line:
        return first_that_fits(self.inner.width, *(spell(c, self.look.ascii_only) for c in choices))

    def show(
        self,
        lines: Sequence[Drawn],
        title: Line | str = "",
        corner: Line | None = None,
        foot: Line | None = None,
    ) -> None:
        """`corner` goes at the right of the top border, and `foot` into the bottom one."""
        if not (self.display and self.box):
            return
        height = self.inner.height
        wanted: list[object] = [*lines[:height], *[[]] * (height - len(lines))]
        if self.border != BARE:
            wanted.insert(
                0, ("╭╮", [(title, "bold text")] if isinstance(title, str) else title, corner)
            )
        if self.border == BOX:
            wanted.append(("╰╯", foot, None))
        earlier, self._rows = self._rows, []
        changed = []
        for y, content in enumerate(wanted):
            if y < len(earlier) and (earlier[y][0] is content or earlier[y][0] == content):
                self._rows.append(earlier[y])
            else:
                self._rows.append((content, self._draw(content)))
                changed.append(Region(0, y, self.box.width, 1))
        if changed:
            self.refresh(*changed)

    def segments(self, spans: Line) -> list[Segment]:
        look = self.look
        return [
            Segment(text, look.style(name)) for text, name in spell(spans, look.ascii_only) if text
        ]

    def _draw(self, content: object) -> Strip:
        if isinstance(content, tuple):
            return self._draw_border(*content)
        assert isinstance(content, list | Strip)
        strip = content if isinstance(content, Strip) else Strip(self.segments(content))
        strip = strip.adjust_cell_length(self.inner.width, self.look.style("text"))
        edge, gap = "│" * (self.border == BOX), " " * self.padding
        left, right = (self.segments([(side, "border")]) for side in (edge + gap, gap + edge))
        return Strip([*left, *strip, *right], self.box.width)

    def _draw_border(self, corners: str, left: Line | None, right: Line | None) -> Strip:
        first, last = list(corners if self.border == BOX else "──")
        left, right = (
            [(" ", "text"), *spell(spans, self.look.ascii_only), (" ", "text")]
            if spans and width_of(spans)
            else []
            for spans in (left, right)
        )
        room = self.box.width - 2 - width_of(left)
        right = right if width_of(right) <= room else []
        rule = ("─" * (room - width_of(right)), "border")
        inside = Strip(self.segments([(first, "border"), *left, rule, *right])).crop(
            0, self.box.width - 1
        )
        return Strip([*inside, *self.segments([(last, "border")])])

    def render_line(self, y: int) -> Strip:
        return (
            self._rows[y][1]
            if y < len(self._rows)
            else Strip.blank(self.size.width, self.look.style("text"))
        )
