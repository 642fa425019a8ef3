"""The four values of one cell."""

import numpy as np

from maze_tui.base.text import in_column
from maze_tui.maze.grid import ACTIONS, KINDS, Cell
from maze_tui.ui.lines import Line, bold, dim, line
from maze_tui.ui.look import ARROWS
from maze_tui.ui.moment import Moment
from maze_tui.ui.widgets.panel import Panel


def show_q_values(panel: Panel, moment: Moment, cell: Cell, by_cursor: bool) -> None:
    run, width = moment.run, panel.inner.width
    title = line(bold(f"Q-values at {cell}"))
    corner = line(("esc", "bold accent"), dim(" agent")) if by_cursor else None
    if not run.maze.standable[cell]:
        kind = KINDS[run.maze.kinds[cell]]
        why = "The agent is never here." if kind == "wall" else "No move is made from here."
        panel.show([[], *panel.wrapped([dim(f"A {kind}. {why}")])], title, corner)
        return
    state = np.array([run.maze.state(cell)])
    (q,), (h,) = moment.values(state)
    columns = {"Q": q}
    if run.learner.has_h:
        columns |= {"H": h, "Q+H": q + h}
    if run.learner.has_traces:
        columns["e"] = moment.traces(state)[0]
    if moment.solution and width >= 8 + 9 * (len(columns) + 1):
        columns["exact Q"] = moment.solution.q[cell]
    size = min(9, (width - 7) // len(columns))
    sizes = dict.fromkeys(columns, size) | {"Q": min(9, width - 7 - size * (len(columns) - 1))}
    bar_room = width - 9 - sum(sizes.values())
    scores = q + h
    lines: list[Line] = [[dim(" " * 7 + "".join(name.rjust(sizes[name]) for name in columns))]]
    for action, name in enumerate(ACTIONS):
        best = bool(scores[action] == scores.max() > scores.min())
        row = [(f"{ARROWS[action]} {name:<5}", "bold accent" if best else "text")]
        for column, values in columns.items():
            ink = "violet" if column == "e" else "dim" if column == "exact Q" else "text"
            text = (
                in_column(values[action], sizes[column]) if np.isfinite(values[action]) else "none"
            )
            row.append(
                (text.rjust(sizes[column]), f"{'bold ' * best}{ink if values[action] else 'dim'}")
            )
        if bar_room >= 4 and scores[action]:
            length = max(1, round(bar_room * abs(scores[action]) / np.abs(scores).max()))
            row.append(("  " + "━" * length, "good" if scores[action] > 0 else "bad"))
        lines.append(row)
    panel.show(lines, title, corner)
