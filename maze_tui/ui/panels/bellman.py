"""The Bellman sums of a backup: each outcome of a move, weighted by its chance."""

from maze_tui.base.text import amount, number
from maze_tui.engine.formulas import spell
from maze_tui.engine.records import BellmanSum, Term
from maze_tui.maze.grid import ACTIONS
from maze_tui.session.frame import RunFrame
from maze_tui.ui.lines import Line, bold, dim, line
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
