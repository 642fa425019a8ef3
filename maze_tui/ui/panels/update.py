"""The latest update, with its real numbers."""

import re

from maze_tui.base.text import amount, counted, in_column, number
from maze_tui.engine.formulas import spell
from maze_tui.engine.records import Change, Phase, Step
from maze_tui.maze.grid import ACTIONS
from maze_tui.ui.lines import Line, bold, dim, line, signed
from maze_tui.ui.look import ARROWS
from maze_tui.ui.moment import Moment
from maze_tui.ui.widgets.panel import Panel

_EVENTS = {"wall": ("bump", "bad"), "trap": ("trap", "bold bad"), "goal": ("goal", "bold warn")}


def show_update(panel: Panel, moment: Moment) -> None:
    step, height = moment.step, panel.inner.height
    if step is None:
        words = (
            "Nothing learned yet." if not moment.run.steps else "The saved step is not on record."
        )
        offer = [dim(" Press "), bold("n", "accent"), dim(" for one step.")]
        can_step = moment.run.settings.method.hooks
        panel.show(panel.wrapped([dim(words), *(offer if can_step else [])]), "Update")
        return
    lines, sums = [panel.fitting(*move_lines(step))], main_phases(step)
    for index, phase in enumerate(sums):
        if height >= 10:
            lines += panel.wrapped([dim(phase.formula)], "    ")
        worked = panel.wrapped(panel.fitting(*tight(sum_line(phase))), "    ")
        fits = len(lines) + len(worked) + len(sums) - index - 1 <= height
        lines += worked if fits else [line(bold(name_of(phase)), " = ", *result_of(phase))]
    others, room = len(step.changes) - 1, height - len(lines) - 2
    if room >= 2:
        lines += [[], *change_table(step.changes[:room], panel.inner.width, learns_h(step))]
    how = " by trace" if moment.run.learner.has_traces else ""
    corner = line(dim(f"{others:,} more{how} "), bold("u", "accent")) if others else None
    panel.show(lines, "Update", corner)


def main_phases(step: Step) -> list[Phase]:
    """The first lines of `learn` that set δ, Q and H."""
    own = [phase for phase in step.phases if phase.function != "act" and not phase.opens_episode]
    firsts = (next((p for p in own if p.updates(name)), None) for name in ("δ", "Q", "H"))
    return [phase for phase in firsts if phase]


def learns_h(step: Step) -> bool:
    return any(phase.updates("H") for phase in main_phases(step))


def tight(spans: Line) -> list[Line]:
    """A sum as it is, and then with fewer and fewer spaces."""
    versions = [spans]
    for signs in ("×", "+−"):
        closed = [(re.sub(f" ([{signs}]) ", r"\1", text), style) for text, style in versions[-1]]
        versions.append(closed)
    return versions


def move_lines(step: Step) -> list[Line]:
    """The move and what it paid, in longer words and in shorter."""
    event = (
        [(f" {_EVENTS[step.event][0]}", _EVENTS[step.event][1])] if step.event in _EVENTS else []
    )
    event += [(" slip", "warn")] * (step.direction != step.action) + [
        (" timeout", "warn")
    ] * step.truncated
    reward = signed(step.reward, amount(step.reward, True))
    bonus = [dim(", bonus "), signed(step.bonus)] * bool(step.bonus)
    arrow = ARROWS[ACTIONS.index(step.action)]
    long = line(f"{step.state} ", bold(step.action), f" to {step.next_state}", *event)
    short = line(f"{step.state} {arrow} {step.next_state}".replace(", ", ","), *event)
    brief_bonus = [(" ", "text"), signed(step.bonus)] * bool(step.bonus)
    return [
        [*long, dim(", reward "), reward, *bonus],
        [*short, dim(" reward "), reward, *bonus],
        [*short, dim(" r "), reward, *([dim(" bonus"), *brief_bonus] if step.bonus else [])],
        [*short, dim(" r "), reward, *brief_bonus],
    ]


def name_of(phase: Phase) -> str:
    """What the line sets. The pair just taken goes without saying."""
    return phase.sides[0].removesuffix("(s,a)")


def result_of(phase: Phase) -> Line:
    result = phase.result
    if result is None:
        return [dim("…")]
    if isinstance(result, tuple):
        return [bold(spell(result))]
    if phase.updates("δ"):
        return [signed(result)]
    return [bold(number(result) if phase.updates("Q") or phase.updates("H") else spell(result))]


def sum_line(phase: Phase) -> Line:
    """The line with its numbers, such as `δ = 10 − 0.5 = +9.500`."""
    arithmetic, name = phase.arithmetic, bold(name_of(phase))
    if phase.result is None:
        return line(name, f" = {arithmetic}")
    if arithmetic == spell(phase.result):
        return line(name, " = ", *result_of(phase))
    return line(name, f" = {arithmetic} = ", *result_of(phase))


def change_table(changes: tuple[Change, ...], width: int, with_h: bool) -> list[Line]:
    with_h = with_h and width >= 50
    first = max(len(str(change.state)) for change in changes) + 2
    names = ["e", "old Q", "new Q", *["old H", "new H"] * with_h]
    size = min(11, (width - first) // len(names))
    lines: list[Line] = [[dim("pair".ljust(first) + "".join(name.rjust(size) for name in names))]]
    for change in changes:
        pair = f"{change.state} {ARROWS[ACTIONS.index(change.action)]}".ljust(first)
        row = line(pair, (in_column(change.e, size), "violet"))
        values = [(change.q_before, change.q_after), (change.h_before, change.h_after)]
        for old, new in values if with_h else values[:1]:
            row += [dim(in_column(old, size)), signed(new - old, in_column(new, size))]
        lines.append(row)
    return lines


def pairs_changed(step: Step) -> str:
    return counted(len(step.changes), "pair")
