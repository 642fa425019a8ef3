"""Getting ready in the background what later keys would otherwise wait for."""

from importlib import import_module

LATER_MODULES = ("dialogs.all", "screens.menu", "screens.race", "screens.editor")


def warm_up() -> None:
    for name in LATER_MODULES:
        import_module(f"maze_tui.ui.{name}")
