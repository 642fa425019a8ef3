"""The tries at a Guide level, ranked among other placements."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from maze_tui.base.text import counted
from maze_tui.game.level import Level, Score, Stage
from maze_tui.game.measures import MEASURES
from maze_tui.game.references import references_for
from maze_tui.history.run import Run
from maze_tui.ui.lines import Line, dim, key_name, line
from maze_tui.ui.panels.stars import mark_lines, stars_span, verdict_on
from maze_tui.ui.widgets.panel import Panel

NAME_WIDTH, FIGURE_WIDTH = 12, 7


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
    is_replaying: bool,
) -> None:
    """`played` is the run of the latest try."""
    rows = _rows(level, baseline, tries)
    marks = [part for mark in mark_lines(stage, "piece") for part in panel.wrapped(mark)]
    if is_replaying:
        ending = panel.wrapped([dim("Watch how it does.")])
    elif not tries:
        ending = panel.wrapped(line(key_name("enter"), dim(" runs it, with or without pieces.")))
    else:
        verdict = verdict_on(stage, tries[-1].figure, _pieces_in(tries[-1]), "piece")
        ending = panel.wrapped(verdict)
    room = max(1, panel.inner.height - len(marks) - len(ending))
    remark = _lost_episodes(panel, played) if played and not is_replaying else []
    ending += remark if room >= len(rows) + len(remark) else []
    gap: list[Line] = [[]] if room >= len(rows) + len(remark) + 2 else []

    def rank(row: Row) -> tuple[float, int]:
        return math.inf if math.isnan(row.figure) else -stage.merit(row.figure), row.pieces

    ranked = [_line(stage, row) for row in sorted(rows[:room], key=rank)]
    panel.show([*marks, *gap, *ranked, *gap, *ending], MEASURES[stage.measure].label.capitalize())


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


def _lost_episodes(panel: Panel, run: Run) -> list[Line]:
    lost = int((run.results["event"] == "truncated").sum())
    text = f"This run timed out in {lost} of {counted(run.episodes, 'episode')}."
    return panel.wrapped([dim(text)]) if 4 * lost >= run.episodes else []
