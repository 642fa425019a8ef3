"""The panels for dynamic programming: a backup, and its Bellman sums."""

from maze_tui.base.text import amount, number
from maze_tui.engine.formulas import spell
from maze_tui.engine.records import BellmanSum, Step, Term
from maze_tui.maze.grid import ACTIONS
from maze_tui.session.frame import RunFrame
from maze_tui.ui.lines import Line, bold, dim, line
from maze_tui.ui.panels.update import tight, worked_lines
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views.glyphs import ARROWS


def term_text(term: Term, gamma: float) -> str:
    chance, reward = amount(float(f"{term.chance:.3g}")), amount(term.reward)
    return f"{chance} × ({reward} + {amount(gamma)} × {spell(term.value)})"


def whole_sum(worked: BellmanSum, gamma: float) -> Line:
    terms = " + ".join(term_text(term, gamma).replace(" ", "") for term in worked.terms)
    name = bold(f"Q{ARROWS[ACTIONS.index(worked.action)]}")
    return line(name, f" = {terms} = ", bold(number(worked.total)))


def sum_on_show(run: RunFrame) -> BellmanSum | None:
    """Inside a step the latest, and otherwise that of the best move."""
    if run.inside:
        return next((p.bellman_sum for p in reversed(run.inside.done) if p.bellman_sum), None)
    return (
        max(run.step.bellman_sums, key=lambda each: each.total, default=None) if run.step else None
    )


def outcome_line(term: Term, gamma: float) -> Line:
    place = "the end" if term.cell is None else str(term.cell).replace(" ", "")
    return line(dim(f"{place:<8}"), term_text(term, gamma))


def draw_bellman_sum(panel: Panel, run: RunFrame) -> None:
    """Dynamic programming makes no choice, and this takes the place of one."""
    formula = panel.wrapped([dim("Q(s,a) ← Σ chance × (reward + γ·V(s′)) over the outcomes")])
    if not (worked := sum_on_show(run)):
        panel.show(formula, "Bellman sum")
        return
    gamma = run.settings.gamma
    lines = [panel.fitting(*tight(outcome_line(term, gamma))) for term in worked.terms]
    lines += formula if len(lines) + len(formula) <= panel.inner.height else []
    panel.show(lines, f"Bellman sum for {worked.action}", [bold(number(worked.total))])


def draw_backup(panel: Panel, run: RunFrame, step: Step) -> None:
    sums = [phase for phase in step.phases if phase.updates("V") or phase.updates("δ")]
    lines = worked_lines(panel, [[line("Backup of ", bold(str(step.state)))]], sums)
    for worked in step.bellman_sums:
        text = panel.wrapped(whole_sum(worked, step.settings.gamma), "     ")
        lines += text if len(lines) + len(text) <= panel.inner.height else []
    panel.show(lines, f"Update at {step.state}")
