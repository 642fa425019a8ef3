"""What a level asks, the settings on offer, and how the last try went."""

from maze_tui.base.text import amount, counted, number
from maze_tui.engine.settings import Settings, spelled
from maze_tui.game.attempts import Attempt
from maze_tui.game.level import Stage
from maze_tui.game.measures import MEASURES
from maze_tui.game.quiz import Quiz, next_term
from maze_tui.ui.lines import Line, Span, bold, dim, line
from maze_tui.ui.panels.update import main_phases, sum_line
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views.glyphs import NO_STAR, STAR

_REMARKS = ("Not yet.", "Passed. Can you do better?", "Close to the best.", "Perfect! n goes on.")


def stars_span(stars: int) -> Span:
    return bold(STAR * stars + NO_STAR * (3 - stars), "warn" if stars else "dim")


def show_brief(panel: Panel, stage: Stage, story: str, hinted: bool, rest: list[Line]) -> None:
    """Short of room, the gaps go first and then the start of the story."""
    opening = (stage.hint, "warn") if hinted else (story, "text")
    parts = [[opening], [], [bold(stage.task, "accent")], *rest]
    lines = [each for spans in parts for each in panel.wrapped(spans)]
    if len(lines) > panel.inner.height:
        lines = [each for each in lines if each][-panel.inner.height :]
    panel.show(lines, "Hint" if hinted else "Task")


def control_lines(stage: Stage, settings: Settings, chosen_row: int) -> list[Line]:
    measure, now = MEASURES[stage.measure], settings.options()
    lines: list[Line] = [[]]
    for row, name in enumerate(stage.choices):
        value = now[name] if isinstance(now[name], str) else amount(now[name])
        picker = f"◂ {value} ▸", "bold paper on accent" if row == chosen_row else "text"
        unused = dim("" if settings.uses(name) else " unused")
        lines.append(line(f"{settings.option(name).label:<14}", picker, unused))
    sign = "≤" if stage.less_is_better else "≥"
    marks: Line = []
    for stars, mark in enumerate(stage.stars, 1):
        marks += [bold(STAR * stars, "warn"), dim(f"{sign}{measure.spell(mark)} ")]
    measured = f"{measure.label.capitalize()}, over {counted(stage.seeds, 'seed')}"
    return [*lines, [], [dim(measured)], marks, []]


def attempt_lines(
    stage: Stage, settings: Settings, attempt: Attempt | None, hinted: bool
) -> list[Line]:
    enter = bold("enter", "accent")
    if not attempt:
        return [line(dim("Press "), enter, dim(" to try it."))]
    figure = MEASURES[stage.measure].spell(attempt.value)
    if attempt.typical.settings.changed({"seed": settings.seed}) != settings:
        return [line(dim(f"Last try: {figure}. "), enter, dim(" tries again."))]
    if attempt.diverged:
        return [[bold("The values ran away. Try something gentler.", "bad")]]
    remark = _REMARKS[attempt.stars] + ("" if attempt.stars or hinted else " h gives a hint.")
    result = line("Result ", bold(figure), " ", stars_span(attempt.stars))
    return [result, [(remark, "good" if attempt.stars else "bad")]]


def question_lines(stage: Stage, quiz: Quiz, typed: str) -> list[Line]:
    step, settings = quiz.step, quiz.step.settings
    count = dim(f"{len(quiz.marks) + (quiz.answer is None)} of 3: ")
    next_name, next_value = next_term(step)
    reward = amount(step.reward + step.bonus)
    lines = [
        line(count, f"{step.state} ", bold(step.action), f" to {step.next_state}"),
        line(dim("old Q "), number(step.q_before), dim("  reward r "), reward),
        line(dim(f"next, {next_name} "), number(next_value)),
        line(dim("α "), spelled(settings.alpha), dim("  γ "), amount(settings.gamma)),
        [],
        [dim("new = old + α×(r + γ×next − old)")],
        [],
    ]
    if quiz.answer is None:
        return [*lines, line("Type the new Q: ", (f" {typed}_ ", "bold paper on accent"))]
    words, ink = ("Right!", "good") if quiz.marks[-1] else (f"Not {amount(quiz.answer)}.", "bad")
    ending = line(" ", stars_span(stage.stars_for(sum(quiz.marks)))) if quiz.over else []
    return [*lines, *map(sum_line, main_phases(step)[:2]), [bold(words, ink), *ending]]
