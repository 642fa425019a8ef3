"""The four values of one cell."""

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.base.text import in_column, number, printable
from maze_tui.maze.grid import ACTIONS, KINDS, N_ACTIONS
from maze_tui.session.frame import CellValues, Frame
from maze_tui.ui.lines import Line, Span, bold, dim, key_name, line, width_of
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views.glyphs import ARROWS

NAME_WIDTH, NARROWEST_COLUMN, WIDEST_COLUMN, SHORTEST_BAR = 7, 7, 9, 3
Column = Floats | list[float] | list[str]
_INKS = {"e": "violet", "exact Q": "dim"}
_RANKED = ("Q", "Q+H", "chance", "exact Q")


class QValuesPanel(Panel):
    def draw(self, frame: Frame) -> None:
        run = frame.run
        values, maze = run.inspected, run.maze
        place = str(values.cell)
        name = "Values" if values.q is None else "Q-values"
        titles = f"{name} at {place}", f"{name} {place.replace(' ', '')}", name
        title = self.fitting(*([bold(each)] for each in titles), width=self.box.width - 4)
        corner = self.fitting(*_remarks(frame), [], width=self.border_room - width_of(title))
        if maze.standable[values.cell]:
            taken = run.step.action if run.step and values.is_before_the_step else ""
            self.show(self._table(values, taken, _columns(values, frame)), title, corner)
            return
        kind = KINDS[maze.kinds[values.cell]]
        why = "The agent is never here." if kind == "wall" else "No move is made from here."
        self.show([[], *self.wrapped([dim(f"A {kind}. {why}")])], title, corner)

    def _table(self, values: CellValues, taken: str, columns: dict[str, Column]) -> list[Line]:
        """The move that was `taken` is in colour, and so is the largest of a column."""
        scores = np.zeros(N_ACTIONS) if values.scores is None else values.scores
        if not columns:
            return self.wrapped([dim("This algorithm keeps no value for each move.")])
        sizes = _sizes(list(columns), self.inner.width - NAME_WIDTH)
        bar_room = self.inner.width - NAME_WIDTH - sum(sizes.values()) - 1
        heading = " " * NAME_WIDTH + "".join(name.rjust(size) for name, size in sizes.items())
        lines: list[Line] = [[dim(heading)]]
        for action, name in enumerate(ACTIONS):
            row = [(f"{ARROWS[action]} {name:<5}", "bold accent" if name == taken else "text")]
            for column, size in sizes.items():
                each = columns[column]
                ink = _INKS.get(column, "text") if each[action] else "dim"
                is_largest = column in _RANKED and each[action] == np.max(each) > np.min(each)
                text = _spelled(each[action], size).rjust(size)
                row.append((text, "bold good" if is_largest else ink))
            if bar_room >= SHORTEST_BAR:
                row.append(_bar(scores, action, bar_room))
            lines.append(row)
        return lines


def _remarks(frame: Frame) -> list[Line]:
    values = frame.run.inspected
    v = [] if values.v is None else line(dim("V "), bold(number(values.v)))
    if frame.cursor:
        return [line(*v, dim(" now · " if v else "now · "), key_name("esc")), v]
    if not values.is_before_the_step:
        return [v]
    return [line(*v, dim(" as it chose" if v else "as it chose")), v or [dim("before")]]


def _columns(values: CellValues, frame: Frame) -> dict[str, Column]:
    columns: dict[str, Column] = {} if values.q is None else {"Q": values.q}
    if values.q is not None and values.h is not None:
        columns |= {"H": values.h, "Q+H": values.q + values.h}
    if values.chances is not None and values.q is None:
        columns["chance"] = values.chances
    columns |= {printable(name)[:6]: each for name, each in values.others.items()}
    if (frame.details or frame.run.inside) and values.e is not None:
        columns["e"] = values.e
    if frame.details and values.q is not None and values.exact_q is not None:
        columns["exact Q"] = values.exact_q
    return columns


def _sizes(names: list[str], room: int) -> dict[str, int]:
    """The width of each column that there is room for. A heading keeps two spaces before it."""
    size = max(NARROWEST_COLUMN, min(WIDEST_COLUMN, (room - SHORTEST_BAR - 1) // len(names)))
    sizes = {name: max(size, len(name) + 2) for name in names}
    while len(sizes) > 1 and sum(sizes.values()) > room:
        sizes.popitem()
    return sizes


def _spelled(value: float | str, width: int) -> str:
    if isinstance(value, str):
        return value
    return in_column(value, width) if np.isfinite(value) else "none"


def _bar(scores: Floats, action: int, room: int) -> Span:
    """From the worst action, so that the best always has the longest."""
    lead, span = scores[action] - scores.min(), scores.max() - scores.min()
    if not 0 < lead <= span < np.inf:
        return "", "text"
    gap = " " if room < 8 else "  "
    length = max(1, round((room + 1 - len(gap)) * lead / span))
    return gap + "━" * length, "good" if lead == span else "dim"
