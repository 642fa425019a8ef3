"""The panel that shows a maze: its zoom, its scrolling, its legend and the mouse."""

from textual import events
from textual.message import Message
from textual.strip import Strip

from maze_tui.maze.grid import OFFSETS, Cell, Maze
from maze_tui.ui import look as looks
from maze_tui.ui.lines import Line, dim, first_that_fits, spell
from maze_tui.ui.widgets.canvas import Canvas, draw_row
from maze_tui.ui.widgets.panel import Drawn, Panel
from maze_tui.ui.widgets.viewport import (
    FOUR_VALUES,
    ZOOMS,
    Viewport,
    Zoom,
    largest_fit,
    overview_of,
)


class MazeView(Panel):
    class Pointed(Message):
        """The mouse was pressed on a cell, or dragged onto it."""

        def __init__(self, view: "MazeView", cell: Cell, dragged: bool, button: int) -> None:
            super().__init__()
            self.view, self.cell, self.dragged, self.button = view, cell, dragged, button

    def __init__(self, id: str = "maze") -> None:
        super().__init__(id, padding=0)
        self.viewport = Viewport()
        # The user's zoom. With none, the largest that fits.
        self.chosen: Zoom | None = None
        self.prefers_overview, self.agent_name = False, "agent"
        self._shape = (1, 1)
        self._drawn: list[tuple[object, list[Strip]]] = []

    def canvas(self, maze: Maze, focus: Cell | None, four_values: bool = False) -> Canvas:
        """A blank canvas for the part of the maze around the focus."""
        if maze.cells.shape != self._shape:
            self._shape, self.chosen = (maze.rows, maze.cols), None
        width, height = self.inner.width, self.inner.height - any(maze.rules.wind)
        fit = largest_fit(*self._shape, width, height)
        overview = overview_of(*self._shape, width, height)
        zoom = self.chosen or fit or (overview if self.prefers_overview else ZOOMS[0])
        if four_values and not self.chosen and zoom.width < FOUR_VALUES.width:
            zoom = FOUR_VALUES
        self.viewport.zoom = overview if zoom.overview else zoom
        self.viewport.frame(self._shape, width, height, focus)
        return Canvas(maze, self.viewport, self.look)

    def zoom(self, closer: bool) -> None:
        now = self.viewport.zoom
        fit = largest_fit(*self._shape, *self.inner.size)
        ladder = sorted({Zoom(1, 0.5), *ZOOMS[::2], *([fit] if fit else [])})
        wider = [each for each in ladder if each[:2] > now[:2]]
        narrower = [each for each in ladder if each[:2] < now[:2]]
        self.chosen = (wider or ladder[-1:])[0] if closer else (narrower or ladder[:1])[-1]

    def moved(self, cursor: Cell, direction: int) -> Cell:
        """The cursor, one drawn cell further."""
        stride, (rows, cols) = self.viewport.zoom.stride, self._shape
        row, col = (at + by * stride for at, by in zip(cursor, OFFSETS[direction], strict=True))
        return max(0, min(rows - 1, row)), max(0, min(cols - 1, col))

    def paint(
        self,
        canvas: Canvas,
        title: Line | str,
        corner: Line | None = None,
        legend: Line | None = None,
    ) -> None:
        """`legend` explains the view. What the symbols mean is added where there is room."""
        viewport, look, width = self.viewport, self.look, self.inner.width
        margin = self.segments([(" " * viewport.x, "text")])
        earlier, self._drawn = self._drawn, []
        for index, row in enumerate(canvas.rows()):
            key = (row, viewport.zoom, viewport.x, look)
            if index < len(earlier) and earlier[index][0] == key:
                self._drawn.append(earlier[index])
            else:
                length = viewport.x + viewport.cols * viewport.zoom.width
                self._drawn.append(
                    (key, [Strip(margin + each, length) for each in draw_row(row, viewport, look)])
                )
        lines: list[Drawn] = [[]] * viewport.y
        lines += [strip for _, strips in self._drawn for strip in strips]
        if any(canvas.maze.rules.wind) and not viewport.zoom.overview:
            lines.append(self._wind(canvas.maze.rules.wind))
        legend = spell(legend or [], look.ascii_only)
        options = [
            [*symbols, *([("  ", "text"), *legend] if legend else [])]
            for symbols in self._symbols(canvas)
        ]
        # Short of room, a ramp gives up its numbers before the symbols give up their names.
        ramp = [span for span in legend if span[0] == " "]
        options += [
            [*self._symbols(canvas)[-1], (" ", "text"), dim("low"), *ramp, dim("high")]
        ] * bool(ramp)
        foot = first_that_fits(width - 2, *options, legend or options[-1])
        self.show(lines, title, self._scroll_note(canvas) or corner, foot)

    def _wind(self, wind: tuple[int, ...]) -> Line:
        """Under each column, how far it carries the agent."""
        port = self.viewport
        lifts = wind[port.left : port.left + port.cols]
        marks = (f"{looks.ARROWS[0 if lift > 0 else 2]}{abs(lift)}" * bool(lift) for lift in lifts)
        text = " " * port.x + "".join(f"{mark:^{port.zoom.width}}" for mark in marks)
        return [dim("wind"), (text[4:], "accent")] if text[:5].isspace() else [(text, "accent")]

    def _symbols(self, canvas: Canvas) -> list[Line]:
        wall = "░░" if not self.look.colours or self.look.ascii_only else "  "
        agent = [(looks.AGENT, "bold paper on agent"), dim(f" {self.agent_name} ")]
        goal = [(looks.GOAL, "bold black on goal"), dim(" goal ")]
        trap = [(looks.TRAP, "bold white on trap"), dim(" trap ")] * bool(
            (canvas.tints == "trap").any()
        )
        agent *= bool((canvas.tints == "agent").any())
        whole = [*agent, *goal, *trap, (wall, "dim on wall"), dim(" wall")]
        tight = [
            (text.rstrip() if style == "dim" else text, style)
            for text, style in [*agent, *goal, *trap][-1:]
        ]
        return [whole, [*agent, *goal, *trap][:-1] + tight]

    def _scroll_note(self, canvas: Canvas) -> Line | None:
        stride = self.viewport.zoom.stride
        if stride > 1:
            return [dim(f"1:{stride}")]
        return (
            [("z", "bold accent"), dim(" overview")] if canvas.states.shape != self._shape else None
        )

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._point(event, dragged=False)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self._point(event, dragged=True)

    def _point(self, event: events.MouseEvent, dragged: bool) -> None:
        if cell := self.viewport.cell_at(event.x - self.inner.x, event.y - self.inner.y):
            self.post_message(self.Pointed(self, cell, dragged, event.button))
