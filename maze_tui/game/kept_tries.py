"""The tries of a Tune stage, which are kept so that leaving does not give them back."""

import json
from contextlib import suppress

from maze_tui.base.store import Store
from maze_tui.game.level import Level
from maze_tui.game.tuning import SettingValues


class KeptTries(Store):
    def __init__(self, level: Level, index: int) -> None:
        super().__init__("tries")
        self._prefix, self._stage = f"{level.key} stage {index + 1} ", level.stages[index]

    def figures(self) -> dict[SettingValues, float]:
        """In the order in which they were first tried."""
        figures = {}
        for name, figure in self.entries.items():
            # Another stage's name does not parse, and the level may have changed since.
            with suppress(TypeError, ValueError):
                choice = tuple(json.loads(name.removeprefix(self._prefix)))
                offered = zip(choice, self._stage.choices.values(), strict=True)
                if all(value in values for value, values in offered):
                    figures[choice] = figure
        return figures

    def note(self, choice: SettingValues, figure: float) -> None:
        self.put(self._prefix + json.dumps(choice), figure, lambda new, _: new)
