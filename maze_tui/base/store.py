"""Small JSON files in the user's data folder. One that cannot be read is never written over."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from maze_tui.base.errors import InputError
from maze_tui.base.files import write_text

FORMAT_VERSION = 1


def data_folder() -> Path:
    from platformdirs import user_data_path  # Not needed for the first frame.

    return Path(os.environ.get("MAZE_TUI_DATA") or user_data_path("maze-tui", appauthor=False))


class JsonStore[T]:
    """Values by name. `trouble` says why they are kept only until the program ends, if so."""

    def __init__(self, name: str, checked: Callable[[Any], T]) -> None:
        self.path, self._checked = data_folder() / f"{name}.json", checked
        self.entries: dict[str, T] = {}
        self.trouble = ""
        self._read()

    def update(self, name: str, changed: Callable[[T | None], T]) -> None:
        self._read()  # Another copy of the program may have added to it.
        self.entries[name] = changed(self.entries.get(name))
        if self.trouble:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            content = {"format_version": FORMAT_VERSION, "entries": self.entries}
            write_text(self.path, json.dumps(content, indent=1))
        except OSError, InputError:
            self.trouble = f"{self.path} cannot be written, so nothing will be kept."

    def _read(self) -> None:
        try:
            content: Any = json.loads(self.path.read_bytes())
            if content["format_version"] != FORMAT_VERSION:
                self.trouble = f"{self.path} is from a newer release, so nothing will be kept."
            else:
                self.entries |= {
                    name: self._checked(each) for name, each in content["entries"].items()
                }
        except FileNotFoundError, NotADirectoryError:
            pass
        except (
            OSError,
            ValueError,
            TypeError,
            LookupError,
            AttributeError,
            OverflowError,
            RecursionError,
        ):
            self.trouble = f"{self.path} is damaged. It is left alone, and nothing will be kept."


class Store(JsonStore[float]):
    """Numbers by name."""

    def __init__(self, name: str) -> None:
        super().__init__(name, float)

    def put(self, name: str, value: float, better: Callable[[float, float], float] = max) -> None:
        """Keep the better of this value and any that is known."""
        self.update(name, lambda known: value if known is None else better(value, known))
