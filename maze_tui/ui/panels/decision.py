"""How the next action was chosen."""

import numpy as np

from maze_tui.base.text import amount, in_column
from maze_tui.engine.records import Decision
from maze_tui.maze.grid import ACTIONS
from maze_tui.ui.lines import Line, bold, dim, line
from maze_tui.ui.look import ARROWS
from maze_tui.ui.moment import Moment
from maze_tui.ui.widgets.panel import Panel


def show_decision(panel: Panel, moment: Moment) -> None:
    decision, at = moment.decision, moment.run.position
    if at.forced:
        lines = panel.wrapped(
            line("You forced ", bold(ACTIONS[at.action], "warn"), " as the next move.")
        )
        panel.show(lines, "Decision")
        return
    if decision is None:
        panel.show(panel.wrapped(line(f"The next move is {ACTIONS[at.action]}.")), "Decision")
        return
    lines = [draw_line(decision), panel.fitting(*outcome_lines(decision, moment.run.learner.has_h))]
    if panel.inner.height >= 5:
        scores = [q + h for q, h in zip(decision.q, decision.h, strict=True)]
        name = "Q+H" if moment.run.learner.has_h else "Q"
        size = min(10, (panel.inner.width - 6) // 4)
        table = {
            "": [f"{arrow} {action}" for arrow, action in zip(ARROWS, ACTIONS, strict=True)],
            name: [in_column(score, size) for score in scores],
            "chance": [_percent(chance) for chance in decision.chances],
        }
        for label, texts in table.items():
            lines.append(
                [dim(f"{label:<6}"), *_four(decision, [text.rjust(size) for text in texts])]
            )
    else:
        chances = [f" {a}{_percent(c)}" for a, c in zip(ARROWS, decision.chances, strict=True)]
        lines.append([dim("chance"), *_four(decision, chances)])
    q, h = moment.values(np.array([moment.run.maze.state(decision.state)]))
    corner = None
    if moment.step is None or moment.step.opening:
        corner = [dim("new episode")]
    elif (decision.q, decision.h) != (tuple(q[0]), tuple(h[0])):
        corner = [dim("before the update" if panel.inner.width > 42 else "pre-update")]
    panel.show(lines, f"Decision at {decision.state}", corner)


def draw_line(decision: Decision) -> Line:
    # Enough digits that the comparison reads as true.
    shown = next((n for n in range(2, 10) if _agrees(round(decision.draw, n), decision)), 10)
    verdict = bold("explore", "warn") if decision.explored else bold("exploit", "good")
    sign, epsilon = "<" if decision.explored else "≥", amount(decision.epsilon)
    return line(dim("drew "), f"{decision.draw:.{shown}f} {sign} ε {epsilon}", dim(": "), verdict)


def _agrees(rounded: float, decision: Decision) -> bool:
    return rounded < 1 and (rounded < decision.epsilon) == decision.explored


def outcome_lines(decision: Decision, has_h: bool) -> list[Line]:
    """Why that action, in longer words and in shorter."""
    action, score = bold(decision.action, "accent"), "Q+H" if has_h else "Q"
    if decision.explored:
        lucky = ", and the best anyway" * (decision.best == (decision.action,))
        return [line(action, f" at random{lucky}"), line(action, " at random")]
    if decision.overruled:
        by_q = ACTIONS[decision.q.index(max(decision.q))]
        overruled = bold("H overruled Q", "violet")
        return [
            line(action, " has the best Q+H. ", overruled, f", which prefers {by_q}"),
            line(action, ": ", overruled, f" ({by_q})"),
        ]
    if len(decision.best) > 1:
        return [
            line(action, f" at random from a tie of {', '.join(decision.best)}"),
            line(action, f" at random from a {len(decision.best)}-way tie"),
        ]
    return [line(action, f" has the best {score}")]


def _four(decision: Decision, texts: list[str]) -> Line:
    return [
        (t, "bold accent" if a == decision.action else "text")
        for a, t in zip(ACTIONS, texts, strict=True)
    ]


def _percent(chance: float) -> str:
    return f"{100 * chance:.3g}%"
