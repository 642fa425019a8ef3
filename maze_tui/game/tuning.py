"""Tune levels: choose settings, and try them. Every try is kept."""

from collections.abc import Mapping
from typing import Any

from maze_tui.base.errors import InputError
from maze_tui.base.jobs import Job
from maze_tui.game.attempts import Attempt, attempting
from maze_tui.game.level import Score, Stage
from maze_tui.maze.grid import Maze

# A value for each setting that the stage offers, in its order.
SettingValues = tuple[Any, ...]


class Tuning:
    def __init__(self, maze: Maze, stage: Stage) -> None:
        self.maze, self.stage = maze, stage
        self.baseline: SettingValues = tuple(
            stage.settings.options()[name] for name in stage.choices
        )
        # In the order in which they were first tried.
        self.figures: dict[SettingValues, float] = {}
        # Those that the game has run for the player, once the mark was reached.
        self.swept: dict[SettingValues, float] = {}

    @property
    def known(self) -> dict[SettingValues, float]:
        return self.figures | self.swept

    @property
    def axis(self) -> int:
        """The index of the setting with the most values."""
        counts = [len(values) for values in self.stage.choices.values()]
        return counts.index(max(counts))

    @property
    def tries(self) -> list[SettingValues]:
        """The baseline is free, and so is a second look at a try."""
        return [each for each in self.figures if each != self.baseline]

    def options_of(self, choice: SettingValues) -> dict[str, Any]:
        return dict(zip(self.stage.choices, choice, strict=True))

    def attempting(self, choice: SettingValues) -> Job[Attempt]:
        settings = self.stage.settings.changed(self.options_of(choice))
        return attempting(self.maze, self.stage, settings)

    def sweeping(self, choice: SettingValues) -> Job[dict[SettingValues, float]]:
        """The figure for each value along the axis, with the other settings as in `choice`."""
        figures, axis = {}, self.axis
        for value in list(self.stage.choices.values())[axis]:
            each = (*choice[:axis], value, *choice[axis + 1 :])
            figures[each] = (yield from self.attempting(each)).figure
        return figures

    def score_of(self, choice: SettingValues) -> Score:
        """It has been tried, and counts with the tries that came before it."""
        tries = [] if choice == self.baseline else self.tries[: self.tries.index(choice) + 1]
        figure = self.figures[choice]
        solution = {"tries": [self.options_of(each) for each in tries]}
        return Score(self.stage.stars_for(figure, len(tries)), figure, solution)


def rescoring(maze: Maze, stage: Stage, solution: Mapping[str, Any]) -> Job[Score]:
    tuning = Tuning(maze, stage)
    choice = tuning.baseline
    for options in solution["tries"]:
        if any(options[name] not in values for name, values in stage.choices.items()):
            raise InputError("it uses a setting that the level does not offer")
        choice = tuple(options[name] for name in stage.choices)
        tuning.figures[choice] = 0.0
    tuning.figures[choice] = (yield from tuning.attempting(choice)).figure
    return tuning.score_of(choice)
