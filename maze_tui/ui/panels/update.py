"""What the move on show led to, and what it changed, with the real numbers."""

import math
import re
from functools import partial
from itertools import chain, takewhile
from operator import is_not

from maze_tui.base.text import amount, counted, in_column, number
from maze_tui.engine.formulas import spell
from maze_tui.engine.records import Change, Phase, Step
from maze_tui.maze.grid import ACTIONS, N_ACTIONS
from maze_tui.session.frame import RunFrame
from maze_tui.ui.lines import Line, bold, dim, key_name, line, signed, width_of
from maze_tui.ui.panels.decision import percent
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views.glyphs import ARROWS
from maze_tui.views.markers import FAINTEST_TAIL

NARROWEST_COLUMN = 8
_EVENTS = {"wall": (" bump", "bad"), "trap": (" trap", "bold bad"), "goal": (" goal", "bold warn")}


def draw_update(panel: Panel, run: RunFrame, step: Step) -> None:
    sums, update, height = main_phases(step), step.main_update, panel.inner.height
    is_own = not update or (update.state, update.action) == (step.state, step.action)
    since = _since_the_choice(step, run.has_h) if is_own and sums else []
    headings = [move_lines(step), *([since] if since else [])]
    looks_ahead = any("a′" in each.sides[1] for each in sums) and step.next_action
    if looks_ahead and is_own and height > 2 * len(sums) + len(headings):
        headings.insert(1, [line(dim("its next move a′ is "), str(step.next_action))])
    outcome = _outcome(step, sums) if is_own else []
    if height > 2 * len(defined := _with_definitions(step, sums)) + len(headings) + 3:
        sums = defined
    # Where lines are short, the caption is left to tell of the move.
    lines = worked_lines(panel, headings[-max(1, height - len(sums)) :], sums)
    lines = [*lines[: height - 1], outcome] if outcome else lines
    if not sums:
        told = [each.formula for each in step.phases if each.line is None and not each.function]
        lines += panel.wrapped(
            [dim(f"{told[0]}." if math.isnan(step.delta) and told else "No value is updated yet.")]
        )
    if run.has_q and (room := height - len(lines) - 2) >= 1:
        rows = step.changes_in_turn
        worth_listing = sum(not step.has_traces or each.e >= FAINTEST_TAIL for each in rows)
        lines += [[], *change_table(step, max(1, min(room, worth_listing)), panel.inner.width)]
    titles = [f"Update at {step.state}", "Update"]
    if update and not is_own:
        pair = f"{update.state} {ARROWS[ACTIONS.index(update.action)]}"
        titles = [f"Update of {pair}", pair]
    title = panel.fitting(*([bold(each)] for each in titles), width=panel.box.width - 4)
    remarks = since if since and height <= len(sums) else _other_changes(step)
    panel.show(lines, title, panel.fitting(*remarks, [], width=panel.border_room - width_of(title)))


def _since_the_choice(step: Step, has_h: bool) -> list[Line]:
    """SARSA chooses a move before the last update, which may then change that move's values."""
    choice = step.choice
    if choice is None or math.isnan(step.q_before):
        return []
    action = ACTIONS.index(step.action)
    values = {"Q": (choice.q[action], step.q_before)}
    values |= (
        {"H": (choice.h[action], step.changes[0].h_before)} if has_h and learns_h(step) else {}
    )
    changed = ", ".join(
        f"{name} {number(later)}"
        for name, (then, later) in values.items()
        if number(then) != number(later)
    )
    if not changed or (choice.epsilon is None and "action_values" in step.settings.method.hooks):
        return []
    openings = "after it chose, the last update made ", "the last update made ", "last update made "
    return [[dim(opening + changed)] for opening in (*openings, "now ")]


def _outcome(step: Step, sums: list[Phase]) -> Line:
    """Where the sums are about weights or preferences, what they did to the move."""
    if any(each.updates("Q") for each in sums):
        return []
    if q := step.change_in("Q"):
        return line("so ", bold("Q"), f" goes from {number(q[0])} to ", bold(number(q[1])))
    if chance := step.change_in("policy"):
        return line("so its chance becomes ", bold(percent(chance[1])))
    return []


def _with_definitions(step: Step, sums: list[Phase]) -> list[Phase]:
    """Before each sum, the lines that worked out its other variables."""
    shown: list[Phase] = []
    for phase in sums:
        earlier = takewhile(partial(is_not, phase), step.phases)
        setting = {each.sides[0]: each for each in earlier if each.terms and not each.writes}
        names = [name for name in phase.terms if name in setting and name != "δ"]
        shown += [*(setting[name] for name in names if name.isidentifier()), phase]
    return shown


def worked_lines(panel: Panel, headings: list[list[Line]], sums: list[Phase]) -> list[Line]:
    """Each sum with its numbers and, where there is room, under its formula and the headings."""

    def fitted(*wordings: Line) -> list[Line]:
        return panel.wrapped(panel.fitting(*wordings, *tight(wordings[-1])), "    ")

    def formula_of(phase: Phase) -> list[Line]:
        return fitted([dim(f"{phase.formula}   {phase.comment}".rstrip())], [dim(phase.formula)])

    height = panel.inner.height
    above = [panel.fitting(*each) for each in headings] if height > len(sums) else []
    worked = [fitted(sum_line(phase)) for phase in sums]
    with_formulas = [formula_of(p) + w for p, w in zip(sums, worked, strict=True)]
    if len(above) + sum(map(len, with_formulas)) <= height:
        return [*above, *(each for lines in with_formulas for each in lines)]
    for index, phase in reversed(list(enumerate(sums))):
        is_crowded = len(above) + sum(map(len, worked)) > height
        if len(worked[index]) > (1 if is_crowded else 2):
            worked[index] = [line(bold(name_of(phase)), " becomes ", *result_of(phase))]
    return [*above, *(each for lines in worked for each in lines)]


def _other_changes(step: Step) -> list[Line]:
    if len(rows := step.changes_in_turn) < 2:
        return []
    wordings = [f" lists all {len(rows):,} moves", f" lists {len(rows):,}"]
    if planned := sum(each.planned for each in rows):
        wordings[:1] = [f" lists {planned:,} planned"]
    return [line(key_name("u"), dim(each)) for each in wordings]


def main_phases(step: Step) -> list[Phase]:
    """The line for the step's δ, and those that it led to for each table.

    They are the table's last line, after any that changed the same value first. Where each action
    has a line, only that of the action taken counts.
    """
    if not (update := step.main_update):
        return []
    taken, tables = ACTIONS.index(update.action), dict[str, list[Phase]]()
    for phase in update.tables:
        places = [place for each in phase.writes[:1] for place in each.places.tolist()]
        is_other_action = len(places) == 1 and places[0] % N_ACTIONS != taken
        if not (is_other_action and phase.sets in tables):
            first = [each for each in tables.get(phase.sets, []) if _changes_any(each, places)]
            tables[phase.sets] = [*first, phase]
    return [*filter(None, [update.delta]), *chain.from_iterable(tables.values())]


def _changes_any(phase: Phase, places: list[int]) -> bool:
    return any(not {*places}.isdisjoint(each.places.tolist()) for each in phase.writes[:1])


def learns_h(step: Step) -> bool:
    return any(phase.updates("H") for phase in main_phases(step))


def tight(spans: Line) -> list[Line]:
    """A sum as it is, and then with fewer and fewer spaces."""
    versions = [spans]
    for signs in ("×", "+−", "="):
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
