"""Choosing a maze: recent, bundled, or any file, with a preview."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from maze_tui.base.errors import explain
from maze_tui.base.files import expand_home
from maze_tui.base.jobs import as_job
from maze_tui.base.text import printable
from maze_tui.history.loading import load_run
from maze_tui.history.saving import is_saved_run
from maze_tui.maze.bundled import bundled_by_topic
from maze_tui.maze.formats.questions import QuestionError
from maze_tui.maze.grid import Maze
from maze_tui.maze.library import load_maze
from maze_tui.session.background_job import BackgroundJob
from maze_tui.ui.dialogs.dialog import Dialog
from maze_tui.ui.lines import dim
from maze_tui.ui.recent import recent_files
from maze_tui.ui.widgets.maze_view import MazeView
from maze_tui.ui.widgets.panel import BARE, Panel

MOST_LISTED = 200
# Files with other endings are listed only once part of their name is typed.
LIKELY = (
    "",
    ".txt",
    ".toml",
    ".csv",
    ".tsv",
    ".json",
    ".npy",
    ".npz",
    ".map",
    ".lay",
    ".mdp",
    ".maze",
    ".ber",
    ".py",
    ".png",
    ".bmp",
    ".gif",
)


class Open(Dialog):
    """Answers with a path. What is typed is a path, and its last part narrows the list."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move('cursor_down')", priority=True),
        Binding("up", "move('cursor_up')", priority=True),
        Binding("pagedown", "move('page_down')", priority=True),
        Binding("pageup", "move('page_up')", priority=True),
    ]

    def __init__(self) -> None:
        super().__init__("Open", "▴▾ choose · enter opens · esc closes", classes="large previewing")
        self.typed = Input(placeholder="Type a name or a path", compact=True, select_on_focus=False)
        self.options, self.preview = OptionList(), MazeView("preview", prefers_overview=True)
        self.about = Panel("about", BARE, padding=0)
        self.options.can_focus = False
        self.preview.on_new_size = self.about.on_new_size = self._draw
        self._paths: list[Path | None] = []
        self._topics = bundled_by_topic()
        self._shown: Maze | str = ""
        self._loader = BackgroundJob(self.call_later)

    def body(self) -> Iterable[Widget]:
        yield from (self.typed, Horizontal(self.options, self.preview, id="beside"), self.about)

    def on_mount(self) -> None:
        self._list("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._list(event.value.strip().strip("'\""))

    def _list(self, text: str) -> None:
        head, part = os.path.split(expand_home(text))
        folder = Path(head)
        sections = {f"Files in {head or 'this folder'}": _entries(folder, part)}
        if not head:
            recent = [(path.name, path) for path in recent_files()]
            ours = {topic: [each[:2] for each in listed] for topic, listed in self._topics.items()}
            sections = {"Recent": recent, **ours, **sections}
        rows: list[tuple[str, Path | None]] = []
        for title, entries in sections.items():
            if matching := [
                (f" {name}", path) for name, path in entries if part.lower() in name.lower()
            ]:
                rows += [(title, None), *matching]
        self._paths = [path for _, path in rows]
        self.options.set_options(
            Option(self.content(label), disabled=not path) for label, path in rows
        )
        exact = [
            index
            for index, (label, path) in enumerate(rows)
            if path and label[1:].rstrip("/") == part
        ]
        if rows:
            self.options.highlighted = exact[0] if exact else 1
        else:
            self._show("Nothing has that name.")

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_index < len(self._paths) and (path := self._paths[event.option_index]):
            self._loader.start(as_job(lambda: _peek(path)), "reading", self._show)

    def _show(self, shown: Maze | str) -> None:
        self._shown = shown
        self._draw()

    def _draw(self) -> None:
        maze = self._shown
        if isinstance(maze, str):
            self.preview.show(self.preview.wrapped([dim(printable(maze))]))
            self.about.show([])
            return
        self.preview.show_whole(maze)
        self.about.show(
            self.about.wrapped([(printable(maze.about or f"Read as {maze.format}."), "text")])
        )

    async def action_move(self, how: str) -> None:
        await self.options.run_action(how)

    def on_input_submitted(self) -> None:
        self.options.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        path = self._paths[event.option_index]
        if path and os.path.isdir(path):  # noqa: PTH112
            self.typed.value = printable(os.path.join(os.path.normpath(path), ""))  # noqa: PTH118
            self.typed.cursor_position = len(self.typed.value)
        else:
            self.action_answer(path)


def _entries(folder: Path, part: str) -> list[tuple[str, Path]]:
    try:
        with os.scandir(folder) as found:
            visible = [each for each in found if each.name[0] != "." or part[:1] == "."]
        visible = [
            e for e in visible if part.lower() in e.name.lower() and (e.is_file() or e.is_dir())
        ]
        visible = [
            e for e in visible if part or e.is_dir() or Path(e.name).suffix.lower() in LIKELY
        ]
        visible.sort(key=lambda each: (each.name != part, each.is_dir(), each.name.lower()))
        listed = [
            (f"{each.name}/" if each.is_dir() else each.name, folder / each.name)
            for each in visible[:MOST_LISTED]
        ]
    except OSError, ValueError:
        return []
    return [*listed, ("../", folder / "..")]


def _peek(path: Path) -> Maze | str:
    try:
        if path.is_dir():
            return "A folder. Enter looks inside."
        return load_run(path).maze if is_saved_run(path) else load_maze(path)
    except QuestionError as question:
        return f"{path.name}: {question.cause}. Enter asks how to read it."
    except Exception as error:  # Merely passing over a file must never end the app.
        return explain(error)
