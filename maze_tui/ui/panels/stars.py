"""Stars, and the marks that earn them."""

from maze_tui.base.text import counted
from maze_tui.game.level import MOST_STARS, Stage
from maze_tui.game.measures import MEASURES
from maze_tui.ui.lines import Line, Span, bold, dim, line
from maze_tui.views.glyphs import NO_STAR, STAR


def stars_span(stars: int) -> Span:
    return bold(STAR * stars + NO_STAR * (MOST_STARS - stars), "warn" if stars else "dim")


def mark_lines(stage: Stage, used: str) -> list[Line]:
    """A line for each star. `used` is what the par counts: a try or a piece."""
    spell, lines = MEASURES[stage.measure].spell, []
    for stars, mark in enumerate(stage.stars, 1):
        words = f"{spell(mark)} or {'less' if stage.less_is_better else 'more'}"
        if stage.aim is not None:
            words = f"{spell(stage.aim)} ± {spell(mark)}"
        par = ""
        if stars == MOST_STARS and stage.par is not None:
            par = f", {'in' if used == 'try' else 'at most'} {how_many(stage.par, used)}"
        lines.append(line(bold(f"{STAR * stars:<4}", "warn"), words, dim(par)))
    return lines


def how_many(count: int, noun: str) -> str:
    return counted(count, noun).replace("trys", "tries")


def verdict_on(stage: Stage, figure: float, count: int, used: str) -> Line:
    stars = stage.stars_for(figure, count)
    if stage.stars_for(figure) > stars:
        advice = "Now use fewer pieces." if used == "piece" else "It took too many tries for three."
        return [(f"That is the mark. {advice}", "good")]
    words = ("Not yet. h gives a hint.", "Passed. Can you do better?", "Two stars, and one to go.")
    return [((*words, "Perfect! Tab goes on.")[stars], "good" if stars else "bad")]
