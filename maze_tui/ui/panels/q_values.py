"""The four values of one cell."""

import numpy as np

from maze_tui.base.arrays import Floats
from maze_tui.base.text import in_column, number, printable
from maze_tui.maze.grid import ACTIONS, KINDS, N_ACTIONS
from maze_tui.session.frame import CellValues, Frame
from maze_tui.ui.lines import Line, Span, bold, dim, key_name, line
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views.glyphs import ARROWS

NAME_WIDTH, NARROWEST_COLUMN, WIDEST_COLUMN, SHORTEST_BAR = 7, 7, 9, 3
Column = Floats | list[float] | list[str]
_INKS = {"e": "violet", "exact Q": "dim"}


class QValuesPanel(Panel):
    def draw(self, frame: Frame) -> None:
        values, maze = frame.run.inspected, frame.run.maze
        place = str(values.cell)
        name = "Values" if values.q is None else "Q-values"
        titles = f"{name} at {place}", f"{name} {place.replace(' ', '')}", name
        title = self.fitting(*([bold(each)] for each in titles), width=self.box.width - 4)
        corner = line(key_name("esc"), dim(" agent")) if frame.cursor else None
        if values.v is not None and not corner:
            corner = line(dim("V "), bold(number(values.v)))
        if maze.standable[values.cell]:
            self.show(self._table(values), title, corner)
            return
        kind = KINDS[maze.kinds[values.cell]]
        why = "The agent is never here." if kind == "wall" else "No move is made from here."
        self.show([[], *self.wrapped([dim(f"A {kind}. {why}")])], title, corner)

    def _table(self, values: CellValues) -> list[Line]:
        scores = np.zeros(N_ACTIONS) if values.scores is None else values.scores
        columns, room = self._columns(values), self.inner.width - NAME_WIDTH
        if not columns:
            return self.wrapped([dim("This algorithm keeps no value for each move.")])
        size = max(NARROWEST_COLUMN, min(WIDEST_COLUMN, (room - SHORTEST_BAR - 1) // len(columns)))
        spare = room - size * len(columns)
        # A character that is no use to the bars goes to Q.
        sizes = dict.fromkeys(columns, size) | {"Q": size + (0 < spare <= SHORTEST_BAR)}
        bar_room = spare - 1
        heading = " " * NAME_WIDTH + "".join(name.rjust(sizes[name]) for name in columns)
        lines: list[Line] = [[dim(heading + ("  above the worst" if bar_room > 16 else ""))]]
        for action, name in enumerate(ACTIONS):
            is_best = bool(scores[action] == scores.max() > scores.min())
            row = [(f"{ARROWS[action]} {name:<5}", "bold accent" if is_best else "text")]
            for column, each in columns.items():
                text = _spelled(each[action], sizes[column])
                ink = _INKS.get(column, "text") if each[action] else "dim"
                row.append((text.rjust(sizes[column]), f"bold {ink}" if is_best else ink))
            if bar_room >= SHORTEST_BAR:
                row.append(_bar(scores, action, bar_room))
            lines.append(row)
        return lines

    def _columns(self, values: CellValues) -> dict[str, Column]:
        """As many as there is room for."""
        room = self.inner.width - NAME_WIDTH
        columns: dict[str, Column] = {} if values.q is None else {"Q": values.q}
        if values.q is not None and values.h is not None:
            columns |= {"H": values.h, "Q+H": values.q + values.h}
        if values.chances is not None:
            columns["chance"] = values.chances
        if values.e is not None:
            columns["e"] = values.e
        columns |= {printable(name)[:6]: each for name, each in values.others.items()}
        if (
            values.q is not None
            and values.exact_q is not None
            and room > WIDEST_COLUMN * (len(columns) + 1)
        ):
            columns["exact Q"] = values.exact_q
        kept = list(columns)[: max(1, room // NARROWEST_COLUMN)]
        return {name: columns[name] for name in kept}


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
