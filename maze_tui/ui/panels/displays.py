"""What the caption, the panels and the charts show for each kind of run."""

from collections.abc import Callable
from typing import NamedTuple

from maze_tui.engine.kinds import ACTING, RECORDED, SWEEPING
from maze_tui.engine.records import Step
from maze_tui.session.frame import RunFrame
from maze_tui.study import narration
from maze_tui.ui.lines import dim, key_name
from maze_tui.ui.panels import backups, decision, recorded, update
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views.curves import CHANGE, PLOTS, Plot


class Display(NamedTuple):
    # For when the steps come too fast to tell one by one, from the longest wording down.
    summaries: Callable[[RunFrame], list[str]]
    draw_decision: Callable[[Panel, RunFrame], None]
    draw_update: Callable[[Panel, RunFrame, Step], None]
    plots: tuple[Plot, ...]


def _of_episodes(run: RunFrame) -> list[str]:
    return narration.sentences_about_lately(run.recent_episodes, run.position.episode_steps)


def _of_sweeps(run: RunFrame) -> list[str]:
    return narration.sentences_about_sweeps(run.recent_episodes, run.stage)


_DISPLAYS = {
    ACTING: Display(_of_episodes, decision.draw_decision, update.draw_update, PLOTS),
    SWEEPING: Display(_of_sweeps, backups.draw_bellman_sum, backups.draw_backup, (CHANGE,)),
    RECORDED: Display(_of_episodes, recorded.draw_choice, recorded.draw_changes, PLOTS),
}


def display_for(run: RunFrame) -> Display:
    return _DISPLAYS[run.settings.kind]


def draw_latest_update(panel: Panel, run: RunFrame) -> None:
    if run.step:
        display_for(run).draw_update(panel, run, run.step)
        return
    said = [
        dim("The saved step is not on record." if run.position.steps else "Nothing learned yet.")
    ]
    if run.settings.method.has_code:
        said += [dim(" Press "), key_name("n"), dim(" for one step.")]
    panel.show(panel.wrapped(said), "Update")
