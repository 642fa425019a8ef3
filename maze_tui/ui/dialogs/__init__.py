"""Questions asked over a screen. They load on first use, which keeps the first frame early."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from maze_tui.ui.dialogs.all import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name.startswith("_") or name == "all":
            raise AttributeError(name)
        return getattr(import_module("maze_tui.ui.dialogs.all"), name)
