"""The panels for the user's own loop, of which only the moves and the changes to Q can be seen."""

from maze_tui.base.text import in_column
from maze_tui.engine.records import Step
from maze_tui.maze.grid import ACTIONS
from maze_tui.session.frame import RunFrame
from maze_tui.ui.lines import Line, bold, dim, key_name, line, signed
from maze_tui.ui.panels.update import move_lines
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views.glyphs import ARROWS


def draw_choice(panel: Panel, run: RunFrame) -> None:
    """How the user's own loop chose cannot be seen, only what it then did."""
    step, values = run.step, run.inspected
    if step is None:
        panel.show(panel.wrapped([dim("It has made no move yet.")]), "Decision")
        return
    said = line("It took ", bold(step.action, "accent"))
    if values.is_before_the_step and values.q is not None and run.shows_q:
        best = values.q == values.q.max()
        verdict = bold("not a best move", "warn")
        if best[ACTIONS.index(step.action)]:
            verdict = bold("the best move" if best.sum() == 1 else "tied for best", "good")
        said += line(": ", verdict, " by its Q")
    said += line(". ", dim("Its reasons are not seen."))
    panel.show(panel.wrapped(said), f"Decision at {step.state}")


def draw_changes(panel: Panel, run: RunFrame, step: Step) -> None:
    """The user's own loop shows no arithmetic, only what it changed."""
    lines, rows = [panel.fitting(*move_lines(step))], _observed_changes(run, step)
    names = ["old Q", "new Q", "change" if run.expected_q is None else "ours"]
    size = min(11, (panel.inner.width - 9) // 3)
    table: list[Line] = [[dim("move".ljust(9) + "".join(name.rjust(size) for name in names))]]
    for pair, old, new, third in rows:
        last = signed(third, in_column(third, size))
        if run.expected_q is not None:
            last = bold(in_column(third, size), "good" if _is_near(new, third) else "warn")
        table.append(
            [
                (pair.ljust(9), "text"),
                dim(in_column(old, size)),
                bold(in_column(new, size)),
                last,
            ]
        )
    unchanged = "Its Q did not change." if run.shows_q else "Its Q is seen only once it returns."
    table = table if rows else [[dim(unchanged)]]
    lines = [*lines, *table] if len(table) < panel.inner.height or panel.inner.height > 3 else table
    corner = line(key_name("u"), dim(f" lists {len(rows):,}")) if len(rows) > 1 else None
    panel.show(lines, f"Update at {step.state}", corner)


def _observed_changes(run: RunFrame, step: Step) -> list[tuple[str, float, float, float]]:
    """Each pair with its old and new Q, and then its change or else what it should have become."""
    expected = run.expected_q
    found = {
        (each.state, ACTIONS.index(each.action)): (each.q_before, each.q_after)
        for each in step.changes
        if expected is not None or each.q_before != each.q_after
    }
    rows = []
    for ((row, col), action), (old, new) in found.items():
        third = new - old if expected is None else expected[run.maze.state((row, col)), action]
        rows.append((f"({row},{col}) {ARROWS[action]}", old, new, float(third)))
    return rows if expected is None else sorted(rows, key=lambda each: _is_near(*each[2:]))


def _is_near(theirs: float, ours: float) -> bool:
    return abs(theirs - ours) <= 1e-3 * (1 + abs(ours))
