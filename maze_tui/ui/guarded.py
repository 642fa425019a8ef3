"""Keeping one failed handler from ending the app, and with it the run."""

from typing import TYPE_CHECKING, Any

from textual.message import Message
from textual.screen import Screen

if TYPE_CHECKING:
    from maze_tui.ui.app import MazeApp


class GuardedScreen(Screen[Any]):
    app: "MazeApp"

    async def _dispatch_message(self, message: Message) -> None:
        # Textual has no public hook for this: it ends the app on any exception in a handler.
        with self.app.reporting():
            await super()._dispatch_message(message)
