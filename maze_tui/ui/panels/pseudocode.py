"""The algorithm's text, with the current line lit and the numbers of those done filled in."""

from maze_tui.base.text import amount, number
from maze_tui.learning.records import Step
from maze_tui.ui import moment as phases
from maze_tui.ui.lines import Line, bold, dim, line, signed
from maze_tui.ui.moment import Inside
from maze_tui.ui.panels import update
from maze_tui.ui.panels.decision import draw_line, outcome_lines
from maze_tui.ui.widgets.panel import Panel


def code_for(phase: int, step: Step, has_h: bool) -> str:
    method = step.settings.method
    cut = ", or 0 if a′ is not greedy" * method.cuts_traces
    return {
        phases.ACT: "take a in s, reach s′",
        phases.REWARD: "R ← r + bonus" if method.paper_heuristic or step.bonus else "R ← r",
        phases.REMAP: "put it on the map, redo H",
        phases.CHOOSE: f"a′ ← ε-greedy on {'Q+H' if has_h else 'Q'} in s′",
        phases.DELTA: update.delta_rule(step).replace("=", "←"),
        phases.MARK: "e(s,a) ← 1" if step.settings.trace == "replacing" else "e(s,a) ← e(s,a) + 1",
        phases.UPDATE: "Q ← Q + α·δ·e, for every pair"
        if method.traced
        else "Q(s,a) ← Q(s,a) + α·δ",
        phases.LEARN_H: "H ← H + min(1,θe)·(Q−Δd−H)",
        phases.DECAY: f"e ← γ·λ·e{cut}",
    }[phase]


def numbers_for(phase: int, step: Step, has_h: bool) -> Line:
    settings, decision = step.settings, step.decision
    if phase == phases.ACT:
        slipped = f", slipping {step.direction}" * (step.direction != step.action)
        return line(f"{step.state} ", bold(step.action), f" to {step.next_state}{slipped}")
    if phase == phases.REWARD:
        bonus = f" + {number(step.bonus)} = {update.total_reward(step)}" * bool(step.bonus)
        return line(
            "R = ", signed(step.reward, amount(step.reward)), bonus, dim(f" ({step.event})")
        )
    if phase in (phases.REMAP, phases.CHOOSE):
        if decision is None:
            return [dim("s′ is terminal: no a′")]
        if phase == phases.REMAP:
            return line("H at s′: " + " ".join(amount(round(h, 3), True) for h in decision.h))
        return [*draw_line(decision), dim("; "), *outcome_lines(decision, has_h)[-1]]
    if phase == phases.MARK:
        return line(f"e at {step.state} {step.action} = ", (number(step.changes[0].e), "violet"))
    if phase == phases.DECAY:
        if step.traces_cleared:
            return line(
                "all cleared: " + ("the episode is over" if step.opening else "a′ is not greedy")
            )
        return line(
            f"{update.pairs_changed(step)} × {amount(settings.gamma)} × {amount(settings.lam)}"
        )
    return {phases.DELTA: update.delta_line, phases.UPDATE: update.q_line}.get(
        phase, update.h_line
    )(step)


def show_pseudocode(panel: Panel, inside: Inside, has_h: bool) -> None:
    step, height = inside.step, panel.inner.height
    roomy = height >= 2 * len(inside.phases) + 2
    lines: list[Line] = []
    for index, phase in enumerate(inside.phases):
        code = code_for(phase, step, has_h)
        if index == inside.index:
            lines += panel.wrapped([(f"▸ {code} ", "bold black on lit")], "  ")
        else:
            lines.append([(f"  {code}", "dim" if index > inside.index else "text")])
        if index == inside.index or (roomy and index < inside.index):
            numbers = line("   ", *numbers_for(phase, step, has_h))
            lines += panel.wrapped(panel.fitting(*update.tight(numbers)), "   ")
        elif roomy:
            lines.append([])
    room = height - len(lines) - 2
    if inside.has_done(phases.UPDATE) and room >= 2:
        with_h = inside.has_done(phases.LEARN_H)
        lines += [[], *update.change_table(step.changes[:room], panel.inner.width, with_h)]
    corner = (
        line(dim(f"{update.pairs_changed(step)} "), bold("u", "accent"))
        if inside.has_done(phases.UPDATE)
        else None
    )
    panel.show(lines, f"Inside step {step.step:,}", corner)
