"""The panel that shows a scene: its zoom, its legend and the mouse."""

from textual import events
from textual.message import Message
from textual.strip import Strip

from maze_tui.base.arrays import Flags
from maze_tui.base.text import printable
from maze_tui.maze.grid import Cell, Maze
from maze_tui.ui.lines import Line, bold, dim, key_name, width_of
from maze_tui.ui.widgets import cell_size as sizes
from maze_tui.ui.widgets.canvas import Canvas
from maze_tui.ui.widgets.cell_size import CellSize, largest_fit, overview_of
from maze_tui.ui.widgets.legend import legends, scales
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views.glyphs import ARROWS
from maze_tui.views.scene import Scene
from maze_tui.views.window import Window

# The smallest cells with room for four numbers, for a maze whose triangles would be too small.
FOUR_NUMBERS = CellSize(10, 4)
RIGHT_BUTTON = 3


class MazeView(Panel):
    class Pointed(Message):
        """The mouse was pressed on a cell, or dragged onto it."""

        def __init__(self, view: MazeView, cell: Cell, dragged: bool, button: int) -> None:
            super().__init__()
            self.view, self.cell, self.dragged, self.button = view, cell, dragged, button

    def __init__(self, id: str = "maze", prefers_overview: bool = False) -> None:
        super().__init__(id, padding=0)
        self.prefers_overview, self.agent_name = prefers_overview, "agent"
        self.cell_size, self.window = sizes.SMALLEST, Window(1, 1)
        # The margins that centre a maze smaller than its panel.
        self.margins = (0, 0)
        # The user's zoom, and the size that would show the whole maze.
        self._chosen: CellSize | None = None
        self._fit: CellSize | None = None
        self._shape: tuple[int, ...] = ()
        self._drawn: list[tuple[object, list[Strip]]] = []

    def room_for(self, maze: Maze, four_values: bool = False, hurried: bool = False) -> Window:
        """Chooses the size of the cells, and says how many can be shown.

        An agent that is `hurried` cannot be followed, so a large maze is then shown whole.
        """
        if maze.cells.shape != self._shape:
            self._shape, self._chosen = maze.cells.shape, None
        width, height = self.inner.size
        overview = overview_of(maze, width, height)
        self._fit = largest_fit(maze, width, height)
        if (self.prefers_overview or hurried) and not self._fit:
            has_arrows = sizes.NARROW.window_in(maze, width, height)[:2]
            fits = has_arrows[0] >= maze.rows and has_arrows[1] >= maze.cols
            self._fit = sizes.NARROW if fits else overview
        size = self._chosen or self._fit or sizes.SMALLEST
        if four_values and not self._chosen and size.height < (2 if hurried else 3):
            size = FOUR_NUMBERS
        self.cell_size = overview if size.overview else size
        return self.cell_size.window_in(maze, width, height)

    def show_whole(self, maze: Maze) -> None:
        """As a preview, under its name and size."""
        title = [bold(printable(maze.name)), dim(f" {maze.rows}×{maze.cols}")]
        self.paint(self.scene_of(maze, None), title)

    def scene_of(self, maze: Maze, focus: Cell | None, known: Flags | None = None) -> Scene:
        """For a screen with no session: the bare maze, as far as it fits around the focus."""
        return Scene.of(maze, self.window.resized(self.room_for(maze)).over(maze, focus), known)

    def zoom(self, closer: bool) -> None:
        area = self.cell_size._replace(stride=1).area
        ladder = sorted({*sizes.ZOOM_STEPS, (self._fit or sizes.SMALLEST)._replace(stride=1)})
        larger, smaller = ([s for s in ladder if sign * s.area > sign * area] for sign in (1, -1))
        self._chosen = (larger or ladder[-1:])[0] if closer else (smaller or ladder[:1])[-1]

    def paint(self, scene: Scene, title: Line | str, corner: Line | None = None) -> None:
        if self.is_showing(scene, title, corner, self.cell_size):
            return
        size, (width, height) = self.cell_size, self.inner.size
        self.window, canvas = scene.window, Canvas(scene, size, self.palette)
        across = scene.window.cols * size.width
        down = int(scene.window.rows * size.height + 0.5) + sizes.wind_rows(scene.maze)
        x, y = self.margins = max(0, (width - across + 1) // 2), max(0, (height - down) // 2)
        margin = self.segments([(" " * x, "text")])
        earlier, self._drawn = self._drawn, []
        for index, row in enumerate(canvas.rows()):
            key = (row, size, canvas.geometry, x, self.palette)
            if index < len(earlier) and earlier[index][0] == key:
                self._drawn.append(earlier[index])
            else:
                strips = [Strip(margin + each, x + across) for each in canvas.lines(row)]
                self._drawn.append((key, strips))
        lines: list[Line | Strip] = [[]] * y
        lines += [strip for _, strips in self._drawn for strip in strips]
        if any(scene.maze.rules.wind) and not size.overview:
            lines.append(self._wind(scene))
        corner = corner or next(reversed(self.zoom_notes(scene)), [])
        choices = legends(canvas, self.agent_name)
        if not corner and width_of(choices[1]) > width - 2:  # The scale goes to the free corner.
            room = self.border_room - (len(title) if isinstance(title, str) else width_of(title))
            corner = self.fitting(*scales(canvas), [], width=room)
            choices = legends(canvas, self.agent_name, with_scale=not corner)
        self.show(lines, title, corner, self.fitting(*choices, width=width - 2))

    def zoom_notes(self, scene: Scene) -> list[Line]:
        """If the panel does not show every cell, what it does show, in longer words and shorter."""
        rows, cols, stride, top, left = scene.window
        if stride > 1:
            return [[dim(f"overview, 1:{stride}")], [dim(f"1:{stride}")]]
        if (rows, cols) == scene.maze.cells.shape:
            return []
        part = f"rows {top}-{top + rows - 1}, columns {left}-{left + cols - 1} · "
        zooming = [key_name("z"), dim(" zooms out")]
        return [[dim(part), *zooming], [dim("a part · "), *zooming], zooming]

    def _wind(self, scene: Scene) -> Line:
        """Under each column, how far it carries the agent."""
        window, width = scene.window, self.cell_size.width
        lifts = scene.maze.rules.wind[window.left : window.left + window.cols]
        marks = (f"{ARROWS[0 if lift > 0 else 2]}{abs(lift)}" if lift else "" for lift in lifts)
        text = " " * self.margins[0] + "".join(f"{mark[-width:]:^{width}}" for mark in marks)
        return [dim("wind"), (text[4:], "accent")] if text[:5].isspace() else [(text, "accent")]

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._point(event, dragged=False)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self._point(event, dragged=True)

    def _point(self, event: events.MouseEvent, dragged: bool) -> None:
        x, y = event.offset - self.inner.offset - self.margins
        row, col = int(y // self.cell_size.height), x // self.cell_size.width
        if 0 <= row < self.window.rows and 0 <= col < self.window.cols:
            self.post_message(self.Pointed(self, self.window.cell(row, col), dragged, event.button))
