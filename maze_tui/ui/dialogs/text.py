"""Dialogs that only show text."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from maze_tui.engine.records import Step
from maze_tui.engine.settings import Settings
from maze_tui.maze.grid import Maze
from maze_tui.study.describe import facts_about
from maze_tui.study.performance import Performance
from maze_tui.ui.dialogs.dialog import Dialog
from maze_tui.ui.keys import KeyGroup
from maze_tui.ui.lines import Line, bold, dim, line, wrap
from maze_tui.ui.panels.update import change_table, pairs_changed
from maze_tui.views.catalogue import VIEWS

MOST_CHANGES_LISTED = 2000


class TextDialog(Dialog):
    """Answers True if it is closed with tab, the key for going on."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,question_mark", "answer"),
        Binding("tab", "answer(True)"),
    ]

    def __init__(self, heading: str, lines: Sequence[Line]) -> None:
        super().__init__(
            heading, "▴▾ scroll · esc closes", classes="tall" if len(lines) > 14 else None
        )
        self.lines = lines

    def body(self) -> Iterable[Widget]:
        # Textual lays out all the text, so what is out of sight follows the first paint.
        yield VerticalScroll(Static(self._joined(self.lines[: self.app.size.height])))

    def on_mount(self) -> None:
        if len(self.lines) > self.app.size.height:
            self.call_after_refresh(lambda: self.query_one(Static).update(self._joined(self.lines)))

    def _joined(self, lines: Sequence[Line]) -> Content:
        return Content("\n").join(map(self.content, lines))


def help_for(about: str, groups: Sequence[KeyGroup], main_keys: Sequence[str]) -> TextDialog:
    if main_keys:
        shown_as = {each.key_display: each for group in groups for each in group.listed}
        main = [shown_as[name] for name in main_keys]
        rest = (KeyGroup(g.title, [each for each in g.listed if each not in main]) for g in groups)
        groups = [KeyGroup("The keys that matter most", main), *rest]
    lines: list[Line] = []
    for group in groups:
        lines += [[bold(group.title)]] if group.listed else []
        lines += [_entry(each.key_display or "", each.description) for each in group.listed]
        lines += [[], line(about), []] if group is groups[0] else [[]] if group.listed else []
    if any("playback.view" in each.action for group in groups for each in group.bindings):
        lines += [[bold("Views")], *(_entry(view.title, view.about) for view in VIEWS)]
    return TextDialog("Help", lines)


def _entry(name: str, meaning: str) -> Line:
    return line(bold(f"{name:>12}  ", "accent"), meaning)


def maze_facts(maze: Maze, settings: Settings, performance: Performance | None) -> TextDialog:
    facts = facts_about(maze, settings)
    if performance:
        earned = performance.facts(settings.max_steps)
        facts |= {f"Greedy {name.lower()}": fact for name, fact in earned.items()}
    return TextDialog(
        "This maze",
        [
            each
            for name, fact in facts.items()
            for each in wrap(line(dim(f"{name:<15}"), fact), 70, " " * 15)
        ],
    )


def changes_in(step: Step) -> TextDialog:
    lines = change_table(step, MOST_CHANGES_LISTED, 70)
    rest = len(step.changes_in_turn) - MOST_CHANGES_LISTED
    if rest > 0:
        lines.append([dim(f"and {rest:,} more")])
    return TextDialog(f"Step {step.step:,} changed {pairs_changed(step)}", lines)
