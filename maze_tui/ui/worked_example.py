"""One step as a worked example in Markdown, in the words and numbers of the panels."""

import re

from maze_tui.base.files import FileKind, begins_with
from maze_tui.base.text import number, printable
from maze_tui.engine.records import Step
from maze_tui.session.frame import RunFrame
from maze_tui.study.narration import sentences_about
from maze_tui.ui.lines import Line
from maze_tui.ui.panels.headers import learner_title
from maze_tui.ui.panels.inside import code_for, numbers_for
from maze_tui.ui.panels.update import learns_h, source_of

HEADING = "# Worked example: step"
WORKED_EXAMPLE = FileKind("a worked example", begins_with(HEADING), (".md",))
MOST_PAIRS = 20
LARGEST_MAZE_SHOWN = 40


def worked_example(run: RunFrame, step: Step, command: str | None) -> str:
    maze, rules = run.maze, run.maze.rules
    parts = [
        f"{HEADING} {step.step:,} of {_escaped(learner_title(run))} on {_escaped(maze.name)}",
        f"The settings are {_escaped(str(run.settings))}, with seed {run.settings.seed}. This is "
        f"{step.kind.episode} {step.episode:,}. Cells are (row, column), "
        "counted from 0 at the top left."
        + (f" A move slips sideways with a chance of {rules.slip:g}." if rules.slip else ""),
    ]
    if max(maze.rows, maze.cols) <= LARGEST_MAZE_SHOWN:
        parts.append("\n".join(f"    {row}" for row in str(maze).splitlines()))
    parts += ["## What happened", sentences_about(step)[0], "## Line by line"]
    lines = [
        (
            _escaped(code_for(phase, step, run.has_h)),
            _escaped(_plain(numbers_for(phase, step, run.maze, run.has_h))),
        )
        for phase in (None, *step.phases)
    ]
    parts.append(_table(("The algorithm", "With this step's numbers"), lines))
    if run.has_q:
        parts += ["## The values that changed", _changes(step)]
    if len(step.changes_in_turn) > MOST_PAIRS:
        parts.append(f"{len(step.changes_in_turn) - MOST_PAIRS:,} more pairs changed.")
    parts.append("The numbers are rounded here, but not in the run.")
    if command:
        parts += ["To see this step in the debugger:", f"    {printable(command)}"]
    return "\n\n".join(parts) + "\n"


def _changes(step: Step) -> str:
    with_h = learns_h(step)
    names = (
        "Cell",
        "Move",
        "e" if step.has_traces else "From",
        "Q before",
        "Q after",
        *(("H before", "H after") if with_h else ()),
    )
    rows = []
    for each in step.changes_in_turn[:MOST_PAIRS]:
        values = each.q_before, each.q_after, each.h_before, each.h_after
        rows.append(
            (str(each.state), each.action, source_of(each, step), *map(number, values))[
                : len(names)
            ]
        )
    return _table(names, rows)


def _table(names: tuple[str, ...], rows: list[tuple[str, str]] | list[tuple[str, ...]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (names, ["---"] * len(names), *rows))


def _plain(spans: Line) -> str:
    return "".join(text for text, _ in spans)


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&#~$])", r"\\\1", printable(text))
