"""How a match stands, and how it ended."""

import numpy as np

from maze_tui.base.chart import Series
from maze_tui.base.text import amount, counted
from maze_tui.game.match import Match, Summary
from maze_tui.maze.world import EVENTS, Move, ends_episode
from maze_tui.ui.lines import Line, Span, bold, dim, line, signed
from maze_tui.ui.widgets.chart_panel import ChartPanel
from maze_tui.ui.widgets.panel import Panel

_FEEDBACK = {
    "step": ("A step.", "text"),
    "wall": ("Bump!", "bad"),
    "trap": ("A trap!", "bad"),
    "goal": ("Goal!", "good"),
}
_PLAYERS = (("you", "accent", "o"), ("agent", "bad", "+"))


def score_span(value: float) -> Span:
    return signed(value, amount(round(value, 2), True))


def feedback_on(match: Match, went: Move, action: int) -> Line:
    words, ink = _FEEDBACK[EVENTS[went.event]]
    if match.between_episodes and not ends_episode(went.event):
        words = "Out of moves."
    slipped = bold("You slipped. " if went.direction != action else "", "warn")
    onward = dim(" Enter goes on." if match.between_episodes and not match.over else "")
    return line(slipped, bold(f"{words} ", ink), score_span(went.reward), onward)


def show_totals(chart: ChartPanel, match: Match) -> None:
    palette, series = chart.palette, []
    for scores, (_, ink, glyph) in zip(match.episode_scores(), _PLAYERS, strict=True):
        totals, glyph = np.cumsum([0, *scores], dtype=float), "" if palette.colours else glyph
        series.append(Series(np.arange(len(totals)), totals, palette.style(ink), glyph=glyph))
    key = [
        bold(f"{'━' if palette.colours else glyph} {name} ", ink) for name, ink, glyph in _PLAYERS
    ]
    chart.show(chart.plotted(series[::-1]), "Cumulative reward", foot=key)


def show_scores(board: Panel, match: Match, feedback: Line) -> None:
    rules, both = match.maze.rules, match.episode_scores()
    episodes = range(len(both[0]))[-max(1, (board.inner.width - 6) // 6) :]
    lines = [*board.wrapped(feedback), [], []][:3]
    lines.append([dim("ep    " + "".join(f"{index + 1:>6}" for index in episodes))])
    for scores, (name, ink, _) in zip(both, _PLAYERS, strict=True):
        spans = map(score_span, scores[episodes.start :])
        lines.append([bold(f"{name:<6}", ink), *((text.rjust(6), sign) for text, sign in spans)])
    pays = " ".join(f"{event} {amount(getattr(rules, event), True)}" for event in _FEEDBACK)
    pushes = (", slippery" if rules.slip else "") + (", windy" if any(rules.wind) else "")
    board.show([*lines, *board.wrapped([dim(pays + pushes)])], "Score")


def show_result(board: Panel, match: Match, summary: Summary, record: float | None) -> None:
    """`record` is the best total from before this match."""
    maze, theirs = match.maze, match.rival.total_reward
    lead, best = round(match.total - theirs, 2), score_span(max(match.scores))
    verdict = bold(f"You win by {amount(lead)}!", "good") if lead else bold("A tie.")
    if lead < 0:
        verdict = bold(f"The agent wins by {amount(-lead)}.", "bad")
    lines = [[verdict], line("You ", score_span(match.total), ", agent ", score_span(theirs))]
    if summary.best_possible is not None:
        on_average = dim(" on average" if maze.rules.slip else "")
        lines.append(line("Best possible ", score_span(summary.best_possible), on_average))
    if summary.episodes_to_match:
        needed = bold(counted(summary.episodes_to_match, "episode"))
        lines.append(line("The agent needs ", needed, " to match your best, ", best, "."))
    else:
        tried = counted(summary.episodes_tried, "episode")
        lines.append(line("The agent had not matched your best, ", best, f", after {tried}."))
    if record is not None:
        words = "A new record. Before: " if match.total > record else "Your record: "
        lines.append(line(dim(words), score_span(record)))
    if maze.path is None and maze.name.startswith("seed"):
        lines.append([dim(f"maze-tui play --{maze.name}")])
    board.show([each for spans in lines for each in board.wrapped(spans)], "Result")
