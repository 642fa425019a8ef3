"""The latest update, with its real numbers."""

import re

from maze_tui.base.text import amount, counted, in_column, number
from maze_tui.engine.formulas import spell
from maze_tui.engine.records import Change, Phase, Step
from maze_tui.maze.grid import ACTIONS
from maze_tui.session.frame import RunFrame
from maze_tui.ui.lines import Line, bold, dim, key_name, line, signed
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
        sums = main_phases(step)
        # Short of room, the move is left to the caption.
        lines = [self.fitting(*move_lines(step))] if height > len(sums) else []
        for index, phase in enumerate(sums):
            if height >= 2 * len(sums) + 1:
                lines += self.wrapped([dim(phase.formula)], "    ")[: 1 + (height >= 10)]
            worked = self.wrapped(self.fitting(*tight(sum_line(phase))), "    ")
            to_come = (len(sums) - index - 1) * (2 if height >= 2 * len(sums) + 1 else 1)
            if len(lines) + len(worked) + to_come > height:
                worked = [line(bold(name_of(phase)), " = ", *result_of(phase))]
            lines += worked
        others, room = len(step.changes) - 1, height - len(lines) - 2
        if room >= 1:
            lines += [[], *change_table(step.changes[:room], self.inner.width, learns_h(step))]
        how = " by trace" if run.has_traces else ""
        corner = line(dim(f"{others:,} more{how} "), key_name("u")) if others else None
        self.show(lines, "Update", corner)


def _no_update(run: RunFrame) -> Line:
    words = "The saved step is not on record." if run.position.steps else "Nothing learned yet."
    if not run.settings.method.hooks:
        return [dim(words)]
    return [dim(f"{words} Press "), key_name("n"), dim(" for one step.")]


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
    event: Line = []
    if step.direction != step.action:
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
    names = ["e", "old Q", "new Q", *(["old H", "new H"] if with_h else [])]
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
