"""The latest update, with its real numbers."""

import re

from maze_tui.base.text import amount, counted, in_column, number
from maze_tui.learning.algorithms import BEST_ACTION, EXPECTED_ACTION
from maze_tui.learning.records import Change, Step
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
        panel.show(
            panel.wrapped(line(dim(f"{words} Press "), bold("n", "accent"), dim(" for one step."))),
            "Update",
        )
        return
    learns_h, roomy = moment.run.learner.agent.rule.learns_h, height >= 10
    lines = [panel.fitting(*move_lines(step))]
    sums = [
        (delta_rule(step), delta_line(step)),
        ("Q ← Q + α·δ" + "·e" * step.settings.method.traced, q_line(step)),
    ]
    sums += [("H ← H + min(1, θ·e)·(Q − Δd − H)", h_line(step))] * learns_h
    for rule, numbers in sums:
        lines += [[dim(rule)]] * roomy
        snug = panel.fitting(*tight(numbers))
        lines += panel.wrapped(snug, "    ")
    others = len(step.changes) - 1
    if height - len(lines) >= 4:
        lines += [
            [],
            *change_table(step.changes[: height - len(lines) - 2], panel.inner.width, learns_h),
        ]
    corner = line(dim(f"{others:,} more by trace "), bold("u", "accent")) if others else None
    panel.show(lines, "Update", corner)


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


def next_value_name(step: Step) -> str:
    names = {BEST_ACTION: "max Q(s′,·)", EXPECTED_ACTION: "mean Q(s′,·)"}
    return names.get(step.settings.method.target, "Q(s′,a′)")


def delta_rule(step: Step) -> str:
    return f"δ = R + γ·{next_value_name(step)} − Q(s,a)"


def total_reward(step: Step) -> str:
    return number(step.reward + step.bonus) if step.bonus else amount(step.reward)


def _product(factor: str, value: float) -> str:
    """A term to add, with its sign in front."""
    return f"{'−' if value < 0 else '+'} {factor} × {number(abs(value))}"


def delta_line(step: Step) -> Line:
    onward = _product(amount(step.settings.gamma), step.next_value)
    back = f"{'+' if step.q_before < 0 else '−'} {number(abs(step.q_before))}"
    return line(bold("δ"), f" = {total_reward(step)} {onward} {back} = ", signed(step.delta))


def q_line(step: Step) -> Line:
    change = _product(amount(step.settings.alpha), step.delta)
    trace = f" × {step.changes[0].e:.3g}" * step.settings.method.traced
    return line(
        bold("Q"), f" = {number(step.q_before)} {change}{trace} = ", bold(number(step.q_after))
    )


def h_line(step: Step) -> Line:
    change = step.changes[0]
    moved = f" {number(change.h_before)} to {number(change.h_after)}"
    return line(bold("H"), moved, dim(f", Q − Δd = {number(step.h_target)}"))


def change_table(changes: tuple[Change, ...], width: int, with_h: bool) -> list[Line]:
    with_h = with_h and width >= 50
    first = max(len(str(change.state)) for change in changes) + 2
    names = ["e", "old Q", "new Q", *["old H", "new H"] * with_h]
    size = min(11, (width - first) // len(names))
    lines: list[Line] = [[dim("pair".ljust(first) + "".join(name.rjust(size) for name in names))]]
    for change in changes:
        pair = f"{change.state} {ARROWS[ACTIONS.index(change.action)]}".ljust(first)
        row = line(pair, (in_column(change.e, size), "violet"))
        for old, new in [change[3:5], change[5:7]][: 1 + with_h]:
            row += [dim(in_column(old, size)), signed(new - old, in_column(new, size))]
        lines.append(row)
    return lines


def pairs_changed(step: Step) -> str:
    return counted(len(step.changes), "pair")
