"""A point in a run, as `--at` names it."""

from typing import NamedTuple

from maze_tui.base.errors import InputError
from maze_tui.base.jobs import Job
from maze_tui.base.options import Option
from maze_tui.history.run import Run

_NUMBER = Option("the step or episode", "", "", (0, 1e15), whole=True)


class Moment(NamedTuple):
    """After so many steps, or `steps_in` steps after an episode is about to begin."""

    unit: str
    number: int
    steps_in: int = 0

    @classmethod
    def parse(cls, given: str | int) -> Moment:
        """From a step such as `1,500`, or from `episode=20`."""
        unit, _, number = str(given).lower().rpartition("=")
        if unit.strip() not in ("", "step", "episode"):
            raise InputError(f"a moment is a step, or is written like episode=20, not {given!r}")
        return cls(unit.strip() or "step", _NUMBER.parse(number.replace(",", "")))

    def seeking(self, run: Run) -> Job[None]:
        if self.unit == "episode":
            yield from run.navigator.seeking_episode(self.number)
            if self.steps_in:
                yield from run.navigator.seeking(run.steps + self.steps_in)
        else:
            yield from run.navigator.seeking(self.number)
