"""The tries at a Guide level, ranked among other placements."""

import math
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from maze_tui.base.text import counted
from maze_tui.game.guiding import scored_episodes
from maze_tui.game.level import Level, Score, Stage
from maze_tui.game.measures import MEASURES
from maze_tui.game.references import references_for
from maze_tui.history.run import Run
from maze_tui.ui.lines import Line, dim, key_name, line
from maze_tui.ui.panels.stars import mark_lines, stars_span, verdict_on
from maze_tui.ui.widgets.panel import Panel

NAME_WIDTH, FIGURE_WIDTH = 12, 7
# Notes may take the place of any rows beyond these.
FEWEST_ROWS = 4


class Row(NamedTuple):
    name: str
    figure: float
    pieces: int
    ink: str = "dim"
    # Only the player's own tries show any.
    stars: int | None = None


def show_ranking(
    panel: Panel,
    level: Level,
    stage: Stage,
    baseline: float | None,
    tries: Sequence[Score],
    played: Run | None,
    falls: Iterable[int],
    is_replaying: bool,
) -> None:
    """`played` is the run of the latest try, once it has ended, and `falls` are that run's."""
    rows = _rows(level, baseline, tries)
    marks = [part for mark in mark_lines(stage, "piece") for part in _fitted(panel, mark)]
    notes: list[str] = []
    if is_replaying:
        ending = panel.wrapped([dim("Watch how it does.")])
    elif not tries:
        ending = panel.wrapped(line(key_name("enter"), " runs it. Watch it with no pieces first."))
    else:
        verdict = verdict_on(stage, tries[-1].figure, _pieces_in(tries[-1]), "piece")
        ending = panel.wrapped(verdict)
        notes = [*(_mishaps(stage, played, sum(falls)) if played else []), *_notes(stage, rows)]
    room = max(1, panel.inner.height - len(marks) - len(ending))
    for note in notes:
        lines = panel.wrapped([dim(note)])
        if room - len(lines) >= min(len(rows), FEWEST_ROWS):
            ending, room = ending + lines, room - len(lines)
    gap: list[Line] = [[]] if room >= len(rows) + 2 else []

    def rank(row: Row) -> tuple[float, int]:
        return math.inf if math.isnan(row.figure) else -stage.merit(row.figure), row.pieces

    ranked = [_line(stage, row) for row in sorted(rows[:room], key=rank)]
    measure = MEASURES[stage.measure]
    average = "mean" if measure.over_seeds is fmean else "median"
    foot = [dim(f"scores: {average} of {stage.seeds} runs")] if stage.seeds > 1 else None
    panel.show([*marks, *gap, *ranked, *gap, *ending], measure.label.capitalize(), foot=foot)


def _pieces_in(score: Score) -> int:
    return len(score.solution["pieces"])


def _rows(level: Level, baseline: float | None, tries: Sequence[Score]) -> list[Row]:
    """Those at the end are the first to be left out of a small panel."""
    bare = [] if baseline is None else [Row("no pieces", baseline, 0)]
    if not tries:
        return bare
    latest, earlier = tries[-1], list(enumerate(tries[:-1], 1))
    count = _pieces_in(latest)
    return [
        Row("you", latest.figure, count, "bold accent", latest.stars),
        *(Row(*each) for each in references_for(level, count)),
        *(bare if count else []),
        *(
            Row(f"try {number}", each.figure, _pieces_in(each), "text", each.stars)
            for number, each in reversed(earlier)
            if _pieces_in(each)
        ),
    ]


def _line(stage: Stage, row: Row) -> Line:
    stars = [] if row.stars is None else [stars_span(row.stars)]
    name = row.name.ljust(NAME_WIDTH - sum(len(text) + 1 for text, _ in stars))
    figure = MEASURES[stage.measure].spell(row.figure).rjust(FIGURE_WIDTH)
    pieces = f"  {counted(row.pieces, 'piece')}"
    return line((name, row.ink), *stars, " " * len(stars), (figure + pieces, row.ink))


def _fitted(panel: Panel, mark: Line) -> list[Line]:
    """In a narrow panel, the limit on pieces is given as a sign."""
    short = [(text.replace(", at most ", ", ≤"), ink) for text, ink in mark]
    return panel.wrapped(panel.fitting(mark, short) or short)


def _mishaps(stage: Stage, run: Run, falls: int) -> list[str]:
    notes, scored = [], scored_episodes(stage)
    if run.maze.traps:
        span = f" in its last {counted(scored, 'episode')}" if scored < stage.episodes else ""
        notes.append(f"This run had {counted(falls, 'fall')}{span}.")
    lost = int((run.results["event"] == "truncated").sum())
    if 4 * lost >= run.episodes:
        notes.append(f"In this run, {lost} of {counted(run.episodes, 'episode')} timed out.")
    return notes


def _notes(stage: Stage, rows: Sequence[Row]) -> list[str]:
    """What the other rows are. Those at the end are the first to be left out."""
    if not any(row.name == "obvious try" for row in rows):
        return []
    return [
        f"Obvious try: {stage.obvious}.",
        "Best: what a computer search found. Random: the median of random placements.",
    ]
