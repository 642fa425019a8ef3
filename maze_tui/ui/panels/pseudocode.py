"""The lines of the algorithm that ran in a step, with the current one lit and its numbers."""

from maze_tui.base.text import amount, counted
from maze_tui.engine.records import Phase, Step
from maze_tui.maze.grid import ACTIONS
from maze_tui.ui.lines import Line, bold, dim, line, signed
from maze_tui.ui.moment import Inside
from maze_tui.ui.panels import update
from maze_tui.ui.panels.decision import draw_line, outcome_lines
from maze_tui.ui.widgets.panel import Panel


def code_for(phase: Phase | None, has_h: bool) -> str:
    if phase is None:
        return "take a in s, see r and s′"
    target, formula = phase.sides
    if phase.decision and formula.startswith("act("):
        return f"{target} ← ε-greedy on {'Q+H' if has_h else 'Q'} in {formula[4:-1]}"
    return phase.formula


def numbers_for(phase: Phase | None, step: Step, has_h: bool) -> Line:
    if phase is None:
        slipped = f", slipping {step.direction}" if step.direction != step.action else ""
        move = line(f"{step.state} ", bold(step.action), f" to {step.next_state}{slipped}")
        return line(*move, ", r = ", signed(step.reward, amount(step.reward)))
    if decision := phase.decision:
        return [*draw_line(decision), dim("; "), *outcome_lines(decision, has_h)[-1]]
    target, formula = phase.sides
    said: Line = []
    if target in ("a", "a′") and isinstance(phase.result, int):
        said = [bold(ACTIONS[phase.result])] if 0 <= phase.result < 4 else [dim("s′ is terminal")]
    elif target and phase.result is not None and (formula != "0" or not phase.writes):
        said = update.sum_line(phase)
    changed = [
        f"{counted(len(each.places), 'value')} of {each.name}"
        for each in phase.writes
        if len(each.places) > 1 or not said
    ]
    remarks = "; ".join(filter(None, [", ".join(changed), phase.comment]))
    return [*said, dim(f"  {remarks}" if said else remarks)] if remarks else said


def show_pseudocode(panel: Panel, inside: Inside, has_h: bool) -> None:
    step, height, current = inside.step, panel.inner.height, inside.phases_done
    phases = [None, *step.phases]
    roomy = height >= 2 * len(phases) + 2
    # A line of the user's own file is worth finding again.
    numbered = step.settings.method.is_users
    lines: list[Line] = []
    for index, phase in enumerate(phases):
        code = code_for(phase, has_h)
        if numbered:
            code = f"{(phase and phase.line) or '':>2} {code}"
        if index == current:
            lines += panel.wrapped([(f"▸ {code} ", "bold black on lit")], "  ")
        else:
            lines += panel.wrapped([(f"  {code}", "dim" if index > current else "text")], "     ")
        if index == current or (roomy and index < current):
            numbers = line("   ", *numbers_for(phase, step, has_h))
            lines += panel.wrapped(panel.fitting(*update.tight(numbers)), "   ")
        elif roomy:
            lines.append([])
        if index == current:
            lit_until = len(lines)
    updated = any(phase.updates("Q") or phase.writes_to("Q") for phase in inside.done)
    room = height - len(lines) - 2
    if updated and room >= 2:
        with_h = any(phase.updates("H") for phase in inside.done) and update.learns_h(step)
        lines += [[], *update.change_table(step.changes[:room], panel.inner.width, with_h)]
    corner = line(dim(f"{update.pairs_changed(step)} "), bold("u", "accent")) if updated else None
    hidden = max(0, min(lit_until + 1, len(lines)) - height)
    panel.show(lines[hidden:], f"Inside step {step.step:,}", corner)
