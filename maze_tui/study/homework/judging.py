"""In the student's own process: find the loops, record them, and give the two verdicts."""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from maze_tui.base.text import counted
from maze_tui.observing.program import Entry, Program
from maze_tui.observing.tape import Request
from maze_tui.observing.trial import Loop, attempts
from maze_tui.study.homework import habits
from maze_tui.study.homework.choices import Exploring, judge_exploring
from maze_tui.study.homework.diagnosis import Diagnosis, diagnose
from maze_tui.study.homework.difference import first_difference
from maze_tui.study.homework.evidence import doubt_about
from maze_tui.study.homework.exercises import greedier, longer, plans_for, request_for
from maze_tui.study.homework.findings import about_a_right_update, mistakes_in, named, notes_on
from maze_tui.study.homework.recording import Plan, Recording, record
from maze_tui.study.homework.report import Report
from maze_tui.study.homework.starting_values import filled_in
from maze_tui.study.homework.update_rules import CHECKABLE, UpdateRule

MOST_LOOPS = 4
NO_TABLE = (
    "No table of Q was found among its variables. Keep Q in a variable or an attribute, with a "
    "value for each state and action, and make it before the first step."
)


def judge_file(
    send: Callable[[object], None], path: Path, algorithm: str | None, seed: int, n: int
) -> None:
    program = Program(path)
    if not (report := judged(program.entries(), algorithm, seed, n)):
        raise program.nothing_seen()
    send(report)


def judged(entries: list[Entry], algorithm: str | None, seed: int, n: int) -> Report | None:
    """The first way of starting it that shows its update counts. None if it never steps."""
    request, undecided = request_for(seed, n), None
    for loops in attempts(entries, request):
        reports = [_Judge(each, algorithm, request).report() for each in loops[:MOST_LOOPS]]
        report = _of_several(loops, reports, algorithm)
        if report.is_judged or report.update_is_right:
            return report
        undecided = undecided or report
    return undecided


def _of_several(loops: list[Loop], reports: list[Report], algorithm: str | None) -> Report:
    """Every loop must pass, but for those that are another algorithm than the one asked for."""
    asked = [each for each in reports if not each.other_algorithm] or reports
    report = min(asked, key=lambda each: (each.ok, not each.is_judged))
    if len(loops) == 1:
        return report
    lines = [_own_line(each, loops) for each in loops]
    listed = ", ".join(
        f"line {line} ({each.algorithm}: {each.result})"
        for line, each in zip(lines, reports, strict=False)
    )
    which = (
        f"It has {len(loops)} loops that learn. Those checked start from {listed}. "
        f"This report is about line {lines[reports.index(report)]}."
    )
    return replace(report, details=(which, *report.details))


def _own_line(loop: Loop, loops: list[Loop]) -> int:
    """Of the first call that leads to this loop and not to all the others."""
    own = (call for call in loop.site if not all(call in each.site for each in loops))
    return next(own, loop.site[-1])[1]


class _Judge:
    def __init__(self, loop: Loop, algorithm: str | None, request: Request) -> None:
        self._loop, self._asked = loop, CHECKABLE[algorithm] if algorithm else None
        self._plans = plans_for(loop, request)
        # What an entry counts as that a dict does not have yet.
        self._default = 0.0
        self._raw: list[Recording] = []
        self._recordings: list[Recording] = []

    def report(self) -> Report:
        name = self._asked.name if self._asked else ""
        if not self._loop.places:
            return Report("", name, details=(NO_TABLE,))
        self._record(*self._plans)
        if not any(each.steps for each in self._recordings):
            found = named(mistakes_in(self._loop, self._recordings))
            return Report("", name, details=("It took no whole step.",), mistakes=found)
        diagnosis = self._diagnosis()
        doubt = doubt_about(diagnosis.meant, self._recordings) if diagnosis.is_right else None
        if doubt and not doubt.is_fault:
            self._record(longer(self._plans[0]))
            diagnosis = self._diagnosis()
            doubt = doubt_about(diagnosis.meant, self._recordings) if diagnosis.is_right else None
        nearest = diagnosis.meant.rule.name if self._has_learned() else ""
        report = Report("", name or nearest, is_asked=bool(name))
        if doubt:
            verdict = False if doubt.is_fault else None
            report = replace(report, update_is_right=verdict, details=(doubt.text,))
        elif diagnosis.is_right:
            details = (about_a_right_update(self._loop, diagnosis.meant, self._recordings),)
            report = replace(report, update_is_right=True, details=details)
        else:
            report = self._with_difference(report, diagnosis)
        exploring = self._exploring(diagnosis)
        unseen = [habits.UNSEEN_START] if math.isnan(self._default) else []
        keys = [*diagnosis.mistakes, *mistakes_in(self._loop, self._recordings), exploring.mistake]
        return replace(
            report,
            exploring_is_sound=exploring.is_sound,
            details=(*filter(None, [exploring.evidence, *report.details, self._earlier_error()]),),
            mistakes=named(keys),
            notes=(*exploring.notes, *notes_on(diagnosis.done, self._recordings), *unseen),
        )

    def _record(self, *plans: Plan) -> None:
        """Planning makes many updates in a step, so it is recorded line by line, and for less."""
        if self._asked and self._asked.plans:
            plans = tuple(each._replace(by_line=True, steps=each.steps // 3) for each in plans)
        new = [record(self._loop, each) for each in plans]
        self._raw += new
        self._recordings += [filled_in(each, self._default) for each in new]

    def _rules(self, asked: UpdateRule | None) -> list[UpdateRule]:
        tables = self._recordings[0].tables
        by_line = self._recordings[0].plan.by_line
        possible = [
            e for e in CHECKABLE.values() if e.tables == tables and (by_line or not e.plans)
        ]
        return [asked] if asked in possible else possible

    def _diagnosis(self) -> Diagnosis:
        if not self._asked and any(map(_reaches_earlier_episodes, self._recordings)):
            self._try_planning()
        rules = self._rules(self._asked)
        found = diagnose(rules if self._has_learned() else rules[:1], self._recordings)
        if self._asked and self._asked not in rules:
            return Diagnosis(found.meant, None)
        if found.done:
            return found
        if any(math.isnan(q) for q in self._raw[0].start):
            unknown = [filled_in(each, math.nan) for each in self._raw]
            if (other := diagnose(rules, unknown, most_mistakes=0)).is_right:
                self._default, self._recordings = math.nan, unknown
                return other
        return found

    def _try_planning(self) -> None:
        """Traces that outlive their episode look the same, until they are seen line by line."""
        first = record(self._loop, self._plans[0]._replace(by_line=True, steps=200))
        rules = [each for each in CHECKABLE.values() if each.tables == 1]
        nearest = diagnose(rules, [filled_in(first, self._default)], most_mistakes=1).meant.rule
        if nearest.plans:
            self._asked, self._raw, self._recordings = nearest, [], []
            self._record(*self._plans)

    def _has_learned(self) -> bool:
        return any(step.changes for each in self._recordings for step in each.steps)

    def _with_difference(self, report: Report, diagnosis: Diagnosis) -> Report:
        lines, difference = first_difference(diagnosis.meant, self._recordings)
        if self._asked and self._asked.tables != self._recordings[0].tables:
            tables = counted(self._recordings[0].tables, "table")
            lines = [
                f"It learns in {tables} of Q, and {self._asked.name} has {self._asked.tables}."
            ]
        other = None
        if not self._has_learned():
            lines.insert(0, "Your Q never changes. Is the update still missing?")
        elif report.is_asked:
            found = diagnose(self._rules(None), self._recordings, most_mistakes=0)
            if found.is_right and not doubt_about(found.meant, self._recordings):
                other = found.meant.rule.name
                lines.append(
                    f"It is a right {other}. If you meant that, add `--algorithm {other}`."
                )
        return replace(
            report,
            update_is_right=False,
            details=tuple(lines),
            first_difference=difference,
            other_algorithm=other,
        )

    def _exploring(self, diagnosis: Diagnosis) -> Exploring:
        """A loop that has lost track of its state, or of its Q, shows nothing of how it chooses."""
        is_followed = diagnosis.done or self._recordings[0].holds_integers
        if not is_followed or "stuck-at-start" in diagnosis.mistakes:
            return Exploring(None)
        recordings = list(self._recordings)
        for more in (greedier(self._plans[0]), longer(greedier(self._plans[0]))):
            found = judge_exploring(recordings)
            if found.is_sound is not None or not diagnosis.is_right:
                return found
            recordings.append(filled_in(record(self._loop, more), self._default))
        return judge_exploring(recordings)

    def _earlier_error(self) -> str:
        error, called = self._loop.earlier_error, self._loop.called or "the file"
        return error and f"Only {called} was checked, since another part fails: {error}"


def _reaches_earlier_episodes(recording: Recording) -> bool:
    """Whether a step changes several pairs, of which its episode has not met one."""
    met = set()
    for step in recording.steps:
        met.add(recording.env.actions * step.state + step.action)
        if recording.tables == 1 and len(step.changes) > 1 and not met.issuperset(step.changes):
            return True
        met = set() if step.ends else met
    return False
