"""How the move on show was chosen."""

from collections.abc import Callable

from maze_tui.base.text import amount
from maze_tui.engine.records import Decision
from maze_tui.maze.grid import ACTIONS, N_ACTIONS
from maze_tui.session.frame import RunFrame
from maze_tui.study.narration import preferred_by_q
from maze_tui.ui.lines import Line, bold, dim, line
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views.glyphs import ARROWS


def draw_decision(panel: Panel, run: RunFrame) -> None:
    decision = run.decision
    if decision is None:
        panel.show(panel.wrapped(_unexplained(run)), "Decision")
        return
    outcomes = outcome_lines(decision, run.has_h)
    lines = [draw_line(decision), panel.fitting(*outcomes), panel.fitting(*_chances(decision))]
    panel.show(lines, f"Decision at {decision.state}")


def _chances(decision: Decision) -> list[Line]:
    """Of each move, before the draw. In longer words and in shorter."""
    inks = ["bold accent" if action == decision.action else "text" for action in ACTIONS]
    shares = list(zip(ARROWS, map(percent, decision.chances), inks, strict=True))
    return [
        [dim("chances"), *((f"  {arrow} {share}", ink) for arrow, share, ink in shares)],
        [dim("chances"), *((f" {arrow}{share}", ink) for arrow, share, ink in shares)],
        [(f"{arrow}{share} ", ink) for arrow, share, ink in shares],
    ]


def _unexplained(run: RunFrame) -> Line:
    if not (step := run.step):
        said = line("The next move is ", bold(ACTIONS[run.position.action], "accent"), ".")
    elif step.forced:
        return line("You forced ", bold(step.action, "accent"), ".")
    else:
        said = line("It chose ", bold(step.action, "accent"), ".")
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
    shown = float(f"{epsilon:.3g}")  # As in the header, unless the comparison would then be false.
    shown = shown if (draw < shown) == decision.explored else epsilon
    digits = _digits_for(
        lambda n: round(draw, n) < 1 and (round(draw, n) < shown) == decision.explored
    )
    verdict = bold("explore", "warn") if decision.explored else bold("exploit", "good")
    sign = "<" if decision.explored else "≥"
    return line(dim("drew "), f"{draw:.{digits}f} {sign} ε {amount(shown)}", dim(": "), verdict)


def _digits_for(reads_true: Callable[[int], bool]) -> int:
    """Enough that a comparison of rounded numbers still holds."""
    return next((digits for digits in range(2, 10) if reads_true(digits)), 10)


def outcome_lines(decision: Decision, has_h: bool) -> list[Line]:
    """Why that action, in longer words and in shorter."""
    action, score = bold(decision.action, "accent"), "Q+H" if has_h else "Q"
    if decision.epsilon is None:
        chance = percent(decision.chances[ACTIONS.index(decision.action)])
        if len(decision.best) == N_ACTIONS:
            return [line(action, ", as likely as any other")]
        if decision.action in decision.best:
            return [line(action, f" had the best chance, {chance}")]
        return [line(action, f" had a chance of only {chance}")]
    if decision.explored:
        lucky = ", and the best anyway" if decision.best == (decision.action,) else ""
        return [line(action, f" at random{lucky}"), line(action, " at random")]
    if decision.by_map:
        return [line(action, " is the move that its map chose")]
    if decision.overruled:
        by_q = preferred_by_q(decision)
        return [
            line(f"Q alone would go {by_q}, and ", bold("H turns it "), action),
            line(f"Q says {by_q}; ", bold("H turns it "), action),
        ]
    if len(decision.best) > 1:
        tied = f" is one of {len(decision.best)} with the best {score}"
        return [line(action, tied), line(action, f" ties for the best {score}")]
    return [line(action, f" has the best {score}")]


def percent(chance: float) -> str:
    return f"{100 * chance:.3g}%" if chance >= 0.01 or not chance else "<1%"
