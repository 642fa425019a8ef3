"""What a detective has to go on: the suspect's numbers, the right rule, and the possible bugs."""

from maze_tui.base.text import amount, number
from maze_tui.engine.records import Step
from maze_tui.engine.settings import Settings, spelled
from maze_tui.game.bugs import BUGS, compared_source
from maze_tui.game.case import Accusation, Case
from maze_tui.ui.lines import Line, bold, dim, key_name, line, signed
from maze_tui.ui.panels import step_facts
from maze_tui.ui.panels.stars import stars_span
from maze_tui.ui.panels.update import change_table, move_lines
from maze_tui.ui.widgets.panel import Panel


def show_step(panel: Panel, step: Step | None, has_traces: bool) -> None:
    if step is None:
        panel.show([line(dim("Press "), key_name("n"), dim(" for a step."))], "No step yet")
        return
    lines = [panel.fitting(*move_lines(step))]
    corner: Line = []
    if has_traces:
        rows = max(1, panel.inner.height - 3)
        lines.append(line(dim("δ = "), signed(step.delta)))
        lines += change_table(step, rows, panel.inner.width)
        more = len(step.changes) - rows
        corner = line(key_name("u"), dim(f" lists {more} more")) if more > 0 else []
    else:
        next_q = step.decision.q if step.decision else ()
        lines += step_facts.next_cell_lines(step, next_q, names_its_pick=True)
        values = {
            "old Q": step.q_before,
            "target": step.q_before + step.delta,
            "new Q": step.q_after,
        }
        lines += [[]] * (4 - len(lines))
        lines += [line(dim(f"{name:<8}"), bold(number(v).rjust(7))) for name, v in values.items()]
    panel.show(lines, f"Step {step.step:,}", corner)


def show_rule(panel: Panel, settings: Settings, has_traces: bool) -> None:
    lines = [*step_facts.rule_lines(settings), line(dim("next is Q of its pick; 0 at the end."))]
    if has_traces:
        fade = f"{amount(settings.gamma)} × {amount(settings.lam)}"
        lines = [
            line(
                f"The move's e {'is set to' if settings.trace == 'replacing' else 'goes up by'} 1."
            ),
            line("Every Q gains ", bold(spelled(settings.alpha)), " × δ × its e."),
            line("Then each e fades: × ", bold(fade), "."),
        ]
    panel.show(
        [each for part in lines for each in panel.wrapped(part)], f"A right {settings.method.title}"
    )


def show_suspects(panel: Panel, case: Case) -> None:
    cleared = {each.bug for each in case.accusations if not each.names_the_bug}
    named = {each.bug for each in case.accusations if each.names_the_bug}
    lines = []
    for name in case.stage.bugs:
        sign, ink = ("✕", "dim") if name in cleared else ("?", "text")
        sign, ink = ("▸", "bold good") if name in named else (sign, ink)
        lines.append([(f"{sign} {BUGS[name].charge}", ink)])
    at_stake = stars_span(case.stage.stars_for(case.wrong_accusations))
    panel.show(lines, "Suspects", line(dim("earned " if case.is_solved else "at stake "), at_stake))


def reply_to(accusation: Accusation) -> str:
    if accusation.names_the_bug:
        return (
            f"That is the bug, but step {accusation.step:,} does not show it: a right learner "
            "would have done the same. Find a step at which it makes a difference."
        )
    if accusation.difference:
        return f"That is not the bug. Something is wrong at step {accusation.step:,}, though."
    return f"That is not the bug, and step {accusation.step:,} is as it should be."


def solution_lines(case: Case) -> list[Line]:
    _, step, _, difference = case.accusations[-1]
    assert difference
    table, cell, action, found, right = difference
    proof = line(
        f"After step {step:,}, {table} for {action} from {cell} is ", bold(number(found), "bad")
    )
    proof += line(". It should be ", bold(number(right), "good"), f". {BUGS[case.bug].moral}")
    key = line(
        dim("Its source: "), ("+ the bug", "bad"), dim(", "), ("- what belongs there", "good")
    )
    inks = {"+": "bold bad", "-": "bold good"}
    source = compared_source(case.bug)
    changed = [number for number, text in enumerate(source) if text[0] in inks]
    near = source[max(0, changed[0] - 4) : changed[-1] + 4]
    code = [[(text, inks.get(text[0], "dim"))] for text in near]
    return [line(stars_span(case.score.stars), " ", *proof), [], key, *code]
