"""Watch, debug and compare reinforcement learning in mazes. See docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from maze_tui.api import *  # noqa: F403

__version__ = "0.1.0"
__all__ = [  # noqa: F405
    "ACTIONS",
    "Advice",
    "Comparison",
    "Heuristic",
    "InputError",
    "Maze",
    "Performance",
    "Report",
    "Run",
    "Settings",
    "Solution",
    "Step",
    "advise",
    "check",
    "compare",
    "draw",
    "evaluate",
    "export_policy",
    "export_q",
    "generate",
    "load",
    "load_run",
    "outcomes",
    "save",
    "solve",
    "start",
    "train",
    "watch",
]


def __getattr__(name: str) -> object:
    # Loading on first use keeps NumPy out of `maze-tui --version`.
    if name not in __all__:
        raise AttributeError(f"module 'maze_tui' has no attribute {name!r}")
    return getattr(import_module("maze_tui.api"), name)


def __dir__() -> list[str]:
    return __all__
