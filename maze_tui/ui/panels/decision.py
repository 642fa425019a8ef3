"""How the next action was chosen."""

from collections.abc import Callable

from maze_tui.base.text import amount, in_column
from maze_tui.engine.records import Decision
from maze_tui.maze.grid import ACTIONS, N_ACTIONS
from maze_tui.session.frame import RunFrame
from maze_tui.ui.lines import Line, bold, dim, line
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views.glyphs import ARROWS


def draw_decision(panel: Panel, run: RunFrame) -> None:
    decision = run.decision
    if decision is None or (run.position.forced and not run.inside):
        panel.show(panel.wrapped(_undecided(run)), "Decision")
        return
    lines = [draw_line(decision), panel.fitting(*outcome_lines(decision, run.has_h))]
    if panel.inner.height >= 5:
        lines += _table(decision, "Q+H" if run.has_h else "Q", panel.inner.width)
    else:
        chances = [f" {a}{_percent(c)}" for a, c in zip(ARROWS, decision.chances, strict=True)]
        lines.append([dim("chance"), *_four(decision, chances)])
    title = f"Decision at {decision.state}"
    remarks = [""]
    if not run.inside and (run.step is None or run.step.opening):
        remarks = ["new episode"]
    elif run.decision_is_outdated:
        remarks = ["before the update", "pre-update"]
    corner = panel.fitting(*([dim(each)] for each in remarks), width=panel.border_room - len(title))
    panel.show(lines, title, corner)


def _table(decision: Decision, score_name: str, width: int) -> list[Line]:
    size = min(10, (width - 6) // N_ACTIONS)
    table = {"": [f"{arrow} {action}" for arrow, action in zip(ARROWS, ACTIONS, strict=True)]}
    if decision.epsilon is not None:
        scores = [q + h for q, h in zip(decision.q, decision.h, strict=True)]
        table[score_name] = [in_column(score, size) for score in scores]
    table["chance"] = [_percent(chance) for chance in decision.chances]
    return [
        [dim(f"{label:<6}"), *_four(decision, [text.rjust(size) for text in texts])]
        for label, texts in table.items()
    ]


def _undecided(run: RunFrame) -> Line:
    if run.inside:
        step = run.inside.step
        return line("You forced " if step.forced else "It had chosen ", bold(step.action), ".")
    action = ACTIONS[run.position.action]
    if run.position.forced:
        return line("You forced ", bold(action, "warn"), " as the next move.")
    said = line(f"The next move is {action}.")
    if run.inspected.scores is None:
        said.append(dim(" Its chances are unknown, since its file has no policy(my, S)."))
    return said


def draw_line(decision: Decision) -> Line:
    draw, epsilon = decision.draw, decision.epsilon
    if draw is None:
        return [dim("chosen by its own rule")]
    if epsilon is None:
        action = ACTIONS.index(decision.action)
        low, high = sum(decision.chances[:action]), sum(decision.chances[: action + 1])
        digits = _digits_for(lambda n: round(low, n) <= round(draw, n) < round(high, n))
        share = f"{low:.{digits}f} to {high:.{digits}f}"
        return line(dim("drew "), f"{draw:.{digits}f}", dim(", within "), share)
    digits = _digits_for(
        lambda n: round(draw, n) < 1 and (round(draw, n) < epsilon) == decision.explored
    )
    verdict = bold("explore", "warn") if decision.explored else bold("exploit", "good")
    sign = "<" if decision.explored else "≥"
    return line(dim("drew "), f"{draw:.{digits}f} {sign} ε {amount(epsilon)}", dim(": "), verdict)


def _digits_for(reads_true: Callable[[int], bool]) -> int:
    """Enough that a comparison of rounded numbers still holds."""
    return next((digits for digits in range(2, 10) if reads_true(digits)), 10)


def outcome_lines(decision: Decision, has_h: bool) -> list[Line]:
    """Why that action, in longer words and in shorter."""
    action, score = bold(decision.action, "accent"), "Q+H" if has_h else "Q"
    if decision.epsilon is None:
        chance = _percent(decision.chances[ACTIONS.index(decision.action)])
        if len(decision.best) == N_ACTIONS:
            return [line(action, ", as likely as any other")]
        if decision.action in decision.best:
            return [line(action, f" had the best chance, {chance}")]
        return [line(action, f" had a chance of only {chance}")]
    if decision.explored:
        lucky = ", and the best anyway" if decision.best == (decision.action,) else ""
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
    return f"{100 * chance:.3g}%" if chance >= 0.01 or not chance else "<1%"
