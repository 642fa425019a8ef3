"""What the check says of one file."""

from dataclasses import dataclass, field
from typing import NamedTuple

from maze_tui.base.arrays import Floats
from maze_tui.observing.tape import Batch, Request


class Finding(NamedTuple):
    """A mistake with its cure, or a habit with when it would hurt."""

    name: str
    text: str


class FirstDifference(NamedTuple):
    """Their run up to there, and what Q should have been at the start and after each step."""

    request: Request
    first_q: Floats
    steps: Batch
    expected: Floats
    state: int
    action: int


@dataclass(frozen=True)
class Report:
    file: str
    algorithm: str
    # Each is None if it could not be judged.
    update_is_right: bool | None = None
    exploring_is_sound: bool | None = None
    details: tuple[str, ...] = ()
    mistakes: tuple[Finding, ...] = ()
    notes: tuple[Finding, ...] = ()
    # Why the file could not be checked.
    error: str | None = None
    strict: bool = False
    first_difference: FirstDifference | None = field(default=None, repr=False, compare=False)
    # Whether `algorithm` was asked for, and not found. If it was, the one that the program is.
    is_asked: bool = True
    other_algorithm: str | None = None

    @property
    def ok(self) -> bool:
        return bool(self.update_is_right and self.exploring_is_sound) and not self._has_fault

    @property
    def is_judged(self) -> bool:
        """False if it could not be run, or showed too little either to pass or to fail."""
        return self.ok or self._has_fault

    @property
    def result(self) -> str:
        if self.error:
            return "error"
        return "pass" if self.ok else "fail" if self.is_judged else "not judged"

    @property
    def _has_fault(self) -> bool:
        is_wrong = False in (self.update_is_right, self.exploring_is_sound)
        return is_wrong or bool(self.mistakes or (self.strict and self.notes))

    @property
    def diagnosis(self) -> str | None:
        return "; ".join(mistake.name for mistake in self.mistakes) or None

    def as_json(self) -> dict[str, object]:
        names = (
            "file algorithm ok result update_is_right exploring_is_sound diagnosis details error"
        )
        lists = {"mistakes": self.mistakes, "notes": self.notes}
        found = {name: [each._asdict() for each in findings] for name, findings in lists.items()}
        return {name: getattr(self, name) for name in names.split()} | found

    def paragraphs(self) -> list[list[str]]:
        if self.error:
            return [[self.error]]
        update = {True: "is right", False: "is wrong", None: "was not judged"}[self.update_is_right]
        opening = f"As {self.algorithm}, the" if self.algorithm else "The"
        if self.algorithm and not self.is_asked:
            opening = (
                f"It {'is' if self.update_is_right else 'comes nearest to'} {self.algorithm}. The"
            )
        exploring = {True: "is sound", False: "is not sound", None: "was not judged"}
        verdicts = [
            f"{opening} update {update}.",
            f"The exploring {exploring[self.exploring_is_sound]}.",
        ]
        failing = self.strict and self.notes and not self.mistakes and self.update_is_right
        return [
            verdicts,
            *([f"Mistake: {each.name}.", each.text] for each in self.mistakes),
            list(self.details),
            *([f"Note: {each.text}"] for each in self.notes),
            *([["With --strict, a note counts as a failure."]] if failing else []),
        ]

    def __str__(self) -> str:
        return "\n\n".join("\n".join(lines) for lines in self.paragraphs() if lines)
