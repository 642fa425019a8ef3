"""How good the greedy policy is, in a line."""

from maze_tui.base.text import number
from maze_tui.session.assessor import MOST_CELLS
from maze_tui.session.frame import RunFrame
from maze_tui.study.performance import Performance, figure, percent
from maze_tui.ui.lines import Line, bold, dim, line
from maze_tui.views.catalogue import View


def verdict_lines(run: RunFrame, view: View, details: bool) -> list[Line]:
    """From the longest wording to the shortest."""
    # These figures judge the table after a whole step, not part of the way through one.
    if not run.position.steps or run.inside or view.name == "exact":
        return [[]]
    verdict, about = run.verdict, "≈" if run.verdict_is_estimate else ""
    if verdict and verdict.q_error is not None and view.name == "q-error":
        return [line(dim("mean "), bold(about + number(verdict.q_error)))]
    counts_arrows = view.name == "wrong-arrows" or (details and run.maze.cells.size > MOST_CELLS)
    if verdict and verdict.wrong is not None and counts_arrows:
        return [line(bold(f"{about}{1 - verdict.wrong:.0%}"), dim(" arrows correct"))]
    return _performance_lines(run.performance if details or view.name == "greedy-path" else None)


def _performance_lines(performance: Performance | None) -> list[Line]:
    if performance is None:
        return [[]]
    chance, earned, best_chance, best, is_estimate = performance
    about = "≈" if is_estimate else ""
    arrives = line(dim("arrives "), bold(about + percent(chance, 0)))
    earns = line(dim("earns "), bold(about + figure(earned)))
    if best_chance is None or best is None:
        return [line(*arrives, " ", *earns), arrives]
    most, highest = percent(best_chance, 0), figure(best)
    # That the best policy always arrives goes without saying.
    of_most = dim("" if most == "100%" else f"/{most}")
    whole = line(*arrives, dim(f" (best {most}) · "), *earns, dim(f" (best {highest})"))
    return [
        line(dim("with no exploring it "), *whole),
        whole,
        line(*arrives, of_most, dim(" · "), *earns, dim(f" (best {highest})")),
        line(*arrives, of_most),
    ]
