"""The latest update, with its real numbers."""

import re
from itertools import takewhile

from maze_tui.base.text import amount, counted, in_column, number
from maze_tui.engine.formulas import spell
from maze_tui.engine.records import Change, Phase, Step
from maze_tui.maze.grid import ACTIONS
from maze_tui.session.frame import RunFrame
from maze_tui.ui.lines import Line, bold, dim, key_name, line, signed, width_of
from maze_tui.ui.panels.bellman import whole_sum
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views.glyphs import ARROWS

_EVENTS = {"wall": (" bump", "bad"), "trap": (" trap", "bold bad"), "goal": (" goal", "bold warn")}


class UpdatePanel(Panel):
    def draw(self, run: RunFrame) -> None:
        step, height = run.step, self.inner.height
        if self.is_showing(id(step), step, run.position.steps):
            return
        if step is None:
            self.show(self.wrapped(_no_update(run)), "Update")
            return
        if step.settings.method.observed:
            self._draw_observed(run, step)
            return
        sums = main_phases(step)
        # Short of room, the move is left to the caption.
        lines = [self.fitting(*move_lines(step))] if height > len(sums) else []
        if not sums:
            lines += self.wrapped([dim("No value is updated yet.")])
        for index, phase in enumerate(sums):
            if height >= 2 * len(sums) + 1:
                formula = self.wrapped(self.fitting(*tight([dim(phase.formula)])), "    ")
                lines += formula if len(formula) == 1 or height >= 10 else []
            worked = self.wrapped(self.fitting(*tight(sum_line(phase))), "    ")
            to_come = (len(sums) - index - 1) * (2 if height >= 2 * len(sums) + 1 else 1)
            if len(lines) + len(worked) + to_come > height:
                worked = [line(bold(name_of(phase)), " = ", *result_of(phase))]
            lines += worked
        room = height - len(lines) - 2
        if step.is_backup:
            for bellman in step.bellman_sums:
                text = self.wrapped(whole_sum(bellman, step.settings.gamma), "     ")
                lines += text if len(lines) + len(text) <= height else []
        elif room >= 1:
            lines += [[], *change_table(step, room, self.inner.width)]
        corner, cell = _other_changes(step), str(step.state).replace(" ", "")
        named = f"Update at {cell}" if step.delta_phase else "Update"
        title = self.fitting(
            [bold(named)], [bold("Update")], width=self.border_room - width_of(corner)
        )
        self.show(lines, title, corner)

    def _draw_observed(self, run: RunFrame, step: Step) -> None:
        """The user's own loop shows no arithmetic, only what it changed."""
        lines, rows = [self.fitting(*move_lines(step))], _observed_changes(run, step)
        names = ["old Q", "new Q", "change" if run.expected_q is None else "ours"]
        size = min(11, (self.inner.width - 9) // 3)
        table: list[Line] = [[dim("pair".ljust(9) + "".join(name.rjust(size) for name in names))]]
        for pair, old, new, third in rows:
            last = signed(third, in_column(third, size))
            if run.expected_q is not None:
                last = bold(in_column(third, size), "good" if _is_near(new, third) else "warn")
            table.append(
                [
                    (pair.ljust(9), "text"),
                    dim(in_column(old, size)),
                    bold(in_column(new, size)),
                    last,
                ]
            )
        unchanged = (
            "Its Q did not change." if run.shows_q else "Its Q is seen only once it returns."
        )
        table = table if rows else [[dim(unchanged)]]
        lines = (
            [*lines, *table] if len(table) < self.inner.height or self.inner.height > 3 else table
        )
        corner = line(dim(f"{len(rows):,} changed "), key_name("u")) if len(rows) > 1 else None
        self.show(lines, "Update", corner)


def _observed_changes(run: RunFrame, step: Step) -> list[tuple[str, float, float, float]]:
    """Each pair with its old and new Q, and then its change or else what it should have become."""
    expected = run.expected_q
    found = {
        (each.state, ACTIONS.index(each.action)): (each.q_before, each.q_after)
        for each in step.changes
        if expected is not None or each.q_before != each.q_after
    }
    rows = []
    for ((row, col), action), (old, new) in found.items():
        third = new - old if expected is None else expected[run.maze.state((row, col)), action]
        rows.append((f"({row},{col}) {ARROWS[action]}", old, new, float(third)))
    return rows if expected is None else sorted(rows, key=lambda each: _is_near(*each[2:]))


def _is_near(theirs: float, ours: float) -> bool:
    return abs(theirs - ours) <= 1e-3 * (1 + abs(ours))


def _other_changes(step: Step) -> Line:
    others = [each for each in step.changes[1:] if not each.planned]
    if planned := sum(each.planned for each in step.changes):
        return line((f"{planned:,} planned ", "planned"), key_name("u"))
    if not others or step.is_backup:
        return []
    return line(
        dim(f"{len(others):,} {'more by trace' if step.has_traces else 'earlier'} "), key_name("u")
    )


def _no_update(run: RunFrame) -> Line:
    words = "The saved step is not on record." if run.position.steps else "Nothing learned yet."
    if not run.settings.method.hooks:
        return [dim(words)]
    return [dim(f"{words} Press "), key_name("n"), dim(" for one step.")]


def main_phases(step: Step) -> list[Phase]:
    """The line for the step's δ, the last that it led to for each Q-table, and that for H."""
    own = [p for p in step.phases if p.function != "act" and not (p.opens_episode or p.planned)]
    if step.is_backup:
        return [phase for phase in own if phase.updates("V") or phase.updates("δ")]
    first = next((n for n, phase in enumerate(own) if phase is step.delta_phase), None)
    after = own if first is None else takewhile(lambda p: not p.updates("δ"), own[first + 1 :])
    tables = {p.sets: p for p in after if re.fullmatch(r"Q\w?", p.sets)}
    h = [phase for phase in own if phase.updates("H")][:1]
    return [*([] if first is None else [own[first]]), *tables.values(), *h]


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
    if step.is_backup:
        return [line("Backup of ", bold(str(step.state)))]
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
    changes, with_h = step.changes[:most], learns_h(step) and width >= 50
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
    if step.settings.method.observed:
        return "its loop"
    return "planning" if change.planned else "backup" if step.is_backup else "a move"


def pairs_changed(step: Step) -> str:
    return counted(len(step.changes), "pair")
