"""The line at the top of every screen, and the keys along the bottom."""

from collections.abc import Sequence

from textual import events

from maze_tui.base.ascii import spelled
from maze_tui.ui.lines import Line, spell, width_of
from maze_tui.ui.widgets.panel import BARE, Panel

# What to press, what it does, and the action that a click on it runs.
Hint = tuple[str, str, str]


class Bar(Panel):
    def __init__(self, id: str) -> None:
        super().__init__(id, BARE, padding=0)

    def show_ends(self, left: Sequence[Line], right: Sequence[Line]) -> None:
        """Each side comes in versions from the longest down. The shortest are a last resort."""
        ascii_only, width = self.palette.ascii_only, self.box.width - 2
        pairs = [(each, end) for end in right[:-1] or right for each in left[:-1]]
        pairs += [(left[-1], end) for end in right] + [([], right[-1])]
        fitted = [(spell(one, ascii_only), spell(other, ascii_only)) for one, other in pairs]
        one, other = next(
            (p for p in fitted if width_of(p[0]) + width_of(p[1]) + 2 <= width), fitted[-1]
        )
        gap = " " * (width - width_of(one) - width_of(other))
        self.show_spans([(" ", "text"), *one, (gap, "text"), *other])

    def show_spans(self, spans: Line) -> None:
        spans = [*spans, (" " * (self.box.width - width_of(spans)), "text")]
        self.show(
            [[(text, style if " on " in style else f"{style} on bar") for text, style in spans]]
        )


class KeyBar(Bar):
    """As many hints as fit. The last two, help and quit, always do.

    Textual's `Footer` added 17 ms to the opening of a screen and took 23 ms to change a hint.
    """

    _targets: Sequence[tuple[int, str]] = ()

    def show_hints(self, hints: Sequence[Hint]) -> None:
        kept = [
            (k, spelled(label) if self.palette.ascii_only else label, a) for k, label, a in hints
        ]
        while (
            len(kept) > 2
            and sum(len(key) + len(label) + 3 for key, label, _ in kept) > self.box.width + 1
        ):
            del kept[-3]
        spans: Line = []
        targets = []
        for key, label, action in kept:
            spans += [(f" {key}", "bold accent"), (f" {label} ", "text")]
            targets.append((width_of(spans), action))
        self._targets = targets
        self.show_spans(spans)

    async def on_click(self, event: events.Click) -> None:
        if action := next((action for end, action in self._targets if event.x < end), ""):
            await self.screen.run_action(action)
