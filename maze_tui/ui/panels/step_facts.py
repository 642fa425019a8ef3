"""The numbers of one step, without the line of code that used them."""

from collections.abc import Sequence

from maze_tui.base.text import amount, in_column, number
from maze_tui.engine.records import Decision, Step
from maze_tui.engine.settings import Settings, spelled
from maze_tui.maze.grid import ACTIONS
from maze_tui.ui.lines import Line, bold, dim, line
from maze_tui.views.glyphs import ARROWS

_COLUMN = 7


def plain(value: float) -> str:
    """With no trailing zeros, if that loses nothing."""
    return amount(value) if value == round(value, 3) else number(value)


def four_values(rows: dict[str, Sequence[float]], heading: str, chosen: str = "") -> list[Line]:
    """A table with a column for each action."""
    inks = ["bold accent" if action == chosen else "text" for action in ACTIONS]
    names = [f"{arrow}{name}".rjust(_COLUMN) for arrow, name in zip(ARROWS, ACTIONS, strict=True)]
    lines = [[dim(f"{heading:<8}"), *map(dim, names)]]
    for label, values in rows.items():
        texts = [plain(v) if len(plain(v)) < _COLUMN else in_column(v, _COLUMN) for v in values]
        lines.append(
            [dim(f"{label:<8}"), *zip((t.rjust(_COLUMN) for t in texts), inks, strict=True)]
        )
    return lines


def next_cell_lines(step: Step, next_q: Sequence[float], names_its_pick: bool) -> list[Line]:
    if step.terminated:
        return [[dim("The episode ends: there is no next.")]]
    chosen = step.next_action if names_its_pick and step.next_action else ""
    lines = four_values({"Q": next_q}, str(step.next_state), chosen)
    how = ", at random." if step.decision and step.decision.explored else "."
    return [*lines, line("There it picks ", bold(chosen, "accent"), how)] if chosen else lines


def rule_lines(settings: Settings) -> list[Line]:
    gamma, alpha = (bold(spelled(each)) for each in (settings.gamma, settings.alpha))
    return [
        line("target = reward + ", gamma, " × next"),
        line("new Q = old + ", alpha, " × (target − old)"),
    ]


def choice_lines(decision: Decision) -> list[Line]:
    assert decision.draw is not None and decision.epsilon is not None
    rows = {"Q": decision.q} | ({"H": decision.h} if any(decision.h) else {})
    draw = line(
        "It draws ", bold(f"{decision.draw:.2f}"), ". ε is ", bold(amount(decision.epsilon)), "."
    )
    return [*four_values({**rows}, str(decision.state)), draw]
