"""Dialogs that offer a list."""

from collections.abc import Iterable, Sequence

from textual.widget import Widget
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from maze_tui.algorithms import BASELINE, CHALLENGER, NAMES, TOPICS, counterpart_of
from maze_tui.base.arrays import Records
from maze_tui.base.text import amount, number
from maze_tui.engine.algorithm import Algorithm
from maze_tui.engine.settings import Settings
from maze_tui.history.timeline import Event
from maze_tui.maze.grid import ACTIONS, Maze
from maze_tui.maze.mdp import EVENTS
from maze_tui.ui.dialogs.dialog import Dialog
from maze_tui.views.glyphs import ARROWS, BY_HAND

# A label, and the answer that choosing it gives. A heading has none.
ListEntry = tuple[str, object]
HEADING = None
PAPERS = (BASELINE, CHALLENGER)
_REMARKS = {"explored": "explored", "truncated": "timeout"}


class Choose(Dialog):
    def __init__(
        self,
        heading: str,
        choices: Sequence[ListEntry],
        first: int = 0,
        intro: str = "",
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(heading, "enter chooses · esc closes", id, classes)
        self.choices, self._first, self._intro = choices, first, intro
        self._listed_from = 0

    def body(self) -> Iterable[Widget]:
        if self._intro:
            yield Static(
                self.content(self._intro), classes="" if self.has_class("large") else "intro"
            )
        # Textual lays out every line of a list, so the rest of a long one follows the first paint.
        first = max(0, self._first - self.app.size.height)
        yield self._list_from(first, OptionList())

    def _list_from(self, first: int, options: OptionList) -> OptionList:
        shown = self.choices[first:]
        chosen = (
            self._first if options.highlighted is None else self._listed_from + options.highlighted
        )
        options.set_options(
            Option(self.content(label), disabled=value is HEADING) for label, value in shown
        )
        self._listed_from = first
        if shown and self.choices[chosen][1] is not HEADING:
            options.highlighted = chosen - first
        return options

    def on_mount(self) -> None:
        self.call_after_refresh(self._list_all)

    def _list_all(self) -> None:
        options = self.query_one(OptionList)
        if self._listed_from:
            self._list_from(0, options)
        self.call_after_refresh(options.scroll_to_highlight)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_answer(self.choices[self._listed_from + event.option_index][1])


class Confirm(Choose):
    """Answers True or nothing. The harmless choice comes first."""

    def __init__(self, fact: str, going_on: str, id: str | None = None) -> None:
        super().__init__("Are you sure?", [("Cancel", False), (going_on, True)], intro=fact, id=id)

    def action_answer(self, answer: object = None) -> None:
        super().action_answer(answer or None)


def offered_algorithms(settings: Settings) -> dict[str, Algorithm]:
    """A saved run may name a file, but choosing from a list must never run one."""
    known = settings.known_algorithms.items()
    return {name: each for name, each in known if each.has_code or each is settings.method}


def algorithm_list(settings: Settings, of_its_kind: bool = False) -> Choose:
    """With `of_its_kind`, only those that move an agent if this one does, and else the others.

    Either of the paper's two learners opens the list on the other.
    """
    offered = offered_algorithms(settings)
    topics = {"The paper's two": PAPERS, "Your own": tuple(n for n in offered if n not in NAMES)}
    topics |= {topic: tuple(n for n in names if n not in PAPERS) for topic, names in TOPICS.items()}
    choices: list[ListEntry] = []
    for topic, names in topics.items():
        listed = [offered[name] for name in names]
        listed = [
            each
            for each in listed
            if not of_its_kind or each.kind.has_agent == settings.kind.has_agent
        ]
        choices += [(topic, HEADING)] if listed else []
        choices += [(f" {each.title:<22}{each.about}", each) for each in listed]
    first = offered[counterpart_of(settings.algorithm) or settings.algorithm]
    chosen = [value for _, value in choices].index(first)
    return Choose(f"Switch from {settings.method.title} to", choices, chosen, classes="long")


def how_to_switch(chosen: Algorithm, steps: int) -> Choose:
    """Answers "afresh" or "keep"."""
    choices = [
        ("Start afresh, to compare it fairly", "afresh"),
        (f"Keep Q, and go on from step {steps:,}", "keep"),
    ]
    return Choose(
        f"Switch to {chosen.title}", choices, intro="U brings back a run that is replaced."
    )


def action_list() -> Choose:
    choices = [(f"{ARROWS[action]} {name}", action) for action, name in enumerate(ACTIONS)]
    return Choose(
        "Force the next move",
        choices,
        intro="In most terminals, shift and an arrow key does the same.",
    )


def step_list(rows: Records, maze: Maze, by_hand: Sequence[Event]) -> Choose:
    width = max(5, len(f"{rows['step'].max(initial=0):,}"))
    events = {event.step: event for event in by_hand}
    choices: list[ListEntry] = []
    for row in rows:
        step = int(row["step"])
        if step - 1 in events:
            choices.append((f"{BY_HAND:>{width}} {events[step - 1]}", HEADING))
        state, next_state = (maze.cell(row[name]) for name in ("state", "next_state"))
        move = f"{state} {ARROWS[row['action']]} {next_state}"
        remarks = [EVENTS[row["event"]]] if row["event"] else []
        remarks += [word for name, word in _REMARKS.items() if row[name]]
        numbers = f"{amount(row['reward'], True):>6}{number(row['delta'], True):>9}"
        numbers += f"{number(row['q_after']):>9}"
        choices.append((f"{step:>{width},} {move:<20}{numbers}  {' '.join(remarks)}", step))
    header = f"{'step':>{width}} {'move':<20}{'reward':>6}{'error':>9}{'new Q':>9}"
    intro = header if choices else "No step has been taken yet."
    return Choose("Recent steps", choices, len(choices) - 1, intro, classes="large")
