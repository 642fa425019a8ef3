"""What the move on show led to, and what it changed, with the real numbers."""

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
from maze_tui.views.markers import FAINTEST_TAIL

NARROWEST_COLUMN = 8
_EVENTS = {"wall": (" bump", "bad"), "trap": (" trap", "bold bad"), "goal": (" goal", "bold warn")}


def draw_update(panel: Panel, run: RunFrame, step: Step) -> None:
    sums, update = main_phases(step), step.main_update
    is_own = not update or (update.state, update.action) == (step.state, step.action)
    since = _since_the_choice(step, run.has_h) if is_own and sums else []
    # Where lines are short, the caption is left to tell of the move.
    headings = [move_lines(step), *([since] if since else [])]
    looks_ahead = any("a′" in each.sides[1] for each in sums) and step.next_action
    if looks_ahead and is_own and panel.inner.height > 2 * len(sums) + len(headings):
        headings.insert(1, [line(dim("its next move a′ is "), str(step.next_action))])
    lines = worked_lines(panel, headings[-max(1, panel.inner.height - len(sums)) :], sums)
    if not sums:
        told = [each.formula for each in step.phases if each.line is None and not each.function]
        lines += panel.wrapped(
            [dim(f"{told[0]}." if math.isnan(step.delta) and told else "No value is updated yet.")]
        )
    if run.has_q and (room := panel.inner.height - len(lines) - 2) >= 1:
        rows = step.changes_in_turn
        worth_listing = sum(not step.has_traces or each.e >= FAINTEST_TAIL for each in rows)
        lines += [[], *change_table(step, max(1, min(room, worth_listing)), panel.inner.width)]
    titles = [f"Update at {step.state}", "Update"]
    if update and not is_own:
        pair = f"{update.state} {ARROWS[ACTIONS.index(update.action)]}"
        titles = [f"Update of {pair}", pair]
    title = panel.fitting(*([bold(each)] for each in titles), width=panel.box.width - 4)
    remarks = since if since and panel.inner.height <= len(sums) else _other_changes(step)
    corner = panel.fitting(*remarks, [], width=panel.border_room - width_of(title))
    panel.show(lines, title, corner)


def _since_the_choice(step: Step, has_h: bool) -> list[Line]:
    """SARSA chooses a move before the last update, which may then change that move's values."""
    choice, now = step.choice, step.changes[0]
    if choice is None or math.isnan(step.q_before):
        return []
    action = ACTIONS.index(step.action)
    values = {"Q": (choice.q[action], step.q_before)}
    values |= {"H": (choice.h[action], now.h_before)} if has_h and learns_h(step) else {}
    changed = " and ".join(
        f"{name} {number(later)}"
        for name, (then, later) in values.items()
        if number(then) != number(later)
    )
    if not changed or (choice.epsilon is None and "action_values" in step.settings.method.hooks):
        return []
    openings = "the last update had since made ", "by now ", "now "
    return [[dim(opening + changed)] for opening in openings]


def worked_lines(panel: Panel, headings: list[list[Line]], sums: list[Phase]) -> list[Line]:
    """Each sum with its numbers and, where there is room, under its formula and the headings."""

    def fitted(spans: Line) -> list[Line]:
        return panel.wrapped(panel.fitting(*tight(spans)), "    ")

    height = panel.inner.height
    above = [panel.fitting(*each) for each in headings] if height > len(sums) else []
    worked = [fitted(sum_line(phase)) for phase in sums]
    with_formulas = [fitted([dim(p.formula)]) + w for p, w in zip(sums, worked, strict=True)]
    if len(above) + sum(map(len, with_formulas)) <= height:
        worked = with_formulas
    for index, phase in reversed(list(enumerate(sums))):
        if len(above) + sum(map(len, worked)) > height and len(worked[index]) > 1:
            worked[index] = [line(bold(name_of(phase)), " becomes ", *result_of(phase))]
    return [*above, *(each for lines in worked for each in lines)]


def _other_changes(step: Step) -> list[Line]:
    rows = step.changes_in_turn
    count, how = len(rows) - 1, " by trace" if step.has_traces else ""
    if planned := sum(each.planned for each in rows):
        count, how = planned, " planned"
    if count < 1:
        return []
    wordings = f" lists {count:,} more{how}", f" {count:,} more", " more"
    return [line(key_name("u"), dim(each)) for each in wordings]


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
        [bold(step.action), *event, dim(", reward "), reward, *bonus(", bonus ")],
        [(arrow, "text"), *event, dim(" reward "), reward, *bonus(" bonus ")],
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
    """With as many of its columns as there is room for."""
    changes = step.changes_in_turn[:most]
    first = max(len(str(change.state)) for change in changes) + 2
    names = ["e" if step.has_traces else "from", "old Q", "gain", "new Q"]
    names += ["old H", "new H"] if learns_h(step) and width - first >= 6 * NARROWEST_COLUMN else []
    if width - first < len(names) * NARROWEST_COLUMN:
        names.remove("gain")
    size = min(11, (width - first) // len(names))
    lines: list[Line] = [[dim("move".ljust(first) + "".join(name.rjust(size) for name in names))]]
    for change in changes:
        gain = change.q_after - change.q_before
        cells = {
            names[0]: (source_of(change, step).rjust(size), "violet"),
            "old Q": dim(in_column(change.q_before, size)),
            "gain": signed(gain, in_column(gain, size)),
            "new Q": (in_column(change.q_after, size), "text"),
            "old H": dim(in_column(change.h_before, size)),
            "new H": (in_column(change.h_after, size), "text"),
        }
        pair = f"{change.state} {ARROWS[ACTIONS.index(change.action)]}".ljust(first)
        lines.append(line(pair, *(cells[name] for name in names)))
    return lines


def source_of(change: Change, step: Step) -> str:
    """Its trace, or for a learner with none, where the update came from."""
    if step.has_traces:
        return in_column(change.e, 8).strip()
    if "action_values" in step.settings.method.hooks:
        return "weights"
    return "a plan" if change.planned else step.kind.updater


def pairs_changed(step: Step) -> str:
    return counted(len(step.changes), "pair")
