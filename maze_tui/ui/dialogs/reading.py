"""Dialogs that only show text."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from maze_tui.engine.records import Step
from maze_tui.history.run import Run
from maze_tui.study.describe import facts_about
from maze_tui.study.performance import Performance
from maze_tui.ui.commands import commands_of
from maze_tui.ui.dialogs.dialog import Dialog
from maze_tui.ui.lines import Line, bold, dim, line, wrap
from maze_tui.ui.panels.update import change_table, pairs_changed
from maze_tui.ui.views import VIEWS

if TYPE_CHECKING:
    from maze_tui.ui.screens.framed import Framed

MOST_CHANGES_LISTED = 2000


class Reading(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,question_mark", "answer")]

    def __init__(self, heading: str, lines: Sequence[Line]) -> None:
        super().__init__(
            heading, "▴▾ scroll · esc closes", classes="tall" if len(lines) > 14 else None
        )
        self.lines = lines

    def body(self) -> Iterable[Widget]:
        yield VerticalScroll(Static(Content("\n").join(map(self.content, self.lines))))


def help_for(screen: "Framed") -> Reading:
    lines: list[Line] = [line(screen.ABOUT)]
    for group, bindings in commands_of(screen):
        lines += [[], [bold(group)]]
        lines += [line(bold(f"{b.key_display:>12}  ", "accent"), b.description) for b in bindings]
    if any(b.action == "view(1)" for _, bindings in commands_of(screen) for b in bindings):
        lines += [
            [],
            [bold("Views")],
            *(line(bold(f"{v.name:>12}  ", "accent"), v.about) for v in VIEWS),
        ]
    return Reading("Help", lines)


def maze_facts(run: Run, performance: Performance | None) -> Reading:
    facts = facts_about(run.maze, run.settings)
    if performance:
        earned = performance.facts(run.settings.max_steps)
        facts |= {f"Greedy {name.lower()}": fact for name, fact in earned.items()}
    return Reading(
        "This maze",
        [
            each
            for name, fact in facts.items()
            for each in wrap(line(dim(f"{name:<15}"), fact), 70, " " * 15)
        ],
    )


def changes_in(step: Step, with_h: bool) -> Reading:
    lines = change_table(step.changes[:MOST_CHANGES_LISTED], 70, with_h)
    rest = len(step.changes) - MOST_CHANGES_LISTED
    lines += [[dim(f"and {rest:,} more with fainter traces")]] * (rest > 0)
    return Reading(f"Step {step.step:,} changed {pairs_changed(step)}", lines)
