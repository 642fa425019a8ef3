"""The stars and best scores that are kept from one day to the next."""

import math
from collections.abc import Sequence

from maze_tui.base.store import Store
from maze_tui.game.level import MOST_STARS, Level, Score


class Progress(Store):
    def __init__(self) -> None:
        super().__init__("progress")

    def stars(self, level: Level) -> int:
        """A level has the stars of its weakest stage."""
        return min(self.stage_stars(level, index) for index in range(len(level.stages)))

    def stage_stars(self, level: Level, index: int) -> int:
        keys = level.key, level.earlier_key
        stars = max(self.entries.get(f"{key} stage {index + 1} stars", 0) for key in keys)
        return int(stars) if 0 <= stars <= MOST_STARS else 0

    def tally(self, levels: Sequence[Level]) -> str:
        """Such as `7 of 15`."""
        return f"{sum(map(self.stars, levels))} of {MOST_STARS * len(levels)}"

    def weakest_stage(self, level: Level) -> int:
        return min(range(len(level.stages)), key=lambda index: self.stage_stars(level, index))

    def note_stage(self, level: Level, index: int, score: Score) -> None:
        self.note_best(f"{level.key} stage {index + 1} stars", score.stars)

    def note_best(self, name: str, value: float) -> None:
        if math.isfinite(value):
            self.put(name, value)
