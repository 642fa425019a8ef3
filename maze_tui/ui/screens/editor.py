"""Drawing a maze."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from textual import events
from textual.geometry import Region

from maze_tui.base.jobs import as_job
from maze_tui.base.text import printable
from maze_tui.history.run import Run, check_learnable
from maze_tui.maze.draft import Draft, Edited, same_maze
from maze_tui.maze.grid import FLOOR, KINDS, OFFSETS, WALL, Cell, Maze
from maze_tui.maze.library import (
    MAZE_FILE,
    changed_on_disk,
    file_stem,
    needs_toml,
    own_file,
    save_maze,
)
from maze_tui.ui import dialogs
from maze_tui.ui.base_screen import BaseScreen
from maze_tui.ui.keys import EVERYWHERE, KeyGroup, directions, key
from maze_tui.ui.lines import bold, dim, line, shorten
from maze_tui.ui.panels.tools import Survey, brush_at, show_tools, survey
from maze_tui.ui.recent import remember
from maze_tui.ui.widgets.bars import Hint
from maze_tui.ui.widgets.maze_view import RIGHT_BUTTON, MazeView
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views.scene import Highlight, Marker

SURVEYED_AT_ONCE = 2500
EDITING_KEYS = KeyGroup(
    "Editing",
    [
        *directions("", "move", "Move the cursor"),
        *directions("shift+", "drag", "Paint while moving"),
        key("d", "pen", "Put the pen down, so that the arrows alone paint, or lift it"),
        key("space", "paint", "Paint with the brush, or erase what it painted"),
        key("1", "brush(0)", "Take the floor brush; 2 to 9 take the others", "1-9"),
        *(key(str(code + 1), f"brush({code})", "") for code in range(1, 9)),
        key("backspace,delete,full_stop", "erase", "Erase"),
        key("ctrl+z,b", "undo", "Undo"),
        key("ctrl+y,n", "redo", "Redo"),
        key("s", "settings", "Change the size and the rules"),
        key("m", "make", "Make a random maze"),
        key("ctrl+s", "save", "Save"),
        key("S", "save_as", "Save under another name"),
        key("enter", "train", "Let the agent learn this maze"),
    ],
)


class EditorScreen(BaseScreen):
    ABOUT = (
        "Paint with the keys or drag with the mouse; the right button erases. "
        "With no start, starts are random."
    )
    MAIN_KEYS = ("arrows", "space", "1-9", "d", "ctrl+z", "s", "m", "ctrl+s", "enter", "esc")
    KEY_GROUPS = EDITING_KEYS, EVERYWHERE

    def __init__(self, maze: Maze, in_training: bool = False, unsaved: bool = False) -> None:
        super().__init__()
        self.draft, self.in_training = Draft(maze), in_training
        self.cursor: Cell = (maze.rows // 2, maze.cols // 2)
        self.brush, self.pen_down = WALL, False
        self.maze_view, self.tools = MazeView(), Panel("tools")
        self._first, self._saved = maze, None if unsaved else maze
        self.survey: Survey | None = None

    @property
    def maze(self) -> Maze:
        return self.draft.maze

    @property
    def unsaved(self) -> bool:
        return self._saved is None or not same_maze(self.maze, self._saved)

    def unsaved_work(self, crashed: bool) -> list[Maze | Run]:
        return [self.maze] if self.unsaved else []

    def panels(self) -> Sequence[Panel]:
        return self.maze_view, self.tools

    def shape(self) -> object:
        return self.maze.cells.shape

    def hints(self) -> list[Hint]:
        return [
            ("space", "paint", "paint"),
            ("d", "lift pen" if self.pen_down else "draw", "pen"),
            ("^z", "undo", "undo"),
            ("enter", "apply" if self.in_training else "train", "train"),
            ("^s", "save", "save"),
            ("s", "size, rules", "settings"),
            ("m", "make", "make"),
            ("^y", "redo", "redo"),
        ]

    def lay_out(self, body: Region) -> None:
        side = 38 if body.width > 100 else 32
        maze_box, tools = (
            body.split_vertical(body.width - side) if body.width >= 60 else (body, Region())
        )
        if tools:
            tools = self.place_note(tools)
        else:
            maze_box = self.place_note(maze_box)
        self.maze_view.place(maze_box)
        self.tools.place(tools)

    def tick(self) -> None:
        maze = self.maze
        if (self.survey and self.survey.maze is maze) or self.background.busy:
            return
        if maze.cells.size <= SURVEYED_AT_ONCE:
            self._keep(survey(maze))
        else:
            self.background.start(as_job(lambda: survey(maze)), "", self._keep)

    def _keep(self, found: Survey) -> None:
        self.survey = found
        self.redraw()

    def draw(self) -> None:
        maze = self.maze
        self.cursor = min(self.cursor[0], maze.rows - 1), min(self.cursor[1], maze.cols - 1)
        found = self.survey if self.survey and self.survey.maze is maze else None
        scene = self.maze_view.scene_of(maze, self.cursor)
        scene = scene.dotted() if self.app.palette.has_shades else scene
        if found:
            route, cut_off = found.route[scene.states], found.cut_off[scene.states]
            highlights = (
                Highlight(route, "right", "route", "◦"),
                Highlight(cut_off, "wrong", "cut off"),
            )
            arrows = None if scene.arrows is None else scene.arrows * ~route
            scene = replace(scene, highlights=highlights, arrows=arrows)
        title = line(bold("Maze"), dim(f" at {self.cursor}"))
        self.maze_view.paint(scene.marked(Marker("cursor", self.cursor)), title)
        show_tools(self.tools, maze, self.brush, found)
        title = line(
            bold("Edit"),
            dim(" · "),
            shorten(printable(maze.name), 30),
            dim(f" {maze.rows}×{maze.cols}"),
        )
        state = [bold("not saved", "warn")] if self.unsaved else [dim("no changes to save")]
        self.header.show_ends([title, title[:1]], [self.busy_label() or state])

    def _paint(self, cells: Sequence[Cell], code: int, same_stroke: bool = False) -> None:
        self.draft.paint(cells, code, same_stroke)
        self.redraw()

    def _moved(self, direction: int) -> Cell:
        return self.maze_view.window.moved(self.cursor, OFFSETS[direction], self.maze)

    def action_move(self, direction: int) -> None:
        if self.pen_down:
            self.action_drag(direction)
        else:
            self.cursor = self._moved(direction)
            self.redraw()

    def action_drag(self, direction: int) -> None:
        before, self.cursor = self.cursor, self._moved(direction)
        self._paint(_between(before, self.cursor), self.brush)

    def action_pen(self) -> None:
        self.pen_down = not self.pen_down
        self.redraw()

    def action_paint(self) -> None:
        self._paint(
            [self.cursor], FLOOR if self.maze.cells[self.cursor] == self.brush else self.brush
        )

    def action_erase(self) -> None:
        self._paint([self.cursor], FLOOR)

    def action_brush(self, code: int) -> None:
        if 0 <= code < len(KINDS) + len(self.maze.tiles):
            self.brush = code
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.tools:
            self.action_brush(brush_at(event.screen_y - self.tools.box.y - self.tools.inner.y))

    def on_maze_view_pointed(self, event: MazeView.Pointed) -> None:
        cells = _between(self.cursor, event.cell) if event.dragged else [event.cell]
        self.cursor = event.cell
        self._paint(cells, FLOOR if event.button == RIGHT_BUTTON else self.brush, event.dragged)

    def action_undo(self) -> None:
        self.draft.undo()
        self.redraw()

    def action_redo(self) -> None:
        self.draft.redo()
        self.redraw()

    def action_settings(self) -> None:
        self.app.ask(dialogs.size_and_rules_form(self.maze), lambda both: self.draft.resize(*both))

    def action_make(self) -> None:
        def take(made: Maze) -> None:
            self.draft.change(made.cells, replace(self.maze.rules, wind=()))
            self.redraw()

        self.app.ask(
            dialogs.generate_form(self.maze),
            lambda recipe: self.background.start(as_job(recipe), "making", take),
        )

    def action_save(self) -> None:
        path = own_file(self.maze)
        if path is None:
            self.action_save_as()
        elif changed_on_disk(self.maze):
            choices = [
                ("Save under another name", self.action_save_as),
                ("Replace it, and lose those changes", lambda: self._write(path)),
            ]
            fact = f"{path} has changed since it was read."
            self.app.ask(dialogs.Choose("Save", choices, intro=fact), lambda action: action())
        else:
            self._write(path)

    def action_save_as(self) -> None:
        kind = MAZE_FILE._replace(
            suffixes=(".toml",) if needs_toml(self.maze) else (".toml", ".txt")
        )
        dialogs.ask_for_file(
            self.app, "Save the maze", f"{file_stem(self.maze)}.toml", kind, self._write
        )

    def _write(self, path: Path) -> None:
        name = path.stem if self.maze.name == "untitled" else self.maze.name
        self.draft.maze = self._saved = save_maze(replace(self.maze, name=name), path)
        remember(path)
        self.say(f"Saved {path}.", "good", 4)

    def action_train(self) -> None:
        maze, draft = self.maze, Edited(self.maze, self.unsaved)

        def prepare() -> Run | None:
            check_learnable(maze)
            return None if self.in_training else Run(maze)

        def go_on(run: Run | None) -> None:
            if self.maze is not maze or not self.is_active:  # It was changed meanwhile.
                return
            if run:
                self.app.ask(self.app.debugger_for(run, draft), self._take_back)
            else:
                self.dismiss(draft)

        if maze.cells.size <= SURVEYED_AT_ONCE:
            go_on(prepare())
        else:
            self.background.start(as_job(prepare), "checking", go_on)

    def _take_back(self, edited: Edited) -> None:
        """The maze may have been edited, and saved, while the agent was learning it."""
        self.draft.change(edited.maze.cells, edited.maze.rules)
        self.draft.maze = edited.maze
        self._saved = None if edited.unsaved else edited.maze

    def leave(self) -> None:
        if same_maze(self.maze, self._first):
            self.dismiss(Edited(self.maze, self.unsaved))
            return
        choices = [("Apply them to the run", self.action_train), ("Discard them", self.dismiss)]
        self.app.ask(dialogs.Choose("The maze has changes", choices), lambda action: action())


def _between(one: Cell, other: Cell) -> list[Cell]:
    """An unbroken line, however fast the mouse moved."""
    count = int(np.abs(np.subtract(one, other)).max()) + 1
    return [(row, col) for row, col in np.linspace(one, other, count).round().astype(int).tolist()]
