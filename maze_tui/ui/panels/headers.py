"""The line at the top of a screen that shows runs."""

import math
import time
from dataclasses import replace

from maze_tui.base.text import amount, brief, compact, printable
from maze_tui.engine.settings import Settings
from maze_tui.session.frame import Frame, RunFrame, Status
from maze_tui.ui.lines import Line, bold, dim, line, shorten

# Work that is over sooner than this is not worth a flicker in the header.
UNMENTIONED_SECONDS = 0.02


def learner_title(run: RunFrame) -> str:
    own = f" + {shorten(printable(run.heuristic_name), 12)}" if run.heuristic_name else ""
    return (
        run.settings.method.title
        + own
        + (" on a fixed policy" if run.settings.fixed_policy else "")
    )


def rounded_rates(settings: Settings) -> Settings:
    """ε and α have many digits once they have decayed."""
    alpha = settings.alpha if isinstance(settings.alpha, str) else float(f"{settings.alpha:.3g}")
    return replace(settings, epsilon=float(f"{settings.epsilon:.3g}"), alpha=alpha)


def episode_labels(run: RunFrame) -> tuple[Line, Line]:
    """In longer words and in shorter."""
    step, number = run.step, run.position.episodes + 1
    unit, stage = run.settings.kind.episode, f" ({run.stage})" if run.stage else ""
    if step and (run.inside or step.kind.has_agent):
        number, stage = step.episode, " ends" if step.episode < number and not stage else stage
    short = "ep" if unit == "episode" else unit
    return line(dim(f"{unit} "), f"{number:,}{stage}"), line(dim(f"{short} "), compact(number))


def speed_label(speed: float) -> str:
    return "flat out" if math.isinf(speed) else f"{brief(speed)}/s"


def busy_line(label: str, progress: float) -> Line:
    return line(bold(f"{label} {progress:.0%}", "warn"), dim(" esc stops"))


def status_line(status: Status) -> Line:
    if status.label and time.perf_counter() > status.began + UNMENTIONED_SECONDS:
        return busy_line(status.label, status.progress)
    if not status.playing:
        return [bold("❚❚ paused", "warn")]
    speed = status.speed
    if speed > 1000 and status.compiling:
        return line(bold("▸ compiling", "warn"), dim(" once"))
    if speed > 1000 and 0 < status.measured_speed < 0.8 * speed:
        speed = float(f"{status.measured_speed:.2g}")
    return [bold(f"▸ {'auto ' if status.automatic else ''}{speed_label(speed)}", "good")]


def run_headings(run: RunFrame) -> list[Line]:
    """What is learning where, from the longest wording to the shortest."""
    settings = run.settings
    name = bold(shorten(printable(run.maze.name), 24))
    size = dim(f" {run.maze.rows}×{run.maze.cols}")
    method = [dim(" · "), bold(learner_title(run), "accent")]
    if run.follows_a_map:
        method.append((" (its map chooses the moves)", "warn"))
    values = f" {rounded_rates(settings)}"
    slip = dim(f" · slip {amount(run.maze.rules.slip)}" if run.maze.rules.slip else "")
    cut = dim(f" · max {amount(settings.max_steps)} steps" if settings.uses("max_steps") else "")
    return [
        line(name, size, *method, values, slip, cut),
        line(name, size, *method, values),
        line(name, *method, values),
        line(name, *method),
    ]


def run_progress(frame: Frame, status: Line) -> list[Line]:
    run = frame.run
    steps = run.position.steps
    episode, short_episode = episode_labels(run)
    past = f" of {run.furthest_step:,}" if run.furthest_step > steps else ""
    step = line(dim("step "), f"{steps:,}")
    return [
        line(*episode, dim(" · "), *step, dim(f"{past} · "), *status),
        line(*short_episode, " ", *step, " ", *status),
        line(*step, " ", *status),
        status,
    ]
