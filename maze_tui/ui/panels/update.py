"""The latest update, with its real numbers."""

import math
import re

from maze_tui.base.text import amount, counted, in_column, number
from maze_tui.engine.formulas import spell
from maze_tui.engine.records import Change, Phase, Step
from maze_tui.maze.grid import ACTIONS, N_ACTIONS
from maze_tui.session.frame import RunFrame
from maze_tui.ui.lines import Line, bold, dim, key_name, line, signed, width_of
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views.glyphs import ARROWS

_EVENTS = {"wall": (" bump", "bad"), "trap": (" trap", "bold bad"), "goal": (" goal", "bold warn")}


def draw_update(panel: Panel, run: RunFrame, step: Step) -> None:
    sums, update = main_phases(step), step.main_update
    lines = worked_lines(panel, move_lines(step), sums)
    if not sums:
        told = [each.formula for each in step.phases if each.line is None and not each.function]
        lines += panel.wrapped(
            [dim(f"{told[0]}." if math.isnan(step.delta) and told else "No value is updated yet.")]
        )
    if run.has_q and (room := panel.inner.height - len(lines) - 2) >= 1:
        lines += [[], *change_table(step, room, panel.inner.width)]
    corner, titles = _other_changes(step), ["Update"]
    if update and update.delta:
        cell = str(update.state).replace(" ", "")
        is_own = (update.state, update.action) == (step.state, step.action)
        arrow = "" if is_own else ARROWS[ACTIONS.index(update.action)]
        titles[:0] = [f"Update at {cell}{arrow}", f"{cell}{arrow}"][: 1 + (not is_own)]
    room = panel.border_room - width_of(corner)
    panel.show(lines, panel.fitting(*([bold(each)] for each in titles), width=room), corner)


def worked_lines(panel: Panel, headings: list[Line], sums: list[Phase]) -> list[Line]:
    """Each sum with its numbers and, where there is room, under its formula and a heading."""
    height = panel.inner.height
    lines = [panel.fitting(*headings)] if height > len(sums) else []
    for index, phase in enumerate(sums):
        if height >= 2 * len(sums) + 1:
            formula = panel.wrapped(panel.fitting(*tight([dim(phase.formula)])), "    ")
            lines += formula if len(formula) == 1 or height >= 10 else []
        worked = panel.wrapped(panel.fitting(*tight(sum_line(phase))), "    ")
        to_come = (len(sums) - index - 1) * (2 if height >= 2 * len(sums) + 1 else 1)
        if len(lines) + len(worked) + to_come > height:
            worked = [line(bold(name_of(phase)), " = ", *result_of(phase))]
        lines += worked
    return lines


def _other_changes(step: Step) -> Line:
    rows = step.changes_in_turn
    if planned := sum(each.planned for each in rows):
        return line((f"{planned:,} planned ", "planned"), key_name("u"))
    if len(rows) < 2:
        return []
    how = "more by trace" if step.has_traces else "more"
    return line(dim(f"{len(rows) - 1:,} {how} "), key_name("u"))


def main_phases(step: Step) -> list[Phase]:
    """The line for the step's δ, and one that it led to for each table.

    That is the table's last line or, where each action has a line, that of the action taken.
    """
    if not (update := step.main_update):
        return []
    taken, tables = ACTIONS.index(update.action), dict[str, Phase]()
    for phase in update.tables:
        places = [place for each in phase.writes[:1] for place in each.places.tolist()]
        is_other_action = len(places) == 1 and places[0] % N_ACTIONS != taken
        if not (is_other_action and phase.sets in tables):
            tables[phase.sets] = phase
    return [*filter(None, [update.delta]), *tables.values()]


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
    event: Line = []
    if step.slipped:
        event.append((" slip", "warn"))
    if step.event in _EVENTS:
        event.append(_EVENTS[step.event])
    if step.truncated:
        event.append((" timeout", "warn"))
    reward = signed(step.reward, amount(step.reward, True))
    arrow = ARROWS[ACTIONS.index(step.action)]
    long = line(f"{step.state} ", bold(step.action), f" to {step.next_state}", *event)
    short = line(f"{step.state} {arrow} {step.next_state}".replace(", ", ","), *event)

    def bonus(label: str) -> Line:
        return [dim(label), signed(step.bonus)] if step.bonus else []

    return [
        [*long, dim(", reward "), reward, *bonus(", bonus ")],
        [*short, dim(" reward "), reward, *bonus(", bonus ")],
        [*short, dim(" reward "), reward],
        [*short, dim(" r "), reward],
    ]


def name_of(phase: Phase) -> str:
    """What the line sets. The pair just taken goes without saying."""
    return phase.sides[0].removesuffix("(s,a)").removesuffix("(s)")


def result_of(phase: Phase) -> Line:
    result = phase.result
    if result is None:
        return [dim("…")]
    if isinstance(result, tuple):
        return [bold(spell(result))]
    if phase.updates("δ"):
        return [signed(result)]
    return [bold(number(result) if phase.sets in ("Q", "H", "V") else spell(result))]


def sum_line(phase: Phase) -> Line:
    """The line with its numbers, such as `δ = 10 − 0.5 = +9.500`."""
    arithmetic, name = phase.arithmetic, bold(name_of(phase))
    if phase.result is None:
        return line(name, f" = {arithmetic}")
    if arithmetic == spell(phase.result):
        return line(name, " = ", *result_of(phase))
    return line(name, f" = {arithmetic} = ", *result_of(phase))


def change_table(step: Step, most: int, width: int) -> list[Line]:
    changes, with_h = step.changes_in_turn[:most], learns_h(step) and width >= 50
    first = max(len(str(change.state)) for change in changes) + 2
    names = ["e" if step.has_traces else "from", "old Q", "new Q"]
    names += ["old H", "new H"] if with_h else []
    size = min(11, (width - first) // len(names))
    lines: list[Line] = [[dim("pair".ljust(first) + "".join(name.rjust(size) for name in names))]]
    for change in changes:
        pair = f"{change.state} {ARROWS[ACTIONS.index(change.action)]}".ljust(first)
        source = source_of(change, step)
        row = line(pair, (source.rjust(size), "planned" if change.planned else "violet"))
        values = [(change.q_before, change.q_after), (change.h_before, change.h_after)]
        for old, new in values if with_h else values[:1]:
            row += [dim(in_column(old, size)), signed(new - old, in_column(new, size))]
        lines.append(row)
    return lines


def source_of(change: Change, step: Step) -> str:
    """Its trace, or for a learner with none, where the update came from."""
    if step.has_traces:
        return in_column(change.e, 8).strip()
    return "planning" if change.planned else step.kind.updater


def pairs_changed(step: Step) -> str:
    return counted(len(step.changes), "pair")
