"""Saying what a file's symbols mean, and where its start and goal are, beside the maze."""

from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar, NamedTuple

from rich.cells import set_cell_size
from textual import events
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Static

from maze_tui.base.jobs import as_job
from maze_tui.base.text import amount, counted, printable
from maze_tui.maze.answers import remember_answer
from maze_tui.maze.formats.overrides import ORDERS, Overrides, symbol_name
from maze_tui.maze.formats.questions import MeaningError
from maze_tui.maze.grid import KINDS, OFFSETS, Cell, Maze
from maze_tui.maze.library import MAZE_FILE, file_stem, save_maze
from maze_tui.maze.mdp import shortest_path
from maze_tui.session.background_job import BackgroundJob
from maze_tui.ui.dialogs.dialog import Dialog
from maze_tui.ui.dialogs.forms import ask_for_file
from maze_tui.ui.keys import directions
from maze_tui.ui.lines import Line, bold, dim, key_name, line, shorten
from maze_tui.ui.widgets.maze_view import MazeView
from maze_tui.ui.widgets.panel import BARE, Panel
from maze_tui.views.scene import Marker

_INKS = {"floor": "text", "wall": "text", "start": "accent", "goal": "warn", "trap": "bad"}
UP, RIGHT, DOWN, LEFT = range(4)


class _Preview(NamedTuple):
    answer: Overrides
    maze: Maze
    problem: str
    moves: int | None


class Meanings(Dialog):
    """The arrows act on the list of symbols or, after tab, on a cursor in the maze."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        *directions("", "arrow", ""),
        *(Binding(kind[0], f"choose('{kind}')") for kind in KINDS),
        Binding("space", f"arrow({RIGHT})"),
        Binding("tab,shift+tab", "switch", priority=True),
        Binding("x", "swap_order"),
        Binding("enter", "accept"),
        Binding("ctrl+s", "save"),
    ]

    def __init__(self, question: MeaningError) -> None:
        keys = "enter opens · ^s saves as TOML and opens · esc closes"
        super().__init__("Is this your maze?", keys, classes="large previewing")
        self._question, self.answer = question, question.answer
        self.symbols = [*(self.answer.legend or {})]
        self.chosen = next((n for n, s in enumerate(self.symbols) if s == question.symbol), 0)
        self.cursor: Cell | None = None
        self.list, self.status = Panel("symbols", BARE, padding=0), Panel("status", BARE, padding=0)
        self.preview = MazeView("preview", prefers_overview=True)
        self.list.on_new_size = self.status.on_new_size = self.preview.on_new_size = self._draw
        self._first_listed, self._loader = 0, BackgroundJob(self.call_later)
        self.shown = self._previewed(self.answer)

    def body(self) -> Iterable[Widget]:
        cause = self._question.cause
        yield Static(self.content(f"{cause[0].upper()}{cause[1:]}."))
        yield from (Horizontal(self.list, self.preview, id="beside"), self.status)

    def _previewed(self, answer: Overrides) -> _Preview:
        maze, problem = self._question.preview(answer)
        return _Preview(answer, maze, problem, None if problem else shortest_path(maze))

    def _change(self, answer: Overrides) -> None:
        self.answer = answer
        self._loader.start(as_job(lambda: self._previewed(answer)), "reading", self._show)
        self._draw()

    def _show(self, shown: _Preview) -> None:
        self.shown = shown
        self._draw()

    def _draw(self) -> None:
        maze, hints = self.shown.maze, self._hints()
        room = max(1, self.list.inner.height - len(hints) - 2)
        self._first_listed = max(0, self.chosen + 1 - room)
        rows = [self._row(each) for each in self.symbols[self._first_listed :][:room]]
        more = len(self.symbols) - self._first_listed - len(rows)
        gap = [dim(f"  and {more} more")] if more else []
        self.list.show([[dim("  symbol    cells   means")], *rows, gap, *hints])
        if self.cursor:
            scene = self.preview.scene_of(maze, self.cursor).marked(Marker("cursor", self.cursor))
            self.preview.paint(scene, line(bold("Cursor"), dim(f" at {self.cursor}")))
        else:
            self.preview.show_whole(maze)
        self.status.show(self._verdict())

    def _row(self, symbol: str) -> Line:
        kind, times = (self.answer.legend or {})[symbol], self._question.counts[symbol]
        name = set_cell_size(shorten(printable(symbol_name(symbol)), 7), 7)
        if symbol != self.symbols[self.chosen] or self.cursor:
            return line(f"  {name}", dim(f"{times:8,}   "), (kind, _INKS[kind]))
        return line(
            bold(f"▸ {name}", "accent"),
            dim(f"{times:8,} ◂ "),
            bold(f"{kind:5}", _INKS[kind]),
            dim(" ▸"),
        )

    def _hints(self) -> list[Line]:
        hints = [
            ("▴▾", "choose a symbol"),
            ("◂▸", "change its meaning"),
            ("tab", "place start and goal"),
        ]
        if self.cursor:
            hints = [
                ("arrows", "move"),
                ("s", "start here"),
                ("g", "goal here"),
                ("tab", "symbols"),
            ]
        if self._question.grid.stated.cells:
            hints.append(("x", f"pairs are {self._order}: swap"))
        return [line(key_name(key), dim(f" {words}")) for key, words in hints]

    def _verdict(self) -> list[Line]:
        _, maze, problem, moves = self.shown
        if problem:
            return self.status.wrapped([(printable(f"{problem[0].upper()}{problem[1:]}."), "bad")])
        said = "Each episode starts on a random cell."
        if maze.starts and moves:
            said = f"The shortest path has {counted(moves, 'move')}, from {maze.starts[0]}."
        pays = f"The goal pays {amount(maze.rules.goal, True)}"
        pays += f", a trap {amount(maze.rules.trap, True)}" if maze.traps else ""
        return [[(said, "good")], [dim(f"{pays} and a move {amount(maze.rules.step, True)}.")]]

    @property
    def _order(self) -> str:
        return self.answer.pairs or self._question.grid.stated.order

    def action_arrow(self, direction: int) -> None:
        if self.cursor:
            self.cursor = self.preview.window.moved(
                self.cursor, OFFSETS[direction], self.shown.maze
            )
        elif direction in (UP, DOWN):
            self.chosen = (self.chosen + OFFSETS[direction][0]) % max(1, len(self.symbols))
        elif self.symbols:
            now = KINDS.index((self.answer.legend or {})[self.symbols[self.chosen]])
            self.action_choose(KINDS[(now + OFFSETS[direction][1]) % len(KINDS)])
        self._draw()

    def action_choose(self, kind: str) -> None:
        """Gives the chosen symbol this kind, or puts the start or the goal under the cursor."""
        answer, is_end = self.answer, kind in ("start", "goal")
        if self.cursor and is_end:
            self._change(_placed(answer, kind, self.cursor))
        elif self.symbols and not self.cursor:
            legend = {**(answer.legend or {}), self.symbols[self.chosen]: kind}
            # A cell that was placed would hide the symbol's.
            self._change(
                (_placed(answer, kind, None) if is_end else answer)._replace(legend=legend)
            )

    def action_switch(self) -> None:
        self.cursor = None if self.cursor else next(iter(self.shown.maze.starts), (0, 0))
        self._draw()

    def action_swap_order(self) -> None:
        if self._question.grid.stated.cells:
            other = ORDERS[1 - ORDERS.index(self._order)]
            self._change(self.answer._replace(pairs=other, start=None, goal=None))

    def on_maze_view_pointed(self, event: MazeView.Pointed) -> None:
        self.cursor = event.cell
        self._draw()

    def on_click(self, event: events.Click) -> None:
        index = self._first_listed + event.screen_y - self.list.region.y - 1
        if event.widget is self.list and 0 <= index < len(self.symbols):
            was_chosen = index == self.chosen and not self.cursor
            self.chosen, self.cursor = index, None
            if was_chosen:
                self.action_arrow(RIGHT)
            self._draw()

    def _is_whole(self) -> bool:
        if self.shown.answer != self.answer:
            self._loader.cancel()
            self._show(self._previewed(self.answer))
        if self.shown.problem:
            self.app.bell()
        return not self.shown.problem

    def action_accept(self) -> None:
        if self._is_whole():
            answer = self._question.shortened(self.answer)
            remember_answer(self.shown.maze, answer)
            self.action_answer(answer)

    def action_save(self) -> None:
        def save(path: Path) -> None:
            save_maze(self.shown.maze, path)
            self.action_accept()

        if self._is_whole():
            name = f"{file_stem(self.shown.maze)}.toml"
            ask_for_file(self.app, "Save as TOML", name, MAZE_FILE, save)


def _placed(answer: Overrides, kind: str, cell: Cell | None) -> Overrides:
    return answer._replace(start=cell) if kind == "start" else answer._replace(goal=cell)
