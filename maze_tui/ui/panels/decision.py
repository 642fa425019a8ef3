"""How the next action was chosen."""

from maze_tui.base.text import amount, in_column, number
from maze_tui.engine.records import Decision
from maze_tui.maze.grid import ACTIONS
from maze_tui.session.frame import RunFrame
from maze_tui.ui.lines import Line, bold, dim, line
from maze_tui.ui.panels.bellman import outcome_line, sum_on_show
from maze_tui.ui.panels.update import tight
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views.glyphs import ARROWS


class DecisionPanel(Panel):
    def draw(self, run: RunFrame) -> None:
        if run.settings.method.sweeps:
            self._draw_bellman_sum(run)
            return
        if run.settings.method.observed:
            self.show(self.wrapped(_observed_choice(run)), "Next move")
            return
        decision = run.decision
        if decision is None or (run.position.forced and not run.inside):
            self.show(self.wrapped(_undecided(run)), "Decision")
            return
        lines = [draw_line(decision), self.fitting(*outcome_lines(decision, run.has_h))]
        if self.inner.height >= 5:
            lines += self._table(decision, "Q+H" if run.has_h else "Q")
        else:
            chances = [f" {a}{_percent(c)}" for a, c in zip(ARROWS, decision.chances, strict=True)]
            lines.append([dim("chance"), *_four(decision, chances)])
        title = f"Decision at {decision.state}"
        remarks = [""]
        if not run.inside and (run.step is None or run.step.opening):
            remarks = ["new episode"]
        elif run.decision_is_outdated:
            remarks = ["before the update", "pre-update"]
        corner = self.fitting(
            *([dim(each)] for each in remarks), width=self.border_room - len(title)
        )
        self.show(lines, title, corner)

    def _draw_bellman_sum(self, run: RunFrame) -> None:
        """Dynamic programming makes no choice, and this takes the place of one."""
        formula = self.wrapped([dim("Q(s,a) ← Σ chance × (reward + γ·V(s′)) over the outcomes")])
        if not (worked := sum_on_show(run)):
            self.show(formula, "Bellman sum")
            return
        gamma = run.settings.gamma
        lines = [self.fitting(*tight(outcome_line(term, gamma))) for term in worked.terms]
        lines += formula if len(lines) + len(formula) <= self.inner.height else []
        self.show(lines, f"Bellman sum for {worked.action}", [bold(number(worked.total))])

    def _table(self, decision: Decision, score_name: str) -> list[Line]:
        size = min(10, (self.inner.width - 6) // 4)
        scores = [q + h for q, h in zip(decision.q, decision.h, strict=True)]
        table = {
            "": [f"{arrow} {action}" for arrow, action in zip(ARROWS, ACTIONS, strict=True)],
            score_name: [in_column(score, size) for score in scores],
            "chance": [_percent(chance) for chance in decision.chances],
        }
        return [
            [dim(f"{label:<6}"), *_four(decision, [text.rjust(size) for text in texts])]
            for label, texts in table.items()
        ]


def _observed_choice(run: RunFrame) -> Line:
    """How the user's own loop chose cannot be seen, only what it then did."""
    if run.next_q is None:
        return [dim("No further move is on record.")]
    action, best = run.position.action, run.next_q == run.next_q.max()
    verdict = bold("not a best move", "warn")
    if best[action]:
        verdict = bold("the best move" if best.sum() == 1 else "tied for best", "good")
    said = line(f"At {run.cell} it takes ", bold(ACTIONS[action], "accent"), ": ", verdict)
    return line(*said, " by its Q. ", dim("Its reasons are not seen."))


def _undecided(run: RunFrame) -> Line:
    if run.inside:
        step = run.inside.step
        return line("You forced " if step.forced else "It had chosen ", bold(step.action), ".")
    action = ACTIONS[run.position.action]
    if run.position.forced:
        return line("You forced ", bold(action, "warn"), " as the next move.")
    return line(f"The next move is {action}.")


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
    return f"{100 * chance:.3g}%"
